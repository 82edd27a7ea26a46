//! Metadata, which the C API wraps as values.

use super::{Module, Value, Wrap, accessors, bytes};
use llvm_sys::core::*;

impl Module<'_> {
    pub fn metadata_kind(&self, name: &str) -> u32 {
        // SAFETY: the name has this length.
        unsafe {
            let context = LLVMGetModuleContext(self.raw);
            LLVMGetMDKindIDInContext(context, name.as_ptr().cast(), name.len() as u32)
        }
    }
}

impl<'m> Value<'m> {
    accessors! {
        is_metadata_node -> bool = LLVMIsAMDNode;
    }

    pub fn metadata(self, kind: u32) -> Option<Self> {
        assert!(self.is_instruction());
        // SAFETY: this is an instruction.
        Wrap::wrap(unsafe { LLVMGetMetadata(self.raw, kind) })
    }

    /// Empty for all but a metadata string.
    pub fn metadata_text(self) -> &'m [u8] {
        let mut length = 0;
        // SAFETY: the function takes any value, and the context owns the text.
        unsafe { bytes(LLVMGetMDString(self.raw, &mut length), length as usize) }
    }

    /// Empty for all but a metadata node.
    pub fn metadata_operands(self) -> Vec<Self> {
        if !self.is_metadata_node() {
            return Vec::new();
        }
        // SAFETY: this is a node, and the list has room for all its operands.
        unsafe {
            let mut raw = vec![std::ptr::null_mut(); LLVMGetMDNodeNumOperands(self.raw) as usize];
            LLVMGetMDNodeOperands(self.raw, raw.as_mut_ptr());
            raw.into_iter().filter_map(Wrap::wrap).collect()
        }
    }
}
