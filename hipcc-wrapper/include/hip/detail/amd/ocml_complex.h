// OCML's complex functions. A number is a vector of its real and imaginary parts, and `float`
// computes in `double`. The inverse functions use Kahan's formulae, which keep the branch cuts.
#pragma once

#include <hip/detail/amd/floats.h>

namespace __rosehip {

using __complex_pair = __vector_of<double, 2>;

__ROSEHIP_DEVICE __complex_pair __times_i(__complex_pair __z) { return {-__z.y, __z.x}; }
__ROSEHIP_DEVICE __complex_pair __over_i(__complex_pair __z) { return {__z.y, -__z.x}; }
// A part that is exactly 0 stays so beside an infinite factor.
__ROSEHIP_DEVICE double __part(double __size, double __wave) {
  return __wave == 0 ? ::copysign(1.0, __size) * __wave : __size * __wave;
}

__ROSEHIP_LONG __complex_pair __complex_sqrt(__complex_pair __z) {
  if (::isinf(__z.y) || (__z.x == 0 && __z.y == 0))
    return {::fabs(__z.y), __z.y};
  double __scale = ::fmax(::fabs(__z.x), ::fabs(__z.y)) > 1 ? 0.5 : 0x40000000;
  __z *= __scale * __scale;
  double __major = ::sqrt((::fabs(__z.x) + ::hypot(__z.x, __z.y)) / 2);
  double __minor = ::fabs(__z.y) / (2 * __major);
  return __complex_pair{__z.x < 0 ? __minor : __major,
                        ::copysign(__z.x < 0 ? __major : __minor, __z.y)} /
         __scale;
}
__ROSEHIP_LONG __complex_pair __complex_exp(__complex_pair __z) {
  return {__part(::exp(__z.x), ::cos(__z.y)), __part(::exp(__z.x), ::sin(__z.y))};
}
__ROSEHIP_LONG __complex_pair __complex_log(__complex_pair __z) {
  double __size = ::hypot(__z.x, __z.y);
  double __major = ::fmax(::fabs(__z.x), ::fabs(__z.y)),
         __minor = ::fmin(::fabs(__z.x), ::fabs(__z.y));
  double __near_one = ::log1p(::fma(__minor, __minor, (__major - 1) * (__major + 1))) / 2;
  return {__size > 0.5 && __size < 2 ? __near_one : ::log(__size), ::atan2(__z.y, __z.x)};
}
__ROSEHIP_LONG __complex_pair __complex_sinh(__complex_pair __z) {
  return {__part(::sinh(__z.x), ::cos(__z.y)), __part(::cosh(__z.x), ::sin(__z.y))};
}
__ROSEHIP_LONG __complex_pair __complex_cosh(__complex_pair __z) {
  return {__part(::cosh(__z.x), ::cos(__z.y)), __part(::sinh(__z.x), ::sin(__z.y))};
}
__ROSEHIP_LONG __complex_pair __complex_tanh(__complex_pair __z) {
  double __cosine = ::cos(__z.y), __wave = ::sin(__z.y) * __cosine, __rise = ::sinh(__z.x);
  if (::fabs(__z.x) > 22)
    return {::copysign(1.0, __z.x), 4 * __wave * ::exp(-2 * ::fabs(__z.x))};
  return __complex_pair{__rise * ::cosh(__z.x), __wave} / (__rise * __rise + __cosine * __cosine);
}
__ROSEHIP_LONG __complex_pair __complex_asin(__complex_pair __z) {
  __complex_pair __a = __complex_sqrt(__complex_pair{1 - __z.x, -__z.y}),
                 __b = __complex_sqrt(__complex_pair{1 + __z.x, __z.y});
  return {::atan2(__z.x, __a.x * __b.x - __a.y * __b.y), ::asinh(__a.x * __b.y - __a.y * __b.x)};
}
__ROSEHIP_LONG __complex_pair __complex_acos(__complex_pair __z) {
  __complex_pair __a = __complex_sqrt(__complex_pair{1 - __z.x, -__z.y}),
                 __b = __complex_sqrt(__complex_pair{1 + __z.x, __z.y});
  return {2 * ::atan2(__a.x, __b.x), ::asinh(__b.x * __a.y - __b.y * __a.x)};
}
__ROSEHIP_LONG __complex_pair __complex_acosh(__complex_pair __z) {
  __complex_pair __angle = __complex_acos(__z);
  return {::fabs(__angle.y), ::copysign(__angle.x, __z.y)};
}
__ROSEHIP_LONG __complex_pair __complex_atanh(__complex_pair __z) {
  double __size = ::fabs(__z.x), __distance = ::hypot(1 - __size, __z.y);
  double __along = ::log1p(4 * (__size / __distance) / __distance) / 4;
  return {::copysign(__along, __z.x),
          ::atan2(__z.y, ((1 - __size) * (1 + __size) - __z.y * __z.y) / 2) / 2};
}
__ROSEHIP_LONG __complex_pair __complex_quotient(__complex_pair __a, __complex_pair __b) {
  // The compiler's own division scales its operands, and follows C for infinities.
  _Complex double __quotient = __builtin_complex(double(__a.x), double(__a.y)) /
                               __builtin_complex(double(__b.x), double(__b.y));
  return {__real__ __quotient, __imag__ __quotient};
}

} // namespace __rosehip

extern "C" {

#define __ROSEHIP_COMPLEX_AS(_Name, _Real, ...)                                                    \
  __ROSEHIP_CONST __rosehip::__vector_of<_Real, 2> __ocml_c##_Name(                                \
      __rosehip::__vector_of<_Real, 2> __operand) {                                                \
    using namespace __rosehip;                                                                     \
    __complex_pair __z = __builtin_convertvector(__operand, __complex_pair);                       \
    return __builtin_convertvector(__VA_ARGS__, decltype(__operand));                              \
  }
#define __ROSEHIP_COMPLEX(_Name, ...)                                                              \
  __ROSEHIP_COMPLEX_AS(_Name##_f32, float, __VA_ARGS__)                                            \
  __ROSEHIP_COMPLEX_AS(_Name##_f64, double, __VA_ARGS__)
__ROSEHIP_COMPLEX(acos, __complex_acos(__z))
__ROSEHIP_COMPLEX(acosh, __complex_acosh(__z))
__ROSEHIP_COMPLEX(asin, __complex_asin(__z))
__ROSEHIP_COMPLEX(asinh, __over_i(__complex_asin(__times_i(__z))))
__ROSEHIP_COMPLEX(atan, __over_i(__complex_atanh(__times_i(__z))))
__ROSEHIP_COMPLEX(atanh, __complex_atanh(__z))
__ROSEHIP_COMPLEX(cos, __complex_cosh(__times_i(__z)))
__ROSEHIP_COMPLEX(cosh, __complex_cosh(__z))
__ROSEHIP_COMPLEX(exp, __complex_exp(__z))
__ROSEHIP_COMPLEX(log, __complex_log(__z))
__ROSEHIP_COMPLEX(sin, __over_i(__complex_sinh(__times_i(__z))))
__ROSEHIP_COMPLEX(sinh, __complex_sinh(__z))
__ROSEHIP_COMPLEX(sqrt, __complex_sqrt(__z))
__ROSEHIP_COMPLEX(tan, __over_i(__complex_tanh(__times_i(__z))))
__ROSEHIP_COMPLEX(tanh, __complex_tanh(__z))
#undef __ROSEHIP_COMPLEX
#undef __ROSEHIP_COMPLEX_AS

__ROSEHIP_CONST float __ocml_cabs_f32(__two_floats __z) { return ::hypot(__z.x, __z.y); }
__ROSEHIP_CONST double __ocml_cabs_f64(__rosehip::__complex_pair __z) {
  return ::hypot(__z.x, __z.y);
}
__ROSEHIP_CONST __rosehip::__complex_pair __ocml_cdiv_f64(__rosehip::__complex_pair __a,
                                                          __rosehip::__complex_pair __b) {
  return __rosehip::__complex_quotient(__a, __b);
}
__ROSEHIP_CONST __two_floats __ocml_cdiv_f32(__two_floats __a, __two_floats __b) {
  using __rosehip::__complex_pair;
  return __builtin_convertvector(
      __ocml_cdiv_f64(__complex_pair{__a.x, __a.y}, __complex_pair{__b.x, __b.y}), __two_floats);
}

} // extern "C"
