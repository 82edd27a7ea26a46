//! Gives each thread its own copy of a by-value argument that it may write.
//!
//! Afterwards such parameters are only read, so all threads can share one.

use crate::Target;
use crate::analysis::read_only::is_only_read;
use crate::ir::{FunctionId, Intrinsic, Module, Type};
use std::collections::HashMap;

pub(crate) fn run(module: &mut Module, target: &Target) {
    let trusted = target.argument_alignment;
    for index in 0..module.kernel().parameters.len() {
        let parameter = module.kernel().parameters[index];
        let Some(layout) = parameter.by_value else { continue };
        if layout.align <= trusted && is_only_read(module, FunctionId(0), parameter.id) {
            continue;
        }
        let kernel = module.kernel_mut();
        let (original, align) = (kernel.add_value(Type::Ptr), layout.align.min(trusted));
        kernel.parameters[index].id = original;
        kernel.parameters[index].by_value.iter_mut().for_each(|it| it.align = align);
        let copy = kernel.prepend(|b| {
            let copy = b.allocate(layout);
            b.intrinsic(
                Intrinsic::Copy,
                &[copy, original.into(), layout.size.into(), align.into()],
            );
            copy
        });
        kernel.replace_values(&HashMap::from([(parameter.id, copy)]));
    }
}
