/* Complex numbers as two-element vectors, for C and C++. */
#pragma once
#define HIP_INCLUDE_HIP_HIP_COMPLEX_H

#include <hip/hip_vector_types.h>
#include <hip/host_defines.h>

#ifndef __HIPCC_RTC__
#include <math.h>
#endif

typedef float2 hipFloatComplex;
typedef double2 hipDoubleComplex;
typedef hipFloatComplex hipComplex;

#define __ROSEHIP_COMPLEX_FUNCTION __host__ __device__ static inline __attribute__((unused))

#define __ROSEHIP_COMPLEX(_Pair, _Real, _F)                                                        \
  __ROSEHIP_COMPLEX_FUNCTION _Pair make_##_Pair(_Real __re, _Real __im) {                          \
    return make_##_Real##2(__re, __im);                                                            \
  }                                                                                                \
  __ROSEHIP_COMPLEX_FUNCTION _Real hipCreal##_F(_Pair __z) { return __z.x; }                       \
  __ROSEHIP_COMPLEX_FUNCTION _Real hipCimag##_F(_Pair __z) { return __z.y; }                       \
  __ROSEHIP_COMPLEX_FUNCTION _Real hipCsqabs##_F(_Pair __z) {                                      \
    return __z.x * __z.x + __z.y * __z.y;                                                          \
  }                                                                                                \
  __ROSEHIP_COMPLEX_FUNCTION _Real hipCabs##_F(_Pair __z) { return hypot##_F(__z.x, __z.y); }      \
  __ROSEHIP_COMPLEX_FUNCTION _Pair hipConj##_F(_Pair __z) { return make_##_Pair(__z.x, -__z.y); }  \
  __ROSEHIP_COMPLEX_FUNCTION _Pair hipCadd##_F(_Pair __p, _Pair __q) {                             \
    return make_##_Pair(__p.x + __q.x, __p.y + __q.y);                                             \
  }                                                                                                \
  __ROSEHIP_COMPLEX_FUNCTION _Pair hipCsub##_F(_Pair __p, _Pair __q) {                             \
    return make_##_Pair(__p.x - __q.x, __p.y - __q.y);                                             \
  }                                                                                                \
  __ROSEHIP_COMPLEX_FUNCTION _Pair hipCmul##_F(_Pair __p, _Pair __q) {                             \
    return make_##_Pair(__p.x * __q.x - __p.y * __q.y, __p.y * __q.x + __p.x * __q.y);             \
  }                                                                                                \
  __ROSEHIP_COMPLEX_FUNCTION _Pair hipCfma##_F(_Pair __p, _Pair __q, _Pair __r) {                  \
    return make_##_Pair(__p.x * __q.x + __r.x - __p.y * __q.y,                                     \
                        __p.y * __q.x + __r.y + __p.x * __q.y);                                    \
  }                                                                                                \
  /* The divisor is scaled by a power of two where its square would leave the range. */            \
  __ROSEHIP_COMPLEX_FUNCTION _Pair hipCdiv##_F(_Pair __p, _Pair __q) {                             \
    _Real __size = fabs##_F(__q.x) + fabs##_F(__q.y);                                              \
    _Real __step =                                                                                 \
        sizeof(_Real) == 4 ? (_Real)1.2089258196146292e24 : (_Real)4.149515568880993e180;          \
    _Real __limit = sizeof(_Real) == 4 ? (_Real)1e12 : (_Real)1e100;                               \
    _Real __scale = __size > __limit ? 1 / __step : __size < 1 / __limit ? __step : 1;             \
    _Pair __d = make_##_Pair(__q.x * __scale, __q.y * __scale);                                    \
    _Pair __n = hipCmul##_F(make_##_Pair(__p.x * __scale, __p.y * __scale), hipConj##_F(__d));     \
    return make_##_Pair(__n.x / hipCsqabs##_F(__d), __n.y / hipCsqabs##_F(__d));                   \
  }
__ROSEHIP_COMPLEX(hipFloatComplex, float, f)
__ROSEHIP_COMPLEX(hipDoubleComplex, double, )

__ROSEHIP_COMPLEX_FUNCTION hipComplex make_hipComplex(float __re, float __im) {
  return make_hipFloatComplex(__re, __im);
}
__ROSEHIP_COMPLEX_FUNCTION hipFloatComplex hipComplexDoubleToFloat(hipDoubleComplex __z) {
  return make_hipFloatComplex((float)__z.x, (float)__z.y);
}
__ROSEHIP_COMPLEX_FUNCTION hipDoubleComplex hipComplexFloatToDouble(hipFloatComplex __z) {
  return make_hipDoubleComplex(__z.x, __z.y);
}

#undef __ROSEHIP_COMPLEX
#undef __ROSEHIP_COMPLEX_FUNCTION
