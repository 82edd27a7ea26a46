// The source of the stored objects. It uses each thing that a binary relies on the runtime for.
// Never rebuild an object that is here: add one for each new version of the format.
#include <cassert>
#include <cstdio>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

struct Scale {
  double factor;
  bool negate;
};

__device__ int counter = 40;
__device__ int *counter_address = &counter;
__constant__ int weights[2] = {3, 4};

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__global__ void __launch_bounds__(64) report(Scale scale, int n) {
  extern __shared__ int sums[];
  int sum = threadIdx.x * weights[threadIdx.x % 2];
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_down(sum, distance);
  if (threadIdx.x % 32 == 0)
    sums[threadIdx.x / 32] = sum;
  atomicAdd(counter_address, 1);
  __syncthreads();
  if (threadIdx.x > 0)
    return;
  int *total = new int(sums[0] + sums[1]);
  assert(total);
  printf("%s %d %d %d %.1f %.1f\n", "stored", *total, counter, fibonacci(n),
         scale.negate ? -scale.factor : scale.factor, float(__half(n) * __half(0.25f)));
  delete total;
}

int main() {
  report<<<1, 64, 2 * sizeof(int)>>>(Scale{1.5, true}, 10);
  return hipDeviceSynchronize();
}
