//! The one block of device memory that holds a module's variables.

use super::{Access, Variable};
use crate::ir::Layout;

/// Where each variable lives. Constants come first, then the other variables with an
/// initialiser, so that the host uploads a prefix and the device zeroes the rest.
#[derive(Clone, Debug)]
pub struct VariableBlock {
    /// Indexed as the record's variables.
    pub offsets: Vec<u64>,
    pub layout: Layout,
    /// Past this, the block starts as zeros.
    pub image_bytes: u64,
}

impl VariableBlock {
    /// `gap` bytes stay unused after each variable.
    pub(super) fn new(variables: &[Variable], gap: u64) -> Self {
        let is_zero = |it: &Variable| it.data.is_empty() && it.relocations.is_empty();
        let mut order: Vec<_> = variables.iter().enumerate().collect();
        order.sort_by_key(|(_, it)| (it.access != Access::Constant, is_zero(it)));
        let mut block =
            Self { offsets: vec![0; variables.len()], layout: Layout::EMPTY, image_bytes: 0 };
        for (index, variable) in order {
            // Programs read arrays through wider types, and distinct variables need distinct addresses.
            let Layout { size, align } = variable.layout;
            let align = align.max(if size >= 16 { 16 } else { 4 });
            block.offsets[index] = block.layout.append(Layout { size: size.max(1) + gap, align });
            if !is_zero(variable) {
                block.image_bytes = block.layout.size;
            }
        }
        block
    }
}
