use super::{Error, Result};
use crate::core;
use std::fmt::{self, Debug, Formatter};

/// A GPU or CPU that runs kernels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Device(pub(super) &'static core::Device);

impl Device {
    /// The devices that the settings select, the best first. There is at least one.
    pub fn all() -> Result<Vec<Self>> {
        Ok(core::runtime().map_err(Error)?.devices().iter().map(Self).collect())
    }

    /// The first of [`Device::all`].
    pub fn best() -> Result<Self> {
        Ok(Self::all()?[0])
    }

    /// The name that its driver gives it.
    pub fn name(self) -> &'static str {
        &self.0.caps().identity.name
    }

    /// The size of its memory.
    pub fn memory_bytes(self) -> u64 {
        self.0.caps().memory_bytes
    }
}

impl Debug for Device {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Device").field(&self.name()).finish()
    }
}
