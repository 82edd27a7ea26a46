// HIP's qualifiers. A compiler that is not in HIP mode sees plain host code.
#pragma once

#ifdef __HIP__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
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
