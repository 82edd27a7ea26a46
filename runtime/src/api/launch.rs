//! Launches of registered kernels.

use super::prelude::*;
use super::registered_function;
use crate::core::program::{Function, Launch};
use spirv_passes::Shape;
use std::cell::Cell;

/// What `<<<...>>>` names.
#[derive(Clone, Copy)]
struct Configuration {
    grid: dim3,
    block: dim3,
    shared_bytes: usize,
    stream: hipStream_t,
}

/// A launch's arguments may launch kernels themselves, this deep.
const MAX_NESTING: usize = 16;

thread_local! {
    /// It has no destructor, so static destructors can still use it.
    static CONFIGURATIONS: (Cell<usize>, [Cell<Option<Configuration>>; MAX_NESTING]) =
        const { (Cell::new(0), [const { Cell::new(None) }; MAX_NESTING]) };
}

pub fn shape(grid: dim3, block: dim3, shared_bytes: usize, cooperative: bool) -> Shape {
    let [grid, block] = [grid, block].map(|size| [size.x, size.y, size.z]);
    Shape {
        grid,
        block,
        dynamic_shared_bytes: shared_bytes.try_into().unwrap_or(u32::MAX),
        cooperative,
    }
}

/// Copies the arguments, from a pointer to each or from the packed buffer that `extra` names.
#[inline]
pub fn prepare_launch(
    function: Function,
    device: &'static Device,
    shape: Shape,
    arguments: In<*const u8>,
    extra: In<usize>,
) -> Result<Launch> {
    if !extra.0.is_null() {
        ensure(arguments.0.is_null(), ErrorCode::InvalidValue)?;
        let (buffer, bytes) = packed_arguments(extra)?;
        return Launch::with_packed_arguments(function, device, shape, buffer.slice(bytes)?);
    }
    Launch::new(function, device, shape, |ranges, block| {
        for (range, &argument) in ranges.iter().zip(arguments.slice(ranges.len())?) {
            block[range.clone()].copy_from_slice(In(argument).slice(range.len())?);
        }
        Ok(())
    })
}

fn packed_arguments(mut list: In<usize>) -> Result<(In<u8>, usize)> {
    let (mut buffer, mut bytes) = (In(std::ptr::null()), 0);
    loop {
        let value = In(list.0.wrapping_add(1));
        match list.get()? {
            HIP_LAUNCH_PARAM_BUFFER_POINTER => buffer = In(value.get()? as *const u8),
            HIP_LAUNCH_PARAM_BUFFER_SIZE => bytes = In(value.get()? as *const usize).get()?,
            HIP_LAUNCH_PARAM_END => return Ok((buffer, bytes)),
            _ => return Err(ErrorCode::InvalidValue.into()),
        }
        list = In(list.0.wrapping_add(2));
    }
}

#[inline]
pub fn launch_registered(
    stub: *const c_void,
    shape: Shape,
    arguments: In<*const u8>,
    on: hipStream_t,
) -> Result<()> {
    let (function, stream) = (registered_function(stub)?, stream(on)?);
    let launch = prepare_launch(function, stream.device, shape, arguments, In(std::ptr::null()))?;
    stream.submit(Command::Launch(launch))
}

entry_points!(
    fn __hipPushCallConfiguration(
        grid: dim3,
        block: dim3,
        shared_bytes: usize,
        stream: hipStream_t,
    ) {
        CONFIGURATIONS.with(|(depth, stack)| {
            let slot = stack.get(depth.get()).ok_or(ErrorCode::InvalidConfiguration)?;
            slot.set(Some(Configuration { grid, block, shared_bytes, stream }));
            depth.set(depth.get() + 1);
            Ok(())
        })
    }

    fn __hipPopCallConfiguration(
        grid: Out<dim3>,
        block: Out<dim3>,
        shared_bytes: Out<usize>,
        stream: Out<hipStream_t>,
    ) {
        let popped = CONFIGURATIONS.with(|(depth, stack)| {
            depth.set(depth.get().checked_sub(1)?);
            stack[depth.get()].take()
        });
        // A kernel's stub launches whatever comes back, so an empty grid must make that fail too.
        grid.write(popped.map_or_else(dim3::default, |it| it.grid))?;
        let popped = popped.ok_or(ErrorCode::MissingConfiguration)?;
        block.write(popped.block)?;
        shared_bytes.write(popped.shared_bytes)?;
        stream.write(popped.stream)
    }

    fn hipLaunchKernel(
        stub: *const c_void,
        grid: dim3,
        block: dim3,
        arguments: In<*const u8>,
        shared_bytes: usize,
        on: hipStream_t,
    ) {
        launch_registered(stub, shape(grid, block, shared_bytes, false), arguments, on)
    }

    fn hipLaunchCooperativeKernel(
        stub: *const c_void,
        grid: dim3,
        block: dim3,
        arguments: In<*const u8>,
        shared_bytes: u32,
        on: hipStream_t,
    ) {
        launch_registered(stub, shape(grid, block, shared_bytes as usize, true), arguments, on)
    }
);
