// Timing and reporting for every benchmark.
//
// Usage: program [gpu|cpu] [PART-OF-A-ROW'S-NAME...]
// Without a size, a program runs tiny problems once, as a test.
#pragma once
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <vector>

namespace bench {

enum class Scale { Test, Cpu, Gpu };
inline Scale scale = Scale::Test;
inline std::vector<const char *> filters;

inline void read_arguments(int argc, char **argv) {
  if (argc < 2)
    return;
  if (std::strcmp(argv[1], "gpu") && std::strcmp(argv[1], "cpu")) {
    std::fprintf(stderr, "usage: %s [gpu|cpu] [row...]\n", argv[0]);
    std::exit(2);
  }
  scale = argv[1][0] == 'g' ? Scale::Gpu : Scale::Cpu;
  filters.assign(argv + 2, argv + argc);
}

inline bool wanted(const char *row) {
  for (const char *filter : filters)
    if (std::strstr(row, filter))
      return true;
  return filters.empty();
}

inline int size(int test, int cpu, int gpu) {
  return scale == Scale::Test ? test : scale == Scale::Cpu ? cpu : gpu;
}

inline void sample(const char *row, const char *unit, double value) {
  std::printf("@@ sample %s %s %.4f\n", row, unit, value);
  std::fflush(stdout);
}

template <class Work> double microseconds(Work work) {
  timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  work();
  clock_gettime(CLOCK_MONOTONIC, &end);
  return (end.tv_sec - start.tv_sec) * 1e6 + (end.tv_nsec - start.tv_nsec) / 1e3;
}

// Reports the time of one `step`, from batches of `count` steps that each end with `wait`. The
// host's clock is the one timer that all sides share. The first batch only warms up.
template <class Step, class Wait>
void time_steps(const char *row, int count, Step step, Wait wait) {
  if (!wanted(row))
    return;
  for (int batch = 0; batch <= size(0, 3, 7); ++batch) {
    double time = microseconds([&] {
      for (int i = 0; i < count; ++i)
        step();
      wait();
    });
    if (batch > 0)
      sample(row, "us", time / count);
  }
}

// The rows that Rosehip, CUDA and raw OpenCL all measure, with the same loops.
template <class Launch, class Wait> void time_launches(Launch launch, Wait wait) {
  time_steps("launch/empty", size(10, 5000, 5000), launch, wait);
  auto launch_and_wait = [&] {
    launch();
    wait();
  };
  time_steps("launch/empty_and_wait", size(3, 1000, 2000), launch_and_wait, [] {});
}

constexpr int chain_length = 100;

// `launch` starts a chain of empty kernels: as a graph, or in raw OpenCL as a loop.
template <class Launch, class Wait> void time_chain(Launch launch, Wait wait) {
  auto launch_and_wait = [&] {
    launch();
    wait();
  };
  time_steps("graph/100_kernels_and_wait", size(1, 20, 50), launch_and_wait, [] {});
}

} // namespace bench
