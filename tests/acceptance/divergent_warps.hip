// Warps of one block take different paths, and threads that have returned do not count at a
// barrier.
#include "check.h"

__device__ int warp_total(int value) {
  for (int distance = warpSize / 2; distance > 0; distance /= 2)
    value += __shfl_xor(value, distance);
  return value;
}

// Warp w sums w + 1 times, so no two warps run the same number of shuffles.
__global__ void uneven_trips(int *out) {
  int value = 1;
  for (int trip = 0; trip <= threadIdx.x / warpSize; ++trip)
    value = warp_total(value);
  out[threadIdx.x] = value;
}

__global__ void rotate_survivors(int *out, int survivors, int steps) {
  __shared__ int ring[96];
  if (threadIdx.x >= survivors)
    return;
  int value = threadIdx.x;
  for (int step = 0; step < steps; ++step) {
    ring[threadIdx.x] = value;
    __syncthreads();
    value = ring[(threadIdx.x + 1) % survivors];
    __syncthreads();
  }
  out[threadIdx.x] = value;
}

int main() {
  int *out = device_zeros<int>(96);
  uneven_trips<<<1, 96>>>(out);
  std::vector<int> totals = download(out, 96);
  for (int i = 0; i < 96; ++i)
    EXPECT(totals[i] == 32 << 5 * (i / 32));

  rotate_survivors<<<1, 96>>>(out, 45, 3);
  std::vector<int> rotated = download(out, 45);
  for (int i = 0; i < 45; ++i)
    EXPECT(rotated[i] == (i + 3) % 45);
  return pass();
}
