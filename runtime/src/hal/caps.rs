//! What a device is, and what it can do.

use spirv_passes::{Route, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Api {
    OpenCl,
    LevelZero,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PciAddress {
    pub domain: u32,
    pub bus: u32,
    pub device: u32,
}

#[derive(Clone, Debug)]
pub struct Identity {
    pub api: Api,
    pub platform: String,
    pub name: String,
    /// Changes whenever the driver's binaries may. It is part of the cache key.
    pub driver_version: String,
    /// With `pci`, tells that two back ends found the same device.
    pub uuid: Option<[u8; 16]>,
    pub pci: Option<PciAddress>,
    pub is_gpu: bool,
}

/// What the groups that run together on one compute unit must share.
#[derive(Clone, Copy, Debug)]
pub struct ComputeUnit {
    pub threads: u32,
    pub groups: u32,
    pub registers: u32,
    pub local_bytes: u32,
    /// Local memory that the driver takes for each group.
    pub reserved_local_bytes: u32,
}

/// A figure that the driver does not know is 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct MemoryBus {
    pub clock_khz: u32,
    pub bits: u32,
}

#[derive(Clone, Debug)]
pub struct Caps {
    pub identity: Identity,
    /// With the route that suits the driver best.
    pub target: Target,
    /// Every route that the driver takes.
    pub routes: Vec<Route>,
    pub compute_units: u32,
    pub compute_unit: ComputeUnit,
    pub max_group_threads: u32,
    pub max_group_size: [u32; 3],
    /// The most private memory that a group's work-items may take together.
    pub max_group_private_bytes: u64,
    pub clock_khz: u32,
    pub memory_bytes: u64,
    pub cache_bytes: u64,
    pub error_correction: bool,
    /// The device shares the host's physical memory.
    pub integrated: bool,
    /// Kernels and copies can use any host address, as on a CPU.
    pub pageable_access: bool,
    /// The driver is told of a queue's priority.
    pub queue_priorities: bool,
    /// [`super::Device::build`] blocks while a kernel runs.
    pub builds_wait_for_kernels: bool,
    /// A kernel that is already built can be launched from an `atexit` handler.
    pub launches_during_exit: bool,
}
