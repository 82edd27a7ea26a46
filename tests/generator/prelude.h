// Random kernels, from rosehip-generate.
// flags: -w
#include "suite.h"

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using i8 = signed char;
using i16 = short;
using i32 = int;
using i64 = long long;

struct __attribute__((packed)) Fields {
  u64 u5 : 5;
  i64 i19 : 19;
  u64 : 0;
  u64 u40 : 40;
};

template <class... Values> __host__ __device__ u64 mix(u64 hash, Values... values) {
  ((hash = hash * 0x9e3779b97f4a7c15ull + u64(values)), ...);
  return hash ^ hash >> 32;
}

template <class T> __device__ T lesser(T left, T right) { return left < right ? left : right; }

// What a shuffle reads from a lane that takes no part is not defined.
__device__ inline u64 if_present(u32 present, u32 source, u64 value) {
  return present >> source & 1 ? value : 0;
}
__device__ inline u32 source_index(u32 lane, u32 operand, u32 width) {
  return lane / width * width + operand % width;
}
__device__ inline u32 source_up(u32 lane, u32 operand, u32 width) {
  return lane % width >= operand ? lane - operand : lane;
}
__device__ inline u32 source_down(u32 lane, u32 operand, u32 width) {
  return lane % width + operand < width ? lane + operand : lane;
}
__device__ inline u32 source_xor(u32 lane, u32 operand, u32) { return lane ^ operand; }

// The kernel gets a total for its atomics, and a place for each thread's result after that.
inline void check(void (*kernel)(u64 *, u64), u32 blocks, dim3 shape, u64 argument, u64 expected) {
  size_t count = 1 + blocks * shape.x * shape.y * shape.z;
  u64 *out = device_zeros<u64>(count), hash = 0;
  kernel<<<blocks, shape>>>(out, argument);
  OK(hipGetLastError());
  for (u64 result : download(out, count))
    hash = mix(hash, result);
  OK(hipFree(out));
  EXPECT(hash == expected);
}
