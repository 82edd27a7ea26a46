//! A module's variables on one device.

use super::managed::ManagedVariables;
use crate::core::memory::{Constants, Lease};
use crate::core::{Device, Mark};
use crate::hal::Address;
use spirv_passes::CodeObject;
use std::sync::Arc;

pub struct Variables {
    pub address: Address,
    pub constants: Option<Arc<Constants>>,
    pub device: &'static Device,
    pub object: Arc<CodeObject>,
    pub managed: Arc<ManagedVariables>,
    pub initialised: Mark,
    pub lease: Option<Lease>,
}

impl Drop for Variables {
    fn drop(&mut self) {
        self.device.runtime.allocations().remove(self.address, |_| true);
        self.device.retire(self.lease.take());
    }
}
