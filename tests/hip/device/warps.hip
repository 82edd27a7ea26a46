// Warp operations and barriers in every shape of block, and in every state of a warp.
#include "checks.h"

constexpr Lanes everyone = ~Lanes();
constexpr int last_lane = warp_lanes - 1;

// Rows shorter and longer than a warp, and last warps that are short.
const dim3 shapes[] = {{32}, {256}, {8, 8}, {4, 4, 6}, {48, 2}, {1}, {20}, {70}, {5, 3, 7}};

struct Place {
  int thread = flat_thread(), lane = thread % warp_lanes, first = thread - lane;
  int lanes = block_threads() - first < warp_lanes ? block_threads() - first : warp_lanes;
  Lanes present = everyone >> (warp_lanes - lanes);
};

__device__ Lanes lanes_where(Lanes among, int first, int divisor, int rest) {
  Lanes lanes = 0;
  for (int lane = 0; lane < warp_lanes; ++lane)
    lanes |= Lanes((first + lane) % divisor == rest) << lane;
  return lanes & among;
}

template <class T> __device__ T value_of(int thread) {
  return T(sizeof(T) == 8 ? thread * 0x100000003ll + 1 : thread * 3 + 1);
}

template <class T> __device__ void check_shuffles(Verdict *verdict, Place at, int width, int by) {
  T mine = value_of<T>(at.thread);
  int base = at.lane / width * width, rank = at.lane - base;
  // What a lane that does not exist gives is undefined.
  auto from = [&](T got, int lane) {
    return lane >= at.lanes || got == value_of<T>(at.first + lane);
  };
  CHECK(from(__shfl_sync(at.present, mine, at.lane + by, width), base + (rank + by) % width));
  CHECK(from(__shfl_sync(at.present, mine, -1, width), base + width - 1));
  CHECK(from(__shfl_up_sync(at.present, mine, by, width), rank >= by ? at.lane - by : at.lane));
  CHECK(from(__shfl_down_sync(at.present, mine, by, width),
             rank + by < width ? at.lane + by : at.lane));
  CHECK(from(__shfl_xor_sync(at.present, mine, by, width),
             (at.lane ^ by) < base + width ? at.lane ^ by : at.lane));
}

__global__ void shuffles(Verdict *verdict, int width, int by) {
  Place at;
  check_shuffles<int>(verdict, at, width, by);
  check_shuffles<float>(verdict, at, 8, 3);
  check_shuffles<double>(verdict, at, width, by);
#ifndef __NVCC__ // CUDA has dropped the forms without a mask.
  auto wide = value_of<unsigned long long>;
  CHECK(__lane_id() == unsigned(at.lane) && warpSize == warp_lanes);
  CHECK(__lanemask_lt() == (1ull << at.lane) - 1 && __lanemask_eq() == 1ull << at.lane);
  CHECK((__lanemask_lt() | __lanemask_eq() | __lanemask_gt()) == everyone);
  CHECK(__shfl(wide(at.thread), 0) == wide(at.first));
  CHECK(__shfl_up(at.lane, 1) == (at.lane ? at.lane - 1 : 0));
  CHECK(__shfl_down(at.lane, 2) == (at.lane + 2 < warp_lanes ? at.lane + 2 : at.lane) ||
        at.lane + 2 >= at.lanes);
  CHECK(__shfl_xor(at.lane, 1) == (at.lane ^ 1) || (at.lane ^ 1) >= at.lanes);
  CHECK(__shfl_sync(~0ull, short(-at.thread), 0) == -at.first);
  CHECK(__shfl_sync(~0ull, make_int3(1, 2, at.thread), 0).z == at.first);
#endif
}

TEST(shuffles_follow_cudas_rules) {
  for (dim3 shape : shapes)
    for (int width : {1, 2, warp_lanes / 2, warp_lanes})
      for (int by : {0, 1, 5, warp_lanes / 2, last_lane})
        RUN_CHECKS(shuffles, 2, shape, width, by);
}

__device__ void check_votes(Verdict *verdict, Place at, Lanes mask) {
  Lanes thirds = lanes_where(mask, at.first, 3, 0);
  CHECK(__ballot_sync(mask, at.thread % 3 == 0) == thirds);
  CHECK(!!__any_sync(mask, at.thread % 3 == 0) == (thirds != 0));
  CHECK(!!__all_sync(mask, at.thread % 3 == 0) == (thirds == mask));
  CHECK(__match_any_sync(mask, at.thread % 5 * 0x100000000ll) ==
        lanes_where(mask, at.first, 5, at.thread % 5));
  int same;
  CHECK(__match_all_sync(mask, at.first, &same) == mask && same);
  CHECK(__match_all_sync(mask, at.lane, &same) == (__popcll(mask) == 1 ? mask : 0));
}

__global__ void votes(Verdict *verdict) {
  Place at;
  check_votes(verdict, at, at.present);
#ifndef __NVCC__ // CUDA has dropped the forms without a mask.
  CHECK(__ballot(at.thread % 3 == 0) == lanes_where(at.present, at.first, 3, 0));
  CHECK(__any(at.lane == 0) && !__any(0) && __all(2) && !__all(at.lane));
  CHECK(__match_any(at.thread % 2 * 1.0f) == lanes_where(at.present, at.first, 2, at.thread % 2));
  int same;
  CHECK(__match_all(1.5, &same) == at.present && same);
#endif
  __shared__ int seen[256];
  seen[at.thread] = at.thread;
  CHECK(__syncthreads_count(at.thread % 2 == 0) == (block_threads() + 1) / 2);
  CHECK(seen[block_threads() - 1 - at.thread] == block_threads() - 1 - at.thread);
  CHECK(__syncthreads_and(at.thread + 1));
  CHECK(!__syncthreads_and(at.thread));
  CHECK(__syncthreads_or(at.thread == block_threads() - 1));
  CHECK(!__syncthreads_or(0));
}

TEST(votes_matches_and_counting_barriers) {
  for (dim3 shape : shapes)
    RUN_CHECKS(votes, 2, shape);
}

__global__ void reductions(Verdict *verdict, Lanes members) {
  Place at;
  Lanes mask = at.present & members;
  if (!(mask >> at.lane & 1))
    return;
  int sum = 0;
  for (int lane = 0; lane < warp_lanes; ++lane)
    sum += mask >> lane & 1 ? at.first + lane : 0;
  CHECK(__reduce_add_sync(mask, at.thread) == sum);
  CHECK(__reduce_min_sync(mask, -at.lane) == int(__clzll(mask)) - 63);
  CHECK(__reduce_max_sync(mask, -at.lane) == 0);
  CHECK(__reduce_and_sync(mask, ~(Lanes(1) << at.lane)) == ~mask);
  CHECK(__reduce_or_sync(mask, Lanes(1) << at.lane) == mask);
  CHECK(__reduce_xor_sync(mask, 1u) == __popcll(mask) % 2u);
}

TEST(reductions_take_any_mask) {
  for (dim3 shape : shapes)
    for (Lanes members : {everyone, Lanes(0x9100c04280f03625)})
      RUN_CHECKS(reductions, 1, shape, members);
}

__global__ void diverging(Verdict *verdict) {
  Place at;
  Lanes side = lanes_where(at.present, at.first, 4, 1);
  if (at.thread % 4 == 1) {
    CHECK(__activemask() == side);
    CHECK(__shfl_sync(side, at.thread, 1) == at.first + 1);
  } else {
    check_votes(verdict, at, at.present & ~side);
  }
  __syncwarp(at.present);
  CHECK(__activemask() == at.present);

  // Lanes leave the loop one group at a time, and warps go round a different number of times.
  Lanes remaining = at.present;
  for (int round = 0; round <= at.thread % 3 + at.first / warp_lanes; ++round) {
    CHECK(__ballot_sync(remaining, 1) == remaining);
    remaining = __ballot_sync(remaining, round < at.thread % 3 + at.first / warp_lanes);
  }

  // Disjoint masks meet at one instruction.
  constexpr int middle = warp_lanes / 2;
  Lanes half = at.present & (at.lane < middle ? everyone >> middle : everyone << middle);
  CHECK(__shfl_sync(half, at.thread, 0, middle) == at.thread / middle * middle);
  CHECK(__ballot_sync(half, 1) == half);
}

TEST(warps_diverge_and_meet_again) {
  for (dim3 shape : shapes)
    RUN_CHECKS(diverging, 2, shape);
}

__global__ void after_returns(Verdict *verdict, int *global) {
  Place at;
  __shared__ int shared[256];
  if (at.thread % 3 == 1 || at.first == warp_lanes)
    return;
  int survivors = 0;
  for (int thread = 0; thread < block_threads(); ++thread)
    survivors += thread % 3 != 1 && thread / warp_lanes != 1;
  Lanes alive = at.present & ~lanes_where(everyone, at.first, 3, 1);
  CHECK(__ballot_sync(everyone, 1) == alive);
  CHECK(__all_sync(everyone, 1));
  CHECK(__shfl_sync(everyone, at.lane, __ffsll(alive) - 1) == int(__ffsll(alive)) - 1);
  shared[at.thread] = global[at.thread] = at.thread + 7;
  __syncthreads();
  CHECK(shared[0] == 7 && global[0] == 7);
  CHECK(__syncthreads_count(1) == survivors);
  CHECK(__syncthreads_and(1));
}

TEST(threads_that_returned_do_not_count) {
  for (dim3 shape : shapes)
    RUN_CHECKS(after_returns, 1, shape, device_zeros<int>(256));
}

__global__ void in_lock_step(Verdict *verdict) {
  __shared__ int storage[2 * warp_lanes], scan_storage[4 * warp_lanes];
  volatile int *sums = storage, *scan = scan_storage;
  Place at;
  sums[at.thread] = at.thread;
  __syncthreads();
  if (at.thread < warp_lanes) {
    if (warp_lanes == 64)
      sums[at.thread] += sums[at.thread + warp_lanes];
    sums[at.thread] += sums[at.thread + 32];
    sums[at.thread] += sums[at.thread + 16];
    sums[at.thread] += sums[at.thread + 8];
    sums[at.thread] += sums[at.thread + 4];
    sums[at.thread] += sums[at.thread + 2];
    sums[at.thread] += sums[at.thread + 1];
  }
  if (at.thread == 0)
    CHECK(sums[0] == (2 * warp_lanes - 1) * warp_lanes);

  int slot = 2 * at.first + warp_lanes + at.lane;
  scan[slot - warp_lanes] = 0;
  scan[slot] = 1;
  for (int distance = 1; distance < warp_lanes; distance *= 2)
    scan[slot] += scan[slot - distance];
  CHECK(scan[slot] == at.lane + 1);
}

TEST(a_warp_runs_in_lock_step_on_volatile_shared_memory) {
  RUN_CHECKS(in_lock_step, 3, 2 * warp_lanes);
  RUN_CHECKS(in_lock_step, 3, dim3(4, 8, warp_lanes / 16));
}

// One lane of each warp takes the lock, and its whole warp works before it is released.
__global__ void locking(int *lock, volatile int *total) {
  Place at;
  for (int round = 0; round < 3; ++round) {
    if (at.lane == 0)
      while (atomicCAS(lock, 0, 1) != 0) {
      }
    __syncwarp();
    __threadfence();
    int before = __shfl_sync(everyone, *total, 0);
    __syncwarp();
    if (at.lane == last_lane)
      *total = before + 1;
    __threadfence();
    __syncwarp();
    if (at.lane == 0)
      atomicExch(lock, 0);
  }
}

TEST(a_lock_is_held_across_warps) {
  int *words = device_zeros<int>(2);
  locking<<<4, dim3(16, warp_lanes / 4)>>>(words, words + 1);
  EXPECT(download(words, 2) == std::vector<int>{0, 4 * 4 * 3});
}

// The first warp waits for the last, which a driver that runs them in order starts later.
__global__ void handing_over(Verdict *verdict) {
  __shared__ volatile int ready, message;
  if (threadIdx.x == 0)
    ready = 0;
  __syncthreads();
  if (threadIdx.x == blockDim.x - 1) {
    message = 42;
    __threadfence_block();
    ready = 1;
  } else if (threadIdx.x < warp_lanes) {
    while (!ready)
      __nanosleep(20);
    __threadfence_block();
    CHECK(message == 42);
  }
}

TEST(a_warp_waits_for_a_later_one) { RUN_CHECKS(handing_over, 2, 3 * warp_lanes); }

__global__ void walking(Verdict *verdict, int count) {
  int own[4] = {flat_thread(), -flat_thread()};
  for (int *at = own; at != own + count; ++at) {
    int before = *at;
    __syncthreads();
    *at = before + 1;
  }
  CHECK(own[0] == flat_thread() + 1 && own[1] == 1 - flat_thread());
}

TEST(each_thread_keeps_its_own_pointer_across_a_barrier) {
  for (dim3 shape : shapes)
    RUN_CHECKS(walking, 2, shape, 2);
}
