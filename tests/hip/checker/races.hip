// Planted races, which the checker must report.
// cuda: no, it tests Rosehip's checkers
// only: intel-spirv pocl7-spirv pocl3 rusticl level-zero gpu default, each driver needs one route
// flags: -g
// env: ROSEHIP_CHECK=races ROSEHIP_LOG=error
#include "reports.h"

#include <hip/hip_cooperative_groups.h>
#include <random>

constexpr int reverse_line = __LINE__;
__global__ void reverse(int *numbers) {
  __shared__ int tile[128];
  tile[threadIdx.x] = threadIdx.x + 1;
  numbers[threadIdx.x] = tile[127 - threadIdx.x];
}

TEST(a_missing_barrier_names_the_variable_both_threads_and_both_lines_once) {
  int *numbers = device_zeros<int>(128);
  reverse<<<1, 128>>>(numbers);
  std::string text = expect_report({"rosehip: race within a block in kernel reverse(int*)",
                                    "write of 4 bytes by thread (", "read of 4 bytes by thread (",
                                    AT_LINE(reverse_line + 3), AT_LINE(reverse_line + 4),
                                    "the shared variable reverse(int*)::tile of 512 bytes"});
  EXPECT(text.find("rosehip:") == text.rfind("rosehip:"));
  reverse<<<1, 128>>>(numbers);
  EXPECT(expect_report({}).empty());
}

// All threads read, and then one writes.
template <int Writer> __global__ void overwrite_early(int *numbers) {
  extern __shared__ int total[];
  for (int round = 0; round < numbers[0]; ++round) {
    if (threadIdx.x == Writer)
      total[1] = round + 1;
    __syncthreads();
    numbers[1 + threadIdx.x] += total[1];
  }
}

TEST(a_write_that_overtakes_the_last_rounds_reads) {
  std::vector<int> numbers(97);
  numbers[0] = 2;
  overwrite_early<95><<<1, 96, 8>>>(upload(numbers));
  expect_report({"race within a block", "write of 4 bytes by thread (95,0,0)",
                 "4 bytes inside dynamic shared memory"});
  overwrite_early<0><<<1, 96, 8>>>(upload(numbers));
  EXPECT(expect_report({}).find("race within") == std::string::npos);
}

// Each half of the block has its own barrier, and the race is behind them.
__global__ void meet_at_two_barriers(int *numbers) {
  __shared__ int number;
  if (threadIdx.x < 32) {
    __syncthreads();
    if (threadIdx.x == 0)
      number = numbers[2];
    __syncthreads();
  } else {
    numbers[1] = 2;
    __syncthreads();
    numbers[0] = number;
    __syncthreads();
  }
}

TEST(a_race_behind_different_barriers) {
  meet_at_two_barriers<<<1, 64>>>(device_zeros<int>(3));
  expect_report({"race within a block", "the shared variable meet_at_two_barriers"});
}

__global__ void hand_over(int *numbers) {
  if (threadIdx.y == 1 && threadIdx.x == 2 && blockIdx.y == 0)
    numbers[5] = 1;
  __syncthreads();
  if (threadIdx.y == 0 && threadIdx.x == 3 && blockIdx.y == 2)
    numbers[0] = numbers[5];
}

TEST(a_barrier_does_not_order_blocks) {
  hand_over<<<dim3(1, 3), dim3(4, 2)>>>(device_zeros<int>(8));
  expect_report({"race between blocks", "write of 4 bytes by thread (2,1,0) of block (0,0,0)",
                 "read of 4 bytes by thread (3,0,0) of block (0,2,0)",
                 "20 bytes inside a device allocation of 32 bytes", "allocated by"});
}

// The writer has read the word too, so only another block's read shows the race.
__global__ void rescale(int *numbers, int writer) {
  numbers[1 + blockIdx.x] = numbers[0];
  if (blockIdx.x == writer)
    numbers[0] = 7;
}

TEST(a_write_of_a_word_that_every_block_reads) {
  rescale<<<300, 1>>>(device_zeros<int>(301), 299);
  expect_report({"race between blocks in kernel rescale"});
  for (int writer : {0, 1, 150}) {
    rescale<<<300, 1>>>(device_zeros<int>(301), writer);
    expect_report({});
  }
}

__device__ int counter;
__device__ __noinline__ void bump(int *number) { ++*number; }
__global__ void count_in_variable() { bump(&counter); }

TEST(a_lost_update_of_a_variable_in_a_function) {
  count_in_variable<<<1, 8>>>();
  expect_report({"race within a block", "inside the variable counter of 4 bytes"});
}

// Both threads read the old value before either writes, so they write the same.
__global__ void count_at_once(int *number) {
  int old = *number;
  __syncthreads();
  if (threadIdx.x % warpSize == 0)
    *number = old + 1;
}

TEST(a_lost_update_that_writes_one_value_twice) {
  count_at_once<<<1, 64>>>(device_zeros<int>(1));
  expect_report({"race within a block", "write of 4 bytes by thread (0,0,0)"});
}

__global__ void store_at_once(int *number) {
  __shared__ int winner;
  winner = threadIdx.x;
  __syncthreads();
  number[threadIdx.x] = winner;
}

TEST(lock_step_does_not_order_the_lanes_of_one_store) {
  store_at_once<<<1, 4>>>(device_zeros<int>(4));
  expect_report({"race within a block", "winner of 4 bytes"});
}

__global__ void peek_at_sum(int *sum) {
  atomicAdd(sum, 1);
  if (threadIdx.x == blockDim.x - 1)
    sum[1] = sum[0];
}

TEST(an_atomic_does_not_excuse_a_plain_read) {
  peek_at_sum<<<1, 64>>>(device_zeros<int>(2));
  expect_report({"race within a block", "atomic of 4 bytes", "read of 4 bytes"});
}

__global__ void overlap(int4 *wide) {
  if (blockIdx.x == 0)
    *wide = {1, 2, 3, 4};
  else
    reinterpret_cast<char *>(wide)[13] = 9;
}

TEST(accesses_of_different_sizes) {
  overlap<<<2, 1>>>(device_zeros<int4>(1));
  expect_report({"race between blocks", "write of 1 byte "});
}

enum Fence { none, in_block };

template <Fence Kind> __global__ void pass_message(int *data, int *flag) {
  if (blockIdx.x == 0) {
    data[0] = 7;
    if (Kind == in_block)
      __threadfence_block();
    atomicExch(flag, 1);
    return;
  }
  while (atomicAdd(flag, 0) == 0) {
  }
  __threadfence();
  data[1] = data[0];
}

TEST(a_flag_needs_a_fence_that_reaches_the_other_block) {
  pass_message<none><<<2, 1>>>(device_zeros<int>(2), device_zeros<int>(1));
  expect_report({"race between blocks"});
  pass_message<in_block><<<2, 1>>>(device_zeros<int>(2), device_zeros<int>(1));
  expect_report({});
}

__global__ void leave_lock_early(int *lock, int *total) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  atomicExch(lock, 0);
  ++*total;
}

TEST(an_update_outside_its_lock) {
  leave_lock_early<<<4, 1>>>(device_zeros<int>(1), device_zeros<int>(1));
  expect_report({"race between blocks"});
}

__global__ void rotate(int *numbers) {
  cooperative_groups::this_grid().sync();
  numbers[blockIdx.x] = numbers[1 - blockIdx.x] + 1;
  cooperative_groups::this_grid().sync();
}

TEST(a_race_between_two_barriers_of_the_grid) {
  int *numbers = device_zeros<int>(2);
  void *arguments[] = {&numbers};
  OK(hipLaunchCooperativeKernel(reinterpret_cast<void *>(rotate), 2, 1, arguments, 0, nullptr));
  expect_report({"race between blocks in kernel rotate"});
}

__global__ void produce(int *numbers) { numbers[threadIdx.x] = 1; }
__global__ void consume(const int *numbers, int *copies) {
  copies[threadIdx.x] = numbers[threadIdx.x];
}

TEST(streams_that_no_event_orders) {
  Stream first, second;
  int *numbers = device_zeros<int>(32), *copies = device_zeros<int>(32);
  OK(hipDeviceSynchronize());
  produce<<<1, 32, 0, first>>>(numbers);
  consume<<<1, 32, 0, second>>>(numbers, copies);
  expect_report(
      {"race between streams", "kernel produce(int*)", "kernel consume(int const*, int*)"});

  // The later launch runs first.
  Gate gate(first);
  produce<<<1, 32, 0, first>>>(numbers);
  consume<<<1, 32, 0, second>>>(numbers, copies);
  usleep(20000);
  gate.open();
  expect_report({});
}

TEST(a_copy_or_a_fill_in_another_stream) {
  Stream first, second;
  int *numbers = device_zeros<int>(32), *host = pinned_zeros<int>(32);
  OK(hipDeviceSynchronize());
  produce<<<1, 32, 0, first>>>(numbers);
  OK(hipMemcpyAsync(host, numbers, 128, hipMemcpyDefault, second));
  expect_report({"race between streams", "read by a copy", "kernel produce"});
  OK(hipMemsetAsync(numbers + 31, 0, 4, second));
  produce<<<1, 32, 0, first>>>(numbers);
  expect_report({"write by a fill", "by thread (31,0,0)", "124 bytes inside"});
}

__global__ void sum_in_warp(int *sum) {
  __shared__ volatile int parts[64];
  parts[threadIdx.x] = parts[32 + threadIdx.x] = threadIdx.x < 32;
  for (int distance = 16; distance; distance /= 2)
    parts[threadIdx.x] += parts[threadIdx.x + distance] * (threadIdx.x < distance);
  if (threadIdx.x == 0)
    *sum = parts[0];
}

TEST(reliance_on_lock_step_is_a_note) {
  sum_in_warp<<<1, 32>>>(seen);
  expect_note({"note: reliance on lock step", "__syncwarp", "parts of 256 bytes"});
  EXPECT(*seen == 32);
}

__global__ void peek_at_unused(int *numbers) {
  __shared__ int total;
  if (threadIdx.x == 0)
    total = numbers[0];
  __syncthreads();
  int early = total;
  numbers[1 + threadIdx.x] = 1;
  if (threadIdx.x == 0)
    total = early + 1;
  __syncthreads();
  numbers[1 + threadIdx.x] += total;
}

__global__ void raise_flag(int *flag) { *flag = 1; }

TEST(an_unused_read_and_writes_of_one_value_are_harmless) {
  peek_at_unused<<<1, 64>>>(device_zeros<int>(65));
  raise_flag<<<4, 64>>>(device_zeros<int>(1));
  expect_silence();
}

enum Deed { rests, reads, writes, adds };
constexpr int phases = 3, blocks = 2, warps = 3, words = 2;
struct Step {
  Deed deed;
  int word;
};

// The first lane of each warp follows a script, with a barrier after each phase. Words from `words`
// on are shared.
__global__ void follow(const Step *script, int *global, int *sums) {
  __shared__ int shared[words];
  int agent = blockIdx.x * warps + threadIdx.x / 32;
  for (int phase = 0; phase < phases; ++phase) {
    int index = phase * blocks * warps + agent;
    Step step = threadIdx.x % 32 ? Step{} : script[index];
    int *word = step.word < words ? global + step.word : shared + (step.word - words);
    if (step.deed == reads)
      sums[index] = *word;
    if (step.deed == writes)
      *word = index;
    if (step.deed == adds)
      atomicAdd(word, 1);
    __syncthreads();
  }
}

static bool has_race(const std::vector<Step> &script) {
  for (size_t one = 0; one < script.size(); ++one)
    for (size_t other = 0; other < one; ++other) {
      Step first = script[one], second = script[other];
      bool conflict = first.deed && second.deed && first.word == second.word &&
                      (first.deed != second.deed || first.deed == writes);
      bool in_one_block = one / warps % blocks == other / warps % blocks;
      if (conflict && (in_one_block ? one / warps == other / warps : first.word < words))
        return true;
    }
  return false;
}

TEST(seeded_scripts_are_reported_only_if_they_race_and_then_nearly_always) {
  std::mt19937 random(21);
  Step *steps = pinned_zeros<Step>(phases * blocks * warps);
  int *global = device_zeros<int>(words), *sums = device_zeros<int>(phases * blocks * warps);
  int racy = 0, reported = 0;
  for (int round = 0; round < 600; ++round) {
    std::vector<Step> script(phases * blocks * warps);
    Deed usual = random() % 2 ? reads : adds;
    for (int count = random() % 16; count >= 0; --count)
      script[random() % script.size()] = {count > 1 ? usual : Deed(random() % 4),
                                          int(random() % (2 * words))};
    std::copy(script.begin(), script.end(), steps);
    follow<<<blocks, 32 * warps>>>(steps, global, sums);
    bool is_reported = hipDeviceSynchronize() == hipErrorIllegalAddress;
    EXPECT(has_race(script) || !is_reported);
    racy += has_race(script), reported += is_reported;
  }
  (void)hipGetLastError(), errors.take();
  // A word remembers only three accesses.
  EXPECT(racy > 100 && racy < 500 && reported >= 0.98 * racy);
}

TEST(an_allocation_too_large_for_its_shadows_says_so) {
  size_t free, total;
  void *large;
  OK(hipMemGetInfo(&free, &total));
  OK(hipMalloc(&large, total / 6));
  expect_note({"is not checked for races", "no room for its shadows"});
  OK(hipFree(large));
}
