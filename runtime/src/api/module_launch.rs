//! Launches by a function's handle, AMD's launches with events, and the launch in three calls.

use super::prelude::*;
use super::{event, function, prepare_launch, registered_function, shape};
use crate::core::program::{Function, Launch};
use spirv_passes::Shape;
use std::cell::RefCell;

const NO_EXTRA: In<usize> = In(std::ptr::null());
pub(super) const NO_EVENTS: [hipEvent_t; 2] = [hipEvent_t::NULL; 2];
/// A code object's limit.
const MAX_ARGUMENT_BYTES: usize = 1 << 20;

thread_local! {
    /// What `hipConfigureCall` has begun, with its arguments so far.
    static CALLS: RefCell<Vec<(Shape, hipStream_t, Vec<u8>)>> = const { RefCell::new(Vec::new()) };
}

/// Records the events that are not null around the launch. If anything is wrong, nothing is queued.
fn launch(
    function: Function,
    shape: Shape,
    arguments: In<*const u8>,
    extra: In<usize>,
    on: hipStream_t,
    events: [hipEvent_t; 2],
) -> Result<()> {
    let stream = stream(on)?;
    let record = |handle: hipEvent_t| {
        (!handle.is_null()).then(|| event(handle).map(Command::Record)).transpose()
    };
    let (start, stop) = (record(events[0])?, record(events[1])?);
    let launch = prepare_launch(function, stream.device, shape, arguments, extra)?;
    [start, Some(Command::Launch(launch)), stop]
        .into_iter()
        .flatten()
        .try_for_each(|it| stream.submit(it))
}

/// ROCm's driver-style launches call a bad shape an invalid value.
pub(super) fn launch_handle(
    handle: hipFunction_t,
    shape: Shape,
    arguments: In<*const u8>,
    extra: In<usize>,
    on: hipStream_t,
    events: [hipEvent_t; 2],
) -> Result<()> {
    launch(function(handle)?, shape, arguments, extra, on, events).map_err(|error| {
        match error.code {
            ErrorCode::InvalidConfiguration => Error { code: ErrorCode::InvalidValue, ..error },
            _ => error,
        }
    })
}

/// From a count of threads. A block shrinks to fit a smaller count, as in ROCm.
fn shape_of_threads(threads: [u32; 3], block: [u32; 3], shared_bytes: usize) -> Result<Shape> {
    let most = current_device()?.max_block_size();
    ensure((0..3).all(|axis| block[axis] <= most[axis]), ErrorCode::InvalidValue)?;
    let block: [u32; 3] = std::array::from_fn(|axis| block[axis].min(threads[axis]));
    ensure(!block.contains(&0), ErrorCode::InvalidValue)?;
    if (0..3).any(|axis| !threads[axis].is_multiple_of(block[axis])) {
        let cause = "partial blocks: the global size must be a multiple of the local size";
        return Err(Error::new(ErrorCode::InvalidValue, cause));
    }
    let grid = std::array::from_fn(|axis| threads[axis] / block[axis]);
    let dynamic_shared_bytes = shared_bytes.try_into().unwrap_or(u32::MAX);
    Ok(Shape::new(grid, block, dynamic_shared_bytes))
}

/// Makes each stream wait for what the others have so far.
fn align(streams: &[Arc<Stream>]) -> Result<()> {
    let marks: Vec<_> = streams.iter().map(|stream| stream.mark()).collect();
    streams.iter().try_for_each(|stream| marks.iter().try_for_each(|mark| stream.wait_for(mark)))
}

fn prepare_listed(entry: &hipLaunchParams, cooperative: bool) -> Result<(Launch, Arc<Stream>)> {
    let (function, stream) = (registered_function(entry.func)?, stream(entry.stream)?);
    let shape = shape(entry.gridDim, entry.blockDim, entry.sharedMem, cooperative);
    Ok((prepare_launch(function, stream.device, shape, In(entry.args.cast()), NO_EXTRA)?, stream))
}

/// One launch for each of several devices. If anything is wrong, nothing is queued.
fn launch_list<Entry: Copy>(
    list: In<Entry>,
    count: i64,
    flags: u32,
    prepare: impl Fn(&Entry) -> Result<(Launch, Arc<Stream>)>,
) -> Result<()> {
    let known =
        hipCooperativeLaunchMultiDeviceNoPreSync | hipCooperativeLaunchMultiDeviceNoPostSync;
    let devices = 1..=runtime()?.devices().len() as i64;
    ensure(devices.contains(&count) && flags & !known == 0, ErrorCode::InvalidValue)?;
    let (launches, streams): (Vec<_>, Vec<_>) =
        list.slice(count as usize)?.iter().map(prepare).collect::<Result<_>>()?;
    if count > 1 && launches[0].shape.cooperative {
        let cause = "the grids of several devices cannot synchronise with each other";
        return Err(Error::new(ErrorCode::NotSupported, cause));
    }
    streams.iter().try_for_each(|stream| stream.capture.refuse_call())?;
    if flags & hipCooperativeLaunchMultiDeviceNoPreSync == 0 {
        align(&streams)?;
    }
    streams.iter().zip(launches).try_for_each(|(stream, it)| stream.submit(Command::Launch(it)))?;
    if flags & hipCooperativeLaunchMultiDeviceNoPostSync == 0 {
        align(&streams)?;
    }
    Ok(())
}

entry_points!(
    fn hipModuleLaunchKernel(
        handle: hipFunction_t,
        grid_x: u32,
        grid_y: u32,
        grid_z: u32,
        block_x: u32,
        block_y: u32,
        block_z: u32,
        dynamic_shared_bytes: u32,
        on: hipStream_t,
        arguments: In<*const u8>,
        extra: In<usize>,
    ) {
        let (grid, block) = ([grid_x, grid_y, grid_z], [block_x, block_y, block_z]);
        let shape = Shape::new(grid, block, dynamic_shared_bytes);
        launch_handle(handle, shape, arguments, extra, on, NO_EVENTS)
    }

    fn hipModuleLaunchCooperativeKernel(
        handle: hipFunction_t,
        grid_x: u32,
        grid_y: u32,
        grid_z: u32,
        block_x: u32,
        block_y: u32,
        block_z: u32,
        dynamic_shared_bytes: u32,
        on: hipStream_t,
        arguments: In<*const u8>,
    ) {
        let (grid, block) = ([grid_x, grid_y, grid_z], [block_x, block_y, block_z]);
        let shape = Shape { cooperative: true, ..Shape::new(grid, block, dynamic_shared_bytes) };
        launch_handle(handle, shape, arguments, NO_EXTRA, on, NO_EVENTS)
    }

    /// Its last parameter, the flags, only permits a launch to overtake others.
    fn hipExtModuleLaunchKernel(
        handle: hipFunction_t,
        threads_x: u32,
        threads_y: u32,
        threads_z: u32,
        block_x: u32,
        block_y: u32,
        block_z: u32,
        shared_bytes: usize,
        on: hipStream_t,
        arguments: In<*const u8>,
        extra: In<usize>,
        start: hipEvent_t,
        stop: hipEvent_t,
    ) {
        let shape = shape_of_threads(
            [threads_x, threads_y, threads_z],
            [block_x, block_y, block_z],
            shared_bytes,
        )?;
        launch_handle(handle, shape, arguments, extra, on, [start, stop])
    }

    fn hipExtLaunchKernel(
        stub: *const c_void,
        grid: dim3,
        block: dim3,
        arguments: In<*const u8>,
        shared_bytes: usize,
        on: hipStream_t,
        start: hipEvent_t,
        stop: hipEvent_t,
    ) {
        let shape = shape(grid, block, shared_bytes, false);
        launch(registered_function(stub)?, shape, arguments, NO_EXTRA, on, [start, stop])
    }

    fn hipExtLaunchMultiKernelMultiDevice(list: In<hipLaunchParams>, count: c_int, flags: u32) {
        launch_list(list, count.into(), flags, |entry| prepare_listed(entry, false))
    }

    fn hipLaunchCooperativeKernelMultiDevice(list: In<hipLaunchParams>, count: c_int, flags: u32) {
        launch_list(list, count.into(), flags, |entry| prepare_listed(entry, true))
    }

    fn hipModuleLaunchCooperativeKernelMultiDevice(
        list: In<hipFunctionLaunchParams>,
        count: u32,
        flags: u32,
    ) {
        launch_list(list, count.into(), flags, |entry| {
            let (function, stream) = (function(entry.function)?, stream(entry.hStream)?);
            let grid = [entry.gridDimX, entry.gridDimY, entry.gridDimZ];
            let block = [entry.blockDimX, entry.blockDimY, entry.blockDimZ];
            let shape =
                Shape { cooperative: true, ..Shape::new(grid, block, entry.sharedMemBytes) };
            let arguments = In(entry.kernelParams.cast());
            Ok((prepare_launch(function, stream.device, shape, arguments, NO_EXTRA)?, stream))
        })
    }

    fn hipConfigureCall(grid: dim3, block: dim3, shared_bytes: usize, on: hipStream_t) {
        CALLS.with_borrow_mut(|calls| {
            calls.push((shape(grid, block, shared_bytes, false), on, Vec::new()))
        });
        Ok(())
    }

    fn hipSetupArgument(value: In<u8>, bytes: usize, offset: usize) {
        let end = offset.checked_add(bytes).filter(|&end| end <= MAX_ARGUMENT_BYTES);
        let (end, value) = (end.ok_or(ErrorCode::InvalidValue)?, value.slice(bytes)?);
        CALLS.with_borrow_mut(|calls| {
            let (.., arguments) = calls.last_mut().ok_or(ErrorCode::MissingConfiguration)?;
            arguments.resize(arguments.len().max(end), 0);
            arguments[offset..end].copy_from_slice(value);
            Ok(())
        })
    }

    fn hipLaunchByPtr(stub: *const c_void) {
        let (shape, on, arguments) =
            CALLS.with_borrow_mut(Vec::pop).ok_or(ErrorCode::MissingConfiguration)?;
        let (function, stream) = (registered_function(stub)?, stream(on)?);
        stream.submit(Command::Launch(Launch::with_packed_arguments(
            function,
            stream.device,
            shape,
            &arguments,
        )?))
    }
);

pub use hipExtModuleLaunchKernel as hipHccModuleLaunchKernel;
