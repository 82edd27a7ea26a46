// `__int128`, and `long double`, which has the host's layout and computes as `double`.
// cuda: no, CUDA's `long double` does not have the host's bits
#include "differential.h"

#include <cfloat>
#include <cmath>

using u128 = unsigned __int128;
using i128 = __int128;

#define NOTE_WIDE(...)                                                                             \
  do {                                                                                             \
    u128 wide = (__VA_ARGS__);                                                                     \
    NOTE(u64(wide)), NOTE(u64(wide >> 64));                                                        \
  } while (0)

BOTH OUT_OF_LINE i128 mixed(char first, i128 value, u128 *memory) {
  *memory += value;
  return first - value / 2;
}

SAME_AS_HOST(integers_of_128_bits) {
  u128 x = u128(a) << 64 | b, y = u128(c) << (a & 63) | 1, result;
  i128 odd = i128(y) == -1 ? 3 : i128(y), signed_result;
  NOTE_WIDE(x * y + (x << c % 128) - (i128(x) >> c % 128));
  NOTE_WIDE(x / y);
  NOTE_WIDE(u128(a) * b % (c | 1));
  NOTE_WIDE(i128(x) / odd);
  NOTE_WIDE(i128(x) % odd);
  NOTE((x < y) + 2 * (i128(x) <= odd) + 4 * __builtin_clzg(x, 128) + 1024 * __builtin_popcountg(x));
  NOTE(__builtin_add_overflow(x, y, &result) +
       2 * __builtin_sub_overflow(i128(x), odd, &signed_result));
  NOTE(__builtin_mul_overflow(x, y, &result) +
       2 * __builtin_mul_overflow(i128(x), odd, &signed_result));
  NOTE_WIDE(mixed(char(c), signed_result, &result) ^ i128(x));
  NOTE_WIDE(result);
  NOTE(double(x)), NOTE(float(x >> 1)), NOTE(double(i128(x))), NOTE(float(i128(x)));
  NOTE_WIDE(i128(double(i128(x)) / 3));
  NOTE_WIDE(u128(float(y) / 3));
}

// Any `long double` whose exponent is near the range of `double`, with ties among them.
BOTH long double from_inputs(u64 a, u64 b, u64 c) {
  int exponent = int(b % 2200) - 1100;
#ifdef __x86_64__
  u64 words[2] = {(c & 2 ? a : a << 10) | 1ull << 63, (c & 1) << 15 | u64(16383 + exponent)};
#else
  u64 words[2] = {c & 2 ? c : a << 59, (c & 1) << 63 | u64(16383 + exponent) << 48 | a >> 16};
#endif
  return bits_as<long double>(words);
}

BOTH OUT_OF_LINE void widen(long double *to, double from) { *to = from; }

SAME_AS_HOST(long_doubles_convert_as_on_the_host) {
  NOTE(double(from_inputs(a, b, c)));
  for (u64 bits : {a, b >> 12, c | 0x7ffull << 52}) {
    double number = bits_as<double>(bits);
    long double wide[1] = {};
    widen(wide, number);
    auto *words = reinterpret_cast<volatile u16 *>(wide);
    for (int at = 0; at < (LDBL_MANT_DIG + 16) / 16; ++at)
      NOTE(number == number ? words[at] : 0);
    NOTE(double(wide[0]));
  }
}

struct Mixed {
  char tag;
  long double real;
  short count;
  i128 whole;
};

__device__ Mixed initial = {1, 2.5L, 3, i128(4) << 70};

__global__ void compute(Mixed *out, char pad, i128 whole, char more, long double real,
                        Mixed mixed) {
  long double sum = 0;
  for (int term = 0; term < mixed.count; ++term)
    sum += term * initial.real;
  out[0] = mixed;
  out[1] = {char(pad + more), sum / real, short(real), whole + initial.whole};
  out[2].real = std::sqrt(std::fabs(-real)) + std::pow(real, 0.5L) + std::floor(initial.real);
  out[2].count = (real < sum) + 2 * std::isnan(real) + 4 * std::signbit(-real);
  out[2].whole = i128(real * 0x1p70L);
  out[3].real = real + 0x1p-58L;
}

static void expect_computed(Mixed *out, const Mixed &given) {
  std::vector<Mixed> got = download(out, 4);
  EXPECT(got[0].real == given.real && got[0].whole == given.whole && got[0].count == 9);
  EXPECT(got[1].tag == 3 && got[1].real == 90.0 / 16 && got[1].count == 16);
  EXPECT(got[1].whole == (i128(4) << 70) - 5);
  EXPECT(got[2].real == 10 && got[2].count == 5 && got[2].whole == i128(1) << 74);
  EXPECT(got[3].real == 16);
}

TEST(arguments_variables_and_structs_have_the_hosts_layout) {
  // Only a copy keeps a number that no `double` holds.
  Mixed given{7, LDBL_MAX / 3, 9, -(i128(3) << 100)}, *out = device_zeros<Mixed>(4);
  compute<<<1, 1>>>(out, 1, -5, 2, 16, given);
  expect_computed(out, given);

  struct {
    Mixed *out;
    char pad;
    i128 whole;
    char more;
    long double real;
    Mixed mixed;
  } packed{device_zeros<Mixed>(4), 1, -5, 2, 16, given};
  size_t size = sizeof packed;
  void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &packed, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   HIP_LAUNCH_PARAM_END};
  hipFunction_t function;
  OK(hipGetFuncBySymbol(&function, reinterpret_cast<void *>(compute)));
  OK(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
  expect_computed(packed.out, given);
}
