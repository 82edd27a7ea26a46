//! Reads and writes through generic pointers become PTX.
//!
//! The driver's compiler takes a pointer that it loaded for a global one, and faults when that
//! points to shared or private memory.

use crate::analysis::spaces::{Space, Spaces};
use crate::ir::{Builder, Conversion, Module, Op, Ptx, Rewrite, Type, Value};

pub(crate) fn run(module: &mut Module) {
    let spaces = Spaces::infer(module);
    for id in module.function_ids() {
        module[id].rewrite(|b, instruction| {
            let (Op::Load { align, volatile } | Op::Store { align, volatile }) = instruction.op
            else {
                return Rewrite::Keep;
            };
            let access = Access { address: instruction.operands[0], align, volatile };
            match instruction.result {
                _ if spaces.of(id, access.address) != Space::Generic => Rewrite::Keep,
                Some(result) => Rewrite::Replace(access.load(b, b.type_of(result.into()), 0)),
                None => {
                    access.store(b, instruction.operands[1], 0);
                    Rewrite::Remove
                }
            }
        });
    }
}

struct Access {
    address: Value,
    align: u32,
    volatile: bool,
}

/// The integer of a scalar's size, and the one of the register that carries it.
fn integers(ty: Type) -> (Type, Type) {
    let exact = Type::integer(ty.bits()).expect("a scalar in memory has a whole size");
    (exact, if exact == Type::I64 { Type::I64 } else { Type::I32 })
}

impl Access {
    /// The size of each aligned piece of a scalar, and the pieces' offsets.
    fn pieces(&self, ty: Type) -> (u32, impl Iterator<Item = u32>) {
        let bytes = ty.bytes().min(self.align);
        (bytes, (0..ty.bytes()).step_by(bytes as usize))
    }

    fn load(&self, b: &mut Builder, ty: Type, start: u32) -> Value {
        if let Type::Vector(element, lanes) = ty {
            let lane = Type::from(element);
            let lanes: Vec<_> = (0..lanes.into())
                .map(|index: u32| self.load(b, lane, start + index * lane.bytes()))
                .collect();
            return b.value(Op::Construct, &lanes, ty);
        }
        let ((exact, register), (bytes, offsets)) = (integers(ty), self.pieces(ty));
        let bits = offsets.fold(Value::zero(register), |bits, offset| {
            let load = Ptx::Load { bytes, offset: start + offset, volatile: self.volatile };
            let piece = b.ptx(load, &[self.address], register);
            let piece = b.shl(piece, Value::constant(register, (offset * 8).into()));
            b.or(bits, piece)
        });
        let bits = b.resize(bits, exact);
        b.convert(
            if ty == Type::Ptr { Conversion::IntToPointer } else { Conversion::Bitcast },
            bits,
            ty,
        )
    }

    fn store(&self, b: &mut Builder, value: Value, start: u32) {
        let ty = b.type_of(value);
        if let Type::Vector(element, lanes) = ty {
            for index in 0..lanes {
                let lane = b.value(Op::Extract(index), &[value], element.into());
                self.store(b, lane, start + u32::from(index) * Type::from(element).bytes());
            }
            return;
        }
        let ((exact, register), (bytes, offsets)) = (integers(ty), self.pieces(ty));
        let bits = b.convert(
            if ty == Type::Ptr { Conversion::PointerToInt } else { Conversion::Bitcast },
            value,
            exact,
        );
        let bits = b.resize(bits, register);
        for offset in offsets {
            let piece = b.lshr(bits, Value::constant(register, (offset * 8).into()));
            let store = Ptx::Store { bytes, offset: start + offset, volatile: self.volatile };
            b.emit(Op::Ptx(store), &[self.address, piece], None);
        }
    }
}
