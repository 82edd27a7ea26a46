// Tiles and coalesced groups, in blocks whose last warp is short and with any set of active lanes.
// cuda: no, it uses HIP's header names and coalesced tiles of a block
#include "rows.h"

#include <hip/hip_cooperative_groups.h>

namespace cg = cooperative_groups;

enum Row {
  tile_size,
  tile_rank,
  tile_number,
  tile_count,
  through_base,
  inner_rank,
  fixed_number,
  fixed_vote,
  fixed_side,
  tile_neighbour,
  active_size,
  active_rank,
  active_meta,
  from_last,
  from_below,
  from_above,
  active_vote,
  active_tile,
  active_side,
  active_neighbour
};

__global__ void record(Rows *rows, unsigned size, Lanes active) {
  __shared__ int shared[128];
  Rows &out = *rows;
  int thread = flat_thread();
  cg::thread_block block = cg::this_thread_block();
  auto tile = cg::tiled_partition(block, size);
  out[tile_size] = tile.size();
  out[tile_rank] = tile.thread_rank();
  out[tile_number] = tile.meta_group_rank();
  out[tile_count] = tile.meta_group_size();
  cg::thread_group base = tile;
  out[through_base] = 100 * cg::group_size(base) + cg::thread_rank(base);
  out[inner_rank] = cg::tiled_partition(base, 2).thread_rank();
  shared[thread] = thread;
  tile.sync();
  out[tile_neighbour] = shared[thread - tile.thread_rank() + tile.size() - 1];

  cg::thread_block_tile<8> fixed = cg::tiled_partition<8>(block);
  out[fixed_number] = 100 * fixed.meta_group_size() + fixed.meta_group_rank();
  out[fixed_vote] = fixed.ballot(thread % 3 == 0);
  out[fixed_side] = cg::binary_partition(fixed, thread % 4 == 0).size();
  block.sync();

  if (!(active >> thread % warp_lanes & 1))
    return;
  cg::coalesced_group group = cg::coalesced_threads();
  out[active_size] = group.size();
  out[active_rank] = group.thread_rank();
  out[active_meta] = 100 * group.meta_group_size() + group.meta_group_rank();
  out[from_last] = group.shfl(thread, 2 * group.size() - 1);
  out[from_below] = group.shfl_up(thread * 0.5, 3) * 2;
  out[from_above] = group.shfl_down(thread, 3);
  out[active_vote] = folded(group.ballot(thread % 2));
  out[active_tile] = cg::tiled_partition(group, 4).shfl(thread, 0);
  out[active_side] = cg::binary_partition(group, thread % 2).thread_rank();
  shared[thread / warp_lanes * warp_lanes + group.thread_rank()] = thread;
  group.sync();
  out[active_neighbour] = shared[thread / warp_lanes * warp_lanes];
}

// The last warp is short.
constexpr int block_size = 105;

static Rows *recorded(unsigned size, Lanes active) {
  Rows *rows = device_zeros<Rows>(1);
  record<<<1, dim3(5, 7, 3)>>>(rows, size, active);
  return rows;
}

static int members(int thread, int size) {
  return std::min(size, block_size - thread / size * size);
}

#define TILES_GIVE(row, ...)                                                                       \
  for (int size : {1, 2, 4, 16, warp_lanes})                                                       \
  EXPECT_ROW(recorded(size, 0), row, block_size, __VA_ARGS__)

TEST(the_last_tile_is_short) { TILES_GIVE(tile_size, members(thread, size)); }
TEST(ranks_in_a_tile) { TILES_GIVE(tile_rank, thread % size); }
TEST(tiles_are_numbered_and_counted) {
  TILES_GIVE(tile_number, thread / size);
  TILES_GIVE(tile_count, (block_size + size - 1) / size);
}
TEST(a_plain_group_holds_a_tile) {
  TILES_GIVE(through_base, 100 * members(thread, size) + thread % size);
}
TEST(a_tile_splits_again) { TILES_GIVE(inner_rank, thread % size % 2); }
TEST(a_tile_synchronises) {
  TILES_GIVE(tile_neighbour, thread / size * size + members(thread, size) - 1);
}
TEST(fixed_tiles_count_the_short_one) {
  EXPECT_ROW(recorded(1, 0), fixed_number, block_size, 1400 + thread / 8);
}
TEST(a_tile_votes_by_rank) {
  int first[] = {0x49, 0x92, 0x24};
  EXPECT_ROW(recorded(1, 0), fixed_vote, block_size,
             first[thread / 8 % 3] & ((1 << members(thread, 8)) - 1));
}
TEST(a_tile_splits_in_two) {
  EXPECT_ROW(recorded(1, 0), fixed_side, block_size, thread == 104 ? 1 : thread % 4 ? 6 : 2);
}

// The active threads of a warp, in order.
struct Active {
  std::vector<int> threads;
  int rank = -1, size = 0;

  Active(int thread, Lanes lanes) {
    for (int other = thread / warp_lanes * warp_lanes;
         other < std::min(thread / warp_lanes * warp_lanes + warp_lanes, block_size); ++other)
      if (lanes >> other % warp_lanes & 1) {
        rank = other == thread ? size : rank;
        threads.push_back(other), ++size;
      }
  }
  Lanes odd_ranks() const {
    Lanes ranks = 0;
    for (int at = 0; at < size; ++at)
      ranks |= Lanes(threads[at] % 2) << at;
    return ranks;
  }
};

#define ACTIVE_GIVE(row, ...)                                                                      \
  for (Lanes lanes : {Lanes(1), ~(~Lanes() >> 1), Lanes(0xaaaaaaaaaaaaaaaa),                       \
                      Lanes(0x60c1f2089d4b0371), ~Lanes()})                                        \
  EXPECT_ROW(recorded(1, lanes), row, block_size, [&] {                                            \
    Active at(thread, lanes);                                                                      \
    return at.rank < 0 ? 0 : int(__VA_ARGS__);                                                     \
  }())

TEST(a_coalesced_group_counts_the_active_lanes) { ACTIVE_GIVE(active_size, at.size); }
TEST(ranks_skip_idle_lanes) { ACTIVE_GIVE(active_rank, at.rank); }
TEST(a_coalesced_group_has_no_siblings) { ACTIVE_GIVE(active_meta, 100); }
TEST(a_source_rank_wraps) { ACTIVE_GIVE(from_last, at.threads.back()); }
TEST(shifts_go_by_rank_and_stop_at_the_ends) {
  ACTIVE_GIVE(from_below, at.rank >= 3 ? at.threads[at.rank - 3] : thread);
  ACTIVE_GIVE(from_above, at.rank + 3 < at.size ? at.threads[at.rank + 3] : thread);
}
TEST(a_coalesced_group_votes_by_rank) { ACTIVE_GIVE(active_vote, folded(at.odd_ranks())); }
TEST(a_coalesced_group_splits_into_tiles) { ACTIVE_GIVE(active_tile, at.threads[at.rank / 4 * 4]); }
TEST(a_coalesced_group_splits_in_two) {
  ACTIVE_GIVE(active_side, __builtin_popcountll((thread % 2 ? at.odd_ranks() : ~at.odd_ranks()) &
                                                ((Lanes(1) << at.rank) - 1)));
}
TEST(a_coalesced_group_synchronises) { ACTIVE_GIVE(active_neighbour, at.threads[0]); }

TEST_ALONE(a_tile_size_that_is_no_power_of_two_fails) {
  recorded(12, 0);
  EXPECT_ERROR(hipErrorLaunchFailure, hipDeviceSynchronize());
}
