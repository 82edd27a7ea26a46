//! Resetting a device, which touches the state of every chapter.

use super::prelude::*;
use std::sync::atomic::Ordering::Relaxed;

fn reset_device(device: &'static Device) -> Result<()> {
    super::STREAMS.remove_where(|it| it.device == device).iter().for_each(Stream::destroy);
    super::forget_recent();
    super::EVENTS.remove_where(|it| it.device == device);
    super::forget_arrays(device);
    super::forget_textures(device);
    super::forget_bindings(device);
    super::forget_peers(device);
    super::forget_cache_config(device);
    device.flags.store(0, Relaxed);
    let outcome = device.outcome();
    device.reset()?;
    outcome.get().err().inspect(|failure| super::forget_last_error(failure.code));
    Ok(())
}

entry_points!(
    fn hipDeviceReset() {
        reset_device(current_device()?)
    }

    fn hipDevicePrimaryCtxReset(ordinal: hipDevice_t) {
        reset_device(runtime()?.device(ordinal)?)
    }
);
