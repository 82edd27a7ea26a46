//! Launches of registered kernels.

use super::boundary::{guard, start_logging};
use super::prelude::*;
use super::with_recent;
use crate::core::program::{Function, Launch};
use spirv_passes::Shape;
use std::cell::Cell;
use std::ops::Range;

/// What `<<<...>>>` names.
#[derive(Clone, Copy)]
struct Configuration {
    grid: dim3,
    block: dim3,
    shared_bytes: usize,
    stream: hipStream_t,
}

impl Configuration {
    const NONE: Self = {
        let none = dim3 { x: 0, y: 0, z: 0 };
        Self { grid: none, block: none, shared_bytes: 0, stream: hipStream_t::NULL }
    };
}

/// A launch's arguments may launch kernels themselves, this deep.
const MAX_NESTING: usize = 16;

thread_local! {
    /// It has no destructor, so static destructors can still use it.
    static CONFIGURATIONS: (Cell<usize>, [Cell<Configuration>; MAX_NESTING]) =
        const { (Cell::new(0), [const { Cell::new(Configuration::NONE) }; MAX_NESTING]) };
}

pub fn shape(grid: dim3, block: dim3, shared_bytes: usize, cooperative: bool) -> Shape {
    let [grid, block] = [grid, block].map(|size| [size.x, size.y, size.z]);
    Shape { cooperative, ..Shape::new(grid, block, shared_bytes.try_into().unwrap_or(u32::MAX)) }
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
    Launch::new(function, device, shape, |ranges, block| gather(arguments, ranges, block))
}

#[inline]
fn gather(arguments: In<*const u8>, ranges: &[Range<usize>], block: &mut [u8]) -> Result<()> {
    for (range, &argument) in ranges.iter().zip(arguments.slice(ranges.len())?) {
        block[range.clone()].copy_from_slice(In(argument).slice(range.len())?);
    }
    Ok(())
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
    with_recent(|recent| {
        let stream = recent.streams.get(on)?;
        let fill = |ranges: &[_], block: &mut [u8]| gather(arguments, ranges, block);
        stream.submit_launch(recent.launches.get(stub, stream.device, shape, fill)?)
    })
}

/// Every `<<<...>>>` makes this call and the next, so they skip what other entry points do until
/// they fail.
pub extern "C" fn __hipPushCallConfiguration(
    grid: dim3,
    block: dim3,
    shared_bytes: usize,
    stream: hipStream_t,
) -> hipError_t {
    let pushed = CONFIGURATIONS.with(|(depth, stack)| {
        stack.get(depth.get())?.set(Configuration { grid, block, shared_bytes, stream });
        depth.set(depth.get() + 1);
        Some(hipError_t::Success)
    });
    pushed.unwrap_or_else(|| refuse("__hipPushCallConfiguration", ErrorCode::InvalidConfiguration))
}

pub unsafe extern "C" fn __hipPopCallConfiguration(
    grid: Out<dim3>,
    block: Out<dim3>,
    shared_bytes: Out<usize>,
    stream: Out<hipStream_t>,
) -> hipError_t {
    const NAME: &str = "__hipPopCallConfiguration";
    let popped = CONFIGURATIONS.with(|(depth, stack)| {
        depth.set(depth.get().checked_sub(1)?);
        stack.get(depth.get()).map(Cell::get)
    });
    let Some(popped) = popped else {
        // A kernel's stub launches whatever comes back, so an empty grid must make that fail too.
        grid.write_optional(dim3::default());
        return refuse(NAME, ErrorCode::MissingConfiguration);
    };
    if grid.is_null() || block.is_null() || shared_bytes.is_null() || stream.is_null() {
        return refuse(NAME, ErrorCode::InvalidValue);
    }
    grid.write_optional(popped.grid);
    block.write_optional(popped.block);
    shared_bytes.write_optional(popped.shared_bytes);
    stream.write_optional(popped.stream);
    hipError_t::Success
}

#[cold]
fn refuse(name: &'static str, code: ErrorCode) -> hipError_t {
    start_logging();
    guard(name, || Err(code.into()))
}

impl super::RecentLaunches {
    /// A launch of a registered kernel. `fill` is as for [`Launch::new`].
    #[inline]
    pub fn get(
        &mut self,
        stub: *const c_void,
        device: &'static Device,
        shape: Shape,
        fill: impl FnOnce(&[std::ops::Range<usize>], &mut [u8]) -> Result<()>,
    ) -> Result<&Launch> {
        // Clang's stand-ins for a file's kernels are neighbouring pointers.
        let slot = &mut self.0[stub as usize / size_of::<usize>() % self.0.len()];
        slot.take_if(|it| it.function.handle != stub as usize || !it.can_become(device, &shape));
        match slot {
            Some(launch) => launch.reuse(shape, fill).map(|()| &**launch),
            none => {
                let launch = Launch::new(super::stub_or_handle(stub)?, device, shape, fill)?;
                Ok(none.insert(Box::new(launch)))
            }
        }
    }
}

entry_points!(
    #[per_thread(hipLaunchKernel_spt)]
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

    #[per_thread(hipLaunchCooperativeKernel_spt)]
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
