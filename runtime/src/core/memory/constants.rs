//! The host's copy of a module's constants. While it is right, they travel by value with each
//! launch, on a device that reads arguments far faster than memory behind a pointer.

use crate::core::lock::RwLock;
use crate::hal::Address;
use spirv_passes::{Access, CodeObject, ConstantRange};

/// Kernels take only small constants by value, so more is not worth a copy.
const MAX_BYTES: u64 = 4 << 20;

pub struct Constants {
    address: Address,
    /// `None` for good, once the device's memory may hold something else.
    bytes: RwLock<Option<Vec<u8>>>,
}

impl Constants {
    /// The size of the variable block's start that holds them, if a copy is worth having.
    pub fn size(object: &CodeObject) -> Option<u64> {
        let variables = object.record().variables.iter().zip(&object.variable_block().offsets);
        let constants = variables.filter(|it| it.0.access == Access::Constant);
        constants
            .map(|(variable, offset)| offset + variable.layout.size)
            .max()
            .filter(|&it| it <= MAX_BYTES)
    }

    /// `bytes` is what the block starts with.
    pub fn new(object: &CodeObject, address: Address, mut bytes: Vec<u8>) -> Option<Self> {
        let size = Self::size(object)?;
        bytes.resize(size as usize, 0);
        bytes.shrink_to_fit();
        Some(Self { address, bytes: RwLock::new(Some(bytes)) })
    }

    pub fn is_known(&self) -> bool {
        self.bytes.read().is_some()
    }

    /// For a write from `to` onwards whose bytes the host cannot know.
    pub fn forget(&self, to: Address) {
        self.bytes.write().take_if(|bytes| to < self.address + bytes.len() as u64);
    }

    pub fn write(&self, to: Address, source: &[u8]) {
        let mut bytes = self.bytes.write();
        if let Some(rest) = bytes.as_mut().and_then(|it| it.get_mut((to - self.address) as usize..))
        {
            let size = rest.len().min(source.len());
            rest[..size].copy_from_slice(&source[..size]);
        }
    }

    /// `None`, with nothing copied, if they are not known.
    pub fn copy_into(&self, block: &mut [u8], ranges: &[ConstantRange]) -> Option<()> {
        let bytes = self.bytes.read();
        let bytes = bytes.as_ref()?;
        for &ConstantRange { variable_offset, argument_offset, size } in ranges {
            // A range may be padded past the last constant.
            let source = &bytes[variable_offset as usize..];
            let size = source.len().min(size as usize);
            block[argument_offset as usize..][..size].copy_from_slice(&source[..size]);
        }
        Some(())
    }
}
