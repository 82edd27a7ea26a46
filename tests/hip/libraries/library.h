// Inputs for AMD's libraries, and the host's answers.
#pragma once
#include "checks.h"

#include <algorithm>
#include <numeric>

template <class T> std::vector<T> random_values(size_t count, long long low, long long high) {
  Random random{count};
  std::vector<T> values(count);
  for (T &value : values)
    value = T(low + static_cast<long long>(random.next() % (high - low)));
  return values;
}

// The libraries choose their kernels by the count: one block, merged blocks, or passes by digit.
// The last kind takes a CPU driver a quarter of a minute to build, so the suite leaves it to GPUs.
inline std::vector<size_t> counts() {
  if (!std::strcmp(suite::configuration(), "intel-spirv"))
    return {200, 20011};
  return {1, 200, 20011, 3000017};
}

template <class T> std::vector<T> running_sums(std::vector<T> values) {
  std::partial_sum(values.begin(), values.end(), values.begin());
  return values;
}

template <class T> std::vector<T> sorted(std::vector<T> values) {
  std::sort(values.begin(), values.end());
  return values;
}

inline std::vector<int> indices(size_t count) {
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

// Where each key of a stable sort comes from.
template <class T> std::vector<int> stable_order(const std::vector<T> &keys) {
  std::vector<int> order = indices(keys.size());
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return keys[a] < keys[b]; });
  return order;
}

// Calls a device-level algorithm twice: for the size of its scratch memory, then for its work.
template <class Algorithm> void with_scratch(Algorithm algorithm) {
  size_t bytes = 0;
  OK(algorithm(nullptr, bytes));
  char *scratch = device_zeros<char>(bytes);
  OK(algorithm(scratch, bytes));
  OK(hipFree(scratch));
}
