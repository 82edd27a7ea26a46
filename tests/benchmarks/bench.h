// The frame of a HIP benchmark: its rows, device arrays, checks, and main().
#pragma once
#include <hip/hip_runtime.h>

#include "measure.h"
#include <cmath>

namespace bench {

struct Failure {
  const char *what;
  int line;
};

#define CHECK(...) ((__VA_ARGS__) ? (void)0 : throw bench::Failure{#__VA_ARGS__, __LINE__})
#define OK(...) bench::expect_success((__VA_ARGS__), __LINE__)

inline void expect_success(hipError_t error, int line) {
  if (error != hipSuccess)
    throw Failure{hipGetErrorName(error), line};
}

struct Benchmark {
  const char *name;
  void (*body)(const char *row);
};
inline std::vector<Benchmark> benchmarks;

inline void wait() {
  OK(hipGetLastError());
  OK(hipDeviceSynchronize());
}

// An array on the device, with a copy on the host.
template <class T> struct Array {
  explicit Array(size_t count) : host(count) {
    OK(hipMalloc(&device, count * sizeof(T)));
    OK(hipMemset(device, 0, count * sizeof(T)));
  }
  template <class Make> Array(size_t count, Make make) : Array(count) {
    for (size_t i = 0; i < count; ++i)
      host[i] = make(i);
    OK(hipMemcpy(device, host.data(), count * sizeof(T), hipMemcpyHostToDevice));
  }
  Array(const Array &) = delete;
  ~Array() { (void)hipFree(device); }

  void fetch() {
    OK(hipMemcpy(host.data(), device, host.size() * sizeof(T), hipMemcpyDeviceToHost));
  }
  const T &operator[](size_t i) const { return host[i]; }

  std::vector<T> host;
  T *device = nullptr;
};

inline unsigned random_bits() {
  static unsigned long long state = 1;
  state = state * 6364136223846793005ull + 1442695040888963407ull;
  return state >> 32;
}

// From 0 to 1. The index is for use as an Array's `make`.
inline float random_float(size_t = 0) { return (random_bits() >> 8) / 16777216.0f; }

inline bool near(double actual, double expected, double tolerance = 1e-4) {
  return std::fabs(actual - expected) <= tolerance * (1 + std::fabs(expected));
}

// Visits both ends of a range and 2,000 places between, where a full reference would take minutes.
template <class Visit> void spot_check(int count, Visit visit) {
  visit(0);
  visit(count - 1);
  for (int i = 0; i < std::min(count, 2000); ++i)
    visit(random_bits() % count);
}

// Launches once, checks `output`, and then times batches of about 20 ms.
template <class Launch, class T, class Check, class Wait = void (*)()>
void time_kernel(const char *row, Launch launch, Array<T> &output, Check check,
                 Wait wait = bench::wait) {
  auto launch_and_wait = [&] {
    launch();
    wait();
  };
  launch_and_wait();
  output.fetch();
  check();
  if (scale != Scale::Test)
    time_steps(row, 1 + 20e3 / microseconds(launch_and_wait), launch, wait);
}

} // namespace bench

#define BENCHMARK(group, name)                                                                     \
  static void bench_##name(const char *row);                                                       \
  [[maybe_unused]] static const bool added_##name =                                                \
      (bench::benchmarks.push_back({#group "/" #name, bench_##name}), true);                       \
  static void bench_##name([[maybe_unused]] const char *row)

int main(int argc, char **argv) {
  bench::read_arguments(argc, argv);
  hipDeviceProp_t device;
  if (hipGetDeviceProperties(&device, 0) == hipSuccess)
    std::printf("@@ device %s\n", device.name);
  int failures = 0;
  for (const bench::Benchmark &benchmark : bench::benchmarks) {
    if (!bench::wanted(benchmark.name))
      continue;
    bench::is_baseline = false;
    try {
      benchmark.body(benchmark.name);
    } catch (const bench::Failure &failure) {
      std::printf("%s: error at line %d: %s\n", benchmark.name, failure.line, failure.what);
      (void)hipGetLastError();
      ++failures;
    }
  }
  return failures != 0;
}
