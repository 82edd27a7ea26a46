// Initialisers, arguments, small atomics and barriers survive translation. What cannot is refused.
// cuda: no, it uses clang's atomics and tests Rosehip's refusals
#include "differential.h"

struct Entry {
  char tag;
  const int *target;
  bool flag;
  const char *text;
  int (*function)(int);
  int tail[0];
};

union Partly {
  char first;
  u64 whole;
};

struct Large {
  u32 values[70000];
  constexpr Large() : values() {
    for (u32 index = 0; index < 70000; ++index)
      values[index] = index * 2654435761u;
  }
};

__device__ int triple(int value) { return 3 * value; }
__device__ int numbers[4] = {10, 20, 30, 40};
__device__ Entry entry = {'t', &numbers[2], true, &"text"[1], triple};
__device__ Partly partly[2] = {{'p'}, {'q'}};
__device__ Large large;
__device__ const Entry *chain = &entry;
__constant__ int overwritten = 1;
__device__ int (*stored_function)(int) = triple;

__global__ void read_initialisers(u32 *out, int one, int (*function)(int)) {
  static int calls = 100;
  static const short table[] = {-1, -2, 0, 0};
  out[0] = chain->tag + chain->flag;
  out[1] = chain->target[one] + chain->text[one];
  out[2] = entry.function(5) + function(6);
  out[3] = partly[one].first;
  out[4] = large.values[69998 + one];
  out[5] = overwritten;
  out[6] = ++calls + table[one] + table[3 * one];
  out[7] = __builtin_strlen(entry.text) + 10 * (__builtin_memcmp(entry.text, "exz", 2 + one) < 0);
}

TEST(initialisers) {
  int two = 2, (*function)(int);
  OK(hipMemcpyToSymbol(HIP_SYMBOL(overwritten), &two, sizeof two));
  OK(hipMemcpyFromSymbol(&function, HIP_SYMBOL(stored_function), sizeof function));
  u32 *out = device_zeros<u32>(8);
  for (int launch = 0; launch < 2; ++launch)
    read_initialisers<<<1, 1>>>(out, 1, function);
  std::vector<u32> expected{'t' + 1, 40 + 'x', 33, 'q', 69999 * 2654435761u, 2, 100, 13};
  EXPECT(download(out, 8) == expected);
  OK(hipFree(out));
}

struct Empty {};
struct Nothing {
  int none[0];
};
struct Mixed {
  int before;
  long double unused;
  int after;
};
using Float3 = float __attribute__((ext_vector_type(3)));

__global__ void read_arguments(Empty, _BitInt(37) odd, Nothing, Float3 vector, bool flag,
                               _Float16 half, unsigned _BitInt(100) wide, i64 *out) {
  i64 hidden = flag;
  asm volatile("" : "+r"(hidden) : : "memory");
  asm volatile("");
  out[0] = odd;
  out[1] = vector.x + vector.z + half;
  out[2] = hidden;
  out[3] = wide >> 60;
}

TEST(unusual_arguments_and_empty_assembly) {
  i64 *out = device_zeros<i64>(4);
  auto wide = static_cast<unsigned _BitInt(100)>(12345) << 60;
  read_arguments<<<1, 1>>>({}, -(1ll << 35), {}, Float3{1, 2, 4}, true, 16, wide, out);
  EXPECT(download(out, 4) == std::vector<i64>{-(1ll << 35), 21, 1, 12345});
  OK(hipFree(out));
}

struct Counters {
  u8 sum, untouched, winner, winners;
  i16 lowest;
  u16 halves;
  u32 inverted, wrapped;
  float swapped, swapped_total;
};

__device__ void count(Counters *counters) {
  constexpr int relaxed = __ATOMIC_RELAXED, scope = __HIP_MEMORY_SCOPE_AGENT;
  int thread = threadIdx.x;
  __hip_atomic_fetch_add(&counters->sum, 3, relaxed, scope);
  u8 nobody = 0;
  if (__atomic_compare_exchange_n(&counters->winner, &nobody, 9, false, __ATOMIC_ACQ_REL, relaxed))
    __atomic_fetch_add(&counters->winners, __atomic_load_n(&counters->winner, relaxed), relaxed);
  __hip_atomic_fetch_min(&counters->lowest, i16(50 - thread), relaxed, scope);
  __hip_atomic_fetch_add(reinterpret_cast<_Float16 *>(&counters->halves), 1, relaxed, scope);
  if (thread > 0)
    __atomic_fetch_nand(&counters->inverted, ~0u, relaxed);
  __scoped_atomic_fetch_uinc(&counters->wrapped, 6u, relaxed, __MEMORY_SCOPE_DEVICE);
  float former = __hip_atomic_exchange(&counters->swapped, 2.0f, relaxed, scope);
  atomicAdd(&counters->swapped_total, former);
}

__global__ void count_in_both_memories(Counters *counters) {
  __shared__ Counters shared;
  if (threadIdx.x == 0)
    shared = counters[1];
  __syncthreads();
  count(counters);
  count(&shared);
  __syncthreads();
  if (threadIdx.x == 0)
    counters[1] = shared;
}

TEST(small_and_unusual_atomics) {
  Counters *counters = upload(std::vector<Counters>(2, {0, 77, 0, 0, 0, 0, 5, 0, 1, 0}));
  count_in_both_memories<<<1, 100>>>(counters);
  for (const Counters &it : download(counters, 2)) {
    EXPECT(it.sum == 300 % 256 && it.untouched == 77 && it.winner == 9 && it.winners == 9);
    EXPECT(it.lowest == -49 && it.halves == 0x5640 && it.inverted == ~5u && it.wrapped == 100 % 7);
    EXPECT(it.swapped == 2 && it.swapped_total == 199);
  }
  OK(hipFree(counters));
}

__device__ OUT_OF_LINE void wait_for_block() { __syncthreads(); }

__global__ void pass_along(int *__restrict__ mailbox, int *__restrict__ out, int first) {
  __shared__ int even[64], odd[64];
  // Clang makes this a table whose entries only the running block knows.
  int *buffers[] = {even, odd};
  int before = *mailbox;
  __syncthreads();
  if (threadIdx.x == 63)
    *mailbox = 5;
  buffers[first][threadIdx.x] = threadIdx.x;
  wait_for_block();
  out[threadIdx.x] = 1000 * before + 100 * *mailbox + odd[63 - threadIdx.x];
}

TEST(barriers_order_restricted_and_shared_memory) {
  int *mailbox = upload(std::vector<int>{2}), *out = device_zeros<int>(64);
  pass_along<<<1, 64>>>(mailbox, out, 1);
  std::vector<int> values = download(out, 64);
  for (int thread = 0; thread < 64; ++thread)
    EXPECT(values[thread] == 2500 + 63 - thread);
  OK(hipFree(mailbox));
  OK(hipFree(out));
}

__device__ int broadcast(int value) { return __shfl(value, 0); }

__global__ void lean_on_gpu_habits(int *out) {
  extern __shared__ int one_name[], another_name[];
  int ticket;
  if (threadIdx.x == 0) {
    one_name[0] = 1;
    another_name[0] = 2;
    ticket = atomicAdd(out, one_name[0]) + 10;
  }
  out[1 + threadIdx.x] = broadcast(ticket);
}

TEST(dynamic_shared_arrays_overlap_and_unset_values_may_be_shuffled) {
  int *out = device_zeros<int>(4);
  lean_on_gpu_habits<<<1, 3, sizeof(int)>>>(out);
  EXPECT(download(out, 4) == std::vector<int>{2, 10, 10, 10});
  OK(hipFree(out));
}

__device__ __noinline__ void mark(int *array, unsigned index) { array[index] += 100; }

__global__ void mark_shared(int *out, unsigned index) {
  __shared__ int numbers[32];
  numbers[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x == 0)
    mark(numbers, index);
  __syncthreads();
  out[threadIdx.x] = numbers[31 - threadIdx.x];
}

TEST(shared_memory_reaches_a_function_that_is_not_inlined) {
  int *out = device_zeros<int>(32);
  mark_shared<<<1, 32>>>(out, 5);
  std::vector<int> values = download(out, 32);
  for (int thread = 0; thread < 32; ++thread)
    EXPECT(values[thread] == 31 - thread + (thread == 26 ? 100 : 0));
  OK(hipFree(out));
}

__device__ OUT_OF_LINE int with_assembly(int value) {
  asm volatile("s_nop 0");
  return value;
}
__device__ int (*unused_function)(int) = with_assembly;

__global__ void uses_assembly(int *out) { *out = with_assembly(*out); }
__global__ void uses_alloca(int *out, int size) {
  auto *bytes = static_cast<volatile char *>(__builtin_alloca(size));
  bytes[size - 1] = 1;
  *out = bytes[*out];
}

TEST(refused_kernels_fail_and_write_nothing) {
  int *out = device_zeros<int>(16);
  uses_assembly<<<1, 1>>>(out);
  EXPECT_ERROR(hipErrorNotSupported, hipGetLastError());
  uses_alloca<<<1, 1>>>(out, 4);
  EXPECT_ERROR(hipErrorNotSupported, hipGetLastError());
  EXPECT(download(out, 16) == std::vector<int>(16));
  OK(hipFree(out));
}

// No kernel needs these in memory, and clang folds those that one reads.
__device__ const int version[2] = {8, 9};
static __device__ constexpr int folded = 4;
static __device__ const int unused = 5;
template <class T> __device__ const T of_type = T(6);
namespace {
struct Holder {
  static constexpr __device__ int member = 7;
};
} // namespace
__constant__ const int weights[2] = {1, 2};
__global__ void read_constants(int *out) { *out = version[0] + folded + of_type<int> + weights[1]; }

template <class T> static T value_of(const T &symbol) {
  T value;
  OK(hipMemcpyFromSymbol(&value, HIP_SYMBOL(symbol), sizeof value));
  return value;
}

TEST(const_variables_are_symbols) {
  int copy[2], *out = device_zeros<int>(1);
  OK(hipMemcpyFromSymbol(copy, HIP_SYMBOL(version), sizeof copy));
  EXPECT(copy[0] == 8 && copy[1] == 9);
  EXPECT(value_of(folded) == 4 && value_of(unused) == 5 && value_of(Holder::member) == 7);
  EXPECT(value_of(of_type<int>) == 6 && value_of(of_type<double>) == 6);
  OK(hipMemcpyToSymbol(HIP_SYMBOL(weights), copy, sizeof copy));
  read_constants<<<1, 1>>>(out);
  EXPECT(download(out, 1)[0] == 8 + 4 + 6 + 9);
}
