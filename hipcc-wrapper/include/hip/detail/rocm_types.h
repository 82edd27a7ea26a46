// The types and traits that ROCm's headers define for themselves, and that programs use too.
#pragma once

// Some programs define these as macros.
#ifndef uchar
typedef unsigned char uchar;
#endif
#ifndef ushort
typedef unsigned short ushort;
#endif
#ifndef uint
typedef unsigned int uint;
#endif
#ifndef ulong
typedef unsigned long ulong;
#endif
#ifndef ullong
typedef unsigned long long ullong;
#endif

typedef __SIZE_TYPE__ __hip_size_t;

#define __ROSEHIP_SIZED(_Bits, _Type)                                                              \
  typedef signed _Type __hip_int##_Bits##_t;                                                       \
  typedef unsigned _Type __hip_uint##_Bits##_t;                                                    \
  namespace __hip_internal {                                                                       \
  typedef signed _Type int##_Bits##_t;                                                             \
  typedef unsigned _Type uint##_Bits##_t;                                                          \
  }
__ROSEHIP_SIZED(8, char)
__ROSEHIP_SIZED(16, short)
__ROSEHIP_SIZED(32, int)
__ROSEHIP_SIZED(64, long long)
#undef __ROSEHIP_SIZED

namespace __hip_internal {
#include <hip/detail/basic_traits.h>

template <class _Type> struct is_standard_layout : bool_constant<__is_standard_layout(_Type)> {};
template <class _Type> struct is_trivial : bool_constant<__is_trivial(_Type)> {};
template <bool, class _IfTrue, class> struct conditional {
  using type = _IfTrue;
};
template <class _IfTrue, class _IfFalse> struct conditional<false, _IfTrue, _IfFalse> {
  using type = _IfFalse;
};
} // namespace __hip_internal
