//! Computes lanes from the flattened thread index, and makes a kernel run in flat groups where
//! subgroups would not span the rows of a block.

use crate::ShapeField;
use crate::ir::{Intrinsic, Module, Rewrite};

pub(crate) fn run(module: &mut Module, flat_groups: bool) {
    let lanes = module.warp.lanes();
    module.rewrite(|b, instruction| {
        let axis = instruction.operands.first().and_then(|it| it.bits()).unwrap_or(0) as u8;
        Rewrite::Replace(match instruction.intrinsic() {
            Some(Intrinsic::Lane) => {
                let thread = if flat_groups {
                    b.query(Intrinsic::ThreadIndex, &[0u32.into()])
                } else {
                    b.flat_thread().0
                };
                b.and(thread, lanes - 1)
            }
            Some(Intrinsic::BlockSize) if flat_groups => b.shape(ShapeField::BlockSize(axis)),
            Some(Intrinsic::ThreadIndex) if flat_groups => {
                let thread = b.query(Intrinsic::ThreadIndex, &[0u32.into()]);
                let sizes = [0, 1, 2].map(|axis| b.shape(ShapeField::BlockSize(axis)));
                b.unflatten(thread, sizes)[usize::from(axis)]
            }
            _ => return Rewrite::Keep,
        })
    });
}
