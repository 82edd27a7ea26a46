// libcu++'s atomics, barriers and pipelines.
// flags: -arch=sm_80 -std=c++17
#include "checks.h"

#include <cooperative_groups.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/std/array>
#include <cuda/std/limits>
#include <cuda/std/type_traits>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;
constexpr auto in_block = cuda::thread_scope_block;
template <class T> using Atomic = cuda::atomic<T, cuda::thread_scope_device>;

struct Counters {
  Atomic<int> count;
  Atomic<unsigned char> wraps;
  Atomic<long long> least;
  Atomic<double> sum;
  Atomic<short *> cursor;
  Atomic<bool> lock;
  int guarded;
  unsigned bits;
};

__global__ void count(Counters *all) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  ++all->count;
  all->wraps += 3;
  all->least.fetch_min(-index, cuda::memory_order_relaxed);
  all->sum.fetch_add(0.5, cuda::std::memory_order_relaxed);
  all->cursor++;
  cuda::atomic_ref<unsigned>(all->bits).fetch_or(1u << index % 20);
  while (all->lock.exchange(true, cuda::memory_order_acquire)) {
  }
  all->guarded += 2;
  all->lock.store(false, cuda::memory_order_release);
}

TEST(atomics_of_each_kind_lose_no_update) {
  Counters *device = device_zeros<Counters>(1), all;
  count<<<3, 50>>>(device);
  OK(cudaMemcpy(&all, device, sizeof all, cudaMemcpyDeviceToHost));
  OK(cudaFree(device));
  EXPECT(all.count == 150 && all.wraps == 450 % 256 && all.least == -149 && all.sum == 75);
  EXPECT(size_t(all.cursor.load()) == 300 && all.guarded == 300 && all.bits == 0xfffff);
}

TEST(a_failed_exchange_gives_the_value_on_the_host) {
  cuda::std::atomic<short> value(-2);
  short expected = 5;
  EXPECT(!value.compare_exchange_strong(expected, 7) && expected == -2);
  EXPECT(value.compare_exchange_strong(expected, 7) && value.fetch_sub(9) == 7);
  EXPECT(value.compare_exchange_strong(expected, 1) && (value = 4) == 4 && --value == 3);
}

// The last threads drop out, and the rest go on.
__global__ void pass_along(Verdict *verdict) {
  __shared__ cuda::barrier<in_block> barrier;
  __shared__ int cells[80];
  int own = threadIdx.x;
  if (own == 0)
    init(&barrier, 80);
  __syncthreads();
  if (own >= 70)
    return barrier.arrive_and_drop();
  for (int round = 0; round < 5; ++round) {
    cells[own] = own * round;
    auto token = barrier.arrive();
    int next = (own + 33) % 70;
    barrier.wait(cuda::std::move(token));
    CHECK(cells[next] == next * round);
    barrier.arrive_and_wait();
  }
}
TEST(a_barrier_orders_each_phase) { RUN_CHECKS(pass_along, 2, 80); }

constexpr int batches = 7, batch_length = 64;

__global__ void read_by_own_pipeline(Verdict *verdict, const int *numbers) {
  __shared__ alignas(16) int stages[3][batch_length];
  auto pipeline = cuda::make_pipeline();
  int own = threadIdx.x;
  for (int batch = 0, next = 0; batch < batches; ++batch) {
    for (; next < batches && next < batch + 3; ++next) {
      pipeline.producer_acquire();
      if (own % 4 == 0)
        cuda::memcpy_async(&stages[next % 3][own], numbers + next * batch_length + own,
                           cuda::aligned_size_t<16>(16), pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    __syncthreads();
    CHECK(stages[batch % 3][own] == batch * batch_length + own);
    __syncthreads();
    pipeline.consumer_release();
  }
  __pipeline_memcpy_async(&stages[own / 32][own % 32 * 2], numbers + 2, 8, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  CHECK(stages[own / 32][own % 32 * 2] == 2 && stages[own / 32][own % 32 * 2 + 1] == 0);
}

__global__ void read_by_roles(Verdict *verdict, const int *numbers) {
  __shared__ int stages[2][batch_length];
  __shared__ cuda::pipeline_shared_state<in_block, 2> state;
  int own = threadIdx.x;
  auto role = own < 32 ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer;
  auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state, role);
  for (int batch = 0; batch < batches; ++batch) {
    if (own < 32) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&stages[batch % 2][2 * own], numbers + batch * batch_length + 2 * own,
                         2 * sizeof(int), pipeline);
      pipeline.producer_commit();
    } else {
      pipeline.consumer_wait();
      CHECK(stages[batch % 2][own - 32] == batch * batch_length + own - 32);
      pipeline.consumer_release();
    }
  }
}

// The size is no multiple of the elements'.
__global__ void read_by_barrier(Verdict *verdict, const int *numbers) {
  __shared__ int copy[301];
  __shared__ cuda::barrier<in_block> barrier;
  if (threadIdx.x == 0)
    init(&barrier, blockDim.x), copy[300] = 0;
  __syncthreads();
  cuda::memcpy_async(cg::this_thread_block(), copy, numbers, 300 * sizeof(int) + 1, barrier);
  barrier.arrive_and_wait();
  CHECK(copy[299 - threadIdx.x] == 299 - threadIdx.x);
#ifdef __ROSEHIP__ // libcu++ takes the size for a multiple of the alignment.
  CHECK(copy[300] == 300 % 256);
#endif
}

TEST(copies_are_done_when_their_wait_returns) {
  std::vector<int> host(batches * batch_length);
  for (size_t index = 0; index < host.size(); ++index)
    host[index] = index;
  int *numbers = upload(host);
  RUN_CHECKS(read_by_own_pipeline, 2, batch_length, numbers);
  RUN_CHECKS(read_by_roles, 2, 32 + batch_length, numbers);
  RUN_CHECKS(read_by_barrier, 2, 70, numbers);
  OK(cudaFree(numbers));
}

__global__ void use_standard_library(Verdict *verdict) {
  static_assert(cuda::std::is_same_v<cuda::std::make_unsigned_t<int>, unsigned>);
  cuda::std::array<int, 2> pair{4, cuda::std::numeric_limits<short>::max()};
  CHECK(pair[threadIdx.x] == (threadIdx.x ? 32767 : 4));
}
TEST(kernels_have_traits_limits_and_arrays) { RUN_CHECKS(use_standard_library, 1, 2); }
