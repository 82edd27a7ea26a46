// A dot product: shuffles sum each warp, shared memory each block, and an atomic the grid.
#include "hip_check.h"

#include <vector>

constexpr int block_size = 256;

__global__ void dot(const int *a, const int *b, int count, int *total) {
  __shared__ int warp_sums[block_size];
  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    sum += a[i] * b[i];
  for (int offset = warpSize / 2; offset > 0; offset /= 2)
    sum += __shfl_down(sum, offset);
  if (threadIdx.x % warpSize == 0)
    warp_sums[threadIdx.x / warpSize] = sum;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int warp = 1; warp < block_size / warpSize; ++warp)
      sum += warp_sums[warp];
    atomicAdd(total, sum);
  }
}

int main() {
  const int count = 100'000;
  std::vector<int> values(2 * count + 1); // both vectors, and the total
  int expected = 0;
  for (int i = 0; i < count; ++i)
    expected += (values[i] = i % 7) * (values[count + i] = i % 5);

  int *device, total;
  HIP_CHECK(hipMalloc(&device, values.size() * sizeof(int)));
  HIP_CHECK(hipMemcpy(device, values.data(), values.size() * sizeof(int), hipMemcpyHostToDevice));
  dot<<<64, block_size>>>(device, device + count, count, device + 2 * count);
  HIP_CHECK(hipGetLastError());
  HIP_CHECK(hipMemcpy(&total, device + 2 * count, sizeof total, hipMemcpyDeviceToHost));
  HIP_CHECK(hipFree(device));

  std::printf("The dot product is %d on the device and %d on the host\n", total, expected);
  return total != expected;
}
