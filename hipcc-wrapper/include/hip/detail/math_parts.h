// The part of math.h that classifies numbers and takes them apart.
#pragma once

#include <hip/detail/math.h>
#include <hip/detail/rounding.h>

#define __ROSEHIP_CLASSIFY(_Result, _Name, ...)                                                    \
  __ROSEHIP_FORM(float, _Result, _Name, __ROSEHIP_X, __VA_ARGS__)                                  \
  __ROSEHIP_FORM(double, _Result, _Name, __ROSEHIP_X, __VA_ARGS__)                                 \
  __ROSEHIP_PROMOTE_1(_Result(double), _Name)                                                      \
  namespace std {                                                                                  \
  using ::_Name;                                                                                   \
  }
#define __ROSEHIP_COMPARE(_Name)                                                                   \
  __ROSEHIP_FORM(float, __ROSEHIP_BOOL, _Name, __ROSEHIP_XY, __builtin_##_Name(__x, __y))          \
  __ROSEHIP_FORM(double, __ROSEHIP_BOOL, _Name, __ROSEHIP_XY, __builtin_##_Name(__x, __y))         \
  __ROSEHIP_PROMOTE_2(bool, _Name)                                                                 \
  namespace std {                                                                                  \
  using ::_Name;                                                                                   \
  }

__ROSEHIP_CLASSIFY(__ROSEHIP_BOOL, isnan, __x != __x)
__ROSEHIP_CLASSIFY(__ROSEHIP_BOOL, isinf, ::fabs(__x) == _Real(__builtin_inff()))
__ROSEHIP_CLASSIFY(__ROSEHIP_BOOL, isfinite, ::fabs(__x) < _Real(__builtin_inff()))
__ROSEHIP_CLASSIFY(__ROSEHIP_BOOL, isnormal, __builtin_isnormal(__x))
__ROSEHIP_CLASSIFY(__ROSEHIP_BOOL, signbit, __builtin_signbit(__x))
// The values of FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL and FP_ZERO on Linux.
__ROSEHIP_CLASSIFY(__ROSEHIP_INT, fpclassify, __builtin_fpclassify(0, 1, 4, 3, 2, __x))
__ROSEHIP_COMPARE(isgreater)
__ROSEHIP_COMPARE(isgreaterequal)
__ROSEHIP_COMPARE(isless)
__ROSEHIP_COMPARE(islessequal)
__ROSEHIP_COMPARE(islessgreater)
__ROSEHIP_COMPARE(isunordered)
#undef __ROSEHIP_CLASSIFY
#undef __ROSEHIP_COMPARE

#define __ROSEHIP_C_NAME(_Name, _Standard)                                                         \
  __ROSEHIP_FORM(float, __ROSEHIP_INT, _Name##f, __ROSEHIP_X, ::_Standard(__x))                    \
  __ROSEHIP_FORM(double, __ROSEHIP_INT, _Name, __ROSEHIP_X, ::_Standard(__x))
__ROSEHIP_C_NAME(__finite, isfinite)
__ROSEHIP_C_NAME(__isinf, isinf)
__ROSEHIP_C_NAME(__isnan, isnan)
__ROSEHIP_C_NAME(__signbit, signbit)
#undef __ROSEHIP_C_NAME

namespace __rosehip {

template <class _Real> __ROSEHIP_DEVICE _Real __fraction(_Real __x, int *__exponent) {
  *__exponent = __x != 0 && ::isfinite(__x) ? __cl_ilogb(__x) + 1 : 0;
  return __cl_ldexp(__x, -*__exponent);
}

template <class _Real> __ROSEHIP_DEVICE _Real __split(_Real __x, _Real *__whole) {
  *__whole = ::trunc(__x);
  return ::copysign(::isinf(__x) ? _Real(0) : __x - *__whole, __x);
}

// Gives the quotient's three lowest bits, as C asks.
template <class _Real> __ROSEHIP_LONG _Real __divide(_Real __x, _Real __y, int *__quotient) {
  _Real __remainder = ::remainder(__x, __y), __divisor = ::fabs(__y);
  _Real __rest = ::fmod(::fabs(__x), 8 * __divisor);
  _Real __excess = ::signbit(__x) ? -__remainder : __remainder;
  int __low = __saturate<int>(::rint(__rest / __divisor - __excess / __divisor)) & 7;
  *__quotient = ::signbit(__x) == ::signbit(__y) ? __low : -__low;
  return __remainder;
}

// Reads the payload as `strtoull` does; a malformed one is 0.
template <class _Real> __ROSEHIP_LONG _Real __quiet_nan(const char *__tag) {
  __u64 __base = *__tag != '0' ? 10 : (__tag[1] | 32) == 'x' ? 16 : 8, __payload = 0;
  for (__tag += __base == 16 ? 2 : 0; *__tag; ++__tag) {
    int __digit = *__tag <= '9' ? *__tag - '0' : (*__tag | 32) - 'a' + 10;
    if (static_cast<__u64>(__digit) >= __base) {
      __payload = 0;
      break;
    }
    __payload = __payload * __base + static_cast<__u64>(__digit);
  }
  using _Format = __format<_Real>;
  return __from_bits<_Real>(_Format::__nan | (__payload & (_Format::__unit - 1)));
}

} // namespace __rosehip

#define __ROSEHIP_TO_INTEGER(_Result, _Name, _Rounding)                                            \
  __ROSEHIP_FORMS(_Result, _Name, __ROSEHIP_X,                                                     \
                  __rosehip::__saturate<_Result(_Real)>(::_Rounding(__x)))                         \
  __ROSEHIP_PROMOTE_1(_Result(double), _Name)
__ROSEHIP_TO_INTEGER(__ROSEHIP_LONG_INT, lrint, rint)
__ROSEHIP_TO_INTEGER(__ROSEHIP_LONG_INT, lround, round)
__ROSEHIP_TO_INTEGER(__ROSEHIP_LONG_LONG, llrint, rint)
__ROSEHIP_TO_INTEGER(__ROSEHIP_LONG_LONG, llround, round)
#undef __ROSEHIP_TO_INTEGER

// Drivers differ on 0 and NaN; HIP gives the least int for both.
__ROSEHIP_FORMS(__ROSEHIP_INT, ilogb, __ROSEHIP_X,
                ::fabs(__x) > 0 ? __rosehip::__cl_ilogb(__x) : -__INT_MAX__ - 1)
__ROSEHIP_FORMS(__ROSEHIP_REAL, ldexp, __ROSEHIP_XN, __rosehip::__cl_ldexp(__x, __n))
__ROSEHIP_FORMS(__ROSEHIP_REAL, scalbn, __ROSEHIP_XN, ::ldexp(__x, __n))
__ROSEHIP_FORMS(__ROSEHIP_REAL, scalbln, __ROSEHIP_X_LONG,
                ::ldexp(__x, static_cast<int>(__n < -9999  ? -9999
                                              : __n > 9999 ? 9999
                                                           : __n)))
__ROSEHIP_FORMS(__ROSEHIP_REAL, frexp, __ROSEHIP_X_EXPONENT, __rosehip::__fraction(__x, __n))
__ROSEHIP_FORMS(__ROSEHIP_REAL, modf, __ROSEHIP_X_WHOLE, __rosehip::__split(__x, __whole))
__ROSEHIP_FORMS(__ROSEHIP_REAL, remquo, __ROSEHIP_XY_QUOTIENT, __rosehip::__divide(__x, __y, __n))
__ROSEHIP_PROMOTE_1(int, ilogb)
__ROSEHIP_PROMOTE_FIRST(ldexp, int)
__ROSEHIP_PROMOTE_FIRST(scalbn, int)
__ROSEHIP_PROMOTE_FIRST(scalbln, long)
__ROSEHIP_PROMOTE_FIRST(frexp, int *)

template <class _A, class _B>
__ROSEHIP_DEVICE __rosehip::__promoted<double, _A, _B> remquo(_A __x, _B __y, int *__n) {
  return ::remquo(static_cast<double>(__x), static_cast<double>(__y), __n);
}

__ROSEHIP_DEVICE float nanf(const char *__tag) { return __rosehip::__quiet_nan<float>(__tag); }
__ROSEHIP_DEVICE double nan(const char *__tag) { return __rosehip::__quiet_nan<double>(__tag); }
