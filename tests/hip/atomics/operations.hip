// Each atomic operation returns the value that it replaced, on each type and in each kind of
// memory. cuda: no, CUDA lacks many of these types
#include "checks.h"

#include <algorithm>

enum Operation {
  add,
  subtract,
  exchange,
  least,
  most,
  swap,
  all,
  any,
  parity,
  increment,
  decrement
};
enum Type { of_int, of_unsigned, of_long, of_long_long, of_float, of_double };
enum Memory { in_device, in_shared, in_pinned, in_managed };

constexpr unsigned wrap_at = 5;
constexpr char filler = 0x5a;

struct Job {
  Operation operation;
  Memory memory = in_device;
  // Thread t works on cell t % cells.
  int cells = 1, pitch = 8, blocks = 3, threads = 70, streams = 1;
};

template <class T> __device__ T apply(Operation operation, T *cell, T value) {
  switch (operation) {
  case add:
    return atomicAdd(cell, value);
  case subtract:
    return atomicSub_system(cell, value);
  case exchange:
    return atomicExch(cell, value);
  case least:
    return atomicMin(cell, value);
  case most:
    return atomicMax_system(cell, value);
  case swap:
    for (T assumed = 0;;) {
      T seen = atomicCAS(cell, assumed, assumed + value);
      if (seen == assumed)
        return seen;
      assumed = seen;
    }
  default:
    if constexpr (std::is_same<T, unsigned>())
      if (operation >= increment)
        return operation == increment ? atomicInc(cell, wrap_at) : atomicDec(cell, wrap_at);
    if constexpr (std::is_integral<T>())
      return operation == all   ? atomicAnd(cell, value)
             : operation == any ? atomicOr(cell, value)
                                : atomicXor(cell, value);
    return 0;
  }
}

template <class T> T model(Operation operation, T old, T value) {
  if constexpr (std::is_integral<T>()) {
    if (operation == increment || operation == decrement)
      return operation == increment         ? (old >= T(wrap_at) ? 0 : old + 1)
             : old == 0 || old > T(wrap_at) ? wrap_at
                                            : old - 1;
    if (operation >= all)
      return operation == all ? old & value : operation == any ? old | value : old ^ value;
  }
  return operation == subtract   ? old - value
         : operation == exchange ? value
         : operation == least    ? std::min(old, value)
         : operation == most     ? std::max(old, value)
                                 : old + value;
}

// Each operand is replaced by what its operation returned.
template <class... Types>
__global__ void contend(Job job, Type type, char *global, void *operands) {
  extern __shared__ __align__(8) char shared[];
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  int copied = job.memory == in_shared ? job.cells * job.pitch : 0;
  for (int at = thread; at < copied; at += blockDim.x)
    shared[at] = global[at];
  __syncthreads();
  char *cell = (copied ? shared : global) + thread % job.cells * job.pitch;
  int index = 0;
  auto work = [&](auto *own) {
    if (index++ == type)
      own[thread] = apply(job.operation, reinterpret_cast<decltype(own)>(cell), own[thread]);
  };
  (work(static_cast<Types *>(operands)), ...);
  __syncthreads();
  for (int at = thread; at < copied; at += blockDim.x)
    global[at] = shared[at];
}
const auto kernel = contend<int, unsigned, unsigned long, long long, float, double>;

// Small enough that no sum rounds or overflows, with both halves of a 64-bit integer in use.
template <class T> T operand(Operation operation, Random &random) {
  if constexpr (std::is_integral<T>()) {
    T bit = T(1) << random.next() % (8 * sizeof(T) - 1);
    if (operation == all || operation == any)
      return operation == all ? ~bit : bit;
    return T(static_cast<long long>(random.next()) >> (sizeof(T) == 8 ? 16 : 48));
  }
  return T(int(random.next() % 4096) - 2048) / 8;
}

static char *allocate(Memory memory, size_t bytes) {
  void *cells = nullptr;
  OK(memory == in_pinned    ? hipHostMalloc(&cells, bytes)
     : memory == in_managed ? hipMallocManaged(&cells, bytes)
                            : hipMalloc(&cells, bytes));
  return static_cast<char *>(cells);
}

// In any order of the operations, the values that a cell took are those that were found in it.
template <class T> void check_type(Type type, Job job) {
  Random random{uint64_t(job.operation)};
  int each = job.blocks * job.threads;
  T start = job.operation == all ? T(-1) : job.operation == any ? T(0) : T(9);
  std::vector<char> image(job.cells * job.pitch, filler);
  for (int cell = 0; cell < job.cells; ++cell)
    memcpy(&image[cell * job.pitch], &start, sizeof start);
  char *cells = allocate(job.memory, image.size());
  OK(hipMemcpy(cells, image.data(), image.size(), hipMemcpyDefault));
  std::vector<T> operands(job.streams * each);
  for (T &value : operands)
    value = operand<T>(job.operation, random);
  T *results = upload(operands);
  std::vector<hipStream_t> streams(job.streams);
  for (int at = 0; at < job.streams; ++at) {
    OK(hipStreamCreate(&streams[at]));
    kernel<<<job.blocks, job.threads, image.size(), streams[at]>>>(job, type, cells,
                                                                   results + at * each);
  }
  OK(hipGetLastError());
  std::vector<T> returned = download(results, operands.size());
  OK(hipMemcpy(image.data(), cells, image.size(), hipMemcpyDefault));
  for (int cell = 0; cell < job.cells; ++cell) {
    std::vector<T> taken{start}, found(1);
    memcpy(found.data(), &image[cell * job.pitch], sizeof(T));
    for (size_t at = 0; at < operands.size(); ++at)
      if (int(at % each) % job.cells == cell) {
        found.push_back(returned[at]);
        taken.push_back(model(job.operation, returned[at], operands[at]));
      }
    std::sort(taken.begin(), taken.end());
    std::sort(found.begin(), found.end());
    EXPECT(taken == found);
    for (int at = sizeof(T); at < job.pitch; ++at)
      EXPECT(image[cell * job.pitch + at] == filler);
  }
  for (hipStream_t stream : streams)
    OK(hipStreamDestroy(stream));
  OK(hipFree(results));
}

static void check(Job job) {
  check_type<unsigned>(of_unsigned, job);
  if (job.operation >= increment)
    return;
  check_type<int>(of_int, job);
  check_type<unsigned long>(of_long, job);
  check_type<long long>(of_long_long, job);
  if (job.operation >= all)
    return;
  check_type<float>(of_float, job);
  check_type<double>(of_double, job);
}

static void check_every_operation(Job job) {
  for (int operation = add; operation <= decrement; ++operation) {
    job.operation = Operation(operation);
    check(job);
  }
}

TEST(add) { check({add}); }
TEST(subtract) { check({subtract}); }
TEST(exchange) { check({exchange}); }
TEST(minimum) { check({least}); }
TEST(maximum) { check({most}); }
TEST(compare_and_swap) { check({swap}); }
TEST(bitwise_and) { check({all}); }
TEST(bitwise_or) { check({any}); }
TEST(bitwise_xor) { check({parity}); }
TEST(increment_wraps_from_past_its_limit) { check({increment}); }
TEST(decrement_wraps_from_past_its_limit) { check({decrement}); }
TEST(adjacent_cells) { check_every_operation({add, in_device, 32, 8}); }
TEST(cells_in_different_cache_lines) { check_every_operation({add, in_device, 32, 128}); }
TEST(one_cell_of_shared_memory) { check_every_operation({add, in_shared, 1, 8, 1, 200}); }
TEST(scattered_cells_of_shared_memory) { check_every_operation({add, in_shared, 32, 128, 1, 200}); }
TEST(pinned_memory) { check_every_operation({add, in_pinned, 4}); }
TEST(managed_memory) { check_every_operation({add, in_managed, 4}); }
TEST(kernels_on_two_streams) { check_every_operation({add, in_device, 2, 8, 3, 70, 2}); }

TEST(host_threads_contend_with_the_system_forms) {
  int native = 0;
  OK(hipDeviceGetAttribute(&native, hipDeviceAttributeHostNativeAtomicSupported, 0));
  if (!native)
    SKIP("the device's atomics are not atomic with the host's");
  constexpr int blocks = 200, threads = 64;
  char *cell = allocate(in_pinned, 8);
  int *count = reinterpret_cast<int *>(cell), by_host = 0;
  *count = 0;
  kernel<<<blocks, threads>>>({subtract}, of_int, cell,
                              upload(std::vector<int>(blocks * threads, 1)));
  for (; hipStreamQuery(nullptr) == hipErrorNotReady; ++by_host)
    __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
  OK(hipDeviceSynchronize());
  EXPECT(*count == by_host - blocks * threads);
}

template <class T> static std::pair<T, T> once(Operation operation, Type type, T start, T value) {
  T *cell = upload(std::vector<T>{start}), *result = upload(std::vector<T>{value});
  kernel<<<1, 1>>>({operation}, type, reinterpret_cast<char *>(cell), result);
  return {download(result, 1)[0], download(cell, 1)[0]};
}

TEST(an_exchange_keeps_the_bits_of_a_nan_and_of_minus_zero) {
  float nan = bits_as<float>(0x7fc12345);
  auto [returned, left] = once(exchange, of_float, nan, -0.0f);
  EXPECT(bits_as<int>(returned) == 0x7fc12345 && bits_as<unsigned>(left) == 0x80000000);
}
TEST(float_extremes_ignore_a_nan_operand) {
  EXPECT(once(least, of_float, 2.0f, NAN).second == 2);
  EXPECT(once<double>(most, of_double, -2, NAN).second == -2);
}
TEST(integer_sums_wrap) {
  EXPECT(once(add, of_int, INT_MAX, 1).second == INT_MIN);
  EXPECT(once(subtract, of_long, 0ul, 1ul).second == ULONG_MAX);
}
