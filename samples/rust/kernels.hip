// The device code of the Rust sample.
#include <hip/hip_runtime.h>

extern "C" __global__ void axpy(float *y, const float *x, float a, unsigned count) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    y[i] += a * x[i];
}
