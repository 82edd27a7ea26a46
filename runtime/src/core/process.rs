//! The start of the runtime, and its part in the end of the process.

use super::settings::Settings;
use super::{Device, Error, Phase, Result, Runtime, check, discovery, exit, trace, worker};
use crate::abi::ErrorCode;
use once_cell::sync::OnceCell;
use std::time::{Duration, Instant};

static RUNTIME: OnceCell<Result<&'static Runtime>> = OnceCell::new();

#[inline]
pub fn refuse_forked_child() -> Result<()> {
    if Phase::Forked.is_reached() {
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
    RUNTIME.get().filter(|_| !Phase::Forked.is_reached())?.clone().ok()
}

fn start() -> Result<&'static Runtime> {
    let settings = Settings::read(|name| std::env::var_os(name))?;
    let adapters = exit::loading_drivers(|| discovery::discover(&settings))?;
    let runtime = Runtime::new(settings, adapters)?;
    runtime.devices().iter().for_each(check::install);
    exit::watch(runtime);
    Ok(runtime)
}

impl exit::Work for Runtime {
    fn is_this_thread_in_host_function(&self) -> bool {
        worker::served_by_this_thread() != 0
    }

    fn finish_before(&self, deadline: Instant) -> bool {
        self.devices().iter().filter(|it| !it.finish_before(deadline)).count() == 0
    }

    fn stop(&self, patience: Duration) {
        self.devices().iter().for_each(Device::stop_host_clock);
        trace::finish_devices();
        let deadline = Instant::now() + patience;
        self.devices().iter().for_each(|it| it.wait_for_compiler(deadline));
    }
}

/// The loader calls this after the static destructors of all that uses this library, which may
/// still make calls, and before those of the drivers. An `atexit` handler would run before those of
/// objects that are older than it.
#[used]
#[unsafe(link_section = ".fini_array")]
static AT_UNLOAD: extern "C" fn() = at_unload;

extern "C" fn at_unload() {
    exit::unload(|| {
        trace::close();
        started_runtime().into_iter().for_each(check::list_leaks);
    });
}
