// Lanes that talk through memory with no barrier, as code for AMD's hardware does.
// cuda: no, CUDA does not promise lock step
#include "rows.h"

enum Row { transposed, scanned, called, reused, reduced, ticketed, published, striped, by_row };

__device__ __noinline__ int pass_on(int *cells, int thread, int value) {
  cells[thread] = value;
  return cells[thread ^ (warpSize - 1)];
}

__global__ void talk(Rows *rows, int *global, int rounds) {
  __shared__ int matrix[4 * 128], sums[128], cells[128], firsts[128], stripes[128];
  Rows &out = *rows;
  int thread = threadIdx.x, lane = thread % warpSize, first = thread - lane;
  for (int item = 0; item < 4; ++item)
    matrix[thread * 4 + item] = thread * 4 + item;
  out[transposed] = matrix[4 * first + 3 * warpSize + lane];

  sums[thread] = 1;
  for (int step = 1; step < warpSize; step *= 2)
    if (lane >= step)
      sums[thread] += sums[thread - step];
  out[scanned] = sums[thread];
  out[called] = pass_on(cells, thread, 3 * thread);

  // As rocPRIM's block scan passes its prefix on.
  firsts[thread] = thread + 1;
  __syncthreads();
  int before = lane > 0 ? firsts[thread - 1] : 0;
  if (lane == 0)
    firsts[thread] = 1000;
  __syncthreads();
  out[reused] = firsts[first] + before;

  volatile int *terms = global;
  terms[thread] = lane;
  for (int step = warpSize / 2; lane < step; step /= 2)
    terms[thread] += terms[thread + step];
  out[reduced] = terms[first];

  for (int round = 0; round < rounds; ++round)
    out[ticketed] += atomicAdd(global + 128 + first, 1) / warpSize == round;

  global[256 + thread] = 5 * thread;
  __threadfence_block();
  out[published] = global[256 + (thread ^ 1)];

  // Lanes leave after different rounds, and the last one's stores come last.
  for (int round = 0; round <= lane; ++round)
    static_cast<volatile int *>(stripes)[first + lane - round] = round;
  out[striped] = static_cast<volatile int *>(stripes)[thread];
}

#define GIVES(row, ...)                                                                            \
  Rows *rows = device_zeros<Rows>(1);                                                              \
  talk<<<1, 128>>>(rows, device_zeros<int>(384), 3);                                               \
  EXPECT_ROW(rows, row, 128, __VA_ARGS__)

TEST(a_load_sees_what_another_lane_just_stored) {
  GIVES(transposed, 4 * (thread - lane) + 3 * warp_lanes + lane);
}
TEST(a_scan_needs_no_barrier) { GIVES(scanned, lane + 1); }
TEST(a_called_function_keeps_lock_step) { GIVES(called, 3 * (thread ^ (warp_lanes - 1))); }
TEST(one_lane_reuses_an_element_that_its_neighbour_has_read) {
  GIVES(reused, 1000 + (lane > 0 ? thread : 0));
}
TEST(volatile_global_memory_keeps_lock_step) { GIVES(reduced, warp_lanes * (warp_lanes - 1) / 2); }
TEST(each_round_of_atomics_ends_before_the_next) { GIVES(ticketed, 3); }
TEST(a_fence_orders_plain_global_memory) { GIVES(published, 5 * (thread ^ 1)); }
TEST(lanes_that_leave_a_loop_wait_for_the_rest) { GIVES(striped, warp_lanes - 1 - lane); }

// The element is a thread's own in a row of threads, and shared by several in a square.
__global__ void count_rows(Rows *rows, int rounds) {
  __shared__ volatile int cells[64];
  cells[threadIdx.x] = 0;
  for (int round = 0; round < rounds; ++round)
    cells[threadIdx.x] += 1;
  (*rows).words[by_row][threadIdx.x] = cells[threadIdx.x];
}

TEST(what_is_a_lanes_own_depends_on_the_blocks_shape) {
  for (dim3 block : {dim3(32), dim3(8, 4), dim3(6, 5), dim3(32)}) {
    Rows *rows = device_zeros<Rows>(1);
    count_rows<<<1, block>>>(rows, 3);
    EXPECT_ROW(rows, by_row, block.x, 3);
  }
}

// As in a loop over a Kokkos team's threads, every lane of a row makes the row's updates.
__global__ void update_by_rows(int *sums, int count, int rounds) {
  for (int round = 1; round <= rounds; ++round)
    for (int item = threadIdx.y; item < count; item += blockDim.y)
      sums[item] += round * item;
}

__global__ void update_by_warps(int *sums, int threads) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread < threads)
    sums[thread / warpSize] += 5;
}

TEST(an_update_that_a_warps_lanes_all_make_counts_once) {
  for (dim3 block : {dim3(1, 64), dim3(warp_lanes, 4), dim3(8, 16), dim3(1, 7)}) {
    int *sums = device_zeros<int>(100);
    update_by_rows<<<1, block>>>(sums, 100, 3);
    auto found = download(sums, 100);
    for (int item = 0; item < 100; ++item)
      EXPECT(found[item] == 6 * item);
  }
  int *sums = device_zeros<int>(8);
  update_by_warps<<<2, 4 * warp_lanes>>>(sums, 7 * warp_lanes - 3);
  EXPECT(download(sums, 8) == std::vector<int>({5, 5, 5, 5, 5, 5, 5, 0}));
}

// Kernels of their own, since any fence or shared access nearby would also order these.
__global__ void first_lane_sums(int *__restrict__ terms, int *__restrict__ sums, int count) {
  int *row = terms + threadIdx.y * count;
  for (int item = threadIdx.x; item < count; item += blockDim.x)
    row[item] = item + threadIdx.y;
  if (threadIdx.x == 0)
    for (int item = 0; item < count; ++item)
      sums[threadIdx.y] += row[item];
}

__global__ void all_lanes_pick(int *terms, int *picked, int choice) {
  terms[threadIdx.x] = 3 * threadIdx.x;
  picked[threadIdx.x] = terms[choice];
}

TEST(a_lane_gathers_what_its_warp_stored_in_global_memory) {
  for (int rows : {1, 3}) {
    int *sums = device_zeros<int>(3);
    first_lane_sums<<<1, dim3(warp_lanes, rows)>>>(device_zeros<int>(300), sums, 100);
    auto found = download(sums, 3);
    for (int row = 0; row < rows; ++row)
      EXPECT(found[row] == 4950 + 100 * row);
  }
  int *picked = device_zeros<int>(warp_lanes);
  all_lanes_pick<<<1, warp_lanes>>>(device_zeros<int>(warp_lanes), picked, warp_lanes - 1);
  EXPECT(download(picked, warp_lanes) == std::vector<int>(warp_lanes, 3 * (warp_lanes - 1)));
}

// The first lane waits for the host, and the others must not read its answer early. Then all take a
// lock in turn, which they cannot do in lock step, and afterwards they are in lock step again.
__global__ void beside_waits(Rows *rows, volatile int *answer, int *lock, volatile int *count) {
  __shared__ volatile int told[128], cells[128];
  int thread = threadIdx.x, first = thread / warpSize * warpSize;
  told[thread] = 0;
  if (thread == first) {
    while (!*answer) {
    }
    told[first] = *answer;
  }
  (*rows)[0] = told[first];
  for (int round = 0; round < 2; ++round) {
    while (atomicCAS(lock, 0, 1)) {
    }
    __threadfence();
    *count += 1;
    __threadfence();
    atomicExch(lock, 0);
    cells[thread] = thread + round;
    (*rows)[0] += cells[thread ^ (warpSize - 1)];
  }
}

TEST(lock_step_holds_beside_waiting_loops) {
  Rows *rows = device_zeros<Rows>(1);
  int *answer, *lock = device_zeros<int>(2);
  OK(hipHostMalloc(&answer, sizeof(int)));
  for (int delay : {0, 200000}) {
    *answer = 0;
    beside_waits<<<1, 128>>>(rows, answer, lock, lock + 1);
    usleep(delay);
    __atomic_store_n(answer, 7000, __ATOMIC_RELEASE);
    OK(hipDeviceSynchronize());
  }
  EXPECT_ROW(rows, 0, 128, 7000 + 2 * (thread ^ (warp_lanes - 1)) + 1);
  EXPECT(download(lock, 2)[1] == 4 * 128);
}
