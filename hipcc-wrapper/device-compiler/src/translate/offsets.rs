//! The arithmetic of addresses, in code and in constants alike.

use crate::llvm;

/// What a `getelementptr` adds: indices with the bytes of their steps, and a constant.
pub fn offset_terms<'m>(
    module: &llvm::Module<'_>,
    source: llvm::Value<'m>,
) -> (Vec<(llvm::Value<'m>, u64)>, i64) {
    let (mut ty, mut terms, mut constant) = (source.indexed_type(), Vec::new(), 0i64);
    for (position, index) in source.operands().skip(1).enumerate() {
        if position > 0 && ty.is_struct() {
            let field = index.signed().expect("a field's index is a constant") as u64;
            constant = constant.wrapping_add_unsigned(module.offset_of(ty, field));
            ty = ty.member(field);
            continue;
        }
        if position > 0 {
            ty = ty.element();
        }
        let step = module.size_of(ty);
        match index.signed() {
            Some(index) => constant = constant.wrapping_add(index.wrapping_mul(step as i64)),
            None => terms.push((index, step)),
        }
    }
    (terms, constant)
}
