//! The raw calls. opencl3 serves for discovery, but its launch always makes an event, its `Drop`
//! panics on an error, and its USM wrappers do not resolve.
#![allow(non_snake_case)]

use crate::hal::shutdown::visit;
use crate::hal::{Error, Result};
use once_cell::sync::Lazy;
use opencl3::error_codes::*;
use std::ffi::{CStr, c_char, c_void};

/// Any OpenCL object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Handle(pub usize);

impl Handle {
    pub const NULL: Self = Self(0);
}

type Events = *const Handle;
type Event = *mut Handle;
type Status = *mut i32;
pub type EventCallback = unsafe extern "C" fn(Handle, i32, *mut c_void);

macro_rules! table {
    ($table:ident { $($name:ident($($argument:ty),*) $(-> $result:ty)?;)* }) => {
        pub struct $table {
            $(pub $name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
        }

        impl $table {
            /// # Safety
            /// `find` gives null or the OpenCL function of that name.
            pub unsafe fn resolve(find: impl Fn(&CStr) -> *mut c_void) -> Option<Self> {
                Some(Self {$($name: {
                    let name = CStr::from_bytes_with_nul(concat!(stringify!($name), "\0").as_bytes());
                    type Function = unsafe extern "C" fn($($argument),*) $(-> $result)?;
                    // SAFETY: the caller vouches for the address, and the signature is OpenCL's.
                    unsafe { std::mem::transmute::<*mut c_void, Option<Function>>(find(name.ok()?)) }?
                },)*})
            }
        }
    };
}

table!(Calls {
    clBuildProgram(Handle, u32, *const Handle, *const c_char, usize, usize) -> i32;
    clCreateBuffer(Handle, u64, usize, usize, Status) -> Handle;
    clCreateCommandQueue(Handle, Handle, u64, Status) -> Handle;
    clCreateContext(*const isize, u32, *const Handle, usize, usize, Status) -> Handle;
    clCreateKernel(Handle, *const c_char, Status) -> Handle;
    clCreateProgramWithBinary(Handle, u32, *const Handle, *const usize, *const *const u8, Status, Status) -> Handle;
    clCreateProgramWithIL(Handle, *const u32, usize, Status) -> Handle;
    clCreateProgramWithSource(Handle, u32, *const *const u8, *const usize, Status) -> Handle;
    clCreateUserEvent(Handle, Status) -> Handle;
    clEnqueueBarrierWithWaitList(Handle, u32, Events, Event) -> i32;
    clEnqueueCopyBuffer(Handle, Handle, Handle, usize, usize, usize, u32, Events, Event) -> i32;
    clEnqueueMapBuffer(Handle, Handle, u32, u64, usize, usize, u32, Events, Event, Status) -> u64;
    clEnqueueMarkerWithWaitList(Handle, u32, Events, Event) -> i32;
    clEnqueueNDRangeKernel(Handle, Handle, u32, *const usize, *const usize, *const usize, u32, Events, Event) -> i32;
    clEnqueueReadBuffer(Handle, Handle, u32, usize, usize, u64, u32, Events, Event) -> i32;
    clEnqueueSVMMemFill(Handle, u64, *const u8, usize, usize, u32, Events, Event) -> i32;
    clEnqueueSVMMemcpy(Handle, u32, u64, u64, usize, u32, Events, Event) -> i32;
    clEnqueueUnmapMemObject(Handle, Handle, u64, u32, Events, Event) -> i32;
    clEnqueueWriteBuffer(Handle, Handle, u32, usize, usize, u64, u32, Events, Event) -> i32;
    clFinish(Handle) -> i32;
    clFlush(Handle) -> i32;
    clGetEventInfo(Handle, u32, usize, *mut i32, *mut usize) -> i32;
    clGetEventProfilingInfo(Handle, u32, usize, *mut u64, *mut usize) -> i32;
    clGetExtensionFunctionAddressForPlatform(Handle, *const c_char) -> *mut c_void;
    clGetKernelWorkGroupInfo(Handle, Handle, u32, usize, *mut u64, *mut usize) -> i32;
    clGetProgramBuildInfo(Handle, Handle, u32, usize, *mut u8, *mut usize) -> i32;
    clGetProgramInfo(Handle, u32, usize, *mut c_void, *mut usize) -> i32;
    clReleaseCommandQueue(Handle) -> i32;
    clReleaseContext(Handle) -> i32;
    clReleaseEvent(Handle) -> i32;
    clReleaseKernel(Handle) -> i32;
    clReleaseMemObject(Handle) -> i32;
    clReleaseProgram(Handle) -> i32;
    clSVMAlloc(Handle, u64, usize, u32) -> u64;
    clSVMFree(Handle, u64);
    clSetEventCallback(Handle, i32, EventCallback, *mut c_void) -> i32;
    clSetKernelArg(Handle, u32, usize, *const u8) -> i32;
    clSetKernelExecInfo(Handle, u32, usize, *const c_void) -> i32;
    clSetUserEventStatus(Handle, i32) -> i32;
    clWaitForEvents(u32, Events) -> i32;
});

table!(UsmCalls {
    clDeviceMemAllocINTEL(Handle, Handle, *const u64, usize, u32, Status) -> u64;
    clEnqueueMemFillINTEL(Handle, u64, *const u8, usize, usize, u32, Events, Event) -> i32;
    clEnqueueMemcpyINTEL(Handle, u32, u64, u64, usize, u32, Events, Event) -> i32;
    clHostMemAllocINTEL(Handle, *const u64, usize, u32, Status) -> u64;
    clMemFreeINTEL(Handle, u64) -> i32;
    clSharedMemAllocINTEL(Handle, Handle, *const u64, usize, u32, Status) -> u64;
});

/// `None` without a loader for OpenCL 2.1 or later.
pub static CALLS: Lazy<Option<Calls>> = Lazy::new(|| {
    // SAFETY: the loader's initialisers have no preconditions.
    let library = unsafe { libloading::Library::new("libOpenCL.so.1") }.ok()?;
    let library = Box::leak(Box::new(library));
    // SAFETY: the names are looked up in the OpenCL loader, which is never closed.
    unsafe {
        Calls::resolve(|name| {
            library.get(name.to_bytes_with_nul()).map_or(std::ptr::null_mut(), |symbol| *symbol)
        })
    }
});

pub fn calls() -> &'static Calls {
    CALLS.as_ref().expect("an adapter exists only where the loader does")
}

#[inline]
pub fn check(call: &str, status: i32) -> Result<()> {
    if status == CL_SUCCESS { Ok(()) } else { Err(failure(call, status)) }
}

#[cold]
fn failure(call: &str, status: i32) -> Error {
    let text = format!("{call} gave {} ({status})", error_text(status));
    match status {
        CL_OUT_OF_HOST_MEMORY | CL_MEM_OBJECT_ALLOCATION_FAILURE | CL_INVALID_BUFFER_SIZE => {
            Error::OutOfMemory
        }
        CL_OUT_OF_RESOURCES | CL_INVALID_WORK_GROUP_SIZE => Error::OutOfResources(text),
        _ => Error::Driver(text),
    }
}

/// Makes a call that returns a status.
macro_rules! call {
    ($name:ident($($argument:expr),*)) => {
        $crate::hal::opencl::calls::call!($crate::hal::opencl::calls::calls(), $name($($argument),*))
    };
    ($table:expr, $name:ident($($argument:expr),*)) => {
        $crate::hal::shutdown::visit(|| ($table.$name)($($argument),*))
            .and_then(|status| $crate::hal::opencl::calls::check(stringify!($name), status))
    };
}

/// Makes a call whose last parameter receives the status.
macro_rules! create {
    ($name:ident($($argument:expr),*)) => {
        $crate::hal::opencl::calls::create!($crate::hal::opencl::calls::calls(), $name($($argument),*))
    };
    ($table:expr, $name:ident($($argument:expr),*)) => {{
        let mut status = 0;
        let created =
            $crate::hal::shutdown::visit(|| ($table.$name)($($argument,)* &mut status));
        $crate::hal::opencl::calls::check(stringify!($name), status).and(created)
    }};
}

/// Enqueues a command that waits for no event and makes none.
macro_rules! enqueue {
    ($name:ident($($argument:expr),*)) => {
        $crate::hal::opencl::calls::enqueue!($crate::hal::opencl::calls::calls(), $name($($argument),*))
    };
    ($table:expr, $name:ident($($argument:expr),*)) => {
        $crate::hal::opencl::calls::call!(
            $table, $name($($argument,)* 0, std::ptr::null(), std::ptr::null_mut())
        )
    };
}

pub(super) use {call, create, enqueue};

/// One reference to an object.
pub struct Owned {
    pub handle: Handle,
    release: unsafe extern "C" fn(Handle) -> i32,
}

impl Owned {
    /// # Safety
    /// The caller hands over a reference to `handle` that `release` gives up.
    pub unsafe fn new(handle: Handle, release: unsafe extern "C" fn(Handle) -> i32) -> Self {
        Self { handle, release }
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: the contract of `new`.
        let _ = visit(|| unsafe { (self.release)(self.handle) });
    }
}
