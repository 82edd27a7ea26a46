//! Aligns shared and private arrays to 16 bytes.
//!
//! That lets a driver read neighbouring elements at once, which tiled kernels depend on, and
//! programs cast such arrays to `float4` without asking for it.

use crate::ir::{Global, Layout, Module, Op};

const WIDEST_ACCESS: u32 = 16;

pub(crate) fn run(module: &mut Module) {
    let shared = module.globals.iter_mut().filter_map(|global| match global {
        Global::Shared(layout) => Some(layout),
        _ => None,
    });
    let instructions = module.functions.iter_mut().flat_map(|it| it.instructions_mut());
    let private = instructions.filter_map(|it| match &mut it.op {
        Op::Allocate(layout) => Some(layout),
        _ => None,
    });
    for Layout { align, .. } in shared.chain(private).filter(|it| it.size >= WIDEST_ACCESS.into()) {
        *align = WIDEST_ACCESS.max(*align);
    }
}
