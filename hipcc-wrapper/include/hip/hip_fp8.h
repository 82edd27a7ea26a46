// The 8-bit floating-point storage types: OCP's, and AMD's FNUZ ones, which have no infinity, one
// zero and one NaN.
#pragma once
#define HIP_INCLUDE_HIP_HIP_FP8_H
#define _HIP_INCLUDE_HIP_AMD_DETAIL_HIP_FP8_H_

#include <hip/detail/byte_format.h>
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

#define HIP_FP8_TYPE_OCP 1
#define HIP_FP8_TYPE_FNUZ 1

enum __hip_fp8_interpretation_t { __HIP_E4M3, __HIP_E5M2, __HIP_E4M3_FNUZ, __HIP_E5M2_FNUZ };
enum __hip_saturation_t { __HIP_NOSAT, __HIP_SATFINITE };

typedef unsigned char __hip_fp8_storage_t;
typedef unsigned short __hip_fp8x2_storage_t;
typedef unsigned int __hip_fp8x4_storage_t;

#define __ROSEHIP_TO_BYTES(_Name, _One, _PairName, _Two, ...)                                      \
  __ROSEHIP_ANYWHERE __hip_fp8_storage_t __hip_cvt_##_Name##_to_fp8(                               \
      _One __a, __hip_saturation_t __saturation, __hip_fp8_interpretation_t __kind) {              \
    return __hip_fp8_storage_t(                                                                    \
        __rosehip::__byte_format(__kind).__encode(__VA_ARGS__, __saturation));                     \
  }                                                                                                \
  __ROSEHIP_ANYWHERE __hip_fp8x2_storage_t __hip_cvt_##_PairName##_to_fp8x2(                       \
      _Two __a, __hip_saturation_t __saturation, __hip_fp8_interpretation_t __kind) {              \
    return __hip_fp8x2_storage_t(__hip_cvt_##_Name##_to_fp8(_One{__a.x}, __saturation, __kind) |   \
                                 __hip_cvt_##_Name##_to_fp8(_One{__a.y}, __saturation, __kind)     \
                                     << 8);                                                        \
  }
__ROSEHIP_TO_BYTES(float, float, float2, float2, __a)
__ROSEHIP_TO_BYTES(double, double, double2, double2, __a)
__ROSEHIP_TO_BYTES(halfraw, __half_raw, halfraw2, __half2_raw, __half2float(__a))
__ROSEHIP_TO_BYTES(bfloat16raw, __hip_bfloat16_raw, bfloat16raw2, __hip_bfloat162_raw,
                   __bfloat162float(__a))
#undef __ROSEHIP_TO_BYTES

__ROSEHIP_ANYWHERE __half_raw __hip_cvt_fp8_to_halfraw(__hip_fp8_storage_t __a,
                                                       __hip_fp8_interpretation_t __kind) {
  return __float2half(__rosehip::__byte_format(__kind).__decode(__a));
}
__ROSEHIP_ANYWHERE __half2_raw __hip_cvt_fp8x2_to_halfraw2(__hip_fp8x2_storage_t __a,
                                                           __hip_fp8_interpretation_t __kind) {
  __rosehip::__byte_format __format(__kind);
  return __floats2half2_rn(__format.__decode(__a), __format.__decode(__a >> 8u));
}

namespace __rosehip {

// Values side by side in `_Storage`, the first in the lowest byte.
template <__hip_fp8_interpretation_t _Kind, class _Storage> struct __bytes {
  static constexpr __hip_saturation_t __default_saturation = __HIP_SATFINITE;
  static constexpr __hip_fp8_interpretation_t __default_interpret = _Kind;
  static constexpr unsigned __we = 4 + (_Kind & 1), __wm = 7 - __we;
  _Storage __x;

  template <class... _Reals> __ROSEHIP_ANYWHERE void __set(_Reals... __values) {
    const unsigned __codes[] = {__byte_format(_Kind).__encode(__values, __default_saturation)...};
    __x = 0;
    for (unsigned __index = 0; __index < sizeof(_Storage); ++__index)
      __x |= _Storage(__codes[__index] << 8 * __index);
  }
  __ROSEHIP_ANYWHERE float __get(unsigned __index) const {
    return __byte_format(_Kind).__decode(unsigned(__x) >> 8 * __index);
  }
};

template <__hip_fp8_interpretation_t _Kind>
struct __one_byte : __bytes<_Kind, __hip_fp8_storage_t> {
  __one_byte() = default;
  // An integer that a float would round is beyond every format's range anyway.
  template <class _Integer, class = __when<__number<_Integer>::__integer>>
  __ROSEHIP_ANYWHERE __one_byte(_Integer __a) {
    this->__set(float(__a));
  }
  __ROSEHIP_ANYWHERE __one_byte(float __a) { this->__set(__a); }
  __ROSEHIP_ANYWHERE __one_byte(double __a) { this->__set(__a); }
  __ROSEHIP_ANYWHERE __one_byte(__half __a) { this->__set(__half2float(__a)); }
  __ROSEHIP_ANYWHERE __one_byte(__hip_bfloat16 __a) { this->__set(__bfloat162float(__a)); }
  __ROSEHIP_ANYWHERE operator float() const { return this->__get(0); }
  __ROSEHIP_ANYWHERE operator __half() const { return __float2half(this->__get(0)); }
  __ROSEHIP_ANYWHERE operator __hip_bfloat16() const { return __float2bfloat16(this->__get(0)); }
};

template <__hip_fp8_interpretation_t _Kind>
struct __two_bytes : __bytes<_Kind, __hip_fp8x2_storage_t> {
  __two_bytes() = default;
  __ROSEHIP_ANYWHERE __two_bytes(float2 __a) { this->__set(__a.x, __a.y); }
  __ROSEHIP_ANYWHERE __two_bytes(double2 __a) { this->__set(__a.x, __a.y); }
  __ROSEHIP_ANYWHERE __two_bytes(__half2 __a) : __two_bytes(__half22float2(__a)) {}
  __ROSEHIP_ANYWHERE __two_bytes(__hip_bfloat162 __a) : __two_bytes(__bfloat1622float2(__a)) {}
  __ROSEHIP_ANYWHERE operator float2() const { return make_float2(this->__get(0), this->__get(1)); }
  __ROSEHIP_ANYWHERE operator __half2() const {
    return __floats2half2_rn(this->__get(0), this->__get(1));
  }
};

template <__hip_fp8_interpretation_t _Kind>
struct __four_bytes : __bytes<_Kind, __hip_fp8x4_storage_t> {
  __four_bytes() = default;
  __ROSEHIP_ANYWHERE __four_bytes(float4 __a) { this->__set(__a.x, __a.y, __a.z, __a.w); }
  __ROSEHIP_ANYWHERE __four_bytes(double4 __a) { this->__set(__a.x, __a.y, __a.z, __a.w); }
  template <class _Pair> __ROSEHIP_ANYWHERE __four_bytes(_Pair __a, _Pair __b) {
    this->__set(__low2float(__a), __high2float(__a), __low2float(__b), __high2float(__b));
  }
  __ROSEHIP_ANYWHERE operator float4() const {
    return make_float4(this->__get(0), this->__get(1), this->__get(2), this->__get(3));
  }
};

} // namespace __rosehip

#define __ROSEHIP_BYTE_TYPE(_Name, _Base, _Kind)                                                   \
  struct _Name : __rosehip::_Base<_Kind> {                                                         \
    using __rosehip::_Base<_Kind>::_Base;                                                          \
  };
#define __ROSEHIP_BYTE_TYPES(_Name, _Kind)                                                         \
  __ROSEHIP_BYTE_TYPE(__hip_fp8_##_Name, __one_byte, _Kind)                                        \
  __ROSEHIP_BYTE_TYPE(__hip_fp8x2_##_Name, __two_bytes, _Kind)                                     \
  __ROSEHIP_BYTE_TYPE(__hip_fp8x4_##_Name, __four_bytes, _Kind)
__ROSEHIP_BYTE_TYPES(e4m3, __HIP_E4M3)
__ROSEHIP_BYTE_TYPES(e5m2, __HIP_E5M2)
__ROSEHIP_BYTE_TYPES(e4m3_fnuz, __HIP_E4M3_FNUZ)
__ROSEHIP_BYTE_TYPES(e5m2_fnuz, __HIP_E5M2_FNUZ)
#undef __ROSEHIP_BYTE_TYPES
#undef __ROSEHIP_BYTE_TYPE
