//! The allocations that a program sees, found by any address inside them.

use super::{Advice, Constants, Lease, Pool, Usage};
use crate::abi::ErrorCode;
use crate::core::lock::{Mutex, RwLock, rank};
use crate::core::side_table::SideTable;
use crate::core::{Device, Mark, Result, Runtime, ensure};
use crate::hal::{Address, Extent, MemoryKind, Pitched};
use once_cell::sync::OnceCell;
use spirv_passes::CodeObject;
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
    pub _lease: Option<Lease>,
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
        allocation.device.watcher().inspect(|it| it.add(&allocation));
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
        device.watcher().inspect(|it| it.add(&allocation));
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
}

/// Whether the process has every page of the range.
pub fn is_mapped(start: Address, end: Address) -> bool {
    // SAFETY: `MS_ASYNC` does nothing but check the range.
    unsafe {
        let first_page = start & !(libc::sysconf(libc::_SC_PAGESIZE) as u64 - 1);
        start != 0 && libc::msync(first_page as _, (end - first_page) as usize, libc::MS_ASYNC) == 0
    }
}

/// Is told what kernels may touch. The memory checker is the one there is.
pub trait Watcher: Send + Sync {
    fn add(&self, allocation: &Allocation);
    /// Replaces a module's block by its variables.
    fn add_variables(&self, object: &CodeObject, block: Address);
    /// For an allocation that no queued work uses.
    fn close(&self, start: Address);
    fn print_bad_accesses(&self, device: &Device);
}

pub static WATCHERS: SideTable<OnceCell<Box<dyn Watcher>>> = SideTable::new();

impl Device {
    pub(in crate::core) fn watcher(&self) -> Option<&'static dyn Watcher> {
        WATCHERS.of(&self.key).get().map(Box::as_ref)
    }

    pub fn graph_memory(&self) -> &'static Mutex<GraphUsage> {
        static USAGES: SideTable<Mutex<GraphUsage>> = SideTable::new();
        USAGES.of(&self.key)
    }
}

impl Runtime {
    pub fn allocations(&self) -> &'static AddressMap {
        static MAPS: SideTable<AddressMap> = SideTable::new();
        MAPS.of(&self.key)
    }

    /// The allocation that holds a box that is not empty, or `None` for pageable memory.
    pub fn resolve(&self, at: Pitched, extent: Extent) -> Result<Option<Arc<Allocation>>> {
        let end = at.address.checked_add(at.span(extent)).ok_or(ErrorCode::InvalidValue)?;
        match self.allocations().find(at.address) {
            Some(allocation) if end <= allocation.end() => return Ok(Some(allocation)),
            Some(allocation) if !matches!(allocation.kind, Kind::Registered) => {
                return Err(ErrorCode::InvalidValue.into());
            }
            _ => {}
        }
        let was_freed = self
            .devices()
            .iter()
            .any(|device| device.heaps().iter().any(|it| it.contains(at.address)));
        ensure(!was_freed && is_mapped(at.address, end), ErrorCode::InvalidValue).map(|()| None)
    }

    /// Frees an allocation that no queued work uses.
    pub fn release(&self, allocation: &Allocation) -> Result<()> {
        let Allocation { address, bytes, id, .. } = *allocation;
        match &allocation.kind {
            Kind::Internal | Kind::ManagedVariable => return Err(ErrorCode::InvalidValue.into()),
            Kind::Graph(memory) => memory.upgrade().ok_or(ErrorCode::InvalidValue)?.end_use()?,
            _ => drop(
                self.allocations()
                    .remove(address, |it| it.id == id)
                    .ok_or(ErrorCode::InvalidValue)?,
            ),
        }
        allocation.device.watcher().inspect(|it| it.close(address));
        if let Kind::Pool(pool) = &allocation.kind {
            pool.give_back(address, bytes, None);
        }
        Ok(())
    }
}

/// Of all graphs on a device.
#[derive(Clone, Copy, Default)]
pub struct GraphUsage {
    /// What a launch has allocated, and nothing has freed.
    pub used: Usage,
    pub reserved: Usage,
}

/// The memory of a graph's allocation node. Its address is fixed when the node is made, and is
/// reserved for as long as a graph names it or a launch has left it allocated.
pub struct GraphMemory {
    pub device: &'static Device,
    pub address: Address,
    pub bytes: u64,
    lease: Option<Lease>,
    /// Holds itself from a launch's allocation to the free.
    in_use: Mutex<Option<Arc<Self>>, { rank::POOL }>,
}

impl GraphMemory {
    pub fn new(device: &'static Device, bytes: u64) -> Result<Arc<Self>> {
        let lease = device.lease(MemoryKind::Device, bytes)?;
        let address = lease.address;
        let memory =
            Arc::new(Self { device, address, bytes, lease: Some(lease), in_use: Mutex::new(None) });
        let kind = Kind::Graph(Arc::downgrade(&memory));
        device.runtime.allocations().insert(Allocation::new(device, kind, address, bytes));
        device.graph_memory().lock().reserved.grow(bytes);
        Ok(memory)
    }

    /// The graph allocation that starts at `address`.
    pub fn at(device: &Device, address: Address) -> Option<Arc<Self>> {
        match &device.runtime.allocations().find(address)?.kind {
            Kind::Graph(memory) => memory.upgrade().filter(|it| it.address == address),
            _ => None,
        }
    }

    pub fn is_in_use(&self) -> bool {
        self.in_use.lock().is_some()
    }

    pub fn begin_use(self: &Arc<Self>) {
        let mut in_use = self.in_use.lock();
        if in_use.replace(self.clone()).is_none() {
            self.device.graph_memory().lock().used.grow(self.bytes);
        }
    }

    pub fn end_use(&self) -> Result<()> {
        let _held = self.in_use.lock().take().ok_or(ErrorCode::InvalidValue)?;
        self.device.graph_memory().lock().used.current -= self.bytes;
        Ok(())
    }
}

impl Drop for GraphMemory {
    fn drop(&mut self) {
        self.device.runtime.allocations().remove(self.address, |_| true);
        self.device.graph_memory().lock().reserved.current -= self.bytes;
        self.device.retire(self.lease.take());
    }
}
