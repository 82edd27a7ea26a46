// Lets many cases share one kernel, since each kernel costs a build on every driver. The kernel
// records many results, a row for each with a word for each thread, and a case checks its own row.
#pragma once
#include "checks.h"

#include <functional>

struct Rows {
  static constexpr int most_rows = 40, most_threads = 512;
  int words[most_rows][most_threads];

  __device__ int &operator[](int row) {
    int block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    return words[row][block * block_threads() + flat_thread()];
  }
};

// A set of lanes as a word of a row. Equal halves do not cancel.
__host__ __device__ inline int folded(unsigned long long lanes) {
  return int(unsigned(lanes) + 7 * unsigned(lanes >> 32));
}

// Compares the first threads' words of a row with a function of the thread, and frees the rows.
inline void expect_row(Rows *rows, int row, int threads, std::function<int(int)> expected,
                       const char *file, int line) {
  OK(hipGetLastError());
  std::vector<int> got = download(rows->words[row], threads);
  OK(hipFree(rows));
  for (int thread = 0; thread < threads; ++thread) {
    char note[80];
    std::snprintf(note, sizeof note, " %d has %#x, not %#x", thread, got[thread], expected(thread));
    if (got[thread] != expected(thread))
      suite::fail(file, line, "thread", note);
  }
}

// The expression may use `thread`, counted through the grid, and `lane`, if warps are whole.
#define EXPECT_ROW(rows, row, threads, ...)                                                        \
  expect_row(                                                                                      \
      rows, row, threads,                                                                          \
      [&](int thread) -> int {                                                                     \
        [[maybe_unused]] int lane = thread % warp_lanes;                                           \
        return __VA_ARGS__;                                                                        \
      },                                                                                           \
      __FILE__, __LINE__)
