//! Keeps `__restrict__` only where it is sound.
//!
//! A driver's optimiser assumes that nothing else changes what such a pointer reaches, not even
//! across a barrier. Threads that talk through one break that, unless none of them writes.

use crate::analysis::{calls, read_only::is_only_read};
use crate::ir::{FunctionId, Instruction, Module};

pub(crate) fn run(module: &mut Module) {
    let synchronises = calls::reaching(module, |id| module[id].instructions().any(orders_memory));
    for id in module.function_ids().filter(|id| synchronises[id.0 as usize]) {
        for index in 0..module[id].parameters.len() {
            let parameter = module[id].parameters[index];
            // A device function may read through one what its caller's other threads write.
            let is_sound =
                parameter.no_alias && id == FunctionId(0) && is_only_read(module, id, parameter.id);
            module[id].parameters[index].no_alias = is_sound;
        }
    }
}

fn orders_memory(instruction: &Instruction) -> bool {
    instruction.is_fence() || instruction.is_collective()
}
