//! What each thread has chosen.

use crate::core::{Device, Result, runtime};
use std::cell::Cell;
use std::ffi::c_int;

thread_local! {
    pub static CURRENT_DEVICE: Cell<c_int> = const { Cell::new(0) };
    pub static DEVICE_WAS_CHOSEN: Cell<bool> = const { Cell::new(false) };
    /// Set within the `_spt` forms.
    pub static IS_PER_THREAD_CALL: Cell<bool> = const { Cell::new(false) };
}

#[inline]
pub fn current_device() -> Result<&'static Device> {
    runtime()?.device(CURRENT_DEVICE.get())
}

/// The current device, unless it has failed.
pub fn working_device() -> Result<&'static Device> {
    current_device().and_then(|device| device.check_failure().map(|()| device))
}
