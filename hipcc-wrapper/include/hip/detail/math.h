// The C and C++ maths libraries. Each function has its float and double overloads, its `f` form,
// and the overload that takes integers as doubles.
#pragma once

#include <hip/detail/primitives.h>

namespace __rosehip {
template <class _Result, class _A, class _B = _A, class _C = _A>
using __promoted =
    __when<__number<_A>::__any && __number<_B>::__any && __number<_C>::__any, _Result>;
template <class _Type> struct __number_or_half : __number<_Type> {};
template <> struct __number_or_half<_Float16> : __number<float> {};
template <class _A, class _B, class _C>
using __promoted_with_half = __when<__number_or_half<_A>::__any && __number_or_half<_B>::__any &&
                                        __number_or_half<_C>::__any,
                                    double>;
} // namespace __rosehip

// Defines the three forms of a function by one expression in `_Real`. The parameters come in
// parentheses; the result may name `_Real` too.
#define __ROSEHIP_FORM(_Type, _Result, _Name, _Parameters, ...)                                    \
  __ROSEHIP_DEVICE _Result(_Type)                                                                  \
  _Name _Parameters(_Type) {                                                                       \
    using _Real __attribute__((unused)) = _Type;                                                   \
    return __VA_ARGS__;                                                                            \
  }
#define __ROSEHIP_FORMS(_Result, _Name, _Parameters, ...)                                          \
  __ROSEHIP_FORM(float, _Result, _Name##f, _Parameters, __VA_ARGS__)                               \
  __ROSEHIP_FLOAT_OVERLOAD __ROSEHIP_FORM(float, _Result, _Name, _Parameters, __VA_ARGS__)         \
      __ROSEHIP_FORM(double, _Result, _Name, _Parameters, __VA_ARGS__)

// Results and parameter lists for those macros.
#define __ROSEHIP_REAL(_Real) _Real
#define __ROSEHIP_BOOL(_Real) bool
#define __ROSEHIP_INT(_Real) int
#define __ROSEHIP_LONG_INT(_Real) long
#define __ROSEHIP_LONG_LONG(_Real) long long
#define __ROSEHIP_VOID(_Real) void
#define __ROSEHIP_X(_Real) (_Real __x)
#define __ROSEHIP_XY(_Real) (_Real __x, _Real __y)
#define __ROSEHIP_XYZ(_Real) (_Real __x, _Real __y, _Real __z)
#define __ROSEHIP_XN(_Real) (_Real __x, int __n)
#define __ROSEHIP_X_LONG(_Real) (_Real __x, long __n)
#define __ROSEHIP_X_EXPONENT(_Real) (_Real __x, int *__n)
#define __ROSEHIP_X_WHOLE(_Real) (_Real __x, _Real * __whole)
#define __ROSEHIP_X_PAIR(_Real) (_Real __x, _Real * __sine, _Real * __cosine)
#define __ROSEHIP_XY_QUOTIENT(_Real) (_Real __x, _Real __y, int *__n)

#define __ROSEHIP_PROMOTE_1(_Result, _Name)                                                        \
  template <class _A> __ROSEHIP_DEVICE __rosehip::__promoted<_Result, _A> _Name(_A __x) {          \
    return ::_Name(static_cast<double>(__x));                                                      \
  }
#define __ROSEHIP_PROMOTE_2(_Result, _Name)                                                        \
  template <class _A, class _B>                                                                    \
  __ROSEHIP_DEVICE __rosehip::__promoted<_Result, _A, _B> _Name(_A __x, _B __y) {                  \
    return ::_Name(static_cast<double>(__x), static_cast<double>(__y));                            \
  }
#define __ROSEHIP_PROMOTE_FIRST(_Name, _Second)                                                    \
  template <class _A>                                                                              \
  __ROSEHIP_DEVICE __rosehip::__when<__rosehip::__number<_A>::__integer, double> _Name(            \
      _A __x, _Second __n) {                                                                       \
    return ::_Name(static_cast<double>(__x), __n);                                                 \
  }

#define __ROSEHIP_UNARY(_Name, ...)                                                                \
  __ROSEHIP_FORMS(__ROSEHIP_REAL, _Name, __ROSEHIP_X, __VA_ARGS__)                                 \
  __ROSEHIP_PROMOTE_1(double, _Name)
#define __ROSEHIP_BINARY(_Name, ...)                                                               \
  __ROSEHIP_FORMS(__ROSEHIP_REAL, _Name, __ROSEHIP_XY, __VA_ARGS__)                                \
  __ROSEHIP_PROMOTE_2(double, _Name)

// Declares the driver's function as `__rosehip::__cl_NAME`, for both types.
#define __ROSEHIP_DRIVER(_Result, _Name, _Parameters)                                              \
  namespace __rosehip {                                                                            \
  __ROSEHIP_PURE _Result(float) __cl_##_Name                                                       \
      _Parameters(float) __asm__("__rosehip_cl_" #_Name "_f32");                                   \
  __ROSEHIP_PURE _Result(double) __cl_##_Name                                                      \
      _Parameters(double) __asm__("__rosehip_cl_" #_Name "_f64");                                  \
  }
#define __ROSEHIP_DRIVER_UNARY(_Name)                                                              \
  __ROSEHIP_DRIVER(__ROSEHIP_REAL, _Name, __ROSEHIP_X)                                             \
  __ROSEHIP_UNARY(_Name, __rosehip::__cl_##_Name(__x))
#define __ROSEHIP_DRIVER_BINARY(_Name)                                                             \
  __ROSEHIP_DRIVER(__ROSEHIP_REAL, _Name, __ROSEHIP_XY)                                            \
  __ROSEHIP_BINARY(_Name, __rosehip::__cl_##_Name(__x, __y))

#define __ROSEHIP_FLOAT_OVERLOAD

__ROSEHIP_DRIVER_UNARY(acos)
__ROSEHIP_DRIVER_UNARY(acosh)
__ROSEHIP_DRIVER_UNARY(asin)
__ROSEHIP_DRIVER_UNARY(asinh)
__ROSEHIP_DRIVER_UNARY(atan)
__ROSEHIP_DRIVER_UNARY(atanh)
__ROSEHIP_DRIVER_UNARY(cbrt)
__ROSEHIP_DRIVER_UNARY(ceil)
__ROSEHIP_DRIVER_UNARY(cosh)
__ROSEHIP_DRIVER_UNARY(erf)
__ROSEHIP_DRIVER_UNARY(exp)
__ROSEHIP_DRIVER_UNARY(exp2)
__ROSEHIP_DRIVER_UNARY(expm1)
__ROSEHIP_DRIVER_UNARY(floor)
__ROSEHIP_DRIVER_UNARY(lgamma)
__ROSEHIP_DRIVER_UNARY(log)
__ROSEHIP_DRIVER_UNARY(log10)
__ROSEHIP_DRIVER_UNARY(log2)
__ROSEHIP_DRIVER_UNARY(logb)
__ROSEHIP_DRIVER_UNARY(rint)
__ROSEHIP_DRIVER_UNARY(round)
__ROSEHIP_DRIVER_UNARY(sinh)
__ROSEHIP_DRIVER_UNARY(sqrt)
__ROSEHIP_DRIVER_UNARY(trunc)
__ROSEHIP_DRIVER_BINARY(atan2)
__ROSEHIP_DRIVER_BINARY(fdim)
__ROSEHIP_DRIVER_BINARY(fmod)
__ROSEHIP_DRIVER_BINARY(hypot)
__ROSEHIP_DRIVER_BINARY(nextafter)
__ROSEHIP_DRIVER_BINARY(remainder)
__ROSEHIP_DRIVER(__ROSEHIP_REAL, sin, __ROSEHIP_X)
__ROSEHIP_DRIVER(__ROSEHIP_REAL, cos, __ROSEHIP_X)
__ROSEHIP_DRIVER(__ROSEHIP_REAL, tan, __ROSEHIP_X)
__ROSEHIP_DRIVER(__ROSEHIP_REAL, log1p, __ROSEHIP_X)
__ROSEHIP_DRIVER(__ROSEHIP_REAL, tgamma, __ROSEHIP_X)
__ROSEHIP_DRIVER(__ROSEHIP_REAL, erfc, __ROSEHIP_X)
__ROSEHIP_DRIVER(__ROSEHIP_REAL, pow, __ROSEHIP_XY)
__ROSEHIP_DRIVER(__ROSEHIP_REAL, pown, __ROSEHIP_XN)
__ROSEHIP_DRIVER(__ROSEHIP_REAL, ldexp, __ROSEHIP_XN)
__ROSEHIP_DRIVER(__ROSEHIP_INT, ilogb, __ROSEHIP_X)

__ROSEHIP_UNARY(fabs, __builtin_elementwise_abs(__x))
__ROSEHIP_UNARY(nearbyint, ::rint(__x))
__ROSEHIP_BINARY(copysign, __builtin_elementwise_copysign(__x, __y))
__ROSEHIP_BINARY(fmax, __builtin_elementwise_maxnum(__x, __y))
__ROSEHIP_BINARY(fmin, __builtin_elementwise_minnum(__x, __y))
__ROSEHIP_FORMS(__ROSEHIP_REAL, fma, __ROSEHIP_XYZ, __builtin_elementwise_fma(__x, __y, __z))
template <class _A, class _B, class _C>
__ROSEHIP_DEVICE __rosehip::__promoted_with_half<_A, _B, _C> fma(_A __x, _B __y, _C __z) {
  return ::fma(static_cast<double>(__x), static_cast<double>(__y), static_cast<double>(__z));
}
// ROCm has `fma` and `pow` of `_Float16`. As templates, they draw no other type to them.
template <class _Half>
__ROSEHIP_DEVICE __rosehip::__when<__is_same(_Half, _Float16), _Half> fma(_Half __x, _Half __y,
                                                                          _Half __z) {
  return _Half(::fma(double(__x), double(__y), double(__z)));
}

__ROSEHIP_DEVICE int abs(int __x) { return __builtin_elementwise_abs(__x); }
__ROSEHIP_DEVICE long abs(long __x) { return __builtin_elementwise_abs(__x); }
__ROSEHIP_DEVICE long long abs(long long __x) { return __builtin_elementwise_abs(__x); }
__ROSEHIP_DEVICE float abs(float __x) { return ::fabs(__x); }
__ROSEHIP_DEVICE double abs(double __x) { return ::fabs(__x); }
__ROSEHIP_DEVICE long labs(long __x) { return ::abs(__x); }
__ROSEHIP_DEVICE long long llabs(long long __x) { return ::abs(__x); }

#include <hip/detail/math_parts.h>
#include <hip/detail/math_repairs.h>

template <class _Half>
__ROSEHIP_DEVICE __rosehip::__when<__is_same(_Half, _Float16), _Half> pow(_Half __x, int __n) {
  return _Half(::pow(float(__x), __n));
}

// From here on the functions are not in <cmath>. ROCm has no float overloads of them, so a
// program's own must win.
#undef __ROSEHIP_FLOAT_OVERLOAD
#define __ROSEHIP_FLOAT_OVERLOAD template <class = void>

__ROSEHIP_DRIVER_UNARY(exp10)
__ROSEHIP_DRIVER_UNARY(rsqrt)
__ROSEHIP_DRIVER(__ROSEHIP_REAL, cospi, __ROSEHIP_X)
__ROSEHIP_DRIVER(__ROSEHIP_REAL, sinpi, __ROSEHIP_X)
__ROSEHIP_UNARY(cospi, __rosehip::__signed_if_zero(__rosehip::__cl_cospi(__x), false))
__ROSEHIP_UNARY(sinpi, __rosehip::__signed_if_zero(__rosehip::__cl_sinpi(__x), ::signbit(__x)))
__ROSEHIP_FORMS(__ROSEHIP_REAL, powi, __ROSEHIP_XN, ::pow(__x, __n))
__ROSEHIP_FORMS(__ROSEHIP_VOID, sincos, __ROSEHIP_X_PAIR,
                void((*__sine = ::sin(__x), *__cosine = ::cos(__x))))
__ROSEHIP_FORMS(__ROSEHIP_VOID, sincospi, __ROSEHIP_X_PAIR,
                void((*__sine = ::sinpi(__x), *__cosine = ::cospi(__x))))
