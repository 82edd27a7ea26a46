//! The one block of device memory that holds a module's variables.

use super::{Access, CodeObject, Variable};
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

impl CodeObject {
    /// The first [`VariableBlock::image_bytes`] of a block at the device address `base`.
    pub fn variable_image(&self, base: u64) -> Vec<u8> {
        let block = self.variable_block();
        let mut image = vec![0; block.image_bytes as usize];
        for (variable, &start) in self.record().variables.iter().zip(&block.offsets) {
            let data = &self.data[variable.data.start as usize..variable.data.end as usize];
            if !data.is_empty() {
                image[start as usize..][..data.len()].copy_from_slice(data);
            }
            for relocation in &variable.relocations {
                let target = base + block.offsets[relocation.variable as usize];
                let address = target.wrapping_add_signed(relocation.addend);
                image[(start + relocation.offset) as usize..][..8]
                    .copy_from_slice(&address.to_le_bytes());
            }
        }
        image
    }
}
