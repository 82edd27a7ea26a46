//! Copies to and from arrays. Offsets and widths count bytes.

use super::pitched::{Side, Storage, box_transfer, place, plane, rows};
use super::prelude::*;
use super::{Order, SYNCHRONOUS, check_transfer, find_array};
use crate::core::Transfer;

fn within(array: hipArray_t, x: usize, y: usize) -> Result<Side> {
    Ok((Storage::array(array)?, place(x, y)))
}

/// The address of a run of bytes, which goes on from the end of one row to the next.
fn run(handle: hipArray_t, x: usize, y: usize, bytes: usize) -> Result<Address> {
    ensure(!handle.is_null(), ErrorCode::InvalidValue)?;
    let array = find_array(handle)?;
    let extent = array.shape.extent();
    let start = (y as u64).saturating_mul(extent.width).saturating_add(x as u64);
    let fits = x as u64 <= extent.width && start.saturating_add(bytes as u64) <= extent.bytes();
    ensure(fits, ErrorCode::InvalidValue)?;
    Ok(array.at().address + start)
}

/// The same, for the calls that take one row.
fn in_first_row(handle: hipArray_t, x: usize, bytes: usize) -> Result<Address> {
    let address = run(handle, x, 0, bytes)?;
    let fits = (x + bytes) as u64 <= find_array(handle)?.shape.extent().width;
    ensure(fits, ErrorCode::InvalidValue).map(|()| address)
}

fn write_row(array: hipArray_t, x: usize, from: *const c_void, bytes: usize) -> Result<Transfer> {
    Ok(Transfer::linear(in_first_row(array, x, bytes)?, from as Address, bytes as u64))
}

fn read_row(to: *mut c_void, array: hipArray_t, x: usize, bytes: usize) -> Result<Transfer> {
    Ok(Transfer::linear(to as Address, in_first_row(array, x, bytes)?, bytes as u64))
}

fn write(
    array: hipArray_t,
    x: usize,
    y: usize,
    from: *const c_void,
    bytes: usize,
) -> Result<Transfer> {
    Ok(Transfer::linear(run(array, x, y, bytes)?, from as Address, bytes as u64))
}

fn read(to: *mut c_void, array: hipArray_t, x: usize, y: usize, bytes: usize) -> Result<Transfer> {
    Ok(Transfer::linear(to as Address, run(array, x, y, bytes)?, bytes as u64))
}

entry_points!(
    fn hipMemcpyToArray(
        to: hipArray_t,
        x: usize,
        y: usize,
        from: *const c_void,
        bytes: usize,
        kind: hipMemcpyKind,
    ) {
        SYNCHRONOUS.copy(check_transfer(write(to, x, y, from, bytes)?, kind)?)
    }

    fn hipMemcpyFromArray(
        to: *mut c_void,
        from: hipArray_t,
        x: usize,
        y: usize,
        bytes: usize,
        kind: hipMemcpyKind,
    ) {
        SYNCHRONOUS.copy(check_transfer(read(to, from, x, y, bytes)?, kind)?)
    }

    fn hipMemcpyHtoA(to: hipArray_t, x: usize, from: *const c_void, bytes: usize) {
        SYNCHRONOUS.copy(write_row(to, x, from, bytes)?)
    }

    fn hipMemcpyHtoAAsync(
        to: hipArray_t,
        x: usize,
        from: *const c_void,
        bytes: usize,
        on: hipStream_t,
    ) {
        Order::Queued(on).copy(write_row(to, x, from, bytes)?)
    }

    fn hipMemcpyDtoA(to: hipArray_t, x: usize, from: hipDeviceptr_t, bytes: usize) {
        SYNCHRONOUS.copy(write_row(to, x, from, bytes)?)
    }

    fn hipMemcpyAtoH(to: *mut c_void, from: hipArray_t, x: usize, bytes: usize) {
        SYNCHRONOUS.copy(read_row(to, from, x, bytes)?)
    }

    fn hipMemcpyAtoHAsync(
        to: *mut c_void,
        from: hipArray_t,
        x: usize,
        bytes: usize,
        on: hipStream_t,
    ) {
        Order::Queued(on).copy(read_row(to, from, x, bytes)?)
    }

    fn hipMemcpyAtoD(to: hipDeviceptr_t, from: hipArray_t, x: usize, bytes: usize) {
        SYNCHRONOUS.copy(read_row(to, from, x, bytes)?)
    }

    fn hipMemcpyAtoA(to: hipArray_t, to_x: usize, from: hipArray_t, from_x: usize, bytes: usize) {
        SYNCHRONOUS.copy(read_row(in_first_row(to, to_x, bytes)? as _, from, from_x, bytes)?)
    }

    fn hipMemcpy2DToArray(
        to: hipArray_t,
        x: usize,
        y: usize,
        from: *const c_void,
        pitch: usize,
        width: usize,
        height: usize,
        kind: hipMemcpyKind,
    ) {
        SYNCHRONOUS.copy(box_transfer(
            within(to, x, y)?,
            rows(from, pitch, width)?,
            plane(width, height),
            kind,
        )?)
    }

    fn hipMemcpy2DToArrayAsync(
        to: hipArray_t,
        x: usize,
        y: usize,
        from: *const c_void,
        pitch: usize,
        width: usize,
        height: usize,
        kind: hipMemcpyKind,
        on: hipStream_t,
    ) {
        Order::Queued(on).copy(box_transfer(
            within(to, x, y)?,
            rows(from, pitch, width)?,
            plane(width, height),
            kind,
        )?)
    }

    fn hipMemcpy2DFromArray(
        to: *mut c_void,
        pitch: usize,
        from: hipArray_t,
        x: usize,
        y: usize,
        width: usize,
        height: usize,
        kind: hipMemcpyKind,
    ) {
        SYNCHRONOUS.copy(box_transfer(
            rows(to, pitch, width)?,
            within(from, x, y)?,
            plane(width, height),
            kind,
        )?)
    }

    fn hipMemcpy2DFromArrayAsync(
        to: *mut c_void,
        pitch: usize,
        from: hipArray_t,
        x: usize,
        y: usize,
        width: usize,
        height: usize,
        kind: hipMemcpyKind,
        on: hipStream_t,
    ) {
        Order::Queued(on).copy(box_transfer(
            rows(to, pitch, width)?,
            within(from, x, y)?,
            plane(width, height),
            kind,
        )?)
    }

    fn hipMemcpy2DArrayToArray(
        to: hipArray_t,
        to_x: usize,
        to_y: usize,
        from: hipArray_t,
        from_x: usize,
        from_y: usize,
        width: usize,
        height: usize,
        kind: hipMemcpyKind,
    ) {
        SYNCHRONOUS.copy(box_transfer(
            within(to, to_x, to_y)?,
            within(from, from_x, from_y)?,
            plane(width, height),
            kind,
        )?)
    }
);
