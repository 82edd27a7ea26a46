// `min` and `max` in the global namespace.
#pragma once

#include <hip/detail/base.h>

#ifdef __HIP_NO_HOST_MIN_MAX_IN_GLOBAL_NAMESPACE__
#define __ROSEHIP_MIXED __ROSEHIP_DEVICE
#else
#define __ROSEHIP_MIXED __ROSEHIP_ANYWHERE
__host__ inline int min(int __a, int __b) { return __b < __a ? __b : __a; }
__host__ inline int max(int __a, int __b) { return __a < __b ? __b : __a; }
#endif

namespace __rosehip {
template <class _A, class _B>
using __common = decltype(__when<__number<_A>::__any, _A>() + __when<__number<_B>::__any, _B>());
} // namespace __rosehip

// The last form converts as arithmetic does. It is the least special, so it gives way to
// `std::min` and to a program's own.
#define __ROSEHIP_EXTREME(_Name, _Test)                                                            \
  namespace __rosehip {                                                                            \
  template <class _Type> __ROSEHIP_ANYWHERE _Type __##_Name##imum(_Type __a, _Type __b) {          \
    return __a _Test __b ? __a : __b;                                                              \
  }                                                                                                \
  __ROSEHIP_ANYWHERE float __##_Name##imum(float __a, float __b) {                                 \
    return __builtin_f##_Name##f(__a, __b);                                                        \
  }                                                                                                \
  __ROSEHIP_ANYWHERE double __##_Name##imum(double __a, double __b) {                              \
    return __builtin_f##_Name(__a, __b);                                                           \
  }                                                                                                \
  }                                                                                                \
  __ROSEHIP_DEVICE int _Name(int __a, int __b) { return __rosehip::__##_Name##imum(__a, __b); }    \
  __ROSEHIP_DEVICE float _Name(float __a, float __b) {                                             \
    return __rosehip::__##_Name##imum(__a, __b);                                                   \
  }                                                                                                \
  __ROSEHIP_DEVICE double _Name(double __a, double __b) {                                          \
    return __rosehip::__##_Name##imum(__a, __b);                                                   \
  }                                                                                                \
  template <class _Type> __ROSEHIP_DEVICE _Type _Name(_Type __a, _Type __b) {                      \
    return __rosehip::__##_Name##imum(__a, __b);                                                   \
  }                                                                                                \
  template <class _A, class _B, class _Common = __rosehip::__common<_A, _B>>                       \
  __ROSEHIP_MIXED _Common _Name(_A __a, _B __b) {                                                  \
    return __rosehip::__##_Name##imum(static_cast<_Common>(__a), static_cast<_Common>(__b));       \
  }

__ROSEHIP_EXTREME(min, <)
__ROSEHIP_EXTREME(max, >)

#undef __ROSEHIP_EXTREME
#undef __ROSEHIP_MIXED
