// Checks made inside kernels, and seeded inputs for them.
#pragma once
#include "suite.h"

#include <cmath>
#include <cstdint>
#include <limits>

// `warpSize` is no constant in CUDA. `Lanes` has a bit for each lane.
#if __AMDGCN_WAVEFRONT_SIZE__ == 64
using Lanes = unsigned long long;
#else
using Lanes = unsigned;
#endif
constexpr int warp_lanes = 8 * sizeof(Lanes);

struct Verdict {
  int failed_line;
  int failed_thread;
  int checked;
};

__device__ inline int flat_thread() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}
__device__ inline int block_threads() { return blockDim.x * blockDim.y * blockDim.z; }

// For code that has a `Verdict *verdict` at hand.
#define CHECK(...)                                                                                 \
  do {                                                                                             \
    bool holds = (__VA_ARGS__);                                                                    \
    verdict->checked = 1;                                                                          \
    if (!holds) {                                                                                  \
      verdict->failed_line = __LINE__;                                                             \
      verdict->failed_thread = flat_thread();                                                      \
    }                                                                                              \
  } while (0)

inline void expect_passed(Verdict *verdict, const char *file) {
  OK(hipGetLastError());
  Verdict result = download(verdict, 1)[0];
  OK(hipFree(verdict));
  char note[40];
  std::snprintf(note, sizeof note, " in thread %d", result.failed_thread);
  if (result.failed_line)
    suite::fail(file, result.failed_line, "a kernel's check failed", note);
  EXPECT(result.checked);
}

// Launches a kernel whose first parameter is the verdict.
#define RUN_CHECKS(kernel, grid, block, ...)                                                       \
  do {                                                                                             \
    Verdict *verdict = device_zeros<Verdict>(1);                                                   \
    kernel<<<grid, block>>>(verdict, ##__VA_ARGS__);                                               \
    expect_passed(verdict, __FILE__);                                                              \
  } while (0)

template <class To, class From> __host__ __device__ To bits_as(From from) {
  static_assert(sizeof(To) == sizeof(From), "the sizes differ");
  To to;
  memcpy(static_cast<void *>(&to), &from, sizeof to);
  return to;
}

template <class Real> uint64_t bits_of(Real value) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof value);
  return std::isnan(value) ? ~uint64_t(0) : bits;
}

// SplitMix64, which gives the same numbers with every standard library.
struct Random {
  uint64_t state;

  __host__ __device__ uint64_t next() {
    uint64_t mixed = state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }
  double between(double low, double high) { return low + (high - low) * (next() >> 11) / 0x1p53; }

  // Every exponent is as likely as any other.
  template <class Real> Real any_bits() {
    uint64_t bits = next();
    Real value;
    memcpy(&value, &bits, sizeof value);
    return std::isnan(value) ? std::numeric_limits<Real>::quiet_NaN() : value;
  }

  template <class Real> Real special() {
    using Limits = std::numeric_limits<Real>;
    const Real values[] = {0,
                           0.5,
                           1,
                           1.5,
                           2,
                           2.5,
                           3,
                           Limits::denorm_min(),
                           Limits::min(),
                           Limits::max(),
                           Limits::infinity(),
                           Limits::quiet_NaN(),
                           1 - Limits::epsilon() / 2,
                           1 + Limits::epsilon()};
    Real value = values[next() % (sizeof values / sizeof *values)];
    return next() % 2 ? -value : value;
  }
};
