// The types that kernels compute in, and how they read and write each stored type.
#pragma once
#include "sparse/operations.h"
#include <hip/hip_runtime.h>
#include <type_traits>

#define DEVICE_INLINE __device__ inline __attribute__((always_inline))

namespace rosehip::sparse {

template <class R> struct Complex {
  R re, im;

  __device__ Complex(R re = 0, R im = 0) : re(re), im(im) {}
  __device__ bool operator==(const Complex &b) const { return re == b.re && im == b.im; }
  __device__ Complex operator+(Complex b) const { return {re + b.re, im + b.im}; }
  __device__ Complex operator-(Complex b) const { return {re - b.re, im - b.im}; }
  __device__ Complex operator*(Complex b) const {
    return {re * b.re - im * b.im, re * b.im + im * b.re};
  }
  // Scaled, so that the square of the divisor cannot overflow.
  __device__ Complex operator/(Complex b) const {
    R scale = fmax(fabs(b.re), fabs(b.im));
    Complex unit(b.re / scale, -b.im / scale), product = *this * unit;
    R norm = b.re * unit.re - b.im * unit.im;
    return {product.re / norm, product.im / norm};
  }
};

template <class T> DEVICE_INLINE T conjugate(T value) { return value; }
template <class R> DEVICE_INLINE Complex<R> conjugate(Complex<R> z) { return {z.re, -z.im}; }

template <class T> DEVICE_INLINE T magnitude(T value) { return fabs(value); }
template <class R> DEVICE_INLINE R magnitude(Complex<R> z) { return hypot(z.re, z.im); }

template <class T> DEVICE_INLINE void add_atomically(T *sum, T value) { atomicAdd(sum, value); }
template <class R> DEVICE_INLINE void add_atomically(Complex<R> *sum, Complex<R> z) {
  atomicAdd(&sum->re, z.re);
  atomicAdd(&sum->im, z.im);
}

template <class T> DEVICE_INLINE T from_other_lane(T value, int bit) {
  return __shfl_xor(value, bit);
}
template <class R> DEVICE_INLINE Complex<R> from_other_lane(Complex<R> z, int bit) {
  return {__shfl_xor(z.re, bit), __shfl_xor(z.im, bit)};
}

// Each of a group of neighbouring lanes gets the group's sum.
template <class T> DEVICE_INLINE T sum_of_lanes(T sum, int lanes) {
  for (int bit = lanes / 2; bit > 0; bit /= 2)
    sum = sum + from_other_lane(sum, bit);
  return sum;
}

template <class T>
constexpr hipDataType type_code = std::is_same_v<T, int>              ? HIP_R_32I
                                  : std::is_same_v<T, float>          ? HIP_R_32F
                                  : std::is_same_v<T, double>         ? HIP_R_64F
                                  : std::is_same_v<T, Complex<float>> ? HIP_C_32F
                                                                      : HIP_C_64F;

// The stored types here are those that `is_readable` and `is_writable` accept.
template <class T> DEVICE_INLINE T load(const Values &values, Index i) {
  auto as = [&]<class Stored>(Stored) { return static_cast<const Stored *>(values.start)[i]; };
  if (!values.start)
    return T(1);
  T value;
  if (values.type == type_code<T>) {
    value = as(T());
  } else if constexpr (std::is_same_v<T, int>) {
    value = as(int8_t());
  } else if constexpr (std::is_same_v<T, float>) {
    value = values.type == HIP_R_16F    ? float(as(_Float16()))
            : values.type == HIP_R_16BF ? float(as(__bf16()))
                                        : float(as(int8_t()));
  } else if constexpr (std::is_same_v<T, Complex<double>>) {
    if (values.type == HIP_R_64F) {
      value = as(double());
    } else {
      Complex<float> narrow = as(Complex<float>());
      value = {narrow.re, narrow.im};
    }
  } else {
    value = as(float());
  }
  return values.is_conjugated ? conjugate(value) : value;
}

template <class T> DEVICE_INLINE void store(const Values &values, Index i, T value) {
  if constexpr (std::is_same_v<T, float>) {
    if (values.type == HIP_R_16F)
      return void(static_cast<_Float16 *>(values.start)[i] = _Float16(value));
    if (values.type == HIP_R_16BF)
      return void(static_cast<__bf16 *>(values.start)[i] = __bf16(value));
  }
  static_cast<T *>(values.start)[i] = values.is_conjugated ? conjugate(value) : value;
}

template <class T> DEVICE_INLINE T load(const Scalar &scalar) {
  if (scalar.on_device)
    return *static_cast<const T *>(scalar.on_device);
  T value;
  __builtin_memcpy(static_cast<void *>(&value), scalar.bits, sizeof value);
  return value;
}

template <class T> DEVICE_INLINE T load(const Sparse &a, Index entry) {
  return load<T>(a.values, a.places[entry]);
}

// As in BLAS, a factor of zero hides even a NaN.
template <class T> DEVICE_INLINE T scaled(T factor, T value) {
  return factor == T(0) ? T(0) : factor * value;
}

template <class T> DEVICE_INLINE void update(const Values &values, Index i, T term, T beta) {
  store(values, i, beta == T(0) ? term : term + beta * load<T>(values, i));
}

// Calls `body<T>()` with the floating-point type of that name.
template <class Body> void with_type(hipDataType type, Body body) {
  switch (type) {
  case HIP_R_32F:
    return body.template operator()<float>();
  case HIP_R_64F:
    return body.template operator()<double>();
  case HIP_C_32F:
    return body.template operator()<Complex<float>>();
  default:
    return body.template operator()<Complex<double>>();
  }
}

} // namespace rosehip::sparse
