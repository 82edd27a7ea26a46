//! `extern __shared__` memory becomes a local-memory parameter, the kernel's last, or an array of
//! a fixed size.

use super::wide_alignment::LOCAL_ARGUMENT;
use crate::Target;
use crate::ir::{Global, Layout, Module, Type, Value};

/// Only the kernel may still name globals.
pub(crate) fn run(module: &mut Module, fixed: Option<Layout>) {
    let array = fixed.map(|layout| module.add_global(Global::Shared(layout)));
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

/// The array that takes all of the device's shared memory after `used` bytes.
pub(crate) fn all_that_is_left(target: &Target, used: u32, align: u32) -> Layout {
    let align = align.clamp(LOCAL_ARGUMENT, target.shared_alignment);
    let start = u64::from(used).next_multiple_of(align.into());
    Layout { size: u64::from(target.local_memory_bytes).saturating_sub(start), align }
}
