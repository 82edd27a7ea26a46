//! Connects the intrinsics that need something of the runtime or the device: its blocks and clocks.

use crate::ir::{Intrinsic, Module, Op, Rewrite, Type};
use crate::{Driver, Hidden, Target};

pub(crate) fn run(module: &mut Module, target: &Target) {
    module.rewrite(|b, instruction| match instruction.intrinsic() {
        Some(Intrinsic::Messages) => Rewrite::Replace(b.hidden(Hidden::Messages)),
        Some(Intrinsic::Heap) => Rewrite::Replace(b.hidden(Hidden::Heap)),
        Some(Intrinsic::GridWorkspace) => Rewrite::Replace(b.hidden(Hidden::GridWorkspace)),
        Some(clock @ (Intrinsic::Clock | Intrinsic::WallClock)) if target.is_nvidia() => {
            let register = if clock == Intrinsic::Clock { "clock64" } else { "globaltimer" };
            b.volatile_ptx(format!("mov.u64 %0, %%{register};"), &[], Some(Type::I64)).into()
        }
        Some(Intrinsic::Clock | Intrinsic::WallClock) => {
            let clock = b.hidden(Hidden::HostClock);
            Rewrite::Replace(b.value(Op::Load { align: 8, volatile: true }, &[clock], Type::I64))
        }
        Some(Intrinsic::Sleep)
            if matches!(target.driver, Driver::Nvidia { compute_capability: 70.. }) =>
        {
            b.volatile_ptx("nanosleep.u32 %0;", &instruction.operands, None).into()
        }
        Some(Intrinsic::Sleep) => Rewrite::Remove,
        _ => Rewrite::Keep,
    });
}
