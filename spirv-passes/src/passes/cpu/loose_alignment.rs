//! Promises a CPU's compiler no alignment that it could fault on.
//!
//! AMD's GPUs access a `float4` at any multiple of 4, and programs written for them do. A CPU's
//! instructions for unaligned vectors are as fast as the others.

use crate::ir::{Module, Op};

const HARMLESS: u32 = 8;

pub(crate) fn run(module: &mut Module) {
    for instruction in module.functions.iter_mut().flat_map(|it| it.instructions_mut()) {
        if let Op::Load { align, .. } | Op::Store { align, .. } = &mut instruction.op {
            *align = HARMLESS.min(*align);
        }
    }
}
