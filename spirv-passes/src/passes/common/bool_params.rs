//! A bool argument is a byte on the host, and OpenCL forbids bool parameters.

use crate::ir::{Module, Type, Value};
use std::collections::HashMap;

pub(crate) fn run(module: &mut Module) {
    let kernel = module.kernel_mut();
    let mut replacements = HashMap::new();
    for index in 0..kernel.parameters.len() {
        let flag = kernel.parameters[index].id;
        if kernel.type_of(flag) == Type::Bool {
            let byte = kernel.add_value(Type::I8);
            kernel.parameters[index].id = byte;
            replacements.insert(flag, kernel.prepend(|b| b.ne(byte, Value::zero(Type::I8))));
        }
    }
    kernel.replace_values(&replacements);
}
