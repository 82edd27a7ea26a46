//! Choosing, waiting for and resetting devices.

use super::prelude::*;
use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;

thread_local! {
    pub static CURRENT_DEVICE: Cell<c_int> = const { Cell::new(0) };
    pub static DEVICE_WAS_CHOSEN: Cell<bool> = const { Cell::new(false) };
}

#[inline]
pub fn current_device() -> Result<&'static Device> {
    runtime()?.device(CURRENT_DEVICE.get())
}

/// The current device, unless it has failed.
pub fn working_device() -> Result<&'static Device> {
    current_device().and_then(|device| device.check_failure().map(|()| device))
}

/// How a thread waits is the driver's choice, so the flags are only kept.
pub fn set_device_flags(device: &Device, flags: u32) -> Result<()> {
    let known = hipDeviceScheduleMask | hipDeviceMapHost | hipDeviceLmemResizeToMax;
    let is_valid = flags & !known == 0 && (flags & hipDeviceScheduleMask).count_ones() <= 1;
    ensure(is_valid, ErrorCode::InvalidValue)?;
    device.flags.store(flags & hipDeviceScheduleMask, Relaxed);
    Ok(())
}

pub fn reset_device(device: &'static Device) -> Result<()> {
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

/// ROCm calls a number past its last limit invalid, and any other unsupported.
fn unknown_limit(limit: hipLimit_t) -> Error {
    let is_past_the_last = limit.0 as c_int >= hipLimit_t::Range.0 as c_int;
    if is_past_the_last { ErrorCode::InvalidValue } else { ErrorCode::UnsupportedLimit }.into()
}

entry_points!(
    fn hipInit(flags: u32) {
        ensure(flags == 0, ErrorCode::InvalidValue)?;
        runtime().map(drop)
    }

    fn hipRuntimeGetVersion(version: Out<c_int>) {
        version.write(HIP_VERSION)
    }

    fn hipDriverGetVersion(version: Out<c_int>) {
        version.write(HIP_VERSION)
    }

    fn hipGetDeviceCount(count: Out<c_int>) {
        count.write(0)?;
        count.write(runtime()?.devices().len() as c_int)
    }

    fn hipGetDevice(ordinal: Out<c_int>) {
        ordinal.write(current_device()?.ordinal as c_int)
    }

    fn hipSetDevice(ordinal: c_int) {
        runtime()?.device(ordinal)?;
        CURRENT_DEVICE.set(ordinal);
        DEVICE_WAS_CHOSEN.set(true);
        Ok(())
    }

    fn hipGetDeviceFlags(flags: Out<u32>) {
        flags.write(current_device()?.flags.load(Relaxed))
    }

    fn hipSetDeviceFlags(flags: u32) {
        set_device_flags(current_device()?, flags)
    }

    fn hipDeviceSynchronize() {
        current_device()?.synchronize()
    }

    fn hipDeviceReset() {
        reset_device(current_device()?)
    }

    fn hipDeviceGetLimit(value: Out<usize>, limit: hipLimit_t) {
        let device = current_device()?;
        value.write_with(|| match limit {
            hipLimit_t::StackSize => Ok(device.stack_bytes() as usize),
            hipLimit_t::PrintfFifoSize => Ok(device.message_bytes() as usize),
            hipLimit_t::MallocHeapSize => Ok(device.heap_bytes() as usize),
            _ => Err(unknown_limit(limit)),
        })
    }

    fn hipDeviceSetLimit(limit: hipLimit_t, value: usize) {
        let device = current_device()?;
        match limit {
            hipLimit_t::StackSize => device.set_stack_bytes(value as u64),
            hipLimit_t::PrintfFifoSize => device.set_message_bytes(value as u64),
            hipLimit_t::MallocHeapSize => device.set_heap_bytes(value as u64),
            _ => Err(unknown_limit(limit)),
        }
    }
);
