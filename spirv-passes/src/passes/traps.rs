//! A trap leaves its code in the message block and ends the thread. The host reads the code when
//! it next synchronises, so a kernel that could trap launches like any other.

use crate::ir::{Intrinsic, Module, Op, Rewrite, Terminator, Value};
use crate::{Hidden, Target};

/// Except on NVIDIA, every trap must have been inlined into the kernel.
pub(crate) fn run(module: &mut Module, target: &Target) {
    module.rewrite(|b, instruction| {
        if instruction.intrinsic() != Some(Intrinsic::Trap) {
            return Rewrite::Keep;
        }
        let messages = b.hidden(Hidden::Messages);
        b.emit(Op::Store { align: 4, volatile: true }, &[messages, instruction.operands[0]], None);
        if target.is_nvidia() && !b.function.is_kernel {
            b.volatile_ptx("exit;", &[], None);
        }
        b.terminate(Terminator::Return(b.function.result.map(Value::zero)));
        b.block = b.function.add_block();
        Rewrite::Remove
    });
}
