// A program with careless macros and helpers of its own, as ROCm allows them.
#define N 1
#include "everything.h"

#include <cassert>
#include <complex>
#include <math.h>

using namespace std;

static __device__ inline int __shfl_sync(unsigned, int x, int lane) { return __shfl(x, lane); }
static __device__ inline void __syncwarp() {}
static __device__ inline half atomicAdd(half *, half x) { return x; }
static __device__ inline float normcdf(float x) { return normcdff(x); }
static __host__ __device__ inline float2 min(float2 a, float2) { return a; }

static __host__ __device__ float anywhere(float x, int n) {
  assert(n > 0);
  printf("%f\n", x);
  return min(make_float2(x, x), float2()).x + max(x, n) + min(1l * n, 2l) + std::pow(x, n) +
         sin(n) + abs(complex<float>(x, 1) * x);
}

static __global__ void __launch_bounds__(64) kernel(float *x, half *h) {
  __syncwarp();
  *x = anywhere(normcdf(*x), __shfl_sync(~0u, 1, 0)) + atomicAdd(h, *h) * 2.0f;
}

void FUNCTION(float *x, half *h) {
  hipLaunchKernelGGL(kernel, 1, 1, 0, 0, x + int(anywhere(1, 1)), h);
}
