//! Makes offsets into shared memory wrap at 32 bits on a CPU, as they do on a GPU.
//!
//! Programs lean on that without knowing: `threadIdx.x` is unsigned, so `row[threadIdx.x - 1]` in
//! thread 0 is the element before `row` on a GPU, and 4 billion elements after it in C++.

use crate::Target;
use crate::analysis::spaces::{Space, Spaces};
use crate::ir::{Conversion, Module, Op, Rewrite, Type};

pub(crate) fn run(module: &mut Module, target: &Target) {
    if !target.is_cpu() {
        return;
    }
    let spaces = Spaces::infer(module);
    for id in module.function_ids().collect::<Vec<_>>() {
        module[id].rewrite(|b, instruction| {
            let (Op::Offset, &[pointer, bytes]) = (&instruction.op, &instruction.operands[..])
            else {
                return Rewrite::Keep;
            };
            let fits = bytes.bits().is_some_and(|bits| i32::try_from(bits as i64).is_ok());
            if fits || spaces.of(id, pointer) != Space::Local {
                return Rewrite::Keep;
            }
            let low = b.resize(bytes, Type::I32);
            let wrapped = b.convert(Conversion::SignExtend, low, Type::I64);
            Rewrite::Replace(b.offset(pointer, wrapped))
        });
    }
}
