//! `extern __shared__` memory becomes a local-memory parameter, the kernel's last, or an array of
//! a fixed size.

use crate::ir::{Global, Layout, Module, Type, Value};

/// Only the kernel may still name globals.
pub(crate) fn run(module: &mut Module, fixed_bytes: Option<u32>) {
    let array = fixed_bytes
        .map(|size| module.add_global(Global::Shared(Layout { size: size.into(), align: 16 })));
    let globals = module.globals.clone();
    let is_dynamic = |value: Value| {
        value.global().is_some_and(|id| globals[id.0 as usize] == Global::DynamicShared)
    };
    let kernel = module.kernel_mut();
    if !kernel.operands().any(is_dynamic) {
        return;
    }
    let memory = array.map(Value::Global).unwrap_or_else(|| {
        let parameter = kernel.add_parameter(Type::Ptr);
        parameter.is_shared = true;
        parameter.id.into()
    });
    kernel.operands_mut().filter(|it| is_dynamic(**it)).for_each(|it| *it = memory);
}
