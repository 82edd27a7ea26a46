// Conversions with a stated rounding, and reinterpretations. Integer results saturate.
#pragma once

#include <hip/detail/integers.h>
#include <hip/detail/math.h>
#include <hip/detail/rounding.h>

namespace __rosehip {

template <class _Real, class _Integer>
__ROSEHIP_DEVICE _Real __to_real(_Integer __x, __rounding __mode) {
  if (__mode == __rounding::__rn)
    return static_cast<_Real>(__x);
  return __from_bits<_Real>(__pack_integer<__format<_Real>>(__x, __mode));
}

template <class _Real> __ROSEHIP_DEVICE _Real __to_real(double __x, __rounding __mode) {
  if (__mode == __rounding::__rn)
    return static_cast<_Real>(__x);
  return __from_bits<_Real>(__repack<__format<_Real>, __format<double>>(__to_bits(__x), __mode));
}

} // namespace __rosehip

#define __ROSEHIP_CONVERT(_Mode, _Name, _From, _To, _How)                                          \
  __ROSEHIP_DEVICE _To _Name##_##_Mode(_From __x) {                                                \
    return __rosehip::_How<_To>(__x, __rosehip::__rounding::__##_Mode);                            \
  }
#define __ROSEHIP_CONVERT_INTEGER(_Name, _Type)                                                    \
  __ROSEHIP_EACH_ROUNDING(__ROSEHIP_CONVERT, __float2##_Name, float, _Type, __to_integer)          \
  __ROSEHIP_EACH_ROUNDING(__ROSEHIP_CONVERT, __double2##_Name, double, _Type, __to_integer)        \
  __ROSEHIP_EACH_ROUNDING(__ROSEHIP_CONVERT, __##_Name##2float, _Type, float, __to_real)
__ROSEHIP_CONVERT_INTEGER(int, int)
__ROSEHIP_CONVERT_INTEGER(uint, unsigned)
__ROSEHIP_CONVERT_INTEGER(ll, long long)
__ROSEHIP_CONVERT_INTEGER(ull, unsigned long long)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_CONVERT, __ll2double, long long, double, __to_real)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_CONVERT, __ull2double, unsigned long long, double, __to_real)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_CONVERT, __double2float, double, float, __to_real)
__ROSEHIP_CONVERT(rn, __int2double, int, double, __to_real)
__ROSEHIP_CONVERT(rn, __uint2double, unsigned, double, __to_real)
#undef __ROSEHIP_CONVERT_INTEGER
#undef __ROSEHIP_CONVERT

#define __ROSEHIP_REINTERPRET(_Name, _From, _To)                                                   \
  __ROSEHIP_DEVICE _To _Name(_From __x) { return __rosehip::__bit_cast<_To>(__x); }
__ROSEHIP_REINTERPRET(__float_as_int, float, int)
__ROSEHIP_REINTERPRET(__float_as_uint, float, unsigned)
__ROSEHIP_REINTERPRET(__int_as_float, int, float)
__ROSEHIP_REINTERPRET(__uint_as_float, unsigned, float)
__ROSEHIP_REINTERPRET(__double_as_longlong, double, long long)
__ROSEHIP_REINTERPRET(__longlong_as_double, long long, double)
#undef __ROSEHIP_REINTERPRET

__ROSEHIP_DEVICE int __double2hiint(double __x) { return int(__rosehip::__to_bits(__x) >> 32); }
__ROSEHIP_DEVICE int __double2loint(double __x) { return int(__rosehip::__to_bits(__x)); }
__ROSEHIP_DEVICE double __hiloint2double(int __high, int __low) {
  return __rosehip::__from_bits<double>(__rosehip::__join(unsigned(__low), unsigned(__high)));
}
