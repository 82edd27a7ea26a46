//! Loads and stores of any scalar, and of vectors.

use super::{Int, Scalar, pack, unpack};
use spirv_passes::ir::{Builder, Op, Type, Value};

/// The widest access of a GPU.
const MAX_BYTES: u32 = 16;

#[derive(Clone, Copy)]
pub struct Place {
    base: Value,
    offset: u64,
    base_align: u32,
    volatile: bool,
}

impl Place {
    pub fn new(base: Value, align: u32, volatile: bool) -> Self {
        Self { base, offset: 0, base_align: align.clamp(1, MAX_BYTES), volatile }
    }

    pub fn at(self, offset: u64) -> Self {
        Self { offset: self.offset + offset, ..self }
    }

    pub fn align(self) -> u32 {
        1 << (u64::from(self.base_align) | self.offset).trailing_zeros()
    }

    fn read(self, b: &mut Builder, ty: Type) -> Value {
        let address = b.offset(self.base, self.offset);
        b.value(Op::Load { align: self.align(), volatile: self.volatile }, &[address], ty)
    }

    fn write(self, b: &mut Builder, value: Value) {
        let address = b.offset(self.base, self.offset);
        b.emit(Op::Store { align: self.align(), volatile: self.volatile }, &[address, value], None);
    }

    /// Splits `count` lanes into aligned vectors, and single lanes.
    fn accesses(self, lane: Type, count: u32) -> Vec<(Self, Type)> {
        let (mut done, mut accesses) = (0, Vec::new());
        while done < count {
            let place = self.at((done * lane.bytes()).into());
            let lanes = 1 << (count - done).min(place.align() / lane.bytes()).max(1).ilog2();
            let element = lane.element().filter(|_| lanes > 1);
            let ty = element.map_or(lane, |element| Type::Vector(element, lanes as u8));
            done += ty.bytes() / lane.bytes();
            accesses.push((place, ty));
        }
        accesses
    }

    pub fn load(self, b: &mut Builder, lane: Scalar, count: u32) -> Vec<Value> {
        let Some(lane_type) = stored_type(lane) else {
            let bits = lane.bits() * count;
            let whole = pieces(bits).fold(Int::zero(bits), |whole, (start, ty)| {
                let piece = self.at((start / 8).into()).read(b, ty);
                whole.with_field(b, start, &Int::of(b, piece))
            });
            return unpack(b, lane, &whole);
        };
        let mut parts = Vec::new();
        for (place, ty) in self.accesses(lane_type, count) {
            let value = place.read(b, ty);
            match ty {
                Type::Vector(_, lanes) => {
                    parts
                        .extend((0..lanes).map(|it| b.value(Op::Extract(it), &[value], lane_type)));
                }
                _ => parts.push(value),
            }
        }
        parts
    }

    pub fn store(self, b: &mut Builder, lane: Scalar, mut parts: &[Value]) {
        let Some(lane_type) = stored_type(lane) else {
            let whole = pack(b, lane, parts);
            for (start, ty) in pieces(whole.bits) {
                let piece = whole.field(b, start, ty.bits());
                self.at((start / 8).into()).write(b, piece.value());
            }
            return;
        };
        for (place, ty) in self.accesses(lane_type, parts.len() as u32) {
            let lanes;
            (lanes, parts) = parts.split_at((ty.bytes() / lane_type.bytes()) as usize);
            let value = if ty == lane_type { lanes[0] } else { b.value(Op::Construct, lanes, ty) };
            place.write(b, value);
        }
    }
}

/// The type of a scalar that one access moves as it is.
fn stored_type(scalar: Scalar) -> Option<Type> {
    match scalar {
        Scalar::Int(bits) | Scalar::LongDouble(bits) => Type::integer(bits),
        _ => Some(scalar.parts()[0]),
    }
}

/// The first bit and the type of each access to an integer. No byte past its last is touched.
fn pieces(bits: u32) -> impl Iterator<Item = (u32, Type)> {
    let (mut start, end) = (0, bits.next_multiple_of(8));
    std::iter::from_fn(move || {
        let ty = Type::integer(1 << (end - start).min(64).checked_ilog2()?)?;
        start += ty.bits();
        Some((start - ty.bits(), ty))
    })
}
