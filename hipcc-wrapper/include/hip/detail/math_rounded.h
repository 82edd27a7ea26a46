// Arithmetic with a stated rounding. No compute config fuses or approximates it.
#pragma once

#include <hip/detail/math.h>
#include <hip/detail/rounding.h>

namespace __rosehip {

template <class _Real> __ROSEHIP_DEVICE __exact __digits_of(_Real __x) {
  return __normalise(__unpack<__format<_Real>>(__to_bits(__x)));
}
template <class _Real> __ROSEHIP_DEVICE _Real __round(__exact __x, __rounding __mode) {
  return __from_bits<_Real>(__pack<__format<_Real>>(__x, __mode));
}
// Operations on zeros, infinities and NaNs are exact, so the plain operator serves for them.
template <class _Real> __ROSEHIP_DEVICE bool __ordinary(_Real __x) {
  return __x != 0 && ::isfinite(__x);
}
// Far enough from both ends of the range for a residual to be exact.
template <class _Real> __ROSEHIP_DEVICE bool __moderate(_Real __x) {
  constexpr _Real __limit = sizeof(_Real) == 4 ? _Real(1e18) : _Real(1e150);
  return ::fabs(__x) < __limit && ::fabs(__x) > 1 / __limit;
}

// Turns the nearest result into the directed one, given the sign of the true value minus it.
template <class _Real>
__ROSEHIP_DEVICE _Real __direct(_Real __nearest, _Real __error, __rounding __mode) {
  bool __negative = ::signbit(__nearest);
  _Real __outward = __negative ? -__error : __error;
  bool __away = __mode == (__negative ? __rounding::__rd : __rounding::__ru);
  __u64 __bits = __to_bits(__nearest);
  return __from_bits<_Real>(__away ? __bits + (__outward > 0) : __bits - (__outward < 0));
}

template <class _Real> __ROSEHIP_DEVICE _Real __sum(_Real __x, _Real __y, __rounding __mode) {
#pragma clang fp contract(off)
  // Only the sign of a zero makes the negations matter.
  _Real __nearest = __mode == __rounding::__rd ? -(-__x - __y) : __x + __y;
  if (__mode == __rounding::__rn)
    return __nearest;
  // After an overflow the error is an infinity of the other sign; for infinite operands, a NaN.
  return __direct(__nearest, __sum_error(__x, __y, __nearest), __mode);
}

struct __wide {
  __u64 __high, __low;

  // Shifts right, and sets the lowest bit if anything was lost.
  __device__ __wide __shifted(int __by) const {
    if (__by == 0)
      return *this;
    if (__by < 64)
      return {__high >> __by, __high << (64 - __by) | __low >> __by | (__low << (64 - __by) != 0)};
    __u64 __kept = __by < 128 ? __high >> (__by - 64) : 0;
    return {0, __kept | (__low != 0 || (__by < 128 ? __kept << (__by - 64) : 0) != __high)};
  }
  __device__ __wide __negated() const { return {~__high + (__low == 0), -__low}; }
};

template <class _Real>
__ROSEHIP_LONG __attribute__((noinline)) _Real __fused_in_integers(_Real __x, _Real __y, _Real __z,
                                                                   __rounding __mode) {
  __exact __a = __digits_of(__x), __b = __digits_of(__y), __c = __digits_of(__z);
  // Both terms leave the two highest bits free, for the carry and the sign.
  __u64 __left = __a.__digits >> 1, __right = __b.__digits >> 1;
  __wide __product = {__rosehip_cl_u_mul_hi_i64(__left, __right), __left * __right};
  __wide __addend = {__c.__digits >> 2, 0};
  int __exponent = __a.__exponent + __b.__exponent + 2;
  int __gap = __c.__digits ? __c.__exponent - 62 - __exponent : 0;
  if (__gap > 0) {
    __product = __product.__shifted(__gap);
    __exponent += __gap;
  } else {
    __addend = __addend.__shifted(-__gap);
  }
  bool __negative = __a.__negative != __b.__negative;
  if (__negative != __c.__negative)
    __addend = __addend.__negated();
  __u64 __low = __product.__low + __addend.__low;
  __wide __total = {__product.__high + __addend.__high + (__low < __addend.__low), __low};
  if (__total.__high >> 63) {
    __total = __total.__negated();
    __negative = !__negative;
  }
  if ((__total.__high | __total.__low) == 0)
    __negative = __mode == __rounding::__rd;
  int __excess = __total.__high ? 64 - __builtin_clzll(__total.__high) : 0;
  return __round<_Real>({__negative, __total.__shifted(__excess).__low, __exponent + __excess},
                        __mode);
}

template <class _Real>
__ROSEHIP_DEVICE _Real __fused(_Real __x, _Real __y, _Real __z, __rounding __mode) {
  if (__mode != __rounding::__rn && __ordinary(__x) && __ordinary(__y) && ::isfinite(__z))
    return __fused_in_integers(__x, __y, __z, __mode);
  // The sum is exact here, but for the sign of a zero. The optimiser would cancel negations.
  _Real __nearest = ::fma(__x, __y, __z);
  bool __any_negative = ::signbit(__z) || ::signbit(__x) != ::signbit(__y);
  return __mode == __rounding::__rd && __nearest == 0 && __any_negative ? -_Real(0) : __nearest;
}

template <class _Real> __ROSEHIP_DEVICE _Real __product(_Real __x, _Real __y, __rounding __mode) {
#pragma clang fp contract(off)
  _Real __nearest = __x * __y;
  if (__mode == __rounding::__rn || !__ordinary(__x) || !__ordinary(__y))
    return __nearest;
  if (__moderate(__nearest))
    return __direct(__nearest, ::fma(__x, __y, -__nearest), __mode);
  return __fused_in_integers(__x, __y, _Real(0), __mode);
}

template <class _Real>
__ROSEHIP_COLD _Real __quotient_in_integers(_Real __x, _Real __y, __rounding __mode) {
  if (!__ordinary(__x) || !__ordinary(__y))
    return (__ordinary(__x) ? ::copysign(_Real(1), __x) : __x) /
           (__ordinary(__y) ? ::copysign(_Real(1), __y) : __y);
  __exact __a = __digits_of(__x), __b = __digits_of(__y);
  __u64 __rest = __a.__digits >> 1, __divisor = __b.__digits >> 1, __digits = 0;
  constexpr int __steps = __format<_Real>::__fraction + 5;
#pragma nounroll
  for (int __step = 0; __step < __steps; ++__step) {
    bool __fits = __rest >= __divisor;
    __digits = __digits << 1 | __fits;
    __rest = (__fits ? __rest - __divisor : __rest) << 1;
  }
  return __round<_Real>({__a.__negative != __b.__negative, __digits | (__rest != 0),
                         __a.__exponent - __b.__exponent - __steps + 1},
                        __mode);
}

template <class _Real> __ROSEHIP_COLD _Real __root_in_integers(_Real __x, __rounding __mode) {
  if (!(__x > 0) || ::isinf(__x))
    return __x < 0 ? _Real(__builtin_nanf("")) : __x;
  __exact __a = __digits_of(__x);
  int __odd = __a.__exponent & 1;
  __u64 __input = __a.__digits >> __odd, __rest = 0, __digits = 0;
  constexpr int __steps = __format<_Real>::__fraction + 5;
#pragma nounroll
  for (int __step = 0; __step < __steps; ++__step, __input <<= 2) {
    __rest = __rest << 2 | __input >> 62;
    __u64 __trial = __digits << 2 | 1;
    __digits = __digits << 1 | (__rest >= __trial);
    __rest -= __rest >= __trial ? __trial : 0;
  }
  return __round<_Real>(
      {false, __digits | (__rest != 0), (__a.__exponent + __odd) / 2 + 32 - __steps}, __mode);
}

// The distance from a positive number to the one below.
template <class _Real> __ROSEHIP_DEVICE _Real __gap_below(_Real __x) {
  return __x - __from_bits<_Real>(__to_bits(__x) - 1);
}

// The operator may be approximate. Its residual tells whether it gave the nearest value anyway.
template <class _Real> __ROSEHIP_DEVICE _Real __quotient(_Real __x, _Real __y, __rounding __mode) {
  _Real __guess = __x / __y;
  if (__mode == __rounding::__rn && (sizeof(_Real) == 8 || __rosehip_divides_exactly()))
    return __guess;
  if (sizeof(_Real) == 4)
    __guess += ::fma(-__guess, __y, __x) / __y;
  _Real __residual = ::fma(-__guess, __y, __x);
  if (!__moderate(__x) || !__moderate(__guess) ||
      !(2 * ::fabs(__residual) < ::fabs(__y) * __gap_below(::fabs(__guess))))
    return __quotient_in_integers(__x, __y, __mode);
  if (__mode == __rounding::__rn)
    return __guess;
  return __direct(__guess, __y < 0 ? -__residual : __residual, __mode);
}

template <class _Real> __ROSEHIP_DEVICE _Real __root(_Real __x, __rounding __mode) {
  _Real __guess = ::sqrt(__x);
  if (__mode == __rounding::__rn && (sizeof(_Real) == 8 || __rosehip_divides_exactly()))
    return __guess;
  if (sizeof(_Real) == 4)
    __guess += ::fma(-__guess, __guess, __x) / (2 * __guess);
  _Real __residual = ::fma(-__guess, __guess, __x);
  if (!__moderate(__x) || !(::fabs(__residual) < __guess * __gap_below(__guess)))
    return __root_in_integers(__x, __mode);
  return __mode == __rounding::__rn ? __guess : __direct(__guess, __residual, __mode);
}

} // namespace __rosehip

#define __ROSEHIP_ROUNDED(_Mode, _Real, _Letter, _Fma)                                             \
  __ROSEHIP_DEVICE _Real __##_Letter##add_##_Mode(_Real __x, _Real __y) {                          \
    return __rosehip::__sum(__x, __y, __rosehip::__rounding::__##_Mode);                           \
  }                                                                                                \
  __ROSEHIP_DEVICE _Real __##_Letter##sub_##_Mode(_Real __x, _Real __y) {                          \
    return __rosehip::__sum(__x, -__y, __rosehip::__rounding::__##_Mode);                          \
  }                                                                                                \
  __ROSEHIP_DEVICE _Real __##_Letter##mul_##_Mode(_Real __x, _Real __y) {                          \
    return __rosehip::__product(__x, __y, __rosehip::__rounding::__##_Mode);                       \
  }                                                                                                \
  __ROSEHIP_DEVICE _Real __##_Letter##div_##_Mode(_Real __x, _Real __y) {                          \
    return __rosehip::__quotient(__x, __y, __rosehip::__rounding::__##_Mode);                      \
  }                                                                                                \
  __ROSEHIP_DEVICE _Real __##_Letter##rcp_##_Mode(_Real __x) {                                     \
    return __rosehip::__quotient(_Real(1), __x, __rosehip::__rounding::__##_Mode);                 \
  }                                                                                                \
  __ROSEHIP_DEVICE _Real __##_Letter##sqrt_##_Mode(_Real __x) {                                    \
    return __rosehip::__root(__x, __rosehip::__rounding::__##_Mode);                               \
  }                                                                                                \
  __ROSEHIP_DEVICE _Real _Fma##_##_Mode(_Real __x, _Real __y, _Real __z) {                         \
    return __rosehip::__fused(__x, __y, __z, __rosehip::__rounding::__##_Mode);                    \
  }
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_ROUNDED, float, f, __fmaf)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_ROUNDED, double, d, __fma)
#undef __ROSEHIP_ROUNDED

// ROCm's is the approximate instruction, so fast maths gets that.
__ROSEHIP_DEVICE float __frsqrt_rn(float __x) {
#ifdef __FAST_MATH__
  return ::rsqrtf(__x);
#else
  float __scaled = __fmul_rn(__x, __x < 1 ? 0x1p64f : 0x1p-64f), __root = ::rsqrtf(__scaled);
  if (!(__scaled > 0 && __root > 0))
    return __root;
  // From a guess within one unit, a step gives the nearest float, as trying them all has shown.
  for (int __step = 0; __step < 2; ++__step) {
    float __square = __fmul_rn(__root, __root), __rest = ::fma(__root, __root, -__square);
    float __error = ::fma(__rest, -__scaled, ::fma(__square, -__scaled, 1.0f));
    __root = ::fma(::fma(0.375f, __error, 0.5f), __fmul_rn(__error, __root), __root);
  }
  return __fmul_rn(__root, __x < 1 ? 0x1p32f : 0x1p-32f);
#endif
}
