//! `extern __shared__` memory becomes a local-memory parameter, the kernel's last.

use crate::ir::{Global, Module, Type, Value};

/// Only the kernel may still name globals.
pub(crate) fn run(module: &mut Module) {
    let globals = module.globals.clone();
    let is_dynamic = |value: Value| {
        value.global().is_some_and(|id| globals[id.0 as usize] == Global::DynamicShared)
    };
    let kernel = module.kernel_mut();
    if !kernel.operands().any(is_dynamic) {
        return;
    }
    let parameter = kernel.add_parameter(Type::Ptr);
    parameter.is_shared = true;
    let memory = Value::Local(parameter.id);
    kernel.operands_mut().filter(|it| is_dynamic(**it)).for_each(|it| *it = memory);
}
