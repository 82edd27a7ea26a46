//! Lets a kernel overlap its neighbours in the stream, as CUDA's programmatic launches do. Where
//! that cannot be, each launch starts after the last has ended, and the marks have nothing to do.

use crate::ir::{Intrinsic, Module, Op, Ptx, Rewrite};

/// Gives whether the kernel itself waits for the launch before it.
pub(crate) fn run(module: &mut Module, may_overlap: bool) -> bool {
    let awaits = may_overlap && module.uses(Intrinsic::AwaitEarlierLaunch);
    module.rewrite(|b, instruction| {
        let operation = match instruction.intrinsic() {
            Some(Intrinsic::AwaitEarlierLaunch) => Ptx::AwaitEarlierLaunch,
            Some(Intrinsic::AdmitNextLaunch) => Ptx::AdmitNextLaunch,
            _ => return Rewrite::Keep,
        };
        may_overlap.then(|| b.emit(Op::Ptx(operation), &[], None));
        Rewrite::Remove
    });
    awaits
}
