// Integer, fast and 16-bit intrinsics against plain models on the host.
// cuda: no, it uses intrinsics that only HIP has
#include "checks.h"

#include <hip/hip_bf16.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>
#include <hip/hip_fp8.h>

using u64 = unsigned long long;
using Wide = long double;
constexpr int samples = 65536;

// Evaluates each of a table's device expressions, and compares them with its host expressions.
#define EVALUATE(expression, ...) *results++ = (expression);
#define COUNT(...) +1
#define COMPARE(expression, ...)                                                                   \
  if (auto got = *result++; !matches(got, __VA_ARGS__)) {                                          \
    std::printf("%s gave %.20Lg for sample %d\n", #expression, Wide(got), at);                     \
    EXPECT(matches(got, __VA_ARGS__));                                                             \
  }

template <class Result> std::vector<Result> run(void (*kernel)(Result *), int each) {
  Result *results = device_zeros<Result>(samples * each);
  kernel<<<samples / 64, 64>>>(results);
  OK(hipGetLastError());
  return download(results, samples * each);
}

struct Integers {
  u64 x, y;
  unsigned a, b, c;
  int i, j, base, offset;

  __host__ __device__ explicit Integers(u64 seed) {
    Random random{seed};
    x = random.next() >> seed % 64 << seed / 64 % 8 * 8, y = random.next();
    i = a = seed % 16 ? x : seed / 16 % 3 - 1, j = b = y, c = seed % 2 ? y >> 32 : y >> 58;
    base = random.next() % 32, offset = int(random.next() % 21) - 10;
  }
};

// Digits from `first_negative` on stand for negative numbers.
long nibble_dot(unsigned a, unsigned b, unsigned first_negative) {
  auto last = [=](unsigned word) {
    return long(word % 16) - (word % 16 < first_negative ? 0 : 16);
  };
  return a ? last(a) * last(b) + nibble_dot(a / 16, b / 16, first_negative) : 0;
}

u64 reversed(u64 x, int bits) {
  return bits ? (x & 1) << (bits - 1) | reversed(x >> 1, bits - 1) : 0;
}
int ones(u64 x) { return x ? x % 2 + ones(x / 2) : 0; }
int width(u64 x) { return x ? 1 + width(x / 2) : 0; }
int nth_set(u64 mask, int base, int offset) {
  int wanted = offset ? std::abs(offset) : 1;
  for (int at = base; at >= 0 && at < 64 && (offset || at == base); at += offset < 0 ? -1 : 1)
    if (mask >> at & 1 && --wanted == 0)
      return at;
  return -1;
}
unsigned permuted(u64 bytes, unsigned selectors, int count) {
  return count ? (bytes >> 8 * (selectors & 7) & 255) | permuted(bytes, selectors >> 4, count - 1)
                                                            << 8
               : 0;
}
long low24(long x) { return (x & 0x7fffff) - (x & 0x800000); }
bool matches(u64 got, u64 expected) { return got == expected; }

// clang-format off
#define INTEGERS(F)                                                                                \
  F(__popc(a), ones(a)) F(__popcll(x), ones(x))                                                    \
  F(__clz(i), 32 - width(a)) F(__clzll(x), 64 - width(x))                                          \
  F(__ffs(i), width(a & -a)) F(__ffsll(x), width(x & -x))                                          \
  F(__brev(a), reversed(a, 32)) F(__brevll(x), reversed(x, 64))                                    \
  F(__fns32(b, base, offset), nth_set(b, base, offset))                                            \
  F(__fns64(y, 2 * base, 3 * offset), nth_set(y, 2 * base, 3 * offset))                            \
  F(__bitextract_u32(b, base, 5), b >> base & 31)                                                  \
  F(__bitinsert_u64(y, x, base, 8), (y & ~(255ull << base)) | (x & 255) << base)                   \
  F(__funnelshift_l(a, b, c), (u64(b) << 32 | a) << c % 32 >> 32)                                  \
  F(__funnelshift_lc(a, b, c), (u64(b) << 32 | a) << std::min(c, 32u) >> 32)                       \
  F(__funnelshift_r(a, b, c), unsigned((u64(b) << 32 | a) >> c % 32))                              \
  F(__funnelshift_rc(a, b, c), unsigned((u64(b) << 32 | a) >> std::min(c, 32u)))                   \
  F(__byte_perm(a, b, c), permuted(u64(b) << 32 | a, c, 4))                                        \
  F(__hadd(i, j), (long(i) + j) >> 1) F(__rhadd(i, j), (long(i) + j + 1) >> 1)                     \
  F(__uhadd(a, b), (u64(a) + b) / 2) F(__urhadd(a, b), (u64(a) + b + 1) / 2)                       \
  F(__mul24(i, j), int(low24(i) * low24(j)))                                                       \
  F(__umul24(a, b), a % 0x1000000 * (b % 0x1000000))                                               \
  F(__mulhi(i, j), long(i) * j >> 32) F(__umulhi(a, b), u64(a) * b >> 32)                          \
  F(__mul64hi(x, y), __int128(long(x)) * long(y) >> 64)                                            \
  F(__umul64hi(x, y), (unsigned __int128)x * y >> 64)                                              \
  F(__sad(i, j, c), unsigned(std::abs(long(i) - j) + c))                                           \
  F(__usad(a, b, c), unsigned(std::abs(long(a) - long(b)) + c))                                    \
  F(amd_mixed_dot(make_short2(a, b), make_short2(c, -3), j, true),                                 \
    std::clamp<long>(long(short(a)) * short(c) - 3 * short(b) + j, INT_MIN, INT_MAX))              \
  F(amd_mixed_dot(i, j, int(c), true),                                                             \
    std::clamp<long>(nibble_dot(a, b, 8) + int(c), INT_MIN, INT_MAX))                              \
  F(amd_mixed_dot(a, b, c, false), unsigned(nibble_dot(a, b, 16) + c))                             \
  F(__double2hiint(__longlong_as_double(y >> 2)), y >> 34)                                         \
  F(__double2loint(__hiloint2double(1, j)), j)                                                     \
  F(__float_as_uint(-__int_as_float(b >> 2)), b >> 2 | 1u << 31)
// clang-format on

__global__ void integers(u64 *results) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  auto [x, y, a, b, c, i, j, base, offset] = Integers(at);
  results += at * (0 INTEGERS(COUNT));
  INTEGERS(EVALUATE)
}

TEST(integers) {
  std::vector<u64> results = run(integers, 0 INTEGERS(COUNT));
  const u64 *result = results.data();
  for (int at = 0; at < samples; ++at) {
    auto [x, y, a, b, c, i, j, base, offset] = Integers(at);
    INTEGERS(COMPARE)
  }
}

bool matches(float got, double expected, double absolute, double ulps) {
  return std::fabs(got - expected) <= absolute + ulps * std::fabs(expected) * 0x1p-23;
}

// HIP's limits: an absolute error, and one in units in the last place.
// clang-format off
#define FAST(F)                                                                                    \
  F(__sinf(x), sin(1.0 * x), exp2(-21.41), 0) F(__cosf(x), cos(1.0 * x), exp2(-21.19), 0)          \
  F(__tanf(x / 4), tan(x / 4.0), 1e-6, 4)                                                          \
  F(__expf(x * 4), exp(x * 4.0), 0, 2 + fabs(1.16 * 4 * x))                                        \
  F(__exp10f(x), exp10(1.0 * x), 0, 2 + fabs(2.95 * x)) F(__exp2f(x), exp2(1.0 * x), 0, 2)         \
  F(__logf(y), log(1.0 * y), exp2(-21.41), 3) F(__log2f(y), log2(1.0 * y), exp2(-22), 2)           \
  F(__log10f(y), log10(1.0 * y), exp2(-24), 3) F(__fdividef(x, y), 1.0 * x / y, 0, 2)              \
  F(__powf(y, x), pow(1.0 * y, 1.0 * x), 0, 64) F(__powf(-y, 3), -pow(y, 3.0), 0, 64)              \
  F(__frsqrt_rn(y), float(1 / sqrtl(y)), 0, 0) F(__saturatef(x), std::clamp(x, 0.0f, 1.0f), 0, 0)
// clang-format on
#define FAST_INPUTS(at) float x = (at - samples / 2) * (6.28f / samples), y = (at + 999) / 8192.0f

__global__ void fast(float *results) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  FAST_INPUTS(at);
  results += at * (0 FAST(COUNT));
  FAST(EVALUATE)
}

TEST(fast_functions) {
  std::vector<float> results = run(fast, 0 FAST(COUNT));
  const float *result = results.data();
  for (int at = 0; at < samples; ++at) {
    FAST_INPUTS(at);
    FAST(COMPARE)
  }
}

// A 16-bit format, modelled by scaling and rounding to an integer.
template <int Fraction, int Bias> struct Model {
  static Wide value(unsigned bits) {
    int field = (bits & 0x7fff) >> Fraction, digits = bits % (1 << Fraction);
    Wide size = field == 2 * Bias + 1 ? (digits ? NAN : INFINITY)
                                      : ldexpl(digits + (field ? 1 << Fraction : 0),
                                               std::max(field, 1) - Bias - Fraction);
    return bits >> 15 ? -size : size;
  }
  static Wide rounded(Wide x, Wide (*to_integer)(Wide) = rintl) {
    if (x == 0 || !std::isfinite(x))
      return x;
    int unit = std::max(ilogbl(x), 1 - Bias) - Fraction;
    Wide result = ldexpl(to_integer(ldexpl(x, -unit)), unit),
         largest = value(((2 * Bias + 1) << Fraction) - 1);
    bool outward = fabsl(to_integer(copysignl(0.75, x))) == 1;
    return fabsl(result) > largest ? copysignl(outward ? INFINITY : largest, x) : result;
  }
};

// A sum of distant terms, made inexact on the right side of any tie.
Wide sticky_sum(Wide x, Wide y) {
  if (fabsl(x) < fabsl(y))
    std::swap(x, y);
  return x + (y != 0 && fabsl(y) < ldexpl(fabsl(x), -40) && std::isfinite(x)
                  ? copysignl(ldexpl(x, -40), y)
                  : y);
}
Wide saturated(Wide x) { return x > 0 ? fminl(x, 1) : 0; }
bool matches(float got, Wide expected) { return bits_of(got) == bits_of(float(expected)); }
bool matches(float got, Wide expected, double relative) {
  return matches(got, expected) || fabsl(got - expected) <= relative * fabsl(expected) + 0x1p-24;
}

// The device has the narrow a, b and c, the host their values; f is any float and n any integer.
// clang-format off
#define NARROW(F, word)                                                                            \
  F(a, a) F(-a, -a) F(__habs(a), fabsl(a))                                                         \
  F(a + b, M::rounded(a + b)) F(a - b, M::rounded(a - b))                                          \
  F(a * b, M::rounded(a * b)) F(a / b, M::rounded(a / b))                                          \
  F(__hfma(a, b, c), M::rounded(sticky_sum(a * b, c)))                                             \
  F(__hadd_sat(a, b), saturated(M::rounded(a + b)))                                                \
  F(__hmax(a, b) + 0, fmaxl(a, b) + 0) F(__hmin_nan(a, b) + 0, a != a || b != b ? NAN : fminl(a, b) + 0) \
  F(a < b, a < b) F(a >= b, a >= b) F(a != b, a != b) F(__hne(a, b), a < b || a > b)               \
  F(__hgtu(a, b), !(a <= b)) F(__hisnan(a), a != a) F(__hisinf(a), std::isinf(a))                  \
  F(__float2##word(f), M::rounded(f)) F(__float2##word##_rz(f), M::rounded(f, truncl))             \
  F(__float2##word##_ru(f), M::rounded(f, ceill)) F(__float2##word##_rd(f), M::rounded(f, floorl)) \
  F(__double2##word(f * (1 + 0x1p-28)), M::rounded(f * (1 + 0x1p-28)))                             \
  F(__ll2##word##_rn(n), M::rounded(n)) F(__int2##word##_rd(n), M::rounded(int(n), floorl))        \
  F(__##word##2short_rn(a), a != a ? 0 : std::clamp<Wide>(rintl(a), -32768, 32767) + 0)            \
  F(__##word##2ushort_ru(a), a > 0 ? fminl(ceill(a), 65535) : 0)                                   \
  F(hsqrt(a), M::rounded(sqrtl(a))) F(hrcp(a), M::rounded(1 / a)) F(hrint(a), rintl(a))            \
  F(hexp(a), M::rounded(expl(a)), 0x1p-7) F(hlog2(a), M::rounded(log2l(a)), 0x1p-7)                \
  F(__high2float(make_##word##2(c, a) * __lowhigh2highlow(make_##word##2(b, c))), M::rounded(a * b)) \
  F(__low2float(__hle2(__##word##2##word##2(a), __floats2##word##2_rn(b, c))), a <= b)             \
  F(__hbeq2(make_##word##2(a, b), make_##word##2(a, c)), a == a && b == c)
// clang-format on

struct NarrowInput {
  unsigned short a, b, c;
  float f;
  long long n;

  // `a` takes every value. Half the time the others are of about its size.
  __host__ __device__ explicit NarrowInput(int at) {
    Random random{u64(at)};
    unsigned short spread = random.next() % 2 ? 0xffff : 0x8fff;
    a = at, b = a ^ (random.next() & spread), c = a ^ (random.next() & spread);
    unsigned bits = random.next() & (at % 4 ? ~0u : 0xffff9000);
    f = bits_as<float>(at % 3 ? (bits & 0x8fffffff) + 0x38000000 : bits);
    n = static_cast<long long>(random.next()) >> at % 64;
  }
};

#define NARROW_TEST(word, ...)                                                                     \
  __global__ void word##_results(float *results) {                                                 \
    int at = blockIdx.x * blockDim.x + threadIdx.x;                                                \
    auto [x, y, z, f, n] = NarrowInput(at);                                                        \
    auto a = __ushort_as_##word(x), b = __ushort_as_##word(y), c = __ushort_as_##word(z);          \
    results += at * (0 NARROW(COUNT, word));                                                       \
    NARROW(EVALUATE, word)                                                                         \
  }                                                                                                \
  TEST(every_##word) {                                                                             \
    using M = __VA_ARGS__;                                                                         \
    std::vector<float> results = run(word##_results, 0 NARROW(COUNT, word));                       \
    const float *result = results.data();                                                          \
    for (int at = 0; at < samples; ++at) {                                                         \
      auto [x, y, z, f, n] = NarrowInput(at);                                                      \
      Wide a = M::value(x), b = M::value(y), c = M::value(z);                                      \
      NARROW(COMPARE, word)                                                                        \
      EXPECT(matches(__ushort_as_##word(x), a) && matches(__float2##word(f), M::rounded(f)));      \
    }                                                                                              \
  }
NARROW_TEST(half, Model<10, 15>)
NARROW_TEST(bfloat16, Model<7, 127>)

TEST(the_libraries_bfloat16_rounds_or_truncates) {
  hip_bfloat16 rounded(1.005f), truncated(1.005f, hip_bfloat16::truncate);
  EXPECT(rounded == 1.0078125f && truncated == 1 && truncated < rounded);
  EXPECT(++truncated * rounded - hip_bfloat16(2) == 0.015625f &&
         std::isinf(rounded / hip_bfloat16(0)));
}

struct Bytes {
  float values[256], nearest[256];
  unsigned char overflow, saturated, infinite;
  float4 four;
};

// Decodes each code, and encodes a little above, at and below the tie with the next in turn.
template <class One, class Four> __device__ void convert_bytes(Bytes &out) {
  One code, next;
  code.__x = threadIdx.x, next.__x = threadIdx.x + 1;
  out.values[threadIdx.x] = code;
  out.nearest[threadIdx.x] =
      __half(One((float(code) + float(next)) / 2 * (1 + (int(threadIdx.x % 3) - 1) * 0x1p-20f)));
  out.overflow = __hip_cvt_double_to_fp8(-1e9, __HIP_NOSAT, One::__default_interpret);
  out.saturated = One(1 << 20).__x;
  out.infinite = One(-INFINITY).__x;
  out.four = Four(__half2(1, -2), __half2(0.5, 0));
}

__global__ void bytes(Bytes *out) {
  convert_bytes<__hip_fp8_e4m3, __hip_fp8x4_e4m3>(out[0]);
  convert_bytes<__hip_fp8_e5m2, __hip_fp8x4_e5m2>(out[1]);
  convert_bytes<__hip_fp8_e4m3_fnuz, __hip_fp8x4_e4m3_fnuz>(out[2]);
  convert_bytes<__hip_fp8_e5m2_fnuz, __hip_fp8x4_e5m2_fnuz>(out[3]);
}

TEST(every_8_bit_float) {
  struct {
    int fraction, bias, largest, overflow;
  } formats[] = {{3, 7, 0x7e, 0xff}, {2, 15, 0x7b, 0xfc}, {3, 8, 0x7f, 0x80}, {2, 16, 0x7f, 0x80}};
  Bytes *out = device_zeros<Bytes>(4);
  bytes<<<1, 256>>>(out);
  for (int kind = 0; kind < 4; ++kind) {
    auto [fraction, bias, largest, overflow] = formats[kind];
    Bytes got = download(out + kind, 1)[0];
    EXPECT(got.overflow == overflow && got.saturated == largest &&
           got.four == make_float4(1, -2, 0.5, 0));
    EXPECT(got.infinite == (kind < 2 ? 0x80 | largest : 0x80));
    EXPECT(kind == 1 ? got.values[overflow] == -INFINITY : std::isnan(got.values[overflow]));
    for (int code = 0; code <= largest; ++code) {
      int field = code >> fraction, digits = code % (1 << fraction) + (field ? 1 << fraction : 0);
      EXPECT(got.values[code] == std::ldexp(digits, std::max(field, 1) - bias - fraction));
      EXPECT(code == 0 || got.values[code + 128] == -got.values[code]);
      int up = code % 3 == 1 ? code % 2 : code % 3 / 2;
      EXPECT(code == largest || got.nearest[code] == got.values[code + up]);
    }
  }
}

// Each format's code for a float, with and without saturation. An item's low bits choose a float
// just below, at or above one that has 8 digits, so every tie is there.
__host__ __device__ unsigned long long codes_of(unsigned item) {
  float value = __builtin_bit_cast(float, (item / 3 << 16) + item % 3 - 1);
  unsigned long long codes = 0;
  for (int kind = 0; kind < 4; ++kind)
    for (auto saturation : {__HIP_NOSAT, __HIP_SATFINITE})
      codes =
          codes << 8 | __hip_cvt_float_to_fp8(value, saturation, __hip_fp8_interpretation_t(kind));
  return codes;
}

__global__ void encode_bytes(unsigned long long *codes) {
  unsigned item = blockIdx.x * blockDim.x + threadIdx.x;
  codes[item] = codes_of(item);
}

TEST(a_devices_8_bit_floats_are_the_hosts) {
  constexpr unsigned count = 3 << 16;
  auto *codes = device_zeros<unsigned long long>(count);
  encode_bytes<<<count / 256, 256>>>(codes);
  auto found = download(codes, count);
  for (unsigned item = 0; item < count; ++item)
    EXPECT(found[item] == codes_of(item));
}

__global__ void inverse_roots(float *numbers) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  numbers[at] = __frsqrt_rn(numbers[at]);
}

TEST(the_inverse_root_is_exact_at_every_exponent) {
  std::vector<float> inputs = {0.0f, -0.0f, INFINITY, 0x1.745472p0f, 0x1.fffffcp1f, 0x1.13e07p1f};
  for (unsigned bits = 1; inputs.size() < 1 << 14; bits += 0x7f800000 >> 14)
    std::memcpy(&inputs.emplace_back(), &bits, sizeof bits);
  float *numbers = upload(inputs);
  inverse_roots<<<inputs.size() / 256, 256>>>(numbers);
  std::vector<float> roots = download(numbers, inputs.size());
  for (size_t at = 0; at < inputs.size(); ++at)
    EXPECT(roots[at] == float(1 / sqrtl(inputs[at])));
}
