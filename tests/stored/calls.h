// What a stored relocatable object and a new one call in each other. Never change it.
#pragma once
#include <hip/hip_runtime.h>

struct Empty {};
struct One {
  float value;
};
struct Bytes {
  char first, second, third;
};
struct Large {
  long values[5];
  const int *pointer;
};

// The stored object defines the `stored_` functions, and the new one the `fresh_` ones.
#define DECLARE(side)                                                                              \
  __device__ Large side##_large(Empty, Bytes, Large, One, bool);                                   \
  __device__ One side##_one(One);                                                                  \
  __device__ Bytes side##_bytes(Bytes)
DECLARE(stored);
DECLARE(fresh);

#define DEFINE(side, step)                                                                         \
  __device__ __noinline__ Large side##_large(Empty, Bytes bytes, Large large, One one,             \
                                             bool adds) {                                          \
    large.values[4] += adds * (bytes.third + *large.pointer + long(one.value) + step);             \
    return large;                                                                                  \
  }                                                                                                \
  __device__ __noinline__ One side##_one(One one) { return {one.value * step}; }                   \
  __device__ __noinline__ Bytes side##_bytes(Bytes bytes) {                                        \
    return {0, bytes.first, char(bytes.second + step)};                                            \
  }

// Calls one side's functions, one of them through a pointer.
#define CALL(side, seed)                                                                           \
  [](const int *pointer) {                                                                         \
    One (*volatile scale)(One) = side##_one;                                                       \
    Large large{{1, 2, 3, 4, 1000}, pointer};                                                      \
    return side##_large({}, side##_bytes({1, 20, 3}), large, scale({100}), true).values[4];        \
  }(seed)

// Launches the stored kernel, which calls the `fresh_` functions.
void call_from_stored(long *result, const int *seed);
