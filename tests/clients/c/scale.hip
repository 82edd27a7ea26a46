#include <hip/hip_runtime.h>

extern "C" __global__ void scale(int *values, int factor) {
  values[blockIdx.x * blockDim.x + threadIdx.x] *= factor;
}
