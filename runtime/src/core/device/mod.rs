//! The devices, and the runtime that lists them. Higher floors keep their state for either in
//! [side tables](super::side_table).

mod failure;

pub use failure::Outcome;

use super::cache::Cache;
use super::settings::{Settings, invalid};
use super::side_table::Key;
use super::{Error, Result, ensure};
use crate::abi::ErrorCode;
use crate::hal::{self, Adapter, Caps};
use once_cell::sync::OnceCell;
use spirv_passes::{Kernel, Target};
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// As ROCm's.
const MAX_STACK_BYTES: u64 = 128 << 10;
/// CUDA's limits, which programs assume.
pub const MAX_GRID: [u32; 3] = [i32::MAX as u32, 65535, 65535];
const MAX_BLOCK_THREADS: u32 = 1024;
/// AMD's limit. A CPU could give more, and programs would then fail on every GPU.
const USUAL_SHARED_BYTES: u32 = 64 << 10;

/// It is never dropped, so that static destructors can call in.
pub struct Runtime {
    pub settings: Settings,
    pub(super) cache: Cache,
    pub(super) key: Key,
    devices: OnceCell<Vec<Device>>,
}

impl Runtime {
    pub fn new(settings: Settings, adapters: Vec<Box<dyn Adapter>>) -> Result<&'static Self> {
        let cache = Cache::new(settings.cache_folder.clone(), settings.cache_bytes);
        let (key, devices) = Default::default();
        let runtime: &Self = Box::leak(Box::new(Self { settings, cache, key, devices }));
        let devices = adapters.into_iter().enumerate();
        let devices = devices.map(|(ordinal, adapter)| Device::new(runtime, ordinal, adapter));
        runtime.devices.get_or_try_init(|| devices.collect::<Result<_>>())?;
        Ok(runtime)
    }

    pub fn devices(&self) -> &[Device] {
        self.devices.get().map_or(&[], Vec::as_slice)
    }

    pub fn device(&self, ordinal: i32) -> Result<&Device> {
        let device = usize::try_from(ordinal).ok().and_then(|it| self.devices().get(it));
        Ok(device.ok_or(ErrorCode::InvalidDevice)?)
    }
}

pub struct Device {
    pub runtime: &'static Runtime,
    pub ordinal: usize,
    pub target: Target,
    /// As `hipSetDeviceFlags` gave them.
    pub flags: AtomicU32,
    pub(super) key: Key,
    /// How many host functions, and waits that the host makes for a stream, have yet to end.
    pub(super) host_tasks: AtomicU32,
    /// How many of those hold a queue in the driver.
    pub(super) closed_gates: AtomicU32,
    pub(super) failure: failure::Failure,
    pub(super) adapter: Box<dyn Adapter>,
    stack_bytes: AtomicU32,
    caps: Caps,
    memory_bus: OnceCell<hal::MemoryBus>,
    has_compiler: OnceCell<()>,
    driver: OnceCell<Result<Arc<dyn hal::Device>>>,
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Device {}

impl Device {
    fn new(runtime: &'static Runtime, ordinal: usize, adapter: Box<dyn Adapter>) -> Result<Self> {
        let caps = adapter.caps().clone();
        let route = runtime.settings.lowering.unwrap_or(caps.target.route);
        if !caps.routes.contains(&route) {
            let cause =
                format!("{} does not take this route; unset the variable", caps.identity.name);
            return Err(invalid("ROSEHIP_LOWERING", cause));
        }
        Ok(Self {
            runtime,
            ordinal,
            target: Target { route, ..caps.target.clone() },
            flags: 0.into(),
            key: Key::default(),
            host_tasks: 0.into(),
            closed_gates: 0.into(),
            failure: failure::Failure::default(),
            adapter,
            stack_bytes: spirv_passes::DEFAULT_STACK_BYTES.into(),
            caps,
            memory_bus: OnceCell::new(),
            has_compiler: OnceCell::new(),
            driver: OnceCell::new(),
        })
    }

    pub fn caps(&self) -> &Caps {
        &self.caps
    }

    /// The registers must suffice for as many blocks as the kernel asks to run together.
    pub(super) fn build_options(&self, kernel: &Kernel, fit_threads: Option<u32>) -> String {
        // The race checker mostly waits for memory, so it needs many threads on a compute unit.
        const RACE_CHECKED_THREADS: u32 = 1024;
        let mut threads = kernel.max_threads.into_iter().chain(fit_threads).min();
        let blocks = match self.runtime.settings.checks.races {
            true => Some(
                (RACE_CHECKED_THREADS / *threads.get_or_insert(RACE_CHECKED_THREADS)).clamp(1, 16),
            ),
            false => kernel.min_blocks,
        };
        let bounds = threads.map(|threads| hal::LaunchBounds { threads, blocks });
        self.adapter.build_options(self.runtime.settings.math(kernel.math), bounds)
    }

    /// It is asked for once, since NVIDIA's driver takes half a millisecond to answer.
    pub fn memory_bus(&self) -> hal::MemoryBus {
        let ask = || self.adapter.memory_facts().map(|it| it.bus()).unwrap_or_default();
        *self.memory_bus.get_or_init(ask)
    }

    pub fn sharing(&self) -> hal::SharingCaps {
        self.adapter.sharing()
    }

    pub(super) fn lacks(&self, feature: &str) -> Error {
        let hal::Identity { name, platform, .. } = &self.caps.identity;
        Error::new(ErrorCode::NotSupported, format_args!("{name} has no {feature} on {platform}"))
    }

    /// Each device has a driver context of its own, so only CPUs reach each other's memory.
    pub fn shares_memory_with(&self, other: &Self) -> bool {
        self == other || self.caps.pageable_access && other.caps.pageable_access
    }

    /// It is one of them.
    pub(super) fn memory_sharers(&self) -> impl Iterator<Item = &'static Self> {
        self.runtime.devices().iter().filter(|it| it.shares_memory_with(self))
    }

    /// While a checker is on: the first of the devices that share this one's.
    #[inline]
    pub(super) fn checking_device(&self) -> Option<&'static Self> {
        self.runtime.settings.checks.any().then(|| self.memory_sharers().next())?
    }

    /// Gives the program a failure that the host has already seen.
    #[inline]
    pub fn check_failure(&self) -> Result<()> {
        self.failure.check()
    }

    /// Of all work from the last reset to the next.
    pub fn outcome(&self) -> Outcome {
        self.failure.outcome()
    }

    #[inline]
    pub fn stack_bytes(&self) -> u32 {
        self.stack_bytes.load(Relaxed)
    }

    pub fn set_stack_bytes(&self, bytes: u64) -> Result<()> {
        ensure(bytes <= MAX_STACK_BYTES, ErrorCode::InvalidValue)?;
        self.stack_bytes.store(bytes as u32, Relaxed);
        Ok(())
    }

    pub fn max_block_threads(&self) -> u32 {
        self.caps.max_group_threads.min(MAX_BLOCK_THREADS)
    }

    pub fn max_block_size(&self) -> [u32; 3] {
        self.caps.max_group_size.map(|size| size.min(MAX_BLOCK_THREADS))
    }

    /// For a kernel that has not asked for more.
    pub fn usual_shared_bytes(&self) -> u32 {
        self.target.local_memory_bytes.min(USUAL_SHARED_BYTES)
    }

    pub fn max_shared_bytes(&self) -> u32 {
        if self.caps.identity.is_gpu {
            self.target.local_memory_bytes
        } else {
            self.usual_shared_bytes()
        }
    }

    pub(super) fn wants_constants_by_value(&self) -> bool {
        self.caps.reads_arguments_faster && !self.runtime.settings.checks.any()
    }

    /// Opens the device at the first call.
    pub(super) fn driver(&self) -> Result<&dyn hal::Device> {
        let open = || {
            let name = &self.caps.identity.name;
            tracing::info!("device {}: {name}, {:?}", self.ordinal, self.target);
            let opened = self.adapter.open().map_err(|error| {
                Error::new(
                    ErrorCode::NotInitialized,
                    format_args!("{name} cannot be used: {error}"),
                )
            });
            super::exit::drain_before_handlers();
            opened
        };
        self.driver.get_or_init(open).as_deref().map_err(Error::clone)
    }

    /// The thread that asks for a build calls this, so that no exit of its program can come between
    /// the library's static constructors and the exit's hold on their destructors.
    pub(super) fn load_compiler(&self) {
        if let Some(compiler) = self.adapter.compiler() {
            self.has_compiler.get_or_init(|| {
                compiler.load();
                super::exit::drain_before_handlers();
            });
        }
    }

    pub fn is_open(&self) -> bool {
        self.driver.get().is_some()
    }
}
