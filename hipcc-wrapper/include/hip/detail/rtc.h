// What a program of hiprtc's has with no `#include`, as in ROCm.
#pragma once

#include <hip/hip_runtime.h>

#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hip/hip_math_constants.h>

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef unsigned long long ullong;

// With no <type_traits>, programs use the one in ROCm's own namespace.
namespace __hip_internal {
template <class _A, class _B> struct is_same {
  static constexpr bool value = __is_same(_A, _B);
};
} // namespace __hip_internal
