/* bfloat16 with the interface of AMD's libraries: `hip_bfloat16`. */
#pragma once
#define _HIP_BFLOAT16_H_
#define _HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BFLOAT16_H_

#ifndef __cplusplus

typedef struct {
  unsigned short data;
} hip_bfloat16;

#else

#include <hip/detail/narrow.h>
#ifndef __HIPCC_RTC__
#include <ostream>
#endif

struct hip_bfloat16 {
  unsigned short data;

  enum truncate_t { truncate };

  hip_bfloat16() = default;
  __ROSEHIP_ANYWHERE explicit hip_bfloat16(float __x)
      : data(__rosehip::__narrow(__rosehip::__brain16(), __x, __rosehip::__rounding::__rn)) {}
  __ROSEHIP_ANYWHERE explicit hip_bfloat16(float __x, truncate_t)
      : data(__rosehip::__narrow(__rosehip::__brain16(), __x, __rosehip::__rounding::__rz)) {}
  __ROSEHIP_ANYWHERE operator float() const {
    return __rosehip::__widen(__rosehip::__brain16(), data);
  }
  __ROSEHIP_ANYWHERE hip_bfloat16 &operator=(const float &__x) { return *this = hip_bfloat16(__x); }

  __ROSEHIP_ANYWHERE static hip_bfloat16 round_to_bfloat16(float __x) { return hip_bfloat16(__x); }
  __ROSEHIP_ANYWHERE static hip_bfloat16 round_to_bfloat16(float __x, truncate_t) {
    return hip_bfloat16(__x, truncate);
  }
};

/* Stream output needs no operator: it goes through the conversion to float. */
#define __ROSEHIP_ARITHMETIC(_Operator)                                                            \
  __ROSEHIP_ANYWHERE hip_bfloat16 operator _Operator(hip_bfloat16 __a, hip_bfloat16 __b) {         \
    return hip_bfloat16(float(__a) _Operator float(__b));                                          \
  }                                                                                                \
  __ROSEHIP_ANYWHERE hip_bfloat16 &operator _Operator## = (hip_bfloat16 & __a, hip_bfloat16 __b) { \
    return __a = __a _Operator __b;                                                                \
  }
#define __ROSEHIP_ADDITIVE(_Operator)                                                              \
  __ROSEHIP_ARITHMETIC(_Operator)                                                                  \
  __ROSEHIP_ANYWHERE hip_bfloat16 operator _Operator(hip_bfloat16 __a) {                           \
    return hip_bfloat16(_Operator float(__a));                                                     \
  }                                                                                                \
  __ROSEHIP_ANYWHERE hip_bfloat16 &operator _Operator##_Operator(hip_bfloat16 &__a) {              \
    return __a = float(__a) _Operator 1;                                                           \
  }                                                                                                \
  __ROSEHIP_ANYWHERE hip_bfloat16 operator _Operator##_Operator(hip_bfloat16 &__a, int) {          \
    hip_bfloat16 __old = __a;                                                                      \
    _Operator##_Operator __a;                                                                      \
    return __old;                                                                                  \
  }
__ROSEHIP_ADDITIVE(+)
__ROSEHIP_ADDITIVE(-)
__ROSEHIP_ARITHMETIC(*)
__ROSEHIP_ARITHMETIC(/)
#undef __ROSEHIP_ADDITIVE
#undef __ROSEHIP_ARITHMETIC

/* Templates, so that a program's own comparisons win. */
#define __ROSEHIP_COMPARISON(_Operator)                                                            \
  __ROSEHIP_NARROW_EXTRA bool operator _Operator(hip_bfloat16 __a, hip_bfloat16 __b) {             \
    return float(__a) _Operator float(__b);                                                        \
  }
__ROSEHIP_COMPARISON(==)
__ROSEHIP_COMPARISON(!=)
__ROSEHIP_COMPARISON(<)
__ROSEHIP_COMPARISON(<=)
__ROSEHIP_COMPARISON(>)
__ROSEHIP_COMPARISON(>=)
#undef __ROSEHIP_COMPARISON

namespace std {
__ROSEHIP_ANYWHERE constexpr bool isinf(hip_bfloat16 __a) { return (__a.data & 0x7fff) == 0x7f80; }
__ROSEHIP_ANYWHERE constexpr bool isnan(hip_bfloat16 __a) { return (__a.data & 0x7fff) > 0x7f80; }
__ROSEHIP_ANYWHERE constexpr bool iszero(hip_bfloat16 __a) { return (__a.data & 0x7fff) == 0; }
} // namespace std

#endif
