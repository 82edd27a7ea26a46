// Forms without a mask, in divergent code and after lanes have waited for different times.
// cuda: no, CUDA has dropped the forms without a mask
#include "rows.h"

enum Row { after_wait, branch, other_branch, nested, chosen, rounds_sum, after_loop, wide };

// The last warp releases the lanes of the others one by one, as blocks of a look-back scan do.
__global__ void record(Rows *rows, unsigned *released) {
  Rows &out = *rows;
  unsigned thread = threadIdx.x, lane = thread % warp_lanes;
  if (thread >= 2 * warp_lanes) {
    for (int step = 0; lane == 0 && step < 32; ++step) {
      __nanosleep(2000);
      atomicAdd(released, 1);
    }
  } else {
    while (atomicAdd(released, 0) <= lane * 5 % 32) {
    }
    out[after_wait] = folded(__ballot(1));
    out[wide] = __shfl_xor(0x100000001ull * thread, warp_lanes - 1) >> 32;
    if (lane % 3 == 0) {
      out[branch] = folded(__ballot(1));
      if (lane < 16)
        out[nested] = __shfl(lane, 3) + 32 * __all(lane < 16);
    } else {
      out[other_branch] = __shfl(lane, 31) + __popcll(__activemask());
    }
    switch (lane % 8) {
    case 1:
      out[chosen] = folded(__ballot(1));
      break;
    case 2:
    case 6:
      out[chosen] = __shfl_xor(lane, 4);
      break;
    case 5:
      out[chosen] = 5;
    }
    unsigned round = 0;
    do {
      while (atomicAdd(released, 0) < 32) {
      }
      out[rounds_sum] += __popcll(__ballot(1));
    } while (++round <= lane % 4);
    out[after_loop] = folded(__ballot(round == 4));
  }
  __syncthreads();
}

static Rows *recorded() {
  Rows *rows = device_zeros<Rows>(1);
  record<<<1, 3 * warp_lanes>>>(rows, device_zeros<unsigned>(1));
  return rows;
}

#define GIVES(row, ...) EXPECT_ROW(recorded(), row, 2 * warp_lanes, __VA_ARGS__)

TEST(a_ballot_after_a_wait_has_every_lane) { GIVES(after_wait, folded(~Lanes())); }
TEST(a_wide_shuffle_after_a_wait_has_both_halves) { GIVES(wide, thread ^ (warp_lanes - 1)); }
TEST(each_side_of_a_branch_has_its_own_lanes) {
  GIVES(branch, lane % 3 ? 0 : folded(Lanes(0x9249249249249249)));
  GIVES(other_branch, lane % 3 ? 31 + 21 * warp_lanes / 32 : 0);
}
TEST(an_inner_branch_narrows_the_lanes) { GIVES(nested, lane % 3 || lane > 15 ? 0 : 3 + 32); }
TEST(each_case_of_a_switch_has_its_own_lanes) {
  GIVES(chosen, lane % 8 == 1   ? folded(Lanes(0x0202020202020202))
                : lane % 4 == 2 ? lane ^ 4
                : lane % 8 == 5 ? 5
                                : 0);
}
TEST(each_round_has_the_lanes_that_remain) {
  GIVES(rounds_sum,
        warp_lanes / 4 * (4 + 3 * (lane % 4 > 0) + 2 * (lane % 4 > 1) + (lane % 4 > 2)));
}
TEST(lanes_meet_again_after_a_loop) { GIVES(after_loop, folded(Lanes(0x8888888888888888))); }

enum ShapeRow { by_warp_number, by_bound, by_row, by_grid_warp, by_negative_warp };

// Whole warps take each of these branches alike only if the block's width is a multiple of theirs.
__global__ void branch_by_index(Rows *rows) {
  Rows &out = *rows;
  int in_grid = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x / warp_lanes == 1)
    out[by_warp_number] = folded(__ballot(1));
  if (threadIdx.x < warp_lanes)
    out[by_bound] = folded(__ballot(1));
  for (unsigned round = 0; round <= threadIdx.y; ++round)
    out[by_row] = folded(__ballot(1));
  if (in_grid / warp_lanes % 2 == 1)
    out[by_grid_warp] = folded(__ballot(1));
  if (int(blockIdx.x << 31 | threadIdx.x) / warp_lanes % 2 != 0)
    out[by_negative_warp] = folded(__ballot(1));
  __syncthreads();
}

TEST(branches_on_the_index_have_their_own_lanes_in_every_shape) {
  for (dim3 block : {dim3(2 * warp_lanes, 2), dim3(warp_lanes * 3 / 2, 2), dim3(8, warp_lanes / 2),
                     dim3(warp_lanes * 3 / 2)}) {
    int width = block.x, threads = width * block.y;
    auto check = [&](int row, auto takes) {
      Rows *rows = device_zeros<Rows>(1);
      branch_by_index<<<2, block>>>(rows);
      auto expected = [&](int thread) {
        int own = thread % threads, first = own - own % warp_lanes;
        Lanes lanes = 0;
        for (int other = first; other < std::min(first + warp_lanes, threads); ++other)
          lanes |= Lanes(takes(thread / threads, other % width, other / width - own / width))
                   << (other - first);
        return lanes >> (own - first) & 1 ? folded(lanes) : 0;
      };
      expect_row(rows, row, 2 * threads, expected, __FILE__, __LINE__);
    };
    check(by_warp_number, [](int, int x, int) { return x / warp_lanes == 1; });
    check(by_bound, [](int, int x, int) { return x < warp_lanes; });
    check(by_row, [](int, int, int rows_later) { return rows_later >= 0; });
    check(by_grid_warp,
          [&](int index, int x, int) { return (index * width + x) / warp_lanes % 2; });
    check(by_negative_warp,
          [](unsigned index, int x, int) { return int(index << 31 | x) / warp_lanes % 2 != 0; });
  }
}

// Each round has a search whose length differs between lanes, and nothing follows the last.
__global__ void search_in_rounds(Rows *rows, const unsigned *limits, int rounds) {
  int *sum = &(*rows)[0];
  for (int round = 0; round < rounds; ++round) {
    unsigned at = 0;
    while (true) {
      if (limits[at] > threadIdx.x % 7) {
        if (limits[at + 1] != 0)
          break;
        at += 2;
      } else {
        ++at;
      }
    }
    *sum += __shfl_xor(at, 1) + 100 * __popcll(__ballot(1));
  }
}

TEST(lanes_meet_after_an_inner_loop_of_the_last_loop) {
  Rows *rows = device_zeros<Rows>(1);
  search_in_rounds<<<1, 2 * warp_lanes>>>(rows, upload<unsigned>({1, 2, 3, 4, 5, 6, 7, 8}), 3);
  EXPECT_ROW(rows, 0, 2 * warp_lanes, 3 * ((thread ^ 1) % 7 + 100 * warp_lanes));
}
