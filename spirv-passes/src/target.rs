//! What a driver can do, as far as lowering cares.

use serde::{Deserialize, Serialize};

/// The language that the driver is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Route {
    Spirv,
    OpenClC,
}

/// Families of drivers that share their abilities and their faults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Driver {
    /// Takes inline PTX. `compute_capability` is 90 for 9.0.
    Nvidia {
        compute_capability: u32,
    },
    IntelCpu,
    /// Has subgroups of 32 that behave as warps.
    IntelGpu,
    /// PoCL on a CPU.
    Pocl {
        major_version: u32,
    },
    /// Only what the OpenCL specification promises.
    Other,
}

/// Steers lowering. Its hash is part of the cache key.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Target {
    pub route: Route,
    pub driver: Driver,
    /// Pointers of the generic address space work, whatever the driver reports.
    pub generic_pointers: bool,
    pub double: bool,
    /// `cl_ext_float_atomics` offers addition in global and local memory, for both sizes.
    pub float_atomics: bool,
    pub max_argument_bytes: u32,
    pub local_memory_bytes: u32,
}

impl Target {
    pub(crate) fn is_nvidia(&self) -> bool {
        matches!(self.driver, Driver::Nvidia { .. })
    }

    pub(crate) fn has_bfloat16(&self) -> bool {
        matches!(self.driver, Driver::Nvidia { compute_capability: 80.. })
    }

    /// Whether private, shared and global memory are one address range.
    pub(crate) fn is_cpu(&self) -> bool {
        matches!(self.driver, Driver::IntelCpu | Driver::Pocl { .. })
    }
}
