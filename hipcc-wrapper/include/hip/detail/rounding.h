// Rounds exact values to any binary format in any direction, in integers. OpenCL kernels cannot
// change the rounding mode, and the host has no half-precision type to lean on.
#pragma once

#include <hip/detail/base.h>

namespace __rosehip {

// Named by HIP's suffixes: to nearest, toward zero, up and down.
enum class __rounding { __rn, __rz, __ru, __rd };

#define __ROSEHIP_EACH_ROUNDING(_Macro, ...)                                                       \
  _Macro(rn, __VA_ARGS__) _Macro(rz, __VA_ARGS__) _Macro(ru, __VA_ARGS__) _Macro(rd, __VA_ARGS__)

template <class _Storage, int _Fraction> struct __binary {
  using __bits = _Storage;
  static constexpr int __fraction = _Fraction;
  static constexpr __u64 __unit = 1ull << _Fraction;
  static constexpr __u64 __sign = 1ull << (8 * sizeof(_Storage) - 1);
  static constexpr __u64 __infinity = __sign - __unit;
  static constexpr __u64 __nan = __infinity | __unit >> 1;
  // The power of two that is the least denormal.
  static constexpr int __least = 1 - int(__infinity >> (_Fraction + 1)) - _Fraction;
};
using __binary16 = __binary<unsigned short, 10>;
using __brain16 = __binary<unsigned short, 7>;
template <class _Real> struct __format;
template <> struct __format<float> : __binary<__u32, 23> {};
template <> struct __format<double> : __binary<__u64, 52> {};

template <class _Real> __ROSEHIP_ANYWHERE __u64 __to_bits(_Real __x) {
  return __bit_cast<typename __format<_Real>::__bits>(__x);
}
template <class _Real> __ROSEHIP_ANYWHERE _Real __from_bits(__u64 __bits) {
  return __bit_cast<_Real>(static_cast<typename __format<_Real>::__bits>(__bits));
}

// The value `__digits * 2^__exponent`. Where it stands for a longer one, it has at least two
// digits more than its target and the lowest is set.
struct __exact {
  bool __negative;
  __u64 __digits;
  int __exponent;
};

// Moves the leading digit to bit 63, unless there is none.
__ROSEHIP_ANYWHERE __exact __normalise(__exact __x) {
  int __shift = __builtin_clzll(__x.__digits | 1);
  return {__x.__negative, __x.__digits << __shift, __x.__exponent - __shift};
}

// For finite values.
template <class _Format> __ROSEHIP_ANYWHERE __exact __unpack(__u64 __bits) {
  int __field = int((__bits & _Format::__infinity) >> _Format::__fraction);
  __u64 __digits = (__bits & (_Format::__unit - 1)) | __u64(__field != 0) << _Format::__fraction;
  return {(__bits & _Format::__sign) != 0, __digits, _Format::__least + __field - (__field != 0)};
}

template <class _Format>
__ROSEHIP_ANYWHERE typename _Format::__bits __pack(__exact __value, __rounding __mode) {
  using _Bits = typename _Format::__bits;
  __u64 __sign = __value.__negative * _Format::__sign;
  if (__value.__digits == 0)
    return _Bits(__sign);
  __exact __x = __normalise(__value);
  bool __nearest = __mode == __rounding::__rn;
  bool __away = __mode == (__x.__negative ? __rounding::__rd : __rounding::__ru);
  // One less than the exponent's field, since the leading digit adds itself to that.
  int __dropped = 63 - _Format::__fraction;
  int __field = __x.__exponent + __dropped - _Format::__least;
  if (__field >= int(_Format::__infinity >> _Format::__fraction) - 1)
    return _Bits(__sign | (_Format::__infinity - !(__nearest || __away)));
  if (__field < 0) {
    __dropped -= __field;
    __field = 0;
  }
  __u64 __kept = __dropped < 64 ? __x.__digits >> __dropped : 0;
  __u64 __rest = __dropped <= 64 ? __x.__digits << (64 - __dropped) : 1;
  bool __up = __nearest ? (__rest | (__kept & 1)) > 1ull << 63 : __away && __rest != 0;
  return _Bits(__sign | ((__u64(__field) << _Format::__fraction) + __kept + __up));
}

template <class _Format, class _Integer>
__ROSEHIP_ANYWHERE typename _Format::__bits __pack_integer(_Integer __x, __rounding __mode) {
  bool __negative = __x < _Integer(1) && __x != _Integer(0);
  return __pack<_Format>({__negative, __negative ? 0 - __u64(__x) : __u64(__x), 0}, __mode);
}

template <class _To, class _From>
__ROSEHIP_ANYWHERE typename _To::__bits __repack(__u64 __bits, __rounding __mode) {
  __u64 __magnitude = __bits & (_From::__sign - 1);
  if (__magnitude < _From::__infinity)
    return __pack<_To>(__unpack<_From>(__bits), __mode);
  __u64 __special = __magnitude == _From::__infinity ? +_To::__infinity : +_To::__nan;
  return static_cast<typename _To::__bits>((__bits != __magnitude) * _To::__sign | __special);
}

// Converts toward zero. Unlike a cast, it is defined out of range: it saturates, and a NaN gives 0.
template <class _Integer, class _Real> __ROSEHIP_ANYWHERE _Integer __saturate(_Real __x) {
  constexpr bool __is_signed_type = _Integer(-1) < _Integer(1);
  constexpr _Integer __most = _Integer(~0ull >> (64 - 8 * sizeof(_Integer) + __is_signed_type));
  constexpr _Integer __least = _Integer(~__most);
  return __x >= _Real(__most)    ? __most
         : __x > _Real(__least)  ? static_cast<_Integer>(__x)
         : __x <= _Real(__least) ? __least
                                 : _Integer(0);
}

#define __ROSEHIP_TO_INTEGER(_Real, _Suffix)                                                       \
  template <class _Integer>                                                                        \
  __ROSEHIP_ANYWHERE _Integer __to_integer(_Real __x, __rounding __mode) {                         \
    return __saturate<_Integer>(__mode == __rounding::__rn   ? __builtin_rint##_Suffix(__x)        \
                                : __mode == __rounding::__ru ? __builtin_ceil##_Suffix(__x)        \
                                : __mode == __rounding::__rd ? __builtin_floor##_Suffix(__x)       \
                                                             : __x);                               \
  }
__ROSEHIP_TO_INTEGER(float, f)
__ROSEHIP_TO_INTEGER(double, )
#undef __ROSEHIP_TO_INTEGER

// What `__a + __b` lost when it was rounded to `__sum` (Dekker's method).
template <class _Real> __ROSEHIP_ANYWHERE _Real __sum_error(_Real __a, _Real __b, _Real __sum) {
  return (__a < 0 ? -__a : __a) < (__b < 0 ? -__b : __b) ? __a - (__sum - __b)
                                                         : __b - (__sum - __a);
}

} // namespace __rosehip
