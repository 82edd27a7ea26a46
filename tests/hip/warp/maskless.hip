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
