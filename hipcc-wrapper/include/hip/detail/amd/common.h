// What the functions of AMD's compiler and device libraries build on.
//
// clang knows the `__builtin_amdgcn_` names, and would make AMD's instructions of them. It looks
// for a built-in only when it finds no declaration, so those in `__rosehip_amd` take their place.
#pragma once

#include <hip/detail/primitives.h>
#include <hip/detail/rounding.h>

inline namespace __rosehip_amd {}

// The attribute makes it win where a program declares the built-in itself, as rocPRIM does.
#define __ROSEHIP_BUILTIN(_Result, _Name)                                                          \
  __attribute__((enable_if(true, ""))) __ROSEHIP_DEVICE _Result __builtin_amdgcn_##_Name
// Programs declare the libraries' functions again, with this attribute.
#define __ROSEHIP_CONST __ROSEHIP_DEVICE __attribute__((const))
// A kernel that calls such a function is refused, with its name.
#define __ROSEHIP_REFUSED(_Name) __asm__("__rosehip_refused_" #_Name)

namespace __rosehip {

template <class _Element, int _Count>
using __vector_of = _Element __attribute__((ext_vector_type(_Count)));

template <class _Type> __ROSEHIP_DEVICE _Type __clamp(_Type __x, _Type __least, _Type __most) {
  return __x < __least ? __least : __x > __most ? __most : __x;
}

// `__width` bits of a word, from 1 to 32 of them, with their sign if `__has_sign`.
__ROSEHIP_DEVICE int __field(__u32 __word, int __first, int __width, bool __has_sign = false) {
  __u32 __raised = __word << (32 - __first - __width);
  return __has_sign ? int(__raised) >> (32 - __width) : int(__raised >> (32 - __width));
}

__ROSEHIP_DEVICE __u32 __with_field(__u32 __word, int __first, int __width, __u32 __value) {
  __u32 __mask = ~0u >> (32 - __width) << __first;
  return (__word & ~__mask) | (__value << __first & __mask);
}

__ROSEHIP_DEVICE _Float16 __to_half(double __x, __rounding __mode) {
  return __bit_cast<_Float16>(__repack<__binary16, __format<double>>(__to_bits(__x), __mode));
}

} // namespace __rosehip
