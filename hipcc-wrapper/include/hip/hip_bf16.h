// bfloat16 with CUDA's interface: `__hip_bfloat16` and the pair `__hip_bfloat162`.
#pragma once
#define HIP_INCLUDE_HIP_HIP_BF16_H
#define _HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BF16_H_

#include <hip/detail/narrow.h>

struct __hip_bfloat16_raw {
  unsigned short x;
};

struct alignas(4) __hip_bfloat162_raw {
  unsigned short x, y;
};

struct __hip_bfloat16 {
  __ROSEHIP_NARROW_MEMBERS(__hip_bfloat16)
  __ROSEHIP_NARROW_CONVERSIONS(__hip_bfloat16, __rosehip::__brain16)
};

struct alignas(4) __hip_bfloat162 {
  __hip_bfloat16 x, y;

  __hip_bfloat162() = default;
  __ROSEHIP_ANYWHERE constexpr __hip_bfloat162(const __hip_bfloat16 &__low,
                                               const __hip_bfloat16 &__high)
      : x(__low), y(__high) {}
  __ROSEHIP_ANYWHERE constexpr __hip_bfloat162(const __hip_bfloat162_raw &__raw)
      : x(__hip_bfloat16_raw{__raw.x}), y(__hip_bfloat16_raw{__raw.y}) {}
  __ROSEHIP_ANYWHERE operator __hip_bfloat162_raw() const { return {x.__x, y.__x}; }
  __ROSEHIP_ANYWHERE operator float2() const { return make_float2(x, y); }
};

#define __ROSEHIP_ONE __hip_bfloat16
#define __ROSEHIP_TWO __hip_bfloat162
#define __ROSEHIP_FORMAT __rosehip::__brain16
#define __ROSEHIP_WORD bfloat16
#define __ROSEHIP_OPERATORS 1
// Some programs define `bfloat16` as a macro.
#pragma push_macro("bfloat16")
#undef bfloat16
#include <hip/detail/narrow_functions.h>
#pragma pop_macro("bfloat16")

#define HIPRT_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define HIPRT_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define HIPRT_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define HIPRT_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define HIPRT_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define HIPRT_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define HIPRT_NAN_BF16 __ushort_as_bfloat16(0x7fff)
