//! Finds `long double` where clang has made it a `double`, so that its values lose precision and
//! structs that hold one differ from the host's. Only the type tags of accesses tell the two apart.

use crate::llvm::{Block, Module, Value};
use std::collections::HashMap;

/// Called with each such value. The call is harmless if it optimises to a constant, as literals do.
pub const LONG_DOUBLE_MARKER: &str = "__rosehip_long_double";

/// Stored relocatable code has this attribute on functions whose `long double` is not the host's.
const NARROW: &str = "rosehip-narrow-long-double";

pub fn mark(module: &Module<'_>) {
    let kinds = ["tbaa", "tbaa.struct"].map(|name| module.metadata_kind(name));
    let mut known = HashMap::new();
    let functions = module.functions().filter(|it| it.text_attribute(NARROW).is_some());
    for access in functions.flat_map(Value::blocks).flat_map(Block::instructions) {
        let mut tags = kinds.iter().filter_map(|kind| access.metadata(*kind));
        if !tags.any(|tag| mentions_long_double(tag, &mut known)) {
            continue;
        }
        let pointer = access.operand(usize::from(access.is_store()));
        let base = pointer.without_casts();
        if !(base.is_alloca() && base.allocated_type().member_count().is_none()) {
            module.insert_call_before(access, LONG_DOUBLE_MARKER, pointer);
        } else if access.is_store() {
            module.insert_call_before(access, LONG_DOUBLE_MARKER, access.operand(0));
        }
    }
}

fn mentions_long_double<'m>(node: Value<'m>, known: &mut HashMap<Value<'m>, bool>) -> bool {
    if let Some(answer) = known.get(&node) {
        return *answer;
    }
    let answer = node.metadata_text() == b"long double"
        || node.metadata_operands().into_iter().any(|it| mentions_long_double(it, known));
    known.insert(node, answer);
    answer
}
