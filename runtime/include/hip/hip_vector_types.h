// The vector types, from char1 to double4, and their make_ functions.
//
// A vector of two or four is aligned to its size, and the others to their element.
#pragma once
#define HIP_INCLUDE_HIP_HIP_VECTOR_TYPES_H
#include <hip/hip_common.h>
#include <hip/host_defines.h>

#ifndef __HOST_DEVICE__
#define __HOST_DEVICE__ __host__ __device__
#endif
#ifdef __clang__
#define __HIP_USE_NATIVE_VECTOR__ 1
#define __NATIVE_VECTOR__(n, T) T __attribute__((ext_vector_type(n)))
#else
#define __NATIVE_VECTOR__(n, T) T[n]
#endif

#ifdef __cplusplus
#include <hip/api/vector_operators.h>

#define __HIP_VECTOR_TYPES(name, T)                                                                \
  typedef HIP_vector_type<T, 1> name##1;                                                           \
  typedef HIP_vector_type<T, 2> name##2;                                                           \
  typedef HIP_vector_type<T, 3> name##3;                                                           \
  typedef HIP_vector_type<T, 4> name##4;
#define __HIP_MAKER(type, parameters, ...)                                                         \
  static inline constexpr __host__ __device__ type make_##type parameters {                        \
    return type(__VA_ARGS__);                                                                      \
  }
#else
#define __HIP_VECTOR_TYPES(name, T)                                                                \
  typedef struct {                                                                                 \
    T x;                                                                                           \
  } name##1;                                                                                       \
  typedef struct __align__(2 * sizeof(T)) {                                                        \
    T x, y;                                                                                        \
  } name##2;                                                                                       \
  typedef struct {                                                                                 \
    T x, y, z;                                                                                     \
  } name##3;                                                                                       \
  typedef struct __align__(4 * sizeof(T)) {                                                        \
    T x, y, z, w;                                                                                  \
  } name##4;
#define __HIP_MAKER(type, parameters, ...)                                                         \
  static inline type make_##type parameters {                                                      \
    type result = {__VA_ARGS__};                                                                   \
    return result;                                                                                 \
  }
#endif

#define __HIP_VECTORS(name, T)                                                                     \
  __HIP_VECTOR_TYPES(name, T)                                                                      \
  __HIP_MAKER(name##1, (T x), x)                                                                   \
  __HIP_MAKER(name##2, (T x, T y), x, y)                                                           \
  __HIP_MAKER(name##3, (T x, T y, T z), x, y, z)                                                   \
  __HIP_MAKER(name##4, (T x, T y, T z, T w), x, y, z, w)

__HIP_VECTORS(char, char)
__HIP_VECTORS(uchar, unsigned char)
__HIP_VECTORS(short, short)
__HIP_VECTORS(ushort, unsigned short)
__HIP_VECTORS(int, int)
__HIP_VECTORS(uint, unsigned int)
__HIP_VECTORS(long, long)
__HIP_VECTORS(ulong, unsigned long)
__HIP_VECTORS(longlong, long long)
__HIP_VECTORS(ulonglong, unsigned long long)
__HIP_VECTORS(float, float)
__HIP_VECTORS(double, double)

#undef __HIP_VECTORS
#undef __HIP_MAKER
#undef __HIP_VECTOR_TYPES
