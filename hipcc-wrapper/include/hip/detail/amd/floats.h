// AMD's built-ins for floating-point numbers. Those that approximate are at least as exact here.
#pragma once

#include <hip/detail/amd/common.h>
#include <hip/detail/byte_format.h>
#include <hip/detail/math_fast.h>

namespace __rosehip {

// The mask has a bit for each class, in the order of `__builtin_isfpclass`.
template <int _Class = 512, class _Real>
__ROSEHIP_DEVICE __when<_Class == 0, bool> __is_among(_Real, int) {
  return false;
}
template <int _Class = 512, class _Real>
__ROSEHIP_DEVICE __when<_Class != 0, bool> __is_among(_Real __x, int __mask) {
  return (__mask & _Class && __builtin_isfpclass(__x, _Class)) ||
         __is_among<_Class / 2>(__x, __mask);
}

// `__x - floor(__x)`, which stays below 1.
template <class _Real> __ROSEHIP_DEVICE _Real __above_floor(_Real __x) {
  _Real __rest = __x - __builtin_elementwise_floor(__x);
  double __gap = sizeof(_Real) == 2 ? 0x800 : sizeof(_Real) == 4 ? 0x1000000 : 0x20000000000000;
  return __rest == 1 ? _Real(1 - 1 / __gap) : __rest;
}

__ROSEHIP_DEVICE float __median(float __a, float __b, float __c) {
  float __lesser = ::fmin(__a, __b);
  if (__a != __a || __b != __b || __c != __c)
    return ::fmin(__lesser, __c);
  return ::fmax(__lesser, ::fmin(::fmax(__a, __b), __c));
}

// A NaN gives 0.
__ROSEHIP_DEVICE int __rounded_within(float __x, float __least, float __most) {
  return int(::rint(__clamp(__x, __least, __most)));
}

// The axis of a cube's face: 0 for x, 1 for y and 2 for z.
__ROSEHIP_DEVICE int __major_axis(float __x, float __y, float __z) {
  float __along_x = ::fabs(__x), __along_y = ::fabs(__y), __along_z = ::fabs(__z);
  return __along_z >= __along_x && __along_z >= __along_y ? 2 : __along_y >= __along_x;
}

__ROSEHIP_DEVICE float __from_brain(short __bits) { return __bit_cast<float>(__u32(__bits) << 16); }

// gfx940 to gfx942 have the FNUZ formats, and later GPUs OCP's.
__ROSEHIP_DEVICE __byte_format __native_bytes(bool __five_bit_exponent) {
#if defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__)
  return __byte_format(2 + __five_bit_exponent);
#else
  return __byte_format(__five_bit_exponent);
#endif
}

} // namespace __rosehip

namespace __rosehip_amd {

typedef __rosehip::__vector_of<_Float16, 2> __two_halves;
typedef __rosehip::__vector_of<float, 2> __two_floats;

#define __ROSEHIP_OF_ONE(_Name, _Type, _Wide, ...)                                                 \
  __ROSEHIP_BUILTIN(_Type, _Name)(_Type __operand) {                                               \
    _Wide __x = __operand;                                                                         \
    return _Type(__VA_ARGS__);                                                                     \
  }
// The suffixes are none for `double`, `f` for `float` and `h` for `_Float16`.
#define __ROSEHIP_EACH_WIDTH(_Suffix, _Type, _Wide, _Exponent)                                     \
  __ROSEHIP_OF_ONE(rcp##_Suffix, _Type, _Wide, 1 / __x)                                            \
  __ROSEHIP_OF_ONE(sqrt##_Suffix, _Type, _Wide, ::sqrt(__x))                                       \
  __ROSEHIP_OF_ONE(rsq##_Suffix, _Type, _Wide, ::rsqrt(__x))                                       \
  __ROSEHIP_OF_ONE(fract##_Suffix, _Type, _Type, __rosehip::__above_floor(__x))                    \
  __ROSEHIP_BUILTIN(_Type, frexp_mant##_Suffix)(_Type __x) {                                       \
    int __exponent;                                                                                \
    return _Type(::frexp(_Wide(__x), &__exponent));                                                \
  }                                                                                                \
  __ROSEHIP_BUILTIN(_Exponent, frexp_exp##_Suffix)(_Type __x) {                                    \
    int __exponent;                                                                                \
    return ::isfinite(::frexp(_Wide(__x), &__exponent)) ? _Exponent(__exponent) : 0;               \
  }                                                                                                \
  __ROSEHIP_BUILTIN(_Type, ldexp##_Suffix)(_Type __x, int __exponent) {                            \
    return _Type(::ldexp(_Wide(__x), __exponent));                                                 \
  }                                                                                                \
  __ROSEHIP_BUILTIN(bool, class##_Suffix)(_Type __x, int __mask) {                                 \
    return __rosehip::__is_among(__x, __mask);                                                     \
  }
__ROSEHIP_EACH_WIDTH(, double, double, int)
__ROSEHIP_EACH_WIDTH(f, float, float, int)
__ROSEHIP_EACH_WIDTH(h, _Float16, float, short)
#undef __ROSEHIP_EACH_WIDTH

// An angle is in turns, and a logarithm to the base 2.
#define __ROSEHIP_WAVES(_Suffix, _Type)                                                            \
  __ROSEHIP_OF_ONE(sin##_Suffix, _Type, float, ::sinpi(2 * __x))                                   \
  __ROSEHIP_OF_ONE(cos##_Suffix, _Type, float, ::cospi(2 * __x))                                   \
  __ROSEHIP_OF_ONE(tanh##_Suffix, _Type, float, ::tanh(__x))
__ROSEHIP_WAVES(f, float)
__ROSEHIP_WAVES(h, _Float16)
__ROSEHIP_WAVES(_bf16, __bf16)
#undef __ROSEHIP_WAVES
__ROSEHIP_OF_ONE(exp2f, float, float, ::exp2(__x))
__ROSEHIP_OF_ONE(logf, float, float, ::log2(__x))
__ROSEHIP_OF_ONE(log_clampf, float, float,
                 __rosehip::__clamp(::log2(__x), -__FLT_MAX__, __FLT_MAX__))
__ROSEHIP_OF_ONE(rsq_clampf, float, float,
                 __rosehip::__clamp(::rsqrt(__x), -__FLT_MAX__, __FLT_MAX__))
__ROSEHIP_OF_ONE(rsq_clamp, double, double,
                 __rosehip::__clamp(::rsqrt(__x), -__DBL_MAX__, __DBL_MAX__))
__ROSEHIP_OF_ONE(exp2_bf16, __bf16, float, ::exp2(__x))
__ROSEHIP_OF_ONE(log_bf16, __bf16, float, ::log2(__x))
__ROSEHIP_OF_ONE(rcp_bf16, __bf16, float, 1 / __x)
__ROSEHIP_OF_ONE(rsq_bf16, __bf16, float, ::rsqrt(__x))
__ROSEHIP_OF_ONE(sqrt_bf16, __bf16, float, ::sqrt(__x))
#undef __ROSEHIP_OF_ONE

__ROSEHIP_BUILTIN(float, fmed3f)(float __a, float __b, float __c) {
  return __rosehip::__median(__a, __b, __c);
}
__ROSEHIP_BUILTIN(_Float16, fmed3h)(_Float16 __a, _Float16 __b, _Float16 __c) {
  return _Float16(__rosehip::__median(__a, __b, __c));
}

// Where a direction meets a cube: twice its major part, the face, and two coordinates on that.
#define __ROSEHIP_CUBE(_Name, _OnX, _OnY, _OnZ)                                                    \
  __ROSEHIP_BUILTIN(float, cube##_Name)(float __x, float __y, float __z) {                         \
    int __axis = __rosehip::__major_axis(__x, __y, __z);                                           \
    return __axis == 0 ? (_OnX) : __axis == 1 ? (_OnY) : (_OnZ);                                   \
  }
__ROSEHIP_CUBE(ma, 2 * __x, 2 * __y, 2 * __z)
__ROSEHIP_CUBE(id, 0.f + (__x < 0), 2.f + (__y < 0), 4.f + (__z < 0))
__ROSEHIP_CUBE(sc, __x < 0 ? __z : -__z, __x, __z < 0 ? -__x : __x)
__ROSEHIP_CUBE(tc, -__y, __y < 0 ? -__z : __z, -__y)
#undef __ROSEHIP_CUBE

__ROSEHIP_BUILTIN(float, cvt_off_f32_i4)(int __x) {
  return float(__rosehip::__field(unsigned(__x), 0, 4, true)) / 16;
}
__ROSEHIP_BUILTIN(unsigned, cvt_pk_u8_f32)(float __x, unsigned __byte, unsigned __word) {
  return __rosehip::__with_field(__word, 8 * (__byte & 3), 8,
                                 unsigned(__rosehip::__rounded_within(__x, 0, 255)));
}
__ROSEHIP_BUILTIN(auto, cvt_pknorm_i16)(float __a, float __b) -> __rosehip::__vector_of<short, 2> {
  using __rosehip::__rounded_within;
  return {short(__rounded_within(32767 * __a, -32767, 32767)),
          short(__rounded_within(32767 * __b, -32767, 32767))};
}
__ROSEHIP_BUILTIN(auto, cvt_pknorm_u16)(float __a, float __b)
    -> __rosehip::__vector_of<unsigned short, 2> {
  using __rosehip::__rounded_within;
  return {static_cast<unsigned short>(__rounded_within(65535 * __a, 0, 65535)),
          static_cast<unsigned short>(__rounded_within(65535 * __b, 0, 65535))};
}
__ROSEHIP_BUILTIN(auto, cvt_pkrtz)(float __a, float __b) -> __rosehip::__vector_of<__fp16, 2> {
  using namespace __rosehip;
  return __bit_cast<__vector_of<__fp16, 2>>(
      __two_halves{__to_half(__a, __rounding::__rz), __to_half(__b, __rounding::__rz)});
}

// Any vector of two 16-bit floats serves. `__clamps` keeps the result between 0 and 1.
template <class _Pair>
__ROSEHIP_BUILTIN(float, fdot2)(_Pair __a, _Pair __b, float __sum, bool __clamps) {
  float __total = ::fma(float(__a[0]), float(__b[0]), ::fma(float(__a[1]), float(__b[1]), __sum));
  return __clamps ? ::__saturatef(__total) : __total;
}
template <class _Pair>
__ROSEHIP_BUILTIN(float, fdot2c_f32_bf16)(_Pair __a, _Pair __b, float __sum, bool __clamps) {
  return __builtin_amdgcn_fdot2(__a, __b, __sum, __clamps);
}
template <class _Pair>
__ROSEHIP_BUILTIN(_Float16, fdot2_f16_f16)(_Pair __a, _Pair __b, _Float16 __sum) {
  return _Float16(__builtin_amdgcn_fdot2(__a, __b, __sum, false));
}
template <class _Pair>
__ROSEHIP_BUILTIN(float, fdot2_f32_bf16)(_Pair __a, _Pair __b, float __sum, bool __clamps) {
  using namespace __rosehip;
  return __builtin_amdgcn_fdot2(__bit_cast<__vector_of<__bf16, 2>>(__a),
                                __bit_cast<__vector_of<__bf16, 2>>(__b), __sum, __clamps);
}
template <class _Pair>
__ROSEHIP_BUILTIN(short, fdot2_bf16_bf16)(_Pair __a, _Pair __b, short __sum) {
  float __total = __builtin_amdgcn_fdot2_f32_bf16(__a, __b, __rosehip::__from_brain(__sum), false);
  return short(__rosehip_float_to_brain(__total));
}

// `fp8` has four bits of exponent, and `bf8` five. A number that is too large does not saturate.
#define __ROSEHIP_BYTES(_Name, _IsWide)                                                            \
  __ROSEHIP_BUILTIN(float, cvt_f32_##_Name)(int __word, int __byte) {                              \
    return __rosehip::__native_bytes(_IsWide).__decode(unsigned(__word) >> 8 * __byte & 0xff);     \
  }                                                                                                \
  __ROSEHIP_BUILTIN(_Float16, cvt_f16_##_Name)(int __word, int __byte) {                           \
    return _Float16(__builtin_amdgcn_cvt_f32_##_Name(__word, __byte));                             \
  }                                                                                                \
  __ROSEHIP_BUILTIN(auto, cvt_pk_f32_##_Name)(int __word, bool __upper)                            \
      ->__rosehip::__vector_of<float, 2> {                                                         \
    return {__builtin_amdgcn_cvt_f32_##_Name(__word, 2 * __upper),                                 \
            __builtin_amdgcn_cvt_f32_##_Name(__word, 2 * __upper + 1)};                            \
  }                                                                                                \
  __ROSEHIP_BUILTIN(__two_halves, cvt_pk_f16_##_Name)(short __pair) {                              \
    return __builtin_convertvector(__builtin_amdgcn_cvt_pk_f32_##_Name(__pair, false),             \
                                   __two_halves);                                                  \
  }                                                                                                \
  __ROSEHIP_BUILTIN(int, cvt_pk_##_Name##_f32)(float __a, float __b, int __word, bool __upper) {   \
    __rosehip::__byte_format __format = __rosehip::__native_bytes(_IsWide);                        \
    unsigned __pair = __format.__encode(__a, false) | __format.__encode(__b, false) << 8;          \
    return int(__rosehip::__with_field(unsigned(__word), 16 * __upper, 16, __pair));               \
  }                                                                                                \
  template <class _Pair> __ROSEHIP_BUILTIN(short, cvt_pk_##_Name##_f16)(_Pair __pair) {            \
    return short(__builtin_amdgcn_cvt_pk_##_Name##_f32(__pair[0], __pair[1], 0, false));           \
  }
__ROSEHIP_BYTES(fp8, false)
__ROSEHIP_BYTES(bf8, true)
#undef __ROSEHIP_BYTES

#define __ROSEHIP_BYTE_DOT(_A, _B)                                                                 \
  __ROSEHIP_BUILTIN(float, dot4_f32_##_A##_##_B)(unsigned __a, unsigned __b, float __sum) {        \
    for (int __at = 0; __at < 4; ++__at)                                                           \
      __sum += __builtin_amdgcn_cvt_f32_##_A(int(__a), __at) *                                     \
               __builtin_amdgcn_cvt_f32_##_B(int(__b), __at);                                      \
    return __sum;                                                                                  \
  }
__ROSEHIP_BYTE_DOT(fp8, fp8)
__ROSEHIP_BYTE_DOT(fp8, bf8)
__ROSEHIP_BYTE_DOT(bf8, fp8)
__ROSEHIP_BYTE_DOT(bf8, bf8)
#undef __ROSEHIP_BYTE_DOT

} // namespace __rosehip_amd
