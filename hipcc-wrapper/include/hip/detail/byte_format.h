// The 8-bit floating-point formats.
#pragma once

#include <hip/detail/primitives.h>
#include <hip/detail/rounding.h>

namespace __rosehip {

// An FNUZ format is OCP's with every value halved, so a device's instruction for OCP's encodes all
// but its largest values and its NaN.
struct __byte_format {
  bool __five_bit_exponent, __fnuz;

  // The kinds are those of `__hip_fp8_interpretation_t`.
  __ROSEHIP_ANYWHERE explicit __byte_format(int __kind)
      : __five_bit_exponent(__kind & 1), __fnuz(__kind & 2) {}

  __ROSEHIP_ANYWHERE unsigned __largest() const {
    return __fnuz ? 0x7f : __five_bit_exponent ? 0x7b : 0x7e;
  }

  __ROSEHIP_ANYWHERE int __fraction() const { return __five_bit_exponent ? 2 : 3; }

  // The exponent field that the least normal number has in a wider format.
  template <class _Wide> __ROSEHIP_ANYWHERE int __first_field() const {
    return 1 - _Wide::__least - _Wide::__fraction - (__five_bit_exponent ? 14 : 6) - __fnuz;
  }

  // To nearest, with no upper bound. The general rounding takes several times the instructions.
  template <class _Wide> __ROSEHIP_ANYWHERE unsigned __round(typename _Wide::__bits __size) const {
    using _Bits = typename _Wide::__bits;
    int __above = int(__size >> _Wide::__fraction) - __first_field<_Wide>();
    int __lost = __above >= 0 ? 0 : -__above < __fraction() + 2 ? -__above : __fraction() + 2;
    int __shift = _Wide::__fraction - __fraction() + __lost;
    _Bits __digits = (__size & _Bits(_Wide::__unit - 1)) | _Bits(_Wide::__unit);
    __digits += (_Bits(1) << (__shift - 1)) - 1 + (__digits >> __shift & 1);
    return unsigned(__digits >> __shift) + ((__above > 0 ? __above : 0) << __fraction());
  }

  template <class _Real> __ROSEHIP_ANYWHERE unsigned __encode(_Real __x, bool __saturates) const {
#ifdef __HIP_DEVICE_COMPILE__
    float __as_ocp = __fnuz ? 2 * float(__x) : float(__x);
    bool __fits = __builtin_fabsf(__as_ocp) <= (__five_bit_exponent ? 57344 : 448);
    if (sizeof(_Real) == sizeof(float) && __rosehip_has_byte_floats() &&
        (__saturates && !__fnuz ? __x == __x : __fits)) {
      unsigned __code = __five_bit_exponent ? __rosehip_float_to_e5m2(__as_ocp)
                                            : __rosehip_float_to_e4m3(__as_ocp);
      return __fnuz && __code == 0x80 ? 0 : __code;
    }
#endif
    using _Wide = __format<_Real>;
    unsigned __sign = __to_bits(__x) & _Wide::__sign ? 0x80 : 0;
    unsigned __size = __round<_Wide>(__to_bits(__x) & (_Wide::__sign - 1));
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
#ifdef __HIP_DEVICE_COMPILE__
    if (__rosehip_has_byte_floats() && !__fnuz)
      return __rosehip_half_to_float(__five_bit_exponent ? __bits << 8
                                                         : __rosehip_e4m3_to_half(__bits & 0xff));
    // These bits make a half that is 128 times too small, denormal or not.
    if (__rosehip_has_byte_floats() && !__five_bit_exponent)
      return (__bits & 0xff) == 0x80
                 ? __builtin_nanf("")
                 : 128 * __rosehip_half_to_float(static_cast<signed char>(__bits) * 128 & 0xbf80);
#endif
    if (__fnuz ? __negative && __size == 0 : __size > __largest())
      return __size != 0x7c ? __builtin_nanf("")
             : __negative   ? -__builtin_inff()
                            : __builtin_inff();
    unsigned __first = __first_field<__format<float>>(), __unit = 1u << __fraction();
    float __value =
        __size < __unit
            ? float(__size) * __from_bits<float>((__first - __fraction()) << 23)
            : __from_bits<float>((__size << (23 - __fraction())) + ((__first - 1) << 23));
    return __from_bits<float>(__to_bits(__value) | (__bits & 0x80) << 24);
  }
};

} // namespace __rosehip
