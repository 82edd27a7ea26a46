//! Linear copies and fills.

use super::is_synchronous;
use super::prelude::*;
use crate::core::{Completion, Fill, Transfer};
use crate::hal::Pattern;

/// The addresses decide the direction. A kind that names the device is refused only when neither
/// side is memory that the runtime knows.
pub fn check_transfer(transfer: Transfer, kind: hipMemcpyKind) -> Result<Transfer> {
    ensure(kind.is_known(), ErrorCode::InvalidMemcpyDirection)?;
    if transfer.extent.bytes() > 0 {
        let allocations = runtime()?.allocations();
        let source = allocations.find(transfer.from.address);
        // Another device's stream would pass on a failed one's output as good.
        source.iter().try_for_each(|it| it.device.check_failure())?;
        let is_known = source.is_some() || allocations.find(transfer.to.address).is_some();
        let may_be_host = matches!(kind, hipMemcpyKind::HostToHost | hipMemcpyKind::Default);
        ensure(is_known || may_be_host, ErrorCode::InvalidValue)?;
    }
    Ok(transfer)
}

pub fn linear_transfer(
    to: *mut c_void,
    from: *const c_void,
    bytes: usize,
    kind: hipMemcpyKind,
) -> Result<Transfer> {
    check_transfer(Transfer::linear(to as Address, from as Address, bytes as u64), kind)
}

/// How a call is ordered: as `hipMemcpy`, or as `hipMemcpyAsync`.
#[derive(Clone, Copy)]
pub enum Order {
    Synchronous(hipStream_t),
    Queued(hipStream_t),
}

pub const SYNCHRONOUS: Order = Order::Synchronous(hipStream_t::NULL);

fn wait_if_asked(stream: &Stream, touched: &[Address]) -> Result<()> {
    if touched.iter().copied().any(is_synchronous) { stream.synchronize() } else { Ok(()) }
}

impl Order {
    pub fn copy(self, transfer: Transfer) -> Result<()> {
        match self {
            Self::Synchronous(handle) => {
                let stream = stream(handle)?;
                stream.copy(transfer, Completion::Synchronous)?;
                wait_if_asked(&stream, &[transfer.to.address, transfer.from.address])
            }
            Self::Queued(handle) => stream(handle)?.submit(Command::Copy(transfer)),
        }
    }

    pub fn fill(self, fill: Fill) -> Result<()> {
        match self {
            Self::Synchronous(handle) => {
                let stream = stream(handle)?;
                stream.fill_synchronously(fill)?;
                wait_if_asked(&stream, &[fill.to.address])
            }
            Self::Queued(handle) => stream(handle)?.submit(Command::Fill(fill)),
        }
    }

    fn copy_linear(
        self,
        to: *mut c_void,
        from: *const c_void,
        bytes: usize,
        kind: hipMemcpyKind,
    ) -> Result<()> {
        self.copy(linear_transfer(to, from, bytes, kind)?)
    }

    fn fill_linear(self, to: *mut c_void, value: u32, size: u32, count: usize) -> Result<()> {
        let pattern = Pattern::new(value.into(), size).ok_or(ErrorCode::InvalidValue)?;
        self.fill(Fill::linear(to as Address, pattern, (count as u64).saturating_mul(size.into())))
    }
}

entry_points!(
    fn hipMemcpy(to: *mut c_void, from: *const c_void, bytes: usize, kind: hipMemcpyKind) {
        SYNCHRONOUS.copy_linear(to, from, bytes, kind)
    }

    fn hipMemcpyWithStream(
        to: *mut c_void,
        from: *const c_void,
        bytes: usize,
        kind: hipMemcpyKind,
        on: hipStream_t,
    ) {
        Order::Synchronous(on).copy_linear(to, from, bytes, kind)
    }

    fn hipMemcpyAsync(
        to: *mut c_void,
        from: *const c_void,
        bytes: usize,
        kind: hipMemcpyKind,
        on: hipStream_t,
    ) {
        // Both ROCm and CUDA finish such a copy before they return.
        let waits = kind == hipMemcpyKind::HostToHost && !stream(on)?.capture.is_active();
        let order = if waits { Order::Synchronous(on) } else { Order::Queued(on) };
        order.copy_linear(to, from, bytes, kind)
    }

    fn hipMemcpyHtoD(to: *mut c_void, from: *const c_void, bytes: usize) {
        SYNCHRONOUS.copy_linear(to, from, bytes, hipMemcpyKind::HostToDevice)
    }

    fn hipMemcpyDtoH(to: *mut c_void, from: *const c_void, bytes: usize) {
        SYNCHRONOUS.copy_linear(to, from, bytes, hipMemcpyKind::DeviceToHost)
    }

    fn hipMemcpyDtoD(to: *mut c_void, from: *const c_void, bytes: usize) {
        SYNCHRONOUS.copy_linear(to, from, bytes, hipMemcpyKind::DeviceToDevice)
    }

    fn hipMemcpyHtoDAsync(to: *mut c_void, from: *const c_void, bytes: usize, on: hipStream_t) {
        Order::Queued(on).copy_linear(to, from, bytes, hipMemcpyKind::HostToDevice)
    }

    fn hipMemcpyDtoHAsync(to: *mut c_void, from: *const c_void, bytes: usize, on: hipStream_t) {
        Order::Queued(on).copy_linear(to, from, bytes, hipMemcpyKind::DeviceToHost)
    }

    fn hipMemcpyDtoDAsync(to: *mut c_void, from: *const c_void, bytes: usize, on: hipStream_t) {
        Order::Queued(on).copy_linear(to, from, bytes, hipMemcpyKind::DeviceToDevice)
    }

    fn hipMemset(to: *mut c_void, value: c_int, bytes: usize) {
        SYNCHRONOUS.fill_linear(to, value as u32, 1, bytes)
    }

    fn hipMemsetAsync(to: *mut c_void, value: c_int, bytes: usize, on: hipStream_t) {
        Order::Queued(on).fill_linear(to, value as u32, 1, bytes)
    }

    fn hipMemsetD8(to: *mut c_void, value: u8, count: usize) {
        SYNCHRONOUS.fill_linear(to, value.into(), 1, count)
    }

    fn hipMemsetD8Async(to: *mut c_void, value: u8, count: usize, on: hipStream_t) {
        Order::Queued(on).fill_linear(to, value.into(), 1, count)
    }

    fn hipMemsetD16(to: *mut c_void, value: u16, count: usize) {
        SYNCHRONOUS.fill_linear(to, value.into(), 2, count)
    }

    fn hipMemsetD16Async(to: *mut c_void, value: u16, count: usize, on: hipStream_t) {
        Order::Queued(on).fill_linear(to, value.into(), 2, count)
    }

    fn hipMemsetD32(to: *mut c_void, value: u32, count: usize) {
        SYNCHRONOUS.fill_linear(to, value, 4, count)
    }

    fn hipMemsetD32Async(to: *mut c_void, value: u32, count: usize, on: hipStream_t) {
        Order::Queued(on).fill_linear(to, value, 4, count)
    }
);
