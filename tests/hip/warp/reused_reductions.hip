// Reductions that end with every thread reading shared memory, and have no barrier before their
// next use. They race, but a GPU's warps leave a barrier together, so such code is common and works
// there.
#include "rows.h"

constexpr int threads = 256;

__device__ int warp_sum(int value) {
  for (int step = warpSize / 2; step > 0; step /= 2)
    value += __shfl_xor(value, step);
  return value;
}

enum Ending { first_warp_publishes, each_warp_sums, each_thread_sums, tree };

template <Ending ending> __device__ int block_sum(int value) {
  __shared__ int parts[threads];
  int thread = threadIdx.x, lane = thread % warpSize, warps = blockDim.x / warpSize;
  if (ending == tree) {
    parts[thread] = value;
    __syncthreads();
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
      if (thread < step)
        parts[thread] += parts[thread + step];
      __syncthreads();
    }
    return parts[0];
  }
  value = warp_sum(value);
  if (lane == 0)
    parts[thread / warpSize] = value;
  __syncthreads();
  if (ending == each_warp_sums)
    return warp_sum(lane < warps ? parts[lane] : 0);
  if (ending == each_thread_sums) {
    int sum = 0;
    for (int warp = 0; warp < warps; ++warp)
      sum += parts[warp];
    return sum;
  }
  if (thread < warpSize) {
    value = warp_sum(lane < warps ? parts[lane] : 0);
    if (lane == 0)
      parts[0] = value;
  }
  __syncthreads();
  return parts[0];
}

// As a normalisation goes through its row again between two sums. Those loads are a GPU's margin.
__device__ int follow(const int *zeros, int from) {
  for (int step = 0; step < 8; ++step)
    from = zeros[unsigned(from) % threads];
  return from;
}

template <Ending ending> __global__ void sum_again(Rows *rows, const int *zeros, int rounds) {
  int total = block_sum<ending>(1);
  total += block_sum<ending>(2 + follow(zeros, total));
  for (int round = 0; round < rounds; ++round)
    total += block_sum<ending>(round + follow(zeros, total));
  (*rows)[0] = total;
}

template <Ending ending> void every_warp_gets_each_sum() {
  races_on_purpose();
  Rows *rows = device_zeros<Rows>(1);
  sum_again<ending><<<2, threads>>>(rows, device_zeros<int>(threads), 4);
  EXPECT_ROW(rows, 0, 2 * threads, 9 * threads);
}

TEST(a_sum_that_the_first_warp_publishes) { every_warp_gets_each_sum<first_warp_publishes>(); }
TEST(a_sum_that_each_warp_finishes) { every_warp_gets_each_sum<each_warp_sums>(); }
TEST(a_sum_that_each_thread_finishes) { every_warp_gets_each_sum<each_thread_sums>(); }
TEST(a_sum_by_a_tree) { every_warp_gets_each_sum<tree>(); }

// One more barrier between the read and the store would stop the thread that ends the wait.
__global__ void wait_between(Rows *rows) {
  __shared__ int cells[2];
  __shared__ volatile int flag;
  if (threadIdx.x == 0)
    cells[0] = 7, flag = 0;
  __syncthreads();
  (*rows)[0] = cells[0];
  while (threadIdx.x >= warpSize && !flag) {
  }
  if (threadIdx.x == 0) {
    cells[1 + blockIdx.x] = 8;
    __threadfence_block();
    flag = 1;
  }
  __syncthreads();
  (*rows)[0] += cells[1];
}

TEST(a_wait_between_the_read_and_the_store_ends) {
  Rows *rows = device_zeros<Rows>(1);
  wait_between<<<1, threads>>>(rows);
  EXPECT_ROW(rows, 0, threads, 15);
}
