//! Copies, moves and fills become the widest loads and stores that their alignment allows.

use crate::ir::{Builder, Element, Intrinsic, Module, Op, Rewrite, Type, Value};

/// A fixed size of up to this many accesses is unrolled, which lets drivers keep a struct in
/// registers.
const MAX_UNROLLED: u64 = 64;
const UNITS: [Type; 5] = [Type::Vector(Element::I32, 4), Type::I64, Type::I32, Type::I16, Type::I8];

pub(crate) fn run(module: &mut Module) {
    module.rewrite(|b, instruction| {
        let Some(kind @ (Intrinsic::Copy | Intrinsic::Move | Intrinsic::Fill)) =
            instruction.intrinsic()
        else {
            return Rewrite::Keep;
        };
        let [to, from, bytes, align] = instruction.operands[..] else { return Rewrite::Keep };
        let block = Transfer { kind, to, from };
        let align = align.bits().unwrap_or(1);
        match bytes.bits() {
            Some(size) if size / align.min(16) <= MAX_UNROLLED => block.unrolled(b, size, align),
            Some(size) => block.looped(b, bytes, widest(align.min(1 << size.trailing_zeros()))),
            None => {
                let unit = widest(align);
                let tail = b.and(bytes, u64::from(unit.bytes() - 1));
                let is_whole = b.eq(tail, 0u64);
                b.when(is_whole, |b| block.looped(b, bytes, unit));
                if unit != Type::I8 {
                    let is_ragged = b.not(is_whole);
                    b.when(is_ragged, |b| block.looped(b, bytes, Type::I8));
                }
            }
        }
        Rewrite::Remove
    });
}

fn widest(bytes: u64) -> Type {
    UNITS.into_iter().find(|unit| u64::from(unit.bytes()) <= bytes).unwrap_or(Type::I8)
}

struct Transfer {
    kind: Intrinsic,
    to: Value,
    /// The source, or the byte of a fill.
    from: Value,
}

impl Transfer {
    fn read(&self, b: &mut Builder, offset: Value, unit: Type) -> Value {
        if self.kind != Intrinsic::Fill {
            let address = b.offset(self.from, offset);
            return b.load(unit, address);
        }
        if let Type::Vector(element, lanes) = unit {
            let lane = self.read(b, offset, element.into());
            return b.value(Op::Construct, &vec![lane; lanes.into()], unit);
        }
        const EVERY_BYTE: u64 = u64::MAX / 255;
        match self.from.bits() {
            Some(byte) => Value::constant(unit, byte * EVERY_BYTE),
            None => {
                let byte = b.resize(self.from, unit);
                b.mul(byte, Value::constant(unit, EVERY_BYTE))
            }
        }
    }

    fn write(&self, b: &mut Builder, offset: Value, value: Value) {
        let address = b.offset(self.to, offset);
        b.store(address, value);
    }

    /// Reads everything first, so overlap does not matter.
    fn unrolled(&self, b: &mut Builder, size: u64, align: u64) {
        let (mut offset, mut parts) = (0, Vec::new());
        while offset < size {
            let unit = widest(align.min(size - offset));
            parts.push((offset, self.read(b, offset.into(), unit)));
            offset += u64::from(unit.bytes());
        }
        parts.into_iter().for_each(|(offset, value)| self.write(b, offset.into(), value));
    }

    fn looped(&self, b: &mut Builder, bytes: Value, unit: Type) {
        let step = u64::from(unit.bytes());
        let count = b.udiv(bytes, step);
        let backwards = (self.kind == Intrinsic::Move).then(|| b.ult(self.from, self.to));
        b.count_to(count, |b, index| {
            let mut offset = b.mul(index, step);
            if let Some(backwards) = backwards {
                let last = b.sub(bytes, step);
                let mirrored = b.sub(last, offset);
                offset = b.select(backwards, mirrored, offset);
            }
            let value = self.read(b, offset, unit);
            self.write(b, offset, value);
        });
    }
}
