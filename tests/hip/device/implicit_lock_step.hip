// Lanes that exchange plain shared memory with no barrier, as code for AMD's hardware does.
// cuda: no, CUDA does not promise lock step
// only: intel pocl7 pocl3 level-zero, NVIDIA's compiler may reorder these accesses
#include "suite.h"

__global__ void exchange(int *out) {
  __shared__ int totals[8], transposed[2][128];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  if (threadIdx.x < 8)
    totals[threadIdx.x] = 1 << threadIdx.x;
  if (threadIdx.x == 0)
    for (int total : totals)
      out[64] += total;

  for (int item = 0; item < 4; ++item)
    transposed[warp][lane * 4 + item] = threadIdx.x * 4 + item;
  out[threadIdx.x] = transposed[warp][96 + lane];
}

TEST(a_load_sees_what_another_lane_just_stored) {
  int *out = device_zeros<int>(65);
  exchange<<<1, 64>>>(out);
  std::vector<int> got = download(out, 65);
  for (int thread = 0; thread < 64; ++thread)
    EXPECT(got[thread] == thread / 32 * 128 + 96 + thread % 32);
  EXPECT(got[64] == 255);
}

// As rocPRIM's block scan passes its prefix on.
__global__ void reuse_first_element(int *out, int prefix) {
  __shared__ int sums[64];
  int thread = threadIdx.x, before = 0;
  sums[thread] = thread + 1;
  __syncthreads();
  if (thread > 0)
    before = sums[thread - 1];
  if (thread == 0)
    sums[0] = prefix;
  __syncthreads();
  out[thread] = sums[0] + before;
}

TEST(one_lane_reuses_an_element_that_its_neighbour_has_read) {
  int *out = device_zeros<int>(64);
  reuse_first_element<<<1, 64>>>(out, 1000);
  std::vector<int> results = download(out, 64);
  for (int thread = 0; thread < 64; ++thread)
    EXPECT(results[thread] == 1000 + thread);
}
