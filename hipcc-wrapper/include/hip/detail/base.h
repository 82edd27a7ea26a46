// What the other headers build on. It needs no standard header, because hiprtc has none.
// Every inner name is reserved, so that no macro or function of a program can reach it.
#pragma once

#include <hip/host_defines.h>

#define __ROSEHIP_DEVICE static __device__ inline __attribute__((always_inline, unused))
#define __ROSEHIP_ANYWHERE __host__ __device__ inline __attribute__((always_inline))
#define __ROSEHIP_MEMBER __device__ __attribute__((always_inline))
// Too long to repeat at every call.
#define __ROSEHIP_LONG static __device__ inline __attribute__((unused))
#define __ROSEHIP_COLD static __device__ inline __attribute__((noinline, cold, unused))
// For what ROCm lacks or hides, so that programs define it: their function wins over a template.
#define __ROSEHIP_OPTIONAL template <class = void> __ROSEHIP_DEVICE

namespace __rosehip {

using __u32 = unsigned int;
using __u64 = unsigned long long;
using __size = __SIZE_TYPE__;

template <bool _Condition, class _Type> struct __condition {};
template <class _Type> struct __condition<true, _Type> {
  using __type = _Type;
};
template <bool _Condition, class _Type = void>
using __when = typename __condition<_Condition, _Type>::__type;

template <class _Type> struct __number {
  static constexpr bool __integer = false, __any = false;
};
#define __ROSEHIP_NUMBER(_Type, _Integer)                                                          \
  template <> struct __number<_Type> {                                                             \
    static constexpr bool __integer = _Integer, __any = true;                                      \
  };
__ROSEHIP_NUMBER(bool, true)
__ROSEHIP_NUMBER(char, true)
__ROSEHIP_NUMBER(signed char, true)
__ROSEHIP_NUMBER(unsigned char, true)
__ROSEHIP_NUMBER(short, true)
__ROSEHIP_NUMBER(unsigned short, true)
__ROSEHIP_NUMBER(int, true)
__ROSEHIP_NUMBER(unsigned int, true)
__ROSEHIP_NUMBER(long, true)
__ROSEHIP_NUMBER(unsigned long, true)
__ROSEHIP_NUMBER(long long, true)
__ROSEHIP_NUMBER(unsigned long long, true)
__ROSEHIP_NUMBER(float, false)
__ROSEHIP_NUMBER(double, false)
#undef __ROSEHIP_NUMBER

template <class _To, class _From> __ROSEHIP_ANYWHERE _To __bit_cast(_From __from) {
  static_assert(sizeof(_To) == sizeof(_From), "a bit cast keeps the size");
  _To __to;
  __builtin_memcpy(static_cast<void *>(&__to), &__from, sizeof __to);
  return __to;
}

} // namespace __rosehip
