// Cooperative groups.
// cuda: no, it uses HIP's header names and coalesced tiles of a block
#include "checks.h"

#include <hip/cooperative_groups/hip_reduce.h>

namespace cg = cooperative_groups;

// Knows nothing of the group's kind.
__device__ int sum_over(cg::thread_group group, int *shared, int value) {
  shared[group.thread_rank()] = value;
  group.sync();
  int total = 0;
  for (unsigned rank = 0; rank < group.size(); ++rank)
    total += shared[rank];
  cg::sync(group);
  return total;
}

template <unsigned Size, class Parent> __device__ void check_tile(Verdict *verdict, Parent parent) {
  cg::thread_block_tile<Size> tile = cg::tiled_partition<Size>(parent);
  int thread = flat_thread(), rank = thread % Size, first = thread - rank, last = Size - 1;
  CHECK(tile.size() == Size && int(tile.thread_rank()) == rank);
  CHECK(tile.meta_group_rank() == parent.thread_rank() / Size);
  CHECK(tile.meta_group_size() == parent.size() / Size);
  CHECK(tile.shfl(thread * 0.5, 1) == (first + 1) * 0.5);
  CHECK(tile.shfl_up(thread, 1) == thread - (rank > 0));
  CHECK(tile.shfl_down(thread, 1) == thread + (rank < last));
  CHECK(tile.shfl_xor(thread, 3) == (thread ^ 3));
  CHECK(tile.ballot(rank == 2) == 4);
  CHECK(tile.any(thread == 0) == (first == 0));
  CHECK(tile.all(thread != 0) == (first != 0));
  CHECK(tile.match_any(char(rank / 2)) == 3ull << rank / 2 * 2);
  int same;
  CHECK(tile.match_all(first, same) == ~0ull >> (64 - Size) && same);
  CHECK(cg::reduce(tile, thread, cg::greater<int>()) == first + last);
  CHECK(cg::exclusive_scan(tile, 2) == 2 * rank);
}

__global__ void blocks_and_tiles(Verdict *verdict) {
  __shared__ int shared[128];
  cg::thread_block block = cg::this_thread_block();
  unsigned thread = flat_thread(), threads = block_threads();
  CHECK(cg::thread_rank(block) == thread && cg::group_size(block) == threads &&
        cg::is_valid(block));
  CHECK(block.thread_index().y == threadIdx.y && block.group_index().y == blockIdx.y);
  CHECK(block.group_dim().z == blockDim.z && block.dim_threads().x == blockDim.x);
  CHECK(cg::this_thread().size() == 1 && cg::this_thread().thread_rank() == 0);
  cg::grid_group grid = cg::this_grid();
  CHECK(!grid.is_valid() && grid.num_threads() == 6 * threads && grid.num_blocks() == 6);
  CHECK(grid.block_rank() == blockIdx.x + 2 * blockIdx.y && grid.dim_blocks().y == 3);
  CHECK(grid.thread_rank() == grid.block_rank() * threads + thread &&
        grid.block_index().x == blockIdx.x);
  CHECK(sum_over(block, shared, 1) == int(threads));
  CHECK(sum_over(cg::tiled_partition(block, 8), shared + thread / 8 * 8, thread / 8) ==
        int(thread / 8 * 8));
  check_tile<warp_lanes>(verdict, block);
  check_tile<4>(verdict, cg::tiled_partition<16>(block));
}

TEST(blocks_and_tiles) {
  for (dim3 shape : {dim3(128), dim3(4, 4, 4)})
    RUN_CHECKS(blocks_and_tiles, dim3(2, 3), shape);
}

__global__ void coalesced(Verdict *verdict) {
  int lane = flat_thread() % warp_lanes, rank = lane / 3;
  constexpr int count = (warp_lanes + 1) / 3;
  if (lane % 3 != 1)
    return;
  cg::coalesced_group group = cg::coalesced_threads();
  CHECK(group.size() == count && int(group.thread_rank()) == rank);
  CHECK(group.shfl(lane, 2) == 7);
  CHECK(group.shfl_up(lane, 2) == (rank >= 2 ? lane - 6 : lane));
  CHECK(group.shfl_down(lane, 2) == (rank + 2 < count ? lane + 6 : lane));
  CHECK(group.ballot(rank % 2) == (0xaaaaa & ((1u << count) - 1)));
  CHECK(cg::reduce(group, rank, cg::plus<int>()) == count * (count - 1) / 2);
  CHECK(cg::inclusive_scan(group, 1 << rank, cg::bit_or<int>()) == (2 << rank) - 1);

  cg::coalesced_group four = cg::tiled_partition(group, 4);
  CHECK(four.size() == (rank < count / 4 * 4 ? 4u : count % 4u) &&
        int(four.meta_group_rank()) == rank / 4);
  CHECK(four.shfl(rank, 0) == rank / 4 * 4);
  cg::coalesced_group side = cg::binary_partition(group, rank < 3);
  CHECK(side.size() == (rank < 3 ? 3u : count - 3u) && side.shfl(rank, 0) == (rank < 3 ? 0 : 3));
  cg::coalesced_group labelled = cg::labeled_partition(group, char(rank % 3));
  CHECK(int(labelled.thread_rank()) == rank / 3 && labelled.meta_group_size() == 3);
}

TEST(coalesced_groups) { RUN_CHECKS(coalesced, 2, dim3(8, 8)); }

// Each round hands every value to a thread of another block.
__global__ void rotate(int *values, int rounds) {
  cg::grid_group grid = cg::this_grid();
  for (int round = 0; round < rounds; ++round) {
    int value = values[(grid.thread_rank() + blockDim.x) % grid.size()];
    grid.sync();
    values[grid.thread_rank()] = value + grid.is_valid();
    grid.sync();
  }
}

TEST(the_blocks_that_occupancy_promises_meet_at_the_grid_barrier) {
  int each = 0, units = 0, threads = 64, rounds = 5;
  OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&each, rotate, threads, 0));
  OK(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, 0));
  int count = each * units * threads;
  EXPECT(count > 0);
  std::vector<int> start(count), expected(count);
  for (int index = 0; index < count; ++index) {
    start[index] = index;
    expected[index] = (index + rounds * threads) % count + rounds;
  }
  int *values = upload(start);
  void *arguments[] = {&values, &rounds};
  OK(hipLaunchCooperativeKernel(reinterpret_cast<void *>(rotate), each * units, threads, arguments,
                                0, nullptr));
  EXPECT(download(values, count) == expected);
}

TEST_ALONE(the_grid_barrier_fails_in_a_plain_launch) {
  rotate<<<2, 64>>>(device_zeros<int>(128), 1);
  EXPECT_ERROR(hipErrorLaunchFailure, hipDeviceSynchronize());
}
