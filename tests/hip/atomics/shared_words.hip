// Atomics on words that the compiler knows to be in shared memory, which drivers treat apart.
// Neighbouring threads meet on a word, and every fifth thread sits out.
#include "host.h"

#include <algorithm>

constexpr int threads = 256, cells = 3, blocks = 8;

__host__ __device__ bool takes_part(int thread) { return thread % 5 != 4; }
// Both signs occur, so that signed and unsigned orders differ.
__host__ __device__ unsigned operand(int thread) { return (thread + 1) * 0x9e3779b1u; }

template <class Operation, class T> __global__ void update_cells(T first, T *last, T *seen) {
  __shared__ T words[cells];
  int thread = threadIdx.x;
  if (thread < cells)
    words[thread] = first;
  __syncthreads();
  if (takes_part(thread))
    seen[blockIdx.x * threads + thread] =
        Operation::apply(&words[thread % cells], T(operand(thread)));
  __syncthreads();
  if (thread < cells)
    last[blockIdx.x * cells + thread] = words[thread];
}

// Whatever the order, the values that were read and the last one are the first and those written.
template <class Operation, class T> static void check(T first) {
  auto model = Operation::template model<T>;
  T *last = device_zeros<T>(blocks * cells), *seen = device_zeros<T>(blocks * threads);
  update_cells<Operation><<<blocks, threads>>>(first, last, seen);
  std::vector<T> lasts = download(last, blocks * cells), olds = download(seen, blocks * threads);
  for (int cell = 0; cell < blocks * cells; ++cell) {
    std::vector<T> read{lasts[cell]}, written{first};
    T expected = first;
    for (int thread = cell % cells; thread < threads; thread += cells)
      if (takes_part(thread)) {
        read.push_back(olds[cell / cells * threads + thread]);
        written.push_back(model(read.back(), T(operand(thread))));
        expected = model(expected, T(operand(thread)));
      }
    EXPECT(std::is_permutation(read.begin(), read.end(), written.begin()));
    bool order_matters = model(model(first, 1), 2) != model(model(first, 2), 1);
    EXPECT(order_matters || lasts[cell] == expected);
  }
}

__device__ unsigned add_by_compare_exchange(unsigned *word, unsigned value) {
  unsigned expected, old = *word;
  do {
    expected = old;
    old = atomicCAS(word, expected, expected + value);
  } while (old != expected);
  return old;
}

// An atomic function, and what it stores.
#define OPERATION(Name, atomic, ...)                                                               \
  struct Name {                                                                                    \
    template <class T> __device__ static T apply(T *word, T value) { return atomic(word, value); } \
    template <class T> static T model([[maybe_unused]] T old, T value) { return __VA_ARGS__; }     \
  }

OPERATION(Add, atomicAdd, old + value);
OPERATION(Subtract, atomicSub, old - value);
OPERATION(And, atomicAnd, (old & value));
OPERATION(Or, atomicOr, old | value);
OPERATION(Xor, atomicXor, old ^ value);
OPERATION(Minimum, atomicMin, std::min(old, value));
OPERATION(Maximum, atomicMax, std::max(old, value));
OPERATION(Exchange, atomicExch, value);
OPERATION(CompareExchange, add_by_compare_exchange, old + value);

TEST(sums) { check<Add>(7u); }
TEST(differences) { check<Subtract>(7u); }
TEST(conjunctions) { check<And>(~0u); }
TEST(disjunctions) { check<Or>(0u); }
TEST(parities) { check<Xor>(7u); }
TEST(unsigned_minima) { check<Minimum>(~0u); }
TEST(unsigned_maxima) { check<Maximum>(0u); }
TEST(signed_minima) { check<Minimum>(7); }
TEST(signed_maxima) { check<Maximum>(-7); }
TEST(exchanges) { check<Exchange>(7u); }
TEST(compare_exchanges) { check<CompareExchange>(7u); }
