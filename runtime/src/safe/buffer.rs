use super::{Device, Error, Result, Token};
use crate::hal::{Address, MemoryKind};
use crate::{ErrorCode, core};
use bytemuck::Pod;
use std::marker::PhantomData;

/// An allocation that is freed behind all work that its device has when it is dropped.
#[derive(Debug)]
pub(super) struct Memory {
    pub device: Device,
    pub address: Address,
    pub bytes: u64,
}

impl Memory {
    pub fn new(device: Device, kind: MemoryKind, bytes: u64) -> Result<Self> {
        Ok(Self { device, address: device.0.allocate(kind, bytes, 0).map_err(Error)?, bytes })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let device = self.device.0;
        device.retire(device.runtime.allocations().remove(self.address, |_| true));
    }
}

/// Device memory that holds values of `T`.
///
/// Dropping it never blocks, and operations that are queued keep the memory. Operations on it
/// that nothing orders give unspecified values, which [`Pod`] makes harmless.
#[derive(Debug)]
pub struct Buffer<T> {
    pub(super) memory: Memory,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    /// Allocates `len` values, which are unspecified until they are written.
    pub fn new(device: Device, len: usize) -> Result<Self> {
        let bytes = len
            .checked_mul(size_of::<T>())
            .ok_or(Error(core::Error::from(ErrorCode::OutOfMemory)))?;
        let memory = Memory::new(device, MemoryKind::Device, bytes as u64)?;
        Ok(Self { memory, len, element: PhantomData })
    }

    /// How many values it holds.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }
}

/// A buffer's values on their way to the host.
#[derive(Debug)]
pub struct Download<T> {
    pub(super) pinned: Memory,
    pub(super) token: Token,
    pub(super) len: usize,
    pub(super) element: PhantomData<T>,
}

impl<T: Pod> Download<T> {
    /// Completes when the buffer has been read.
    pub fn token(&self) -> &Token {
        &self.token
    }

    /// Blocks as [`Token::synchronize`] does, and gives the values.
    pub fn into_vec(self) -> Result<Vec<T>> {
        self.token.synchronize()?;
        let mut values = vec![T::zeroed(); self.len];
        let bytes = self.pinned.bytes as usize;
        // SAFETY: the copy is complete, both sides have `bytes`, and any bytes are a valid `T`.
        unsafe { (self.pinned.address as *const u8).copy_to(values.as_mut_ptr().cast(), bytes) };
        Ok(values)
    }
}
