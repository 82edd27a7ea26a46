//! The state of the process: its start, and `fork`.

use super::capture::Captures;
use super::memory::AddressMap;
use super::program::{Builders, Cache};
use super::settings::Settings;
use super::{Device, Error, Result, discovery, exit};
use crate::abi::ErrorCode;
use crate::hal::Adapter;
use once_cell::sync::OnceCell;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// It is never dropped, so that static destructors can call in.
pub struct Runtime {
    pub settings: Settings,
    pub allocations: AddressMap,
    pub captures: Captures,
    pub(super) cache: Cache,
    pub(super) builders: Builders,
    devices: OnceCell<Vec<Device>>,
    is_exiting: AtomicBool,
}

static RUNTIME: OnceCell<Result<&'static Runtime>> = OnceCell::new();
static IS_FORKED_CHILD: AtomicBool = AtomicBool::new(false);

#[inline]
pub(super) fn is_forked_child() -> bool {
    IS_FORKED_CHILD.load(Relaxed)
}

/// A forked child has no driver, and the locks that other threads held stay locked in it.
#[inline]
pub fn refuse_forked_child() -> Result<()> {
    if is_forked_child() {
        let cause = "drivers do not survive fork; fork before the first HIP call, or exec";
        return Err(Error::new(ErrorCode::NotInitialized, cause));
    }
    Ok(())
}

/// Starts the runtime at the first call.
#[inline]
pub fn runtime() -> Result<&'static Runtime> {
    refuse_forked_child()?;
    RUNTIME.get_or_init(start).clone()
}

pub fn started_runtime() -> Option<&'static Runtime> {
    RUNTIME.get().filter(|_| !is_forked_child())?.clone().ok()
}

fn start() -> Result<&'static Runtime> {
    extern "C" fn note_fork() {
        IS_FORKED_CHILD.store(true, Relaxed);
    }
    let settings = Settings::read(|name| std::env::var_os(name))?;
    let adapters = exit::loading_drivers(|| discovery::discover(&settings))?;
    // SAFETY: the handler only stores a value, and this library is never unloaded.
    unsafe { libc::pthread_atfork(None, None, Some(note_fork)) };
    exit::drain_at_exit();
    Runtime::new(settings, adapters)
}

impl Runtime {
    pub fn new(settings: Settings, adapters: Vec<Box<dyn Adapter>>) -> Result<&'static Self> {
        let runtime: &Self = Box::leak(Box::new(Self {
            cache: Cache::new(settings.cache_folder.clone(), settings.cache_bytes),
            settings,
            allocations: AddressMap::default(),
            captures: Captures::default(),
            builders: Builders::default(),
            devices: OnceCell::new(),
            is_exiting: false.into(),
        }));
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

    #[inline]
    pub fn is_exiting(&self) -> bool {
        self.is_exiting.load(Relaxed)
    }

    pub(super) fn note_exit(&self) {
        self.is_exiting.store(true, Relaxed);
    }
}
