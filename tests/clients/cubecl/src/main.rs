//! Compiles and launches a kernel through the bindings that CubeCL uses.

use cubecl_hip_sys::*;
use std::ffi::{CStr, c_void};
use std::ptr::null_mut;

const COUNT: usize = 128;
const SOURCE: &CStr = cr#"
#include <hip/hip_runtime.h>
typedef unsigned int uint32;
extern "C" __global__ void square(uint32 *values) { values[threadIdx.x] *= values[threadIdx.x]; }
"#;

#[track_caller]
fn check(status: u32) {
    assert_eq!(status, 0);
}

fn compile() -> Vec<u8> {
    let (mut program, mut size) = (null_mut(), 0);
    let mut options = [c"--std=c++17".as_ptr(), c"-O3".as_ptr()];
    let name = c"square.hip".as_ptr();
    // SAFETY: every pointer is to a live local of the size that the call expects.
    unsafe {
        check(hiprtcCreateProgram(&mut program, SOURCE.as_ptr(), name, 0, null_mut(), null_mut()));
        check(hiprtcCompileProgram(program, 2, options.as_mut_ptr()));
        check(hiprtcGetCodeSize(program, &mut size));
        let mut code = vec![0; size];
        check(hiprtcGetCode(program, code.as_mut_ptr().cast()));
        check(hiprtcDestroyProgram(&mut program));
        code
    }
}

fn main() {
    let code = compile();
    let mut values: [u32; COUNT] = std::array::from_fn(|index| index as u32);
    let bytes = size_of_val(&values);
    let (mut module, mut kernel, mut stream) = (null_mut(), null_mut(), null_mut());
    let mut memory: *mut c_void = null_mut();
    // SAFETY: as above, and `values` is not touched until the stream is synchronised.
    unsafe {
        let mut device: hipDeviceProp_tR0600 = std::mem::zeroed();
        check(hipGetDevicePropertiesR0600(&mut device, 0));
        assert_eq!(device.warpSize, 32);
        check(hipModuleLoadData(&mut module, code.as_ptr().cast()));
        check(hipModuleGetFunction(&mut kernel, module, c"square".as_ptr()));
        check(hipStreamCreate(&mut stream));
        check(hipMalloc(&mut memory, bytes));
        check(hipMemcpyHtoDAsync(memory, values.as_mut_ptr().cast(), bytes, stream));
        let mut arguments = [(&raw mut memory).cast()];
        let (threads, arguments) = (COUNT as u32, arguments.as_mut_ptr());
        check(hipModuleLaunchKernel(
            kernel,
            1,
            1,
            1,
            threads,
            1,
            1,
            0,
            stream,
            arguments,
            null_mut(),
        ));
        check(hipMemcpyDtoHAsync(values.as_mut_ptr().cast(), memory, bytes, stream));
        check(hipStreamSynchronize(stream));
        check(hipFree(memory));
    }
    assert_eq!(values, std::array::from_fn(|index| (index * index) as u32));
}
