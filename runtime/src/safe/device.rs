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

    /// Makes the device work again after a failure, such as a kernel's failed `assert`. Until then
    /// every operation on it gives that error.
    ///
    /// It waits for all of the device's work, empties its heap, and gives the modules' variables
    /// their first values. Streams and buffers stay usable, but after a failure a buffer's values
    /// are unspecified.
    pub fn reset(self) -> Result<()> {
        self.0.recover().map_err(Error)
    }
}

impl Debug for Device {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Device").field(&self.name()).finish()
    }
}

pub(super) fn check_owner(owner: Device, user: Device) -> Result<()> {
    let foreign = || {
        super::Error::invalid(format_args!(
            "the buffer is on {owner:?}, and the stream on {user:?}"
        ))
    };
    (owner == user).then_some(()).ok_or_else(foreign)
}
