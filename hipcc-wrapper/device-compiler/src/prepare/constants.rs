//! `const` device variables. clang takes them for plain constants on the device, while the host
//! registers them as symbols.

use crate::llvm::{Module, Value};
use std::collections::HashSet;

const DEVICE: &[u8] = b"rosehip.device\0";
const CONSTANT: &[u8] = b"rosehip.constant\0";

/// The read-only variables that the headers' qualifiers have annotated, and that clang has not
/// marked as the host's.
fn annotated<'m>(module: &'m Module<'_>, texts: &[&[u8]]) -> Vec<Value<'m>> {
    let annotations = module.variable("llvm.global.annotations").and_then(Value::initialiser);
    let subject = |annotation: Value<'m>| {
        let variable = annotation.member(0)?.without_casts();
        let is_constant = variable.is_variable()
            && variable.is_read_only()
            && !variable.is_declaration()
            && !variable.is_externally_initialised();
        let text = annotation.member(1)?.without_casts().initialiser()?.data()?;
        (is_constant && texts.contains(&text)).then_some(variable)
    };
    annotations.into_iter().flat_map(Value::operands).filter_map(subject).collect()
}

/// Gives the names of the `const __device__` variables, whose values may fold. Programs write to
/// `__constant__` memory even where they call it `const`, so those values must not.
pub fn mark_symbols(module: &Module<'_>) -> HashSet<String> {
    annotated(module, &[CONSTANT]).into_iter().for_each(Value::set_externally_initialised);
    annotated(module, &[DEVICE]).into_iter().map(Value::name).collect()
}

/// Under `-fgpu-rdc`, the host registers a static variable as `NAME.static.ID`.
pub fn name_static_constants(module: &Module<'_>) {
    let mut names = module.variables().map(Value::name);
    let Some(id) = names.find_map(|it| Some(it.strip_prefix("__hip_cuid_")?.to_owned())) else {
        return;
    };
    for variable in annotated(module, &[DEVICE, CONSTANT]) {
        if variable.is_internal() && !variable.name().contains(".static.") {
            variable.rename(&format!("{}.static.{id}", variable.name()));
        }
    }
}
