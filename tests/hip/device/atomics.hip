// Every atomic operation and type, under contention, in global and shared memory.
// cuda: no, CUDA lacks many of these types
#include "checks.h"

#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

constexpr int threads = 96;

template <class T> struct Cells {
  T add, subtract, least, most, exchange, exchanged, swap, tickets, all, any, parity;
};

// The upper half of a 64-bit integer takes part, and signed types cross zero.
template <class T> __device__ T value(int thread) {
  int centred = T(-1) < T(0) ? thread - 40 : thread;
  return std::is_integral<T>() && sizeof(T) == 8 ? T(centred * 0x100000001ll) : T(centred);
}

#define CONTEND(name, suffix)                                                                      \
  template <class T> __device__ void name(Cells<T> *cells, T mine) {                               \
    atomicAdd##suffix(&cells->tickets, atomicAdd##suffix(&cells->add, T(1)));                      \
    atomicSub##suffix(&cells->subtract, mine);                                                     \
    atomicMin##suffix(&cells->least, mine);                                                        \
    atomicMax##suffix(&cells->most, mine);                                                         \
    atomicAdd##suffix(&cells->exchanged, atomicExch##suffix(&cells->exchange, mine));              \
    for (T assumed = 0, seen;                                                                      \
         (seen = atomicCAS##suffix(&cells->swap, assumed, assumed + 2)) != assumed;)               \
      assumed = seen;                                                                              \
    if constexpr (std::is_integral<T>()) {                                                         \
      T bit = T(1) << (8 * sizeof(T) - 2 - threadIdx.x % 3);                                       \
      atomicAnd##suffix(&cells->all, ~bit);                                                        \
      atomicOr##suffix(&cells->any, bit);                                                          \
      atomicXor##suffix(&cells->parity, T(threadIdx.x + 1));                                       \
    }                                                                                              \
  }
CONTEND(contend, )
CONTEND(contend_in_system, _system)
CONTEND(contend_in_block, _block)

template <class T> __device__ void check_cells(Verdict *verdict, Cells<T> cells) {
  T sum = 0;
  for (int thread = 0; thread < threads; ++thread)
    sum += value<T>(thread);
  CHECK(cells.add == threads && cells.tickets == threads * (threads - 1) / 2);
  CHECK(cells.subtract == -sum && cells.exchange + cells.exchanged == sum);
  CHECK(cells.least == value<T>(0) && cells.most == value<T>(threads - 1));
  CHECK(cells.swap == 2 * threads);
  if constexpr (std::is_integral<T>())
    CHECK(cells.any == T(7) << (8 * sizeof(T) - 4) && cells.all == ~cells.any &&
          cells.parity == threads);
}

template <class T> __device__ void check_type(Verdict *verdict, void *global) {
  __shared__ Cells<T> shared;
  Cells<T> *cells = static_cast<Cells<T> *>(global) + 2 * blockIdx.x;
  if (threadIdx.x == 0)
    shared = cells[0] = cells[1] = {0, 0, 9, 0, 0, 0, 0, 0, T(-1), 0, 0};
  __syncthreads();
  T mine = value<T>(threadIdx.x);
  contend(cells, mine);
  contend_in_system(cells + 1, mine);
  threadIdx.x % 2 ? contend(&shared, mine) : contend_in_block(&shared, mine);
  __syncthreads();
  if (threadIdx.x < 3)
    check_cells(verdict, threadIdx.x == 2 ? shared : cells[threadIdx.x]);
}

template <class... Types> __global__ void each_type(Verdict *verdict, Cells<double> *room) {
  (check_type<Types>(verdict, room += 2 * gridDim.x), ...);
}

TEST(integers) {
  RUN_CHECKS((each_type<int, unsigned, long long, unsigned long long>), 4, threads,
             device_zeros<Cells<double>>(64));
}
TEST(reals) { RUN_CHECKS((each_type<float, double>), 4, threads, device_zeros<Cells<double>>(64)); }

struct Totals {
  unsigned up, down, wraps;
  float sum, safe, least, most, denormal;
  double wide_sum, wide_most;
  __half halves[2];
  __half2 pair;
  __hip_bfloat16 brain;
  unsigned short swapped;
};

__global__ void across_blocks(Totals *totals) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (atomicInc(&totals->up, 6) == 6)
    atomicAdd(&totals->wraps, 1);
  atomicDec(&totals->down, 6);
  unsafeAtomicAdd(&totals->sum, 1.0f);
  atomicAddNoRet(&totals->sum, 1.0f);
  safeAtomicAdd(&totals->safe, 0x1p-149f);
  atomicAdd(&totals->denormal, 0x1p-149f);
  unsafeAtomicMin(&totals->least, -0.5f * thread);
  safeAtomicMax(&totals->most, 0.5f * thread);
  unsafeAtomicAdd(&totals->wide_sum, 0x1p40 + 1);
  unsafeAtomicMax(&totals->wide_most, thread + 0.25);
  atomicAdd(&totals->halves[thread % 3 == 0], __half(1));
  unsafeAtomicAdd(&totals->pair, __half2(1, -1));
  if (thread % 8 == 0)
    atomicAdd(&totals->brain, __hip_bfloat16(1));
  for (unsigned short assumed = 0, seen;
       (seen = atomicCAS(&totals->swapped, assumed, assumed + 1)) != assumed;)
    assumed = seen;
}

TEST(wrapping_unsafe_and_16_bit_forms_across_blocks) {
  constexpr int count = 20 * threads;
  Totals *totals = device_zeros<Totals>(1);
  across_blocks<<<20, threads>>>(totals);
  OK(hipGetLastError());
  Totals got = download(totals, 1)[0];
  EXPECT(got.up == count % 7 && got.wraps == count / 7 && got.down == 7 - count % 7);
  EXPECT(got.sum == 2 * count && got.wide_sum == count * (0x1p40 + 1));
  EXPECT(got.safe == count * 0x1p-149f && got.denormal == got.safe);
  EXPECT(got.least == -0.5f * (count - 1) && got.most == -got.least &&
         got.wide_most == count - 0.75);
  EXPECT(got.halves[0] == count / 3 * 2 && got.halves[1] == count / 3);
  EXPECT(got.pair == __half2(count, -count) && got.brain == count / 8 && got.swapped == count);
}

// The block that finishes last sees what all the others wrote.
__global__ void last_block_sums(unsigned *finished, int *parts, int *total) {
  if (threadIdx.x != 0)
    return;
  parts[blockIdx.x] = blockIdx.x;
  blockIdx.x % 2 ? __threadfence() : __threadfence_system();
  if (atomicInc(finished, gridDim.x - 1) != gridDim.x - 1)
    return;
  __threadfence();
  for (unsigned block = 0; block < gridDim.x; ++block)
    *total += __ldcg(parts + block);
}

TEST(a_fence_publishes_to_other_blocks) {
  int *total = device_zeros<int>(1);
  last_block_sums<<<200, 32>>>(device_zeros<unsigned>(1), device_zeros<int>(200), total);
  EXPECT(download(total, 1)[0] == 199 * 100);
}
