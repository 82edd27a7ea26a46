// The approximate single-precision functions.
#pragma once

#include <hip/detail/math.h>

#define __ROSEHIP_NATIVE(_Name)                                                                    \
  extern "C" __ROSEHIP_PURE float __rosehip_cl_native_##_Name##_f32(float);                        \
  __ROSEHIP_DEVICE float __##_Name##f(float __x) { return __rosehip_cl_native_##_Name##_f32(__x); }
__ROSEHIP_NATIVE(cos)
__ROSEHIP_NATIVE(exp)
__ROSEHIP_NATIVE(exp10)
__ROSEHIP_NATIVE(exp2)
__ROSEHIP_NATIVE(log)
__ROSEHIP_NATIVE(log10)
__ROSEHIP_NATIVE(log2)
__ROSEHIP_NATIVE(sin)
__ROSEHIP_NATIVE(tan)
#undef __ROSEHIP_NATIVE

__ROSEHIP_DEVICE float __fdividef(float __x, float __y) {
  return __rosehip_cl_native_divide_f32(__x, __y);
}
__ROSEHIP_DEVICE float fdividef(float __x, float __y) { return __x / __y; }

// ROCm's takes a negative base, which CUDA's and OpenCL's fast forms do not.
__ROSEHIP_DEVICE float __powf(float __x, float __y) {
  if (__y == 0 || __x == 1)
    return 1;
  float __magnitude = ::__exp2f(__y * ::__log2f(::fabs(__x)));
  if (!(__x < 0))
    return __magnitude;
  if (::trunc(__y) != __y)
    return __builtin_nanf("");
  return ::trunc(__y * 0.5f) == __y * 0.5f ? __magnitude : -__magnitude;
}

__ROSEHIP_DEVICE void __sincosf(float __x, float *__sine, float *__cosine) {
  *__sine = ::__sinf(__x);
  *__cosine = ::__cosf(__x);
}

__ROSEHIP_DEVICE float __saturatef(float __x) { return __x > 0 ? ::fmin(__x, 1.0f) : 0.0f; }
