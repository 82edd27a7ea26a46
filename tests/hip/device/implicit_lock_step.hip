// Lanes that exchange plain shared memory with no barrier, as code for AMD's hardware does.
// cuda: no, CUDA does not promise lock step
// only: intel-spirv intel-c pocl7-spirv pocl7-c pocl3 level-zero, NVIDIA's compiler may reorder
// these accesses, as nvcc may
#include "suite.h"

__global__ void exchange(int *out) {
  __shared__ int totals[8], transposed[2][128], broadcast[2];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  if (threadIdx.x < 8)
    totals[threadIdx.x] = 1 << threadIdx.x;
  if (threadIdx.x == 0)
    for (int total : totals)
      out[128] += total;

  for (int item = 0; item < 4; ++item)
    transposed[warp][lane * 4 + item] = threadIdx.x * 4 + item;
  out[threadIdx.x] = transposed[warp][96 + lane];

  if (lane == 31)
    broadcast[warp] = out[threadIdx.x];
  out[64 + threadIdx.x] = broadcast[warp];
}

TEST(a_load_sees_what_another_lane_just_stored) {
  int *out = device_zeros<int>(129);
  exchange<<<1, 64>>>(out);
  std::vector<int> got = download(out, 129);
  for (int thread = 0; thread < 64; ++thread) {
    EXPECT(got[thread] == thread / 32 * 128 + 96 + thread % 32);
    EXPECT(got[64 + thread] == thread / 32 * 128 + 127);
  }
  EXPECT(got[128] == 255);
}
