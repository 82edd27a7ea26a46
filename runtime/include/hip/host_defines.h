// HIP's qualifiers. A compiler that is not in HIP mode sees plain host code.
#pragma once

// rocThrust removes `__host__` and `__device__` unless it sees ROCm's guard.
#define HIP_INCLUDE_HIP_AMD_DETAIL_HOST_DEFINES_H

#ifdef __HIP__
#define __host__ __attribute__((host))
#ifdef __HIP_DEVICE_COMPILE__
// Only the annotations tell a `const` variable that is a symbol from a plain constant.
#define __constant__ __attribute__((constant, annotate("rosehip.constant")))
#define __device__ __attribute__((device, annotate("rosehip.device")))
// For SPIR-V, clang gives a kernel's type a calling convention of its own, so that `void (*)(int)`
// could not hold one. Naming a convention that the target lacks brings the usual one back.
#define __global__                                                                                 \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wignored-attributes\"")    \
      __attribute__((global, stdcall)) _Pragma("clang diagnostic pop")
#else
#define __constant__ __attribute__((constant))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#endif
#define __shared__ __attribute__((shared))
#define __managed__ __attribute__((managed))
#define __forceinline__ inline __attribute__((always_inline))
// `__noinline__` is a keyword in HIP mode.
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __forceinline__ inline
#define __noinline__
#endif

#define __align__(bytes) __attribute__((aligned(bytes)))
#define __hip_img_chk__
#ifndef GENERIC_GRID_LAUNCH
#define GENERIC_GRID_LAUNCH 1
#endif
