//! `const` device variables. clang takes them for plain constants on the device, while the host
//! registers them as symbols.

use crate::llvm::{Module, Value};
use std::collections::HashSet;

const DEVICE: &[u8] = b"rosehip.device\0";
const CONSTANT: &[u8] = b"rosehip.constant\0";

/// The functions and variables that the headers' qualifiers have annotated.
fn annotated<'m>(module: &'m Module<'_>, texts: &[&[u8]]) -> Vec<Value<'m>> {
    let annotations = module.variable("llvm.global.annotations").and_then(Value::initialiser);
    let subject = |annotation: Value<'m>| {
        let text = annotation.member(1)?.without_casts().initialiser()?.data()?;
        texts.contains(&text).then_some(annotation.member(0)?.without_casts())
    };
    annotations.into_iter().flat_map(Value::operands).filter_map(subject).collect()
}

fn is_constant(value: &Value<'_>) -> bool {
    value.is_variable() && value.is_read_only() && !value.is_declaration()
}

/// The annotated constants that clang has not marked as the host's.
fn unmarked<'m>(module: &'m Module<'_>, texts: &[&[u8]]) -> Vec<Value<'m>> {
    let constants = annotated(module, texts).into_iter().filter(is_constant);
    constants.filter(|it| !it.is_externally_initialised()).collect()
}

/// clang writes every constant of the source, and marks inline and template ones as the host's.
/// Without a qualifier they are no symbols. This takes one input, which may have no annotations.
pub fn unmark_plain_constants(module: &Module<'_>) {
    let qualified: HashSet<_> = annotated(module, &[DEVICE, CONSTANT]).into_iter().collect();
    let plain = module.variables().filter(|it| !qualified.is_empty() && !qualified.contains(it));
    for variable in plain.filter(is_constant).filter(|it| it.may_be_defined_twice()) {
        variable.set_externally_initialised(false);
    }
}

/// Gives the names of the `const __device__` variables, whose values may fold. Programs write to
/// `__constant__` memory even where they call it `const`, so those values must not.
pub fn mark_symbols(module: &Module<'_>) -> HashSet<String> {
    unmarked(module, &[CONSTANT]).into_iter().for_each(|it| it.set_externally_initialised(true));
    unmarked(module, &[DEVICE]).into_iter().map(Value::name).collect()
}

/// Under `-fgpu-rdc`, the host registers a static variable as `NAME.static.ID`.
pub fn name_static_constants(module: &Module<'_>) {
    let mut names = module.variables().map(Value::name);
    let Some(id) = names.find_map(|it| Some(it.strip_prefix("__hip_cuid_")?.to_owned())) else {
        return;
    };
    for variable in unmarked(module, &[DEVICE, CONSTANT]) {
        if variable.is_internal() && !variable.name().contains(".static.") {
            variable.rename(&format!("{}.static.{id}", variable.name()));
        }
    }
}
