//! A device, and the streams that run on it.

mod build_turn;
mod failure;
mod free_memory;
mod host_clock;
mod idle_builds;
mod reclaim;
mod services;
mod streams;

pub use failure::Outcome;

use super::memory::{GraphUsage, Heap, Pool, check};
use super::program::FusedKernels;
use super::settings::invalid;
use super::{Error, Mark, Result, Runtime, Stream, StreamKind};
use crate::abi::ErrorCode;
use crate::hal::{self, Adapter, Caps};
use once_cell::sync::OnceCell;
use parking_lot::{Mutex, RwLock};
use spirv_passes::{Request, Target};
use std::sync::atomic::AtomicU32;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

/// CUDA's limits, which programs assume.
pub const MAX_GRID: [u32; 3] = [i32::MAX as u32, 65535, 65535];
const MAX_BLOCK_THREADS: u32 = 1024;
/// AMD's limit. A CPU could give more, and programs would then fail on every GPU.
const MAX_SHARED_BYTES: u32 = 64 << 10;

pub struct Device {
    pub runtime: &'static Runtime,
    pub ordinal: usize,
    pub target: Target,
    /// As `hipSetDeviceFlags` gave them.
    pub flags: AtomicU32,
    pub graph_memory: Mutex<GraphUsage>,
    /// How many host functions have yet to release their streams.
    pub(super) closed_gates: AtomicU32,
    /// Indexed by [`hal::MemoryKind`].
    pub(super) heaps: [Heap; 3],
    pub(super) fused: FusedKernels,
    pub(super) check: check::State,
    caps: Caps,
    adapter: Box<dyn Adapter>,
    driver: OnceCell<Result<Arc<dyn hal::Device>>>,
    null_stream: OnceCell<Arc<Stream>>,
    upload_stream: OnceCell<Arc<Stream>>,
    streams: RwLock<streams::Streams>,
    pools: RwLock<Vec<Weak<Pool>>>,
    default_pool: OnceCell<Arc<Pool>>,
    /// `None` for the default one.
    pub current_pool: RwLock<Option<Arc<Pool>>>,
    builds: build_turn::Builds,
    idle_builds: idle_builds::IdleBuilds,
    retired: reclaim::Retired,
    memory_share: free_memory::Share,
    services: services::Services,
    failure: failure::Failure,
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Device {}

impl Device {
    pub(super) fn new(
        runtime: &'static Runtime,
        ordinal: usize,
        adapter: Box<dyn Adapter>,
    ) -> Result<Self> {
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
            graph_memory: Mutex::default(),
            closed_gates: 0.into(),
            heaps: Default::default(),
            fused: FusedKernels::default(),
            check: check::State::default(),
            caps,
            adapter,
            driver: OnceCell::new(),
            null_stream: OnceCell::new(),
            upload_stream: OnceCell::new(),
            streams: RwLock::default(),
            pools: RwLock::default(),
            default_pool: OnceCell::new(),
            current_pool: RwLock::default(),
            builds: build_turn::Builds::default(),
            idle_builds: idle_builds::IdleBuilds::default(),
            retired: reclaim::Retired::default(),
            memory_share: free_memory::Share::default(),
            services: services::Services::default(),
            failure: failure::Failure::default(),
        })
    }

    pub fn caps(&self) -> &Caps {
        &self.caps
    }

    /// The registers must suffice for as many blocks as the kernel asks to run together.
    pub(super) fn build_options(&self, request: &Request<'_>) -> String {
        let blocks = request.object.record().kernels[request.kernel].min_blocks.unwrap_or(1);
        let warps = request.max_threads.map(|it| it.div_ceil(32).saturating_mul(blocks));
        self.adapter.build_options(request.math, warps)
    }

    pub fn memory_bus(&self) -> hal::MemoryBus {
        self.adapter.memory_bus()
    }

    /// Each device has a driver context of its own, so only CPUs reach each other's memory.
    pub fn shares_memory_with(&self, other: &Self) -> bool {
        self == other || self.caps.pageable_access && other.caps.pageable_access
    }

    pub fn max_block_threads(&self) -> u32 {
        self.caps.max_group_threads.min(MAX_BLOCK_THREADS)
    }

    pub fn max_block_size(&self) -> [u32; 3] {
        self.caps.max_group_size.map(|size| size.min(MAX_BLOCK_THREADS))
    }

    pub fn max_shared_bytes(&self) -> u32 {
        self.target.local_memory_bytes.min(MAX_SHARED_BYTES)
    }

    pub(super) fn wants_constants_by_value(&self) -> bool {
        self.caps.reads_arguments_faster && !self.runtime.settings.checks_memory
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

    pub fn is_open(&self) -> bool {
        self.driver.get().is_some()
    }

    #[inline]
    pub fn null_stream(&'static self) -> Result<&'static Arc<Stream>> {
        self.null_stream.get_or_try_init(|| Stream::new(self, StreamKind::Null, 0))
    }

    pub(super) fn existing_null_stream(&self) -> Option<&Arc<Stream>> {
        self.null_stream.get()
    }

    /// For initial contents. Nothing that the program does can hold it up.
    pub fn upload_stream(&'static self) -> Result<&'static Arc<Stream>> {
        self.upload_stream.get_or_try_init(|| Stream::new(self, StreamKind::NonBlocking, 0))
    }

    pub fn default_pool(&'static self) -> &'static Arc<Pool> {
        self.default_pool.get_or_init(|| Pool::new(self, None))
    }

    pub fn pool(&'static self) -> Arc<Pool> {
        self.current_pool.read().clone().unwrap_or_else(|| self.default_pool().clone())
    }

    fn marks(&self) -> Vec<Mark> {
        self.streams().iter().map(|stream| stream.mark()).collect()
    }

    /// A synchronisation: it also prints what kernels printed, and reports their failure.
    pub fn wait_for(&self, marks: impl IntoIterator<Item = Mark>) -> Result<()> {
        self.wait_and_reclaim(marks)?;
        self.report()
    }

    fn wait_and_reclaim(&self, marks: impl IntoIterator<Item = Mark>) -> Result<()> {
        for mark in marks {
            mark.wait()?;
            mark.token().stream().inspect(|stream| stream.release_kept());
        }
        self.reclaim_at_synchronisation();
        Ok(())
    }

    /// Succeeds even where a kernel has failed.
    pub fn wait_until_idle(&self) -> Result<()> {
        self.wait_and_reclaim(self.marks())?;
        self.release_finished_streams();
        self.print_messages();
        Ok(())
    }

    pub fn synchronize(&self) -> Result<()> {
        self.runtime.captures.check_device_wait(self)?;
        self.wait_until_idle()?;
        self.report()
    }

    /// Says whether it did. A host function that calls this is not waited for.
    pub(super) fn finish_before(&self, deadline: Instant) -> bool {
        for mark in self
            .marks()
            .iter()
            .filter(|it| it.token().stream_id() != super::stream::served_by_this_thread())
        {
            while mark.is_complete() == Ok(false) {
                if Instant::now() > deadline {
                    tracing::warn!(
                        "the process is exiting with work unfinished on device {}",
                        self.ordinal
                    );
                    self.print_messages();
                    return false;
                }
                std::thread::sleep(Duration::from_micros(100));
            }
        }
        self.log_unreported_failure();
        true
    }

    /// Clears a failure, and gives variables their first values again. Allocations stay.
    pub fn recover(&self) -> Result<()> {
        self.wait_until_idle()?;
        self.reset_services()
    }

    /// The same, and frees what the program allocated.
    pub fn reset(&self) -> Result<()> {
        self.wait_until_idle()?;
        for allocation in self.runtime.allocations.of_device(self) {
            // What the runtime or an idle graph owns stays.
            let _ = self.runtime.release(&allocation);
        }
        *self.current_pool.write() = None;
        self.reset_services()?;
        self.release_caches();
        Ok(())
    }
}
