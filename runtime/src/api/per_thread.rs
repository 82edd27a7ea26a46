//! The `_spt` forms, in which stream 0 means the calling thread's own stream.

use super::prelude::*;
use super::*;
use crate::core::graph::NodeId;

macro_rules! per_thread {
    ($($name:ident = $plain:ident($($argument:ident: $type:ty),*);)*) => {$(
        pub unsafe extern "C" fn $name($($argument: $type),*) -> hipError_t {
            let outer = IS_PER_THREAD_CALL.replace(true);
            // SAFETY: both forms have the same contract.
            let status = unsafe { $plain($($argument),*) };
            IS_PER_THREAD_CALL.set(outer);
            status
        }
    )*};
}

per_thread! {
    hipEventRecord_spt = hipEventRecord(handle: hipEvent_t, on: hipStream_t);
    hipLaunchCooperativeKernel_spt = hipLaunchCooperativeKernel(
        stub: *const c_void, grid: dim3, block: dim3, arguments: In<*const u8>, shared_bytes: u32,
        on: hipStream_t
    );
    hipLaunchHostFunc_spt = hipLaunchHostFunc(
        handle: hipStream_t, function: hipHostFn_t, data: *mut c_void
    );
    hipLaunchKernel_spt = hipLaunchKernel(
        stub: *const c_void, grid: dim3, block: dim3, arguments: In<*const u8>, shared_bytes: usize,
        on: hipStream_t
    );
    hipMemcpy2DAsync_spt = hipMemcpy2DAsync(
        to: *mut c_void, to_pitch: usize, from: *const c_void, from_pitch: usize, width: usize,
        height: usize, kind: hipMemcpyKind, on: hipStream_t
    );
    hipMemcpy2DFromArrayAsync_spt = hipMemcpy2DFromArrayAsync(
        to: *mut c_void, pitch: usize, from: hipArray_t, x: usize, y: usize, width: usize,
        height: usize, kind: hipMemcpyKind, on: hipStream_t
    );
    hipMemcpy2DFromArray_spt = hipMemcpy2DFromArray(
        to: *mut c_void, pitch: usize, from: hipArray_t, x: usize, y: usize, width: usize,
        height: usize, kind: hipMemcpyKind
    );
    hipMemcpy2DToArrayAsync_spt = hipMemcpy2DToArrayAsync(
        to: hipArray_t, x: usize, y: usize, from: *const c_void, pitch: usize, width: usize,
        height: usize, kind: hipMemcpyKind, on: hipStream_t
    );
    hipMemcpy2DToArray_spt = hipMemcpy2DToArray(
        to: hipArray_t, x: usize, y: usize, from: *const c_void, pitch: usize, width: usize,
        height: usize, kind: hipMemcpyKind
    );
    hipMemcpy2D_spt = hipMemcpy2D(
        to: *mut c_void, to_pitch: usize, from: *const c_void, from_pitch: usize, width: usize,
        height: usize, kind: hipMemcpyKind
    );
    hipMemcpy3DAsync_spt = hipMemcpy3DAsync(copy: In<hipMemcpy3DParms>, on: hipStream_t);
    hipMemcpy3D_spt = hipMemcpy3D(copy: In<hipMemcpy3DParms>);
    hipMemcpyAsync_spt = hipMemcpyAsync(
        to: *mut c_void, from: *const c_void, bytes: usize, kind: hipMemcpyKind, on: hipStream_t
    );
    hipMemcpyFromArray_spt = hipMemcpyFromArray(
        to: *mut c_void, from: hipArray_t, x: usize, y: usize, bytes: usize, kind: hipMemcpyKind
    );
    hipMemcpyFromSymbolAsync_spt = hipMemcpyFromSymbolAsync(
        to: *mut c_void, symbol: *const c_void, bytes: usize, offset: usize, kind: hipMemcpyKind,
        on: hipStream_t
    );
    hipMemcpyFromSymbol_spt = hipMemcpyFromSymbol(
        to: *mut c_void, symbol: *const c_void, bytes: usize, offset: usize, kind: hipMemcpyKind
    );
    hipMemcpyToSymbolAsync_spt = hipMemcpyToSymbolAsync(
        symbol: *const c_void, from: *const c_void, bytes: usize, offset: usize,
        kind: hipMemcpyKind, on: hipStream_t
    );
    hipMemcpyToSymbol_spt = hipMemcpyToSymbol(
        symbol: *const c_void, from: *const c_void, bytes: usize, offset: usize, kind: hipMemcpyKind
    );
    hipMemcpy_spt = hipMemcpy(
        to: *mut c_void, from: *const c_void, bytes: usize, kind: hipMemcpyKind
    );
    hipMemset2DAsync_spt = hipMemset2DAsync(
        memory: *mut c_void, pitch: usize, value: c_int, width: usize, height: usize,
        on: hipStream_t
    );
    hipMemset2D_spt = hipMemset2D(
        memory: *mut c_void, pitch: usize, value: c_int, width: usize, height: usize
    );
    hipMemset3DAsync_spt = hipMemset3DAsync(
        memory: hipPitchedPtr, value: c_int, size: hipExtent, on: hipStream_t
    );
    hipMemset3D_spt = hipMemset3D(memory: hipPitchedPtr, value: c_int, size: hipExtent);
    hipMemsetAsync_spt = hipMemsetAsync(
        to: *mut c_void, value: c_int, bytes: usize, on: hipStream_t
    );
    hipMemset_spt = hipMemset(to: *mut c_void, value: c_int, bytes: usize);
    hipStreamAddCallback_spt = hipStreamAddCallback(
        handle: hipStream_t, callback: hipStreamCallback_t, data: *mut c_void, flags: u32
    );
    hipStreamGetFlags_spt = hipStreamGetFlags(handle: hipStream_t, flags: Out<u32>);
    hipStreamGetPriority_spt = hipStreamGetPriority(handle: hipStream_t, priority: Out<c_int>);
    hipStreamQuery_spt = hipStreamQuery(handle: hipStream_t);
    hipStreamSynchronize_spt = hipStreamSynchronize(handle: hipStream_t);
    hipStreamWaitEvent_spt = hipStreamWaitEvent(handle: hipStream_t, event: hipEvent_t, flags: u32);
    hipGraphLaunch_spt = hipGraphLaunch(handle: hipGraphExec_t, on: hipStream_t);
    hipStreamBeginCapture_spt = hipStreamBeginCapture(on: hipStream_t, mode: hipStreamCaptureMode);
    hipStreamEndCapture_spt = hipStreamEndCapture(on: hipStream_t, out: Out<hipGraph_t>);
    hipStreamIsCapturing_spt = hipStreamIsCapturing(
        on: hipStream_t, status: Out<hipStreamCaptureStatus>
    );
    hipStreamGetCaptureInfo_spt = hipStreamGetCaptureInfo(
        on: hipStream_t, status: Out<hipStreamCaptureStatus>, id: Out<u64>
    );
    hipStreamGetCaptureInfo_v2_spt = hipStreamGetCaptureInfo_v2(
        on: hipStream_t, status: Out<hipStreamCaptureStatus>, id: Out<u64>, graph: Out<hipGraph_t>,
        nodes: Out<*const NodeId>, count: Out<usize>
    );
}
