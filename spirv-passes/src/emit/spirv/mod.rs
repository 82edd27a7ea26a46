//! SPIR-V.

pub(crate) fn portable(_module: &crate::ir::Module) -> Vec<u32> {
    Vec::new()
}
