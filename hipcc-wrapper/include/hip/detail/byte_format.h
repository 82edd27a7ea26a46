// The 8-bit floating-point formats.
#pragma once

#include <hip/detail/rounding.h>

namespace __rosehip {

// The finite numbers of an 8-bit format, with room above them.
template <int _Fraction, int _Least> struct __unbounded : __binary<unsigned short, _Fraction> {
  static constexpr int __least = _Least;
};
using __e4m3 = __unbounded<3, -9>;
using __e5m2 = __unbounded<2, -16>;

// An FNUZ format is OCP's with every value halved.
struct __byte_format {
  bool __five_bit_exponent, __fnuz;

  // The kinds are those of `__hip_fp8_interpretation_t`.
  __ROSEHIP_ANYWHERE explicit __byte_format(int __kind)
      : __five_bit_exponent(__kind & 1), __fnuz(__kind & 2) {}

  __ROSEHIP_ANYWHERE unsigned __largest() const {
    return __fnuz ? 0x7f : __five_bit_exponent ? 0x7b : 0x7e;
  }

  template <class _Real> __ROSEHIP_ANYWHERE unsigned __encode(_Real __x, bool __saturates) const {
    __exact __value = __unpack<__format<_Real>>(__to_bits(__x));
    unsigned __sign = __value.__negative ? 0x80 : 0;
    __value = {false, __value.__digits, __value.__exponent + __fnuz};
    unsigned __size = __five_bit_exponent ? __pack<__e5m2>(__value, __rounding::__rn)
                                          : __pack<__e4m3>(__value, __rounding::__rn);
    if (__x != __x)
      return __fnuz ? 0x80 : __sign | 0x7f;
    if (__size <= __largest())
      return __fnuz && __size == 0 ? 0 : __sign | __size;
    // AMD's hardware saturates only finite numbers to its own formats.
    if (__saturates && !(__fnuz && __builtin_isinf(__x)))
      return __sign | __largest();
    return __fnuz ? 0x80 : __sign | (__largest() + 1);
  }

  __ROSEHIP_ANYWHERE float __decode(unsigned __bits) const {
    unsigned __size = __bits & 0x7f;
    bool __negative = __bits & 0x80;
    if (__fnuz ? __negative && __size == 0 : __size > __largest())
      return __size != 0x7c ? __builtin_nanf("")
             : __negative   ? -__builtin_inff()
                            : __builtin_inff();
    __exact __value = __five_bit_exponent ? __unpack<__e5m2>(__size) : __unpack<__e4m3>(__size);
    return __from_bits<float>(__pack<__format<float>>(
        {__negative, __value.__digits, __value.__exponent - __fnuz}, __rounding::__rn));
  }
};

} // namespace __rosehip
