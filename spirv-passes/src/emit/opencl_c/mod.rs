//! OpenCL C, for drivers that take no SPIR-V.
//!
//! Each value is a variable and each block a label. Every name is generated, so none can clash
//! with a built-in. Integers are unsigned, and are cast for each signed operation.

mod atomics;
mod function;
mod operations;
mod ptx;
mod types;

use crate::Target;
use crate::analysis::{calls, spaces::Spaces, tier::Tier};
use crate::ir::{Module, Type};
use function::Context;
use types::Types;

/// The module must be tidy, and lowered for `target`.
pub(crate) fn write(module: &Module, target: &Target, tier: Tier) -> String {
    let (spaces, types) = (Spaces::infer(module), Types::new(target.generic_pointers));
    let mut context =
        Context { module, spaces, types, target, tier, called_once: calls::called_once(module) };
    let functions: Vec<_> =
        calls::bottom_up(module).into_iter().map(|id| function::write(&mut context, id)).collect();

    let mut text = String::new();
    if module.functions.iter().any(|function| function.uses_type(Type::F64)) {
        text += "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
    }
    text += if target.workarounds.forbid_fusing {
        "#pragma OPENCL FP_CONTRACT ON\n"
    } else {
        "#pragma OPENCL FP_CONTRACT OFF\n"
    };
    text += &context.types.definitions();
    text + &functions.concat()
}
