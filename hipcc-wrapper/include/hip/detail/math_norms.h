// Lengths of vectors, and reciprocal roots.
#pragma once

#include <hip/detail/math.h>
#include <hip/detail/rounding.h>

namespace __rosehip {

// Scales by a power of two, so that nothing overflows, and sums in twice the precision.
template <bool _Reciprocal, class _Real>
__ROSEHIP_DEVICE _Real __length(int __count, const _Real *__parts) {
#pragma clang fp contract(off)
  _Real __largest = 0, __plain_sum = 0;
  for (int __index = 0; __index < __count; ++__index) {
    __largest = ::fmax(__largest, ::fabs(__parts[__index]));
    __plain_sum += ::fabs(__parts[__index]);
  }
  if (::isinf(__largest) || __largest == 0 || ::isnan(__plain_sum)) {
    _Real __special = ::isinf(__largest) ? __largest : __plain_sum;
    return _Reciprocal ? 1 / __special : __special;
  }
  // The scale is a normal number even where the largest part is at an end of the range.
  using _Format = __format<_Real>;
  __u64 __field = __to_bits(__largest) & _Format::__infinity;
  _Real __scale = __from_bits<_Real>(_Format::__infinity - (__field ? __field : _Format::__unit));
  _Real __high = 0, __low = 0;
  for (int __index = 0; __index < __count; ++__index) {
    _Real __part = __parts[__index] * __scale, __square = __part * __part;
    _Real __next = __high + __square;
    __low += __sum_error(__high, __square, __next) + ::fma(__part, __part, -__square);
    __high = __next;
  }
  _Real __inverse = ::rsqrt(__high), __root = __high * __inverse;
  _Real __correction = (::fma(-__root, __root, __high) + __low) * __inverse / 2;
  if (!_Reciprocal)
    return (__root + __correction) / __scale;
  _Real __error = ::fma(-__correction, __inverse, ::fma(-__root, __inverse, _Real(1)));
  return ::fma(__inverse, __error, __inverse) * __scale;
}

template <bool _Reciprocal, class _Real, class... _Rest>
__ROSEHIP_LONG _Real __length_of(_Real __first, _Rest... __rest) {
  const _Real __parts[] = {__first, __rest...};
  return __length<_Reciprocal>(1 + sizeof...(_Rest), __parts);
}

template <class _Real> __ROSEHIP_LONG _Real __reciprocal_cube_root(_Real __x) {
#pragma clang fp contract(off)
  _Real __guess = 1 / ::cbrt(__x);
  if (__x == 0 || !::isfinite(__x))
    return __guess;
  // One Newton step. The order of the products keeps each of them in range.
  _Real __left = __x * __guess, __right = __guess * __guess;
  _Real __error = ::fma(-__left, __right, _Real(1)) - ::fma(__x, __guess, -__left) * __right -
                  ::fma(__guess, __guess, -__right) * __left;
  return ::fma(__guess, __error / 3, __guess);
}

} // namespace __rosehip

#define __ROSEHIP_XYZW(_Real) (_Real __x, _Real __y, _Real __z, _Real __w)
#define __ROSEHIP_PARTS(_Real) (int __count, const _Real *__parts)
#define __ROSEHIP_NORMS(_Name, _Reciprocal)                                                        \
  __ROSEHIP_FORMS(__ROSEHIP_REAL, _Name, __ROSEHIP_PARTS,                                          \
                  __rosehip::__length<_Reciprocal>(__count, __parts))                              \
  __ROSEHIP_FORMS(__ROSEHIP_REAL, _Name##3d, __ROSEHIP_XYZ,                                        \
                  __rosehip::__length_of<_Reciprocal>(__x, __y, __z))                              \
  __ROSEHIP_FORMS(__ROSEHIP_REAL, _Name##4d, __ROSEHIP_XYZW,                                       \
                  __rosehip::__length_of<_Reciprocal>(__x, __y, __z, __w))
__ROSEHIP_NORMS(norm, false)
__ROSEHIP_NORMS(rnorm, true)
#undef __ROSEHIP_NORMS

__ROSEHIP_BINARY(rhypot, __rosehip::__length_of<true>(__x, __y))
__ROSEHIP_UNARY(rcbrt, __rosehip::__reciprocal_cube_root(__x))
