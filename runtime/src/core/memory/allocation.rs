//! The allocations that a program sees, found by any address inside them.

use super::{ALIGNMENT, Advice, GraphMemory, Lease, PAGE_BYTES, Pool};
use crate::abi::ErrorCode;
use crate::core::program::Constants;
use crate::core::{Device, Mark, Result, ensure};
use crate::hal::{Address, Extent, MemoryKind, Pitched};
use parking_lot::RwLock;
use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

#[derive(Clone)]
pub enum Kind {
    Device,
    Pinned,
    Managed,
    /// A `__managed__` variable, which its module owns.
    ManagedVariable,
    /// The program's own host memory. Copies treat it as pinned, but only a CPU's kernels reach it.
    Registered,
    /// Device memory that the runtime owns: a module's variable, or the device's heap.
    Internal,
    Pool(Arc<Pool>),
    Graph(Weak<GraphMemory>),
}

pub struct Allocation {
    pub address: Address,
    /// As it was asked for.
    pub bytes: u64,
    pub device: &'static Device,
    pub kind: Kind,
    /// As the program gave them.
    pub flags: u32,
    /// Never reused.
    pub id: u64,
    /// What a copy or fill must come after.
    pub initialised: Option<Mark>,
    /// To be told of each write.
    pub constants: Option<Arc<Constants>>,
    _lease: Option<Lease>,
    pub advice: Advice,
}

/// Where a range lies, as far as a copy cares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Device(&'static Device),
    Pinned(&'static Device),
    Registered,
    Pageable,
}

impl Place {
    /// The device whose driver allocated it.
    pub fn owner(self) -> Option<&'static Device> {
        match self {
            Self::Device(device) | Self::Pinned(device) => Some(device),
            _ => None,
        }
    }

    /// The device that alone reaches it, where the host does not.
    pub fn sole_accessor(self) -> Option<&'static Device> {
        match self {
            Self::Device(device) if !device.caps().pageable_access => Some(device),
            _ => None,
        }
    }

    pub fn is_host_accessible(self) -> bool {
        self.sole_accessor().is_none()
    }
}

impl Allocation {
    /// Describes memory that something else owns.
    pub fn new(device: &'static Device, kind: Kind, address: Address, bytes: u64) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let id = NEXT_ID.fetch_add(1, Relaxed);
        Self {
            address,
            bytes,
            device,
            kind,
            flags: 0,
            id,
            initialised: None,
            constants: None,
            _lease: None,
            advice: Advice::default(),
        }
    }

    pub fn place(&self) -> Place {
        match self.kind {
            Kind::Pinned | Kind::Managed | Kind::ManagedVariable => Place::Pinned(self.device),
            Kind::Registered => Place::Registered,
            _ => Place::Device(self.device),
        }
    }

    pub fn is_managed(&self) -> bool {
        matches!(self.kind, Kind::Managed | Kind::ManagedVariable)
    }

    /// Whether the kernels of `device` can use it.
    pub fn is_reached_by(&self, device: &Device) -> bool {
        match self.kind {
            Kind::Registered => device.caps().pageable_access,
            _ => device.shares_memory_with(self.device),
        }
    }

    pub fn end(&self) -> Address {
        self.address + self.bytes
    }
}

#[derive(Default)]
pub struct AddressMap(RwLock<BTreeMap<Address, Arc<Allocation>>>);

impl AddressMap {
    pub fn insert(&self, allocation: Allocation) {
        allocation.device.checker().inspect(|it| it.add(&allocation));
        self.0.write().insert(allocation.address, Arc::new(allocation));
    }

    /// `None`, with nothing changed, if the range overlaps an allocation.
    pub fn register(
        &self,
        device: &'static Device,
        address: Address,
        bytes: u64,
        flags: u32,
    ) -> Option<()> {
        let mut map = self.0.write();
        let last = map.range(..address.checked_add(bytes)?).next_back();
        last.is_none_or(|it| it.1.end() <= address).then_some(())?;
        let allocation = Allocation::new(device, Kind::Registered, address, bytes);
        let allocation = Arc::new(Allocation { flags, ..allocation });
        map.insert(address, allocation.clone());
        drop(map);
        device.checker().inspect(|it| it.add(&allocation));
        Some(())
    }

    /// Removes the allocation that starts at `address`, if `accepts` does.
    pub fn remove(
        &self,
        address: Address,
        accepts: impl Fn(&Allocation) -> bool,
    ) -> Option<Arc<Allocation>> {
        let mut map = self.0.write();
        accepts(map.get(&address)?).then(|| map.remove(&address))?
    }

    pub fn find(&self, address: Address) -> Option<Arc<Allocation>> {
        let map = self.0.read();
        map.range(..=address).next_back().map(|it| it.1).filter(|it| address < it.end()).cloned()
    }

    pub fn of_device(&self, device: &Device) -> Vec<Arc<Allocation>> {
        self.0.read().values().filter(|it| it.device == device).cloned().collect()
    }

    /// The allocation that holds a box that is not empty, or `None` for pageable memory.
    pub fn resolve(&self, at: Pitched, extent: Extent) -> Result<Option<Arc<Allocation>>> {
        let end = at.address.checked_add(at.span(extent)).ok_or(ErrorCode::InvalidValue)?;
        match self.find(at.address) {
            Some(allocation) if end <= allocation.end() => return Ok(Some(allocation)),
            Some(allocation) if !matches!(allocation.kind, Kind::Registered) => {
                return Err(ErrorCode::InvalidValue.into());
            }
            _ => {}
        }
        let devices = crate::core::started_runtime().map_or(&[][..], |it| it.devices());
        let was_freed =
            devices.iter().any(|device| device.heaps.iter().any(|it| it.contains(at.address)));
        ensure(!was_freed && is_mapped(at.address, end), ErrorCode::InvalidValue).map(|()| None)
    }
}

/// Whether the process has every page of the range.
pub fn is_mapped(start: Address, end: Address) -> bool {
    // SAFETY: `MS_ASYNC` does nothing but check the range.
    unsafe {
        let first_page = start & !(libc::sysconf(libc::_SC_PAGESIZE) as u64 - 1);
        start != 0 && libc::msync(first_page as _, (end - first_page) as usize, libc::MS_ASYNC) == 0
    }
}

impl Device {
    /// Device, pinned or managed memory, as `kind` says. No bytes give address 0.
    pub fn allocate(&'static self, kind: MemoryKind, bytes: u64, flags: u32) -> Result<Address> {
        self.runtime.captures.check_uncapturable_call()?;
        self.check_failure()?;
        if bytes == 0 {
            return Ok(0);
        }
        let has_pages = kind != MemoryKind::Device && bytes >= PAGE_BYTES;
        let alignment = if has_pages { PAGE_BYTES } else { ALIGNMENT };
        // ROCm gives whole pages, and AMD's own rocPRIM writes into the rest of one.
        let padded = bytes.checked_next_multiple_of(PAGE_BYTES).unwrap_or(u64::MAX);
        let lease = self.lease(kind, padded.saturating_add(alignment - ALIGNMENT))?;
        let address = lease.address.next_multiple_of(alignment);
        let kind = match kind {
            MemoryKind::Device => Kind::Device,
            MemoryKind::Host => Kind::Pinned,
            MemoryKind::Shared => Kind::Managed,
        };
        let allocation = Allocation {
            flags,
            _lease: Some(lease),
            ..Allocation::new(self, kind, address, bytes)
        };
        self.runtime.allocations.insert(allocation);
        Ok(address)
    }
}

impl crate::core::Runtime {
    /// As `hipFree`: waits for all streams that could be using the allocation. It frees the memory
    /// of a device that has failed too, and gives that failure.
    pub fn free(&self, address: Address, accepts: impl Fn(&Kind) -> bool) -> Result<()> {
        self.captures.check_uncapturable_call()?;
        let allocation =
            self.allocations.find(address).filter(|it| it.address == address && accepts(&it.kind));
        let allocation = allocation.ok_or(ErrorCode::InvalidValue)?;
        let is_shared = allocation.place().is_host_accessible();
        let users = self.devices().iter().filter(|it| is_shared || *it == allocation.device);
        users.clone().try_for_each(Device::wait_until_idle)?;
        self.release(&allocation).and_then(|()| allocation.device.check_failure())
    }

    /// Frees an allocation that no queued work uses.
    pub fn release(&self, allocation: &Allocation) -> Result<()> {
        match &allocation.kind {
            Kind::Internal | Kind::ManagedVariable => Err(ErrorCode::InvalidValue.into()),
            Kind::Graph(memory) => memory.upgrade().ok_or(ErrorCode::InvalidValue)?.end_use(None),
            kind => {
                let is_same = |it: &Allocation| it.id == allocation.id;
                self.allocations
                    .remove(allocation.address, is_same)
                    .ok_or(ErrorCode::InvalidValue)?;
                allocation.device.checker().inspect(|it| it.close(allocation.address, None));
                if let Kind::Pool(pool) = kind {
                    pool.give_back(allocation, None);
                }
                Ok(())
            }
        }
    }
}
