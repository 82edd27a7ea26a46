// What generated kernels compute with.
#include "suite.h"

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using i8 = signed char;
using i16 = short;
using i32 = int;
using i64 = long long;

constexpr u32 lanes = warpSize;
using Mask = std::conditional_t<lanes == 64, u64, u32>;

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

// C++ does not define these for a count of the width or more.
template <class T> __device__ T shift_left(T value, u32 count) { return value << count; }
template <class T> __device__ T shift_right(T value, u32 count) { return value >> count; }
template <class T> __device__ T rotate(T value, u32 count) {
  count %= 8 * sizeof(T);
  return value << count | value >> (8 * sizeof(T) - count);
}

constexpr u32 table_length = 256;
template <class T> __host__ __device__ void fill(T *table, u32 first, u32 step) {
  for (u32 index = first; index < table_length; index += step)
    table[index] = (index + 1) * 0x9e3779b97f4a7c15ull;
}

struct Tables {
  u8 far8[table_length];
  u16 far16[table_length];
  u32 far32[table_length];
  u64 far64[table_length];
};

// Named afresh at each use: as on a GPU, an index wraps only where the pointer is seen to be
// shared.
template <class T> __device__ T *near() {
  __shared__ T table[table_length];
  return table;
}

// What a shuffle reads from a lane that takes no part is not defined.
__device__ inline u64 if_present(u64 present, u32 source, u64 value) {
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
