//! The state of the process: its start, its exit and `fork`.

use super::caller::Caller;
use super::capture::Captures;
use super::memory::AddressMap;
use super::program::{Builders, Cache};
use super::settings::Settings;
use super::{Device, Error, Result, discovery};
use crate::abi::ErrorCode;
use crate::hal::Adapter;
use once_cell::sync::OnceCell;
use std::ffi::{c_int, c_void};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

/// A program may leave a kernel or host function that never ends, and must still exit.
const EXIT_PATIENCE: Duration = Duration::from_secs(10);

/// It is never dropped, so that static destructors can call in.
pub struct Runtime {
    pub settings: Settings,
    pub allocations: AddressMap,
    pub captures: Captures,
    pub(super) cache: Cache,
    pub(super) builders: Builders,
    devices: OnceCell<Vec<Device>>,
}

static RUNTIME: OnceCell<Result<&'static Runtime>> = OnceCell::new();
static IS_FORKED_CHILD: AtomicBool = AtomicBool::new(false);
static HAS_BEGUN_EXIT: AtomicBool = AtomicBool::new(false);
static EXIT_STATUS: OnceCell<c_int> = OnceCell::new();
static EXITING_STREAM: AtomicU64 = AtomicU64::new(0);

/// A forked child has no driver, and the locks that other threads held stay locked in it.
#[inline]
pub fn refuse_forked_child() -> Result<()> {
    if IS_FORKED_CHILD.load(Relaxed) {
        let cause = "drivers do not survive fork; fork before the first HIP call, or exec";
        return Err(Error::new(ErrorCode::NotInitialized, cause));
    }
    Ok(())
}

/// Whether what is loaded must stay: a later static destructor may use it, and a forked child may
/// not touch it.
pub fn is_past_unloading() -> bool {
    HAS_BEGUN_EXIT.load(Relaxed) || IS_FORKED_CHILD.load(Relaxed)
}

/// The id of the stream whose host function has called `exit`, or 0.
pub(super) fn exiting_stream() -> u64 {
    EXITING_STREAM.load(Relaxed)
}

/// Starts the runtime at the first call.
#[inline]
pub fn runtime() -> Result<&'static Runtime> {
    refuse_forked_child()?;
    RUNTIME.get_or_init(start).clone()
}

pub fn started_runtime() -> Option<&'static Runtime> {
    RUNTIME.get().filter(|_| !IS_FORKED_CHILD.load(Relaxed))?.clone().ok()
}

fn start() -> Result<&'static Runtime> {
    extern "C" fn note_fork() {
        IS_FORKED_CHILD.store(true, Relaxed);
    }
    extern "C" fn note_exit(status: c_int, _: *mut c_void) {
        let _ = EXIT_STATUS.set(status);
    }
    unsafe extern "C" {
        fn on_exit(handler: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
    }
    let settings = Settings::read(|name| std::env::var_os(name))?;
    let adapters = discovery::discover(&settings)?;
    // SAFETY: each handler only stores a value, and this library is never unloaded.
    unsafe {
        libc::pthread_atfork(None, None, Some(note_fork));
        on_exit(note_exit, std::ptr::null_mut());
    }
    drain_at_exit();
    Runtime::new(settings, adapters)
}

/// Makes `exit` finish pending work while the drivers can still do it.
///
/// By `atexit` time the statics of a CPU driver's LLVM are gone, and a build or launch crashes.
/// The thread-local destructors of the thread that exits run before that. A thread that has
/// never come here gets only the `atexit` handler.
pub fn drain_at_exit() {
    struct Guard;
    impl Drop for Guard {
        fn drop(&mut self) {
            // SAFETY: neither call has a precondition.
            let is_main = unsafe { libc::gettid() == libc::getpid() };
            // This also runs when a thread just ends. Only its caller tells which.
            if is_main || Caller::capture().is_inside(c"exit") {
                drain();
            }
        }
    }
    thread_local!(static GUARD: Guard = const { Guard });
    let _ = GUARD.try_with(|_| ());
}

pub(super) extern "C" fn drain() {
    HAS_BEGUN_EXIT.store(true, Relaxed);
    EXITING_STREAM.store(super::stream::served_by_this_thread(), Relaxed);
    if let Some(runtime) = started_runtime().filter(|it| !it.is_exiting()) {
        let deadline = Instant::now() + EXIT_PATIENCE;
        runtime.devices().iter().for_each(|device| device.finish_before(deadline));
        runtime.devices().iter().for_each(Device::stop_host_clock);
        super::trace::finish_devices();
        runtime.builders.stop(Instant::now() + EXIT_PATIENCE);
    }
}

/// The loader calls this after the static destructors of all that uses this library, which may
/// still make calls. An `atexit` handler would run before those of objects that are older than it.
#[used]
#[unsafe(link_section = ".fini_array")]
static AT_UNLOAD: extern "C" fn() = {
    extern "C" fn at_unload() {
        let _ = std::panic::catch_unwind(|| {
            super::trace::close();
            super::memory::check::list_leaks();
        });
        // Intel's CPU driver comes next, and would wait for work that only the parent can finish.
        if let Some(&status) = EXIT_STATUS.get().filter(|_| IS_FORKED_CHILD.load(Relaxed)) {
            // SAFETY: neither call has a precondition.
            unsafe {
                libc::fflush(std::ptr::null_mut());
                libc::_exit(status);
            }
        }
    }
    at_unload
};

impl Runtime {
    pub fn new(settings: Settings, adapters: Vec<Box<dyn Adapter>>) -> Result<&'static Self> {
        let runtime: &Self = Box::leak(Box::new(Self {
            cache: Cache::new(settings.cache_folder.clone(), settings.cache_bytes),
            settings,
            allocations: AddressMap::default(),
            captures: Captures::default(),
            builders: Builders::default(),
            devices: OnceCell::new(),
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

    pub fn is_exiting(&self) -> bool {
        self.builders.is_stopped()
    }
}
