// Dynamic shared memory, barriers, warp shuffles and atomics in one reduction.
#include "check.h"

__device__ int warp_sum(int value) {
  for (int offset = warpSize / 2; offset > 0; offset /= 2)
    value += __shfl_down(value, offset);
  return value;
}

__global__ void sum(const int *values, int count, unsigned long long *total, double *blocks) {
  extern __shared__ int partial[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int value = warp_sum(i < count ? values[i] : 0);
  if (threadIdx.x % warpSize == 0)
    partial[threadIdx.x / warpSize] = value;
  __syncthreads();
  if (threadIdx.x >= warpSize)
    return;
  value = warp_sum(threadIdx.x < blockDim.x / warpSize ? partial[threadIdx.x] : 0);
  if (threadIdx.x == 0) {
    atomicAdd(total, static_cast<unsigned long long>(value));
    atomicAdd(blocks, 0.5);
  }
}

int main() {
  const int count = 100003, block = 256, grid = (count + block - 1) / block;
  std::vector<int> values(count);
  unsigned long long expected = 0;
  for (int i = 0; i < count; ++i)
    expected += values[i] = i * 7 % 1001;
  int *input = device_zeros<int>(count);
  OK(hipMemcpy(input, values.data(), count * sizeof(int), hipMemcpyHostToDevice));
  auto *total = device_zeros<unsigned long long>(1);
  auto *blocks = device_zeros<double>(1);

  sum<<<grid, block, block * sizeof(int)>>>(input, count, total, blocks);
  EXPECT(download(total, 1)[0] == expected);
  EXPECT(download(blocks, 1)[0] == grid * 0.5);
  return pass();
}
