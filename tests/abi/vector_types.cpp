// The vector types' layouts and operators, checked by the compiler.
#include <hip/hip_vector_types.h>
#include <type_traits>

template <class V, unsigned size, unsigned alignment> constexpr bool has_layout() {
  return sizeof(V) == size && alignof(V) == alignment && std::is_trivially_copyable<V>::value &&
         std::is_trivially_default_constructible<V>::value && std::is_standard_layout<V>::value;
}

#define LAYOUTS(name, bytes)                                                                       \
  static_assert(has_layout<name##1, bytes, bytes>());                                              \
  static_assert(has_layout<name##2, 2 * bytes, 2 * bytes>());                                      \
  static_assert(has_layout<name##3, 3 * bytes, bytes>());                                          \
  static_assert(has_layout<name##4, 4 * bytes, 4 * bytes>())

LAYOUTS(char, 1);
LAYOUTS(uchar, 1);
LAYOUTS(short, 2);
LAYOUTS(ushort, 2);
LAYOUTS(int, 4);
LAYOUTS(uint, 4);
LAYOUTS(long, 8);
LAYOUTS(ulong, 8);
LAYOUTS(longlong, 8);
LAYOUTS(ulonglong, 8);
LAYOUTS(float, 4);
LAYOUTS(double, 8);

static_assert(make_int4(1, 2, 3, 4) * 2 + 1 == int4(3, 5, 7, 9));
static_assert(12 / make_int3(1, 2, 3) - int3(1) == int3(11, 5, 3));
static_assert((make_uint2(12, 10) & 6) == uint2(4, 2) && (uint2(1, 2) << 2 | 1) == uint2(5, 9));
static_assert(((int2(7, 9) % 4 ^ int2(1, 1)) >> 1) == int2(1, 0));
static_assert(-float2(1, -2) == float2(-1, 2) && ~uchar1(1) == uchar1(254));
static_assert(uchar2(200, 1) + uchar2(100, 1) == uchar2(44, 2));
static_assert(float4(2) == 2 && float4(2, 2, 2, 3) != 2);

constexpr int2 mutated() {
  int2 value{};
  value += {1, 2};
  value *= 3;
  int2 before = value++;
  return --before + value;
}
static_assert(mutated() == int2(6, 12));

// A program's own operators win, and may build on ours.
constexpr double3 operator+(double3 a, double3 b) { return a += b * 10; }
constexpr void operator-=(double3 &a, double3) { a = double3(0); }
static_assert(double3(1) + double3(2) == 21);
constexpr double3 cleared(double3 value) { return value -= value + value, value; }
static_assert(cleared(double3(1)) == 0);

// CUDA's vectors can be taken apart, and ROCm's have `data`.
constexpr int digits(int3 vector) {
  auto &[x, y, z] = vector;
  x = 4;
  const auto [only] = int1(vector.x);
  return 100 * only + 10 * y + z;
}
static_assert(digits(int3(1, 2, 3)) == 423);
static_assert(sizeof(float1::data) == 4 && sizeof(short3::data) == 6 && sizeof(int4::data) == 16);
static_assert(std::is_same<decltype(double2::data), double2::Native_vec_>::value);
