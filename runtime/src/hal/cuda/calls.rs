//! The driver's functions, under the names that it exports.

use super::transfers::{BoxCopy, RowsFill};
use crate::hal::{Address, Error};
use libloading::Library;
use once_cell::sync::Lazy;
use std::ffi::{CStr, c_char, c_void};

/// Any of the driver's objects.
pub type Handle = usize;

pub const NOT_READY: u32 = 600;

/// `CUDA_KERNEL_NODE_PARAMS`, in its first version.
#[repr(C)]
pub struct KernelNode {
    pub function: Handle,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared_bytes: u32,
    pub parameters: *const *const u8,
    pub extra: usize,
}

/// `CUlaunchConfig`.
#[repr(C)]
pub struct LaunchConfig {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared_bytes: u32,
    pub stream: Handle,
    pub attributes: &'static LaunchAttribute,
    pub attribute_count: u32,
}

/// `CUlaunchAttribute`: its number, and then its value.
#[repr(C)]
pub struct LaunchAttribute([u64; 9]);

/// `CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION`.
pub const STARTS_EARLY: LaunchAttribute = LaunchAttribute([6, 1, 0, 0, 0, 0, 0, 0, 0]);
/// `CUgraphEdgeData` with the same meaning.
pub const EARLY_EDGE: [u8; 8] = [1, 0, 1, 0, 0, 0, 0, 0];

/// `CUDA_RESOURCE_DESC`, for linear and pitched memory.
#[repr(C)]
pub struct Resource {
    pub kind: u32,
    pub address: Address,
    pub format: u32,
    pub channels: u32,
    pub size: [u64; 3],
    pub rest: [u64; 12],
}

/// `CUDA_TEXTURE_DESC`.
#[repr(C)]
pub struct Sampling {
    pub address_modes: [u32; 3],
    pub is_linear: u32,
    pub flags: u32,
    pub mipmaps: [u32; 5],
    pub border: [f32; 4],
    pub reserved: [u32; 12],
}

/// `CUipcMemHandle`.
#[repr(C)]
pub struct IpcHandle(pub [u8; 64]);

/// `CUmemAllocationProp`.
#[repr(C)]
pub struct PhysicalProperties {
    pub kind: u32,
    pub handle_types: u32,
    pub location_kind: u32,
    pub device: i32,
    pub rest: [u64; 2],
}

/// `CUmemAccessDesc`.
#[repr(C)]
pub struct AccessGrant {
    pub location_kind: u32,
    pub device: i32,
    pub flags: u32,
}

const _: () = assert!(size_of::<PhysicalProperties>() == 32 && size_of::<AccessGrant>() == 12);
const _: () = assert!(size_of::<Resource>() == 144 && size_of::<Sampling>() == 104);

macro_rules! functions {
    ($($name:ident($($type:ty),*);)*) => {
        #[allow(non_snake_case)]
        pub struct Calls {
            $(pub $name: unsafe extern "C" fn($($type),*) -> u32,)*
        }

        /// The library is never unloaded.
        pub static CALLS: Lazy<Result<Calls, libloading::Error>> = Lazy::new(|| {
            // SAFETY: its initialisers have no preconditions, and these are `cuda.h`'s signatures.
            unsafe {
                let library = std::mem::ManuallyDrop::new(Library::new("libcuda.so.1")?);
                Ok(Calls { $($name: *library.get(concat!(stringify!($name), "\0").as_bytes())?,)* })
            }
        });
    };
}

functions! {
    cuInit(u32);
    cuDriverGetVersion(*mut i32);
    cuGetErrorString(u32, *mut *const c_char);
    cuDeviceGetCount(*mut i32);
    cuDeviceGet(*mut i32, i32);
    cuDeviceGetName(*mut u8, i32, i32);
    cuDeviceGetUuid_v2(*mut [u8; 16], i32);
    cuDeviceTotalMem_v2(*mut u64, i32);
    cuDeviceGetAttribute(*mut u32, u32, i32);

    cuDevicePrimaryCtxRetain(*mut Handle, i32);
    cuCtxGetCurrent(*mut Handle);
    cuCtxSetCurrent(Handle);
    cuCtxGetLimit(*mut usize, u32);
    cuCtxSetLimit(u32, usize);
    cuCtxGetStreamPriorityRange(*mut i32, *mut i32);

    cuMemGetInfo_v2(*mut u64, *mut u64);
    cuMemAlloc_v2(*mut Address, u64);
    cuMemAllocManaged(*mut Address, u64, u32);
    cuMemHostAlloc(*mut Address, u64, u32);
    cuMemFree_v2(Address);
    cuMemFreeHost(Address);
    cuMemAdvise(Address, u64, u32, i32);
    cuMemPrefetchAsync(Address, u64, i32, Handle);
    cuMemcpyAsync(Address, Address, u64, Handle);
    cuMemcpy3DAsync_v2(*const BoxCopy, Handle);
    cuMemsetD8Async(Address, u8, u64, Handle);
    cuMemsetD16Async(Address, u16, u64, Handle);
    cuMemsetD32Async(Address, u32, u64, Handle);
    cuMemsetD2D8Async(Address, u64, u8, u64, u64, Handle);
    cuMemsetD2D16Async(Address, u64, u16, u64, u64, Handle);
    cuMemsetD2D32Async(Address, u64, u32, u64, u64, Handle);

    cuIpcGetMemHandle(*mut IpcHandle, Address);
    cuIpcOpenMemHandle_v2(*mut Address, IpcHandle, u32);
    cuIpcCloseMemHandle(Address);
    cuMemHostRegister_v2(Address, u64, u32);
    cuMemHostGetDevicePointer_v2(*mut Address, Address, u32);
    cuMemHostUnregister(Address);
    cuDeviceCanAccessPeer(*mut i32, i32, i32);
    cuDeviceGetP2PAttribute(*mut u32, u32, i32, i32);
    cuCtxEnablePeerAccess(Handle, u32);

    cuMemGetAllocationGranularity(*mut u64, *const PhysicalProperties, u32);
    cuMemAddressReserve(*mut Address, u64, u64, Address, u64);
    cuMemAddressFree(Address, u64);
    cuMemCreate(*mut u64, u64, *const PhysicalProperties, u64);
    cuMemRelease(u64);
    cuMemExportToShareableHandle(*mut i32, u64, u32, u64);
    cuMemImportFromShareableHandle(*mut u64, usize, u32);
    cuMemMap(Address, u64, u64, u64, u64);
    cuMemUnmap(Address, u64);
    cuMemSetAccess(Address, u64, *const AccessGrant, usize);

    cuModuleLoadData(*mut Handle, *const u8);
    cuModuleUnload(Handle);
    cuModuleGetFunction(*mut Handle, Handle, *const c_char);
    cuFuncGetAttribute(*mut u32, u32, Handle);
    cuFuncSetAttribute(Handle, u32, u32);
    cuOccupancyMaxActiveBlocksPerMultiprocessor(*mut u32, Handle, u32, usize);
    cuLaunchKernel(Handle, u32, u32, u32, u32, u32, u32, u32, Handle, *const *const u8, *const c_void);
    cuLaunchKernelEx(*const LaunchConfig, Handle, *const *const u8, *const c_void);
    cuLaunchCooperativeKernel(Handle, u32, u32, u32, u32, u32, u32, u32, Handle, *const *const u8);

    cuStreamCreateWithPriority(*mut Handle, u32, i32);
    cuStreamDestroy_v2(Handle);
    cuStreamQuery(Handle);
    cuStreamSynchronize(Handle);
    cuStreamWaitEvent(Handle, Handle, u32);
    cuStreamWaitValue32_v2(Handle, Address, u32, u32);
    cuStreamWriteValue64_v2(Handle, Address, u64, u32);

    cuEventCreate(*mut Handle, u32);
    cuEventRecord(Handle, Handle);
    cuEventQuery(Handle);
    cuEventSynchronize(Handle);
    cuEventElapsedTime(*mut f32, Handle, Handle);

    cuGraphCreate(*mut Handle, u32);
    cuGraphDestroy(Handle);
    cuGraphAddEmptyNode(*mut Handle, Handle, *const Handle, usize);
    cuGraphAddKernelNode(*mut Handle, Handle, *const Handle, usize, *const KernelNode);
    cuGraphAddMemcpyNode(*mut Handle, Handle, *const Handle, usize, *const BoxCopy, Handle);
    cuGraphAddMemsetNode(*mut Handle, Handle, *const Handle, usize, *const RowsFill, Handle);
    cuGraphInstantiateWithFlags(*mut Handle, Handle, u64);
    cuGraphExecKernelNodeSetParams(Handle, Handle, *const KernelNode);
    cuGraphExecDestroy(Handle);
    cuGraphLaunch(Handle, Handle);

    cuTexObjectCreate(*mut u64, *const Resource, *const Sampling, *const c_void);
    cuTexObjectDestroy(u64);
}

type AddEdges = unsafe extern "C" fn(Handle, &Handle, &Handle, &[u8; 8], usize) -> u32;

/// Drivers have it from CUDA 12.3 on.
pub static ADD_EDGES: Lazy<Option<AddEdges>> = Lazy::new(|| {
    // SAFETY: as for `CALLS`.
    unsafe {
        let library = std::mem::ManuallyDrop::new(Library::new("libcuda.so.1").ok()?);
        library.get(b"cuGraphAddDependencies_v2\0").ok().map(|it| *it)
    }
});

#[inline]
pub fn calls() -> &'static Calls {
    CALLS.as_ref().expect("an adapter exists only once the library is loaded")
}

/// Calls a function of the driver, and gives its status as a `Result`.
macro_rules! call {
    ($name:ident($($argument:expr),* $(,)?)) => {
        match ($crate::hal::cuda::calls::calls().$name)($($argument),*) {
            0 => Ok(()),
            status => Err($crate::hal::cuda::calls::error(stringify!($name), status)),
        }
    };
}

/// The same for a function whose first parameter receives the answer.
macro_rules! get {
    ($name:ident($($argument:expr),* $(,)?)) => {{
        let mut answer = Default::default();
        $crate::hal::cuda::calls::call!($name(&mut answer, $($argument),*)).map(|()| answer)
    }};
}

pub(super) use {call, get};

#[cold]
pub fn error(function: &str, status: u32) -> Error {
    let mut text = c"unknown error".as_ptr();
    // SAFETY: the call leaves a static string there, or null.
    let text = unsafe {
        (calls().cuGetErrorString)(status, &mut text);
        text.as_ref().map(|it| CStr::from_ptr(it).to_string_lossy()).unwrap_or_default()
    };
    let message = format!("{function} gave {status}, {text}");
    match status {
        2 => Error::OutOfMemory,
        4 => Error::ShutDown,
        700 | 716 | 717 => Error::BadAccess(message),
        701 | 720 => Error::OutOfResources(message),
        214 | 702 | 709 | 710 | 714 | 715 | 718 | 719 => Error::DeviceLost(message),
        _ => Error::Driver(message),
    }
}
