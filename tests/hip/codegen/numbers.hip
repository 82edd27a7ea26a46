// Integers of every width and floats of every size give the host's answers.
// cuda: no, it uses clang's _BitInt, vectors and built-ins
// flags: -ffp-contract=off
#include "differential.h"

#include <cmath>

template <int Bits> using Unsigned = unsigned _BitInt(Bits);
template <int Bits> using Signed = _BitInt(Bits);

template <int Bits> BOTH Unsigned<Bits> join(u64 high, u64 low) {
  return static_cast<Unsigned<Bits>>(static_cast<Unsigned<128>>(high) << 64 | low);
}

// Sign-extended, so that a wrong bit above the width shows.
template <int Bits> BOTH u64 fold(Unsigned<Bits> value) {
  Signed<128> whole = static_cast<Signed<Bits>>(value);
  return static_cast<u64>(whole) + 0x9e3779b97f4a7c15 * static_cast<u64>(whole >> 64);
}

template <int Bits> BOTH void arithmetic(u64 a, u64 b, u64 c, Notes &notes) {
  using U = Unsigned<Bits>;
  using S = Signed<Bits>;
  U x = join<Bits>(b, a), y = join<Bits>(c & 1 ? c : 0, b);
  S p = static_cast<S>(x), q = static_cast<S>(y);
  unsigned shift = c % Bits;
  NOTE(fold<Bits>(x + y) ^ 3 * fold<Bits>(x - y) ^ 5 * fold<Bits>(x * y));
  NOTE(fold<Bits>(x << shift) ^ 3 * fold<Bits>(x >> shift) ^ 5 * fold<Bits>(p >> shift));
  NOTE((x < y) | (p < q) << 1 | (x >= U(c)) << 2 | (p <= S(c)) << 3 | (x == y) << 4);
  NOTE(fold<Bits>(p < 0 ? -x : x) ^ 3 * fold<Bits>(p < q ? p : q));
  if (y != 0 && q != -1) {
    NOTE(fold<Bits>(x / y) ^ 3 * fold<Bits>(p % q));
    NOTE(fold<Bits>(p / q));
  }
  U wrapped;
  S signed_wrapped;
  NOTE(__builtin_add_overflow(p, q, &signed_wrapped) | __builtin_sub_overflow(x, y, &wrapped) << 1);
  NOTE(__builtin_mul_overflow(p, q, &signed_wrapped) | __builtin_mul_overflow(x, y, &wrapped) << 1);
  NOTE(__builtin_popcountg(x) | __builtin_clzg(x, Bits) << 8 | __builtin_ctzg(x, Bits) << 16);
  NOTE(fold<Bits>(__builtin_elementwise_bitreverse(x)));
  NOTE(fold<Bits>(__builtin_elementwise_fshl(x, y, U(c))));
  NOTE(fold<Bits>(__builtin_elementwise_add_sat(p, q)) ^
       3 * fold<Bits>(__builtin_elementwise_sub_sat(x, y)));
  NOTE(static_cast<float>(x));
  NOTE(static_cast<double>(p));
  NOTE(fold<Bits>(static_cast<S>(static_cast<double>(p) * 0.75)));
}

SAME_AS_HOST(odd_widths) {
  arithmetic<5>(a, b, c, notes);
  arithmetic<24>(a, b, c, notes);
  arithmetic<40>(a, b, c, notes);
}

SAME_AS_HOST(wide_integers) {
  arithmetic<65>(a, b, c, notes);
  arithmetic<128>(a, b, c, notes);
}

template <class T> BOTH int overflows(T x, T y) {
  T sum, difference, product;
  return __builtin_add_overflow(x, y, &sum) | __builtin_sub_overflow(x, y, &difference) << 1 |
         __builtin_mul_overflow(x, y, &product) << 2;
}

SAME_AS_HOST(integer_built_ins) {
  NOTE(overflows<i8>(a, b) | overflows<u8>(a, b) << 3 | overflows<i16>(a, b) << 6);
  NOTE(overflows<i32>(a, b) | overflows<u32>(a, b) << 3);
  NOTE(overflows<i64>(a, b) | overflows<u64>(a, b) << 3);
  // Mixed signs take 65 bits.
  i64 mixed;
  NOTE(__builtin_mul_overflow(a, static_cast<i64>(b), &mixed) + 2 * static_cast<u64>(mixed));
  // The optimiser finds intrinsics in these.
  NOTE(a != 0 && a * b / a != b);
  NOTE(a + b < a ? ~0ull : a + b);
  NOTE(i32(a) < i32(b) ? -1 : i32(a) > i32(b));
  NOTE(u32(a) << (c & 31) | u32(a) >> (-c & 31));
  NOTE(__builtin_rotateright64(a, c) ^ __builtin_rotateleft16(b, c) ^ __builtin_rotateleft8(a, 3));
  NOTE(__builtin_bswap64(a) ^ __builtin_bswap32(b) ^ __builtin_bswap16(c));
  NOTE(__builtin_ffsll(a) | __builtin_parity(b) << 8 | __builtin_clrsb(c) << 16);
  NOTE(u8(u8(a) * u8(b)) / u8(c | 1) + i8(a) % i8(c | 1) + (i16(a) >> (b & 15)));
  NOTE(__builtin_expect(a & 1, 0) + __builtin_constant_p(b) + __builtin_object_size(&mixed, 0));

  using Words = u32 __attribute__((ext_vector_type(4)));
  using Bytes = i8 __attribute__((ext_vector_type(16)));
  using Flags = bool __attribute__((ext_vector_type(16)));
  Words words{u32(a), u32(b), u32(c), u32(a >> 32)};
  words[c & 3] += words[b & 3];
  Bytes bytes = __builtin_bit_cast(Bytes, words.wzyx * words);
  NOTE(__builtin_reduce_add(words) ^ __builtin_reduce_max(bytes) ^ __builtin_reduce_min(words));
  NOTE(__builtin_bit_cast(u16, __builtin_convertvector(bytes > 5, Flags)));
  NOTE(fold<128>(__builtin_bit_cast(Unsigned<128>, bytes < 0 ? bytes : ~bytes) >> (c & 127)));
}

template <class Real> BOTH void exact_functions(Real x, Real y, int scale, Notes &notes) {
  NOTE((x < y) | (x >= y) << 1 | !(x > y) << 2 | (x != y) << 3 |
       __builtin_islessgreater(x, y) << 4 | __builtin_isunordered(x, y) << 5);
  NOTE(__builtin_fpclassify(0, 1, 2, 3, 4, x) | __builtin_isfpclass(y, 0x2a8) << 3 |
       __builtin_isfpclass(y, 0x154) << 4);
  NOTE(x + y);
  NOTE(x * y);
  NOTE(-x / y);
  NOTE(__builtin_elementwise_minimum(x, y));
  NOTE(__builtin_elementwise_maximum(x, y));
  NOTE(__builtin_elementwise_roundeven(x));
  NOTE(__builtin_elementwise_fma(x, y, x));
  if constexpr (sizeof(Real) == 4) {
    int exponent;
    float whole;
    NOTE(__builtin_frexpf(x, &exponent));
    NOTE(__builtin_isfinite(x) ? exponent : 0);
    NOTE(__builtin_modff(x, &whole));
    NOTE(whole);
    NOTE(__builtin_ldexpf(x, scale));
    NOTE(__builtin_fdimf(x, y));
  } else if (__builtin_fabs(x) < 1e18) {
    NOTE(__builtin_llrint(x) + 3ull * __builtin_lround(x) + 5ull * static_cast<i64>(x));
    NOTE(__builtin_scalbn(x, scale));
    NOTE(__builtin_fmod(x, 2.5 + scale * scale));
  }
}

SAME_AS_HOST(float_built_ins) {
  int scale = c % 64 - 32;
  exact_functions(bits_as<float>(u32(a)), bits_as<float>(u32(b)), scale, notes);
  exact_functions(c & 64 ? bits_as<double>(a) : i32(a) / 4.0, bits_as<double>(b), scale, notes);
  NOTE(static_cast<float>(a));
  NOTE(static_cast<float>(static_cast<i8>(b)));
  NOTE(static_cast<u8>((a & 1023) / 4.0f));
  NOTE(__builtin_powi(-1.5, scale));
}

// The nearest number with these many digits and exponents from `lowest` to `highest`.
inline double rounded(long double exact, int digits, int lowest, int highest) {
  if (exact == 0 || !std::isfinite(exact))
    return exact;
  int step = std::max(std::ilogb(exact), lowest) - digits + 1;
  long double nearest = std::ldexp(std::rint(std::ldexp(exact, -step)), step);
  return std::ilogb(nearest) > highest ? nearest * INFINITY : nearest;
}

// The host works in more bits and rounds once, since its own 16-bit arithmetic may round twice.
template <class Narrow, int Digits, int Highest>
BOTH void narrow(u64 a, u64 b, u64 c, Notes &notes) {
#ifdef __HIP_DEVICE_COMPILE__
  using Number = Narrow;
  auto read = [](u16 bits) { return bits_as<Narrow>(bits); };
  auto result = [](auto value) { return static_cast<float>(static_cast<Narrow>(value)); };
  auto fused = [](Narrow x, Narrow y, Narrow z) { return __builtin_elementwise_fma(x, y, z); };
#else
  using Number = long double;
  auto read = [](u16 bits) {
    int exponent = (bits & 0x7fff) >> (Digits - 1), fraction = bits & ((1 << (Digits - 1)) - 1);
    int digits = fraction | (exponent > 0) << (Digits - 1);
    Number size = std::ldexp(Number(digits), std::max(exponent, 1) - Highest - Digits + 1);
    if (exponent > 2 * Highest)
      size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
  };
  auto result = [](Number value) -> float { return rounded(value, Digits, 1 - Highest, Highest); };
  auto fused = [](Number x, Number y, Number z) {
    // An addend too small to show in the sum still breaks a tie.
    Number sum = x * y + z;
    return sum == x * y && sum != 0 && z != 0 ? std::nextafter(sum, z * INFINITY) : sum;
  };
#endif
  Number x = read(a), y = read(b), z = read(c);
  NOTE(result(x + y));
  NOTE(result(x * y));
  NOTE(result(-x / y));
  NOTE(result(fused(x, y, z)));
  NOTE((x < y) | (x == z) << 1 | __builtin_isinf(x) << 2);
  // On either side of a tie, by less than a float can hold.
  double tie = static_cast<double>(1 << Digits | (a & 127) << 1 | 1);
  NOTE(result(tie + static_cast<int>(b % 3 - 1) * 0x1p-30));
  NOTE(result(bits_as<double>(a)));
  NOTE(result(bits_as<float>(u32(b))));
  NOTE(result(static_cast<i64>(a)));
  NOTE(result((0x101u << 20) + u32(b % 3) - 1));
}

SAME_AS_HOST(sixteen_bit_floats) {
  narrow<_Float16, 11, 15>(a, b, c, notes);
  narrow<__bf16, 8, 127>(a, b, c, notes);
}

__global__ void convert_out_of_range(int *out, float large) {
  float constant = 1e20f;
  out[0] = static_cast<int>(large);
  out[1] = static_cast<int>(-constant);
  out[2] = static_cast<unsigned>(-large);
  out[3] = static_cast<int>(__builtin_nanf("")) + 7;
}

TEST(conversions_to_integers_saturate) {
  int *out = device_zeros<int>(4);
  convert_out_of_range<<<1, 1>>>(out, 1e20f);
  EXPECT(download(out, 4) == std::vector<int>{INT32_MAX, INT32_MIN, 0, 7});
  OK(hipFree(out));
}
