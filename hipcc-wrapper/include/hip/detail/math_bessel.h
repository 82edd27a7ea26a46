// Bessel functions. The float forms round the double result.
#pragma once

#include <hip/detail/math.h>
#include <hip/detail/polynomial.h>

namespace __rosehip {

// Hankel's form, for J and Y of order 0 or 1 beyond 4.
__ROSEHIP_LONG double __bessel_wave(bool __second_kind, bool __first_order, double __x) {
  if (::isinf(__x))
    return 0;
  double __t = 8 / __x - 1;
  double __p =
      __first_order
          ? __polynomial(__t, 0.5652040547540004, 0.0019940011447859697, 0.0009311000547657095,
                         -5.877119660028526e-05, -7.194415094500692e-06, 2.9305843664876388e-06,
                         -3.5841068945714485e-07, -7.515186746635981e-08, 5.4194086568985366e-08,
                         -1.4729543532154646e-08, 6.851639239647461e-10, 1.505584207039415e-09,
                         -8.929083326453463e-10, 2.91908528399652e-10, -5.909820490012632e-11,
                         -2.1931207845468763e-11, 5.033604738293895e-11, -2.3143545662052907e-11,
                         -4.9198265302575915e-12, 4.326823193185209e-12)
          : __polynomial(__t, 0.5635841248143049, -0.0011840361749382577, -0.0005415732097585479,
                         4.4532177349789144e-05, 4.960757789908027e-06, -2.3591758153969402e-06,
                         3.2305022880169837e-07, 5.678508700731663e-08, -4.6369105615329977e-08,
                         1.3360705308126414e-08, -8.581240689836262e-10, -1.2778327076789285e-09,
                         8.010257038377928e-10, -2.728074873094945e-10, 6.024450365291772e-11,
                         1.7397418471384248e-11, -4.622200745485572e-11, 2.1854360998549556e-11,
                         4.37326822492731e-12, -3.999462055697639e-12);
  double __q =
      __first_order
          ? __polynomial(__t, 0.21070180638538094, -0.0016753870521832076, -0.0007217816201879827,
                         9.77714923088438e-05, 6.326702238154193e-06, -6.055143986275419e-06,
                         1.3253414067392231e-06, 3.998628969616881e-08, -1.477509321934292e-07,
                         6.232671764622938e-08, -1.1728629461196732e-08, -2.747996452203668e-09,
                         3.3637912887295265e-09, -1.6323965407139447e-09, 6.452199222468085e-10,
                         -8.854623267220224e-11, -2.4229308183379776e-10, 1.6044401341322878e-10,
                         1.1875298894478535e-11, -2.3190438242097574e-11)
          : __polynomial(__t, -0.06990621984683319, 0.001183813629742554, 0.0004985548721475066,
                         -7.793415965947983e-05, -4.200828401729259e-06, 4.9820232466438125e-06,
                         -1.171984471964286e-06, -1.496306700357882e-08, 1.2616119136500692e-07,
                         -5.5953179776075984e-08, 1.1272270732540258e-08, 2.1559649262524114e-09,
                         -2.9833284650207324e-09, 1.5005072325433156e-09, -6.150405488140905e-10,
                         9.630374731395613e-11, 2.2010644244224855e-10, -1.4982146288268615e-10,
                         -9.807569678131982e-12, 2.1264700904585523e-11);
  // Subtracting the phase from a large argument would lose it.
  double __sum = ::sin(__x) + ::cos(__x), __difference = ::sin(__x) - ::cos(__x);
  double __cosine = __first_order ? __difference : __sum,
         __sine = __first_order ? -__sum : __difference;
  __q /= __x;
  return (__second_kind ? __p * __sine + __q * __cosine : __p * __cosine - __q * __sine) /
         ::sqrt(__x);
}

__ROSEHIP_LONG double __bessel_j0(double __x) {
  if (::fabs(__x) > 4)
    return __bessel_wave(false, false, ::fabs(__x));
  return ::fma(__x * __x,
               __polynomial(::fma(__x / 8, __x, -1.0), -0.14956851190880852, 0.07882351518867292,
                            -0.018882504919796563, 0.002503496980590462, -0.00020940940433266243,
                            1.2040137249003829e-05, -5.049197589323219e-07, 1.6127006231354617e-08,
                            -4.0541068955425235e-10, 8.236150152540064e-12,
                            -1.3785880434335394e-13),
               1.0);
}

__ROSEHIP_LONG double __bessel_j1(double __x) {
  if (::fabs(__x) > 4)
    return ::copysign(1.0, __x) * __bessel_wave(false, true, ::fabs(__x));
  return __x * __polynomial(::fma(__x / 8, __x, -1.0), 0.14148999344027124, -0.23976404107550536,
                            0.09827404763523412, -0.01835270061006565, 0.0019736926708597224,
                            -0.00013842260985339657, 6.843098463778058e-06, -2.5154561259096733e-07,
                            7.1492368977101096e-09, -1.6186075180699704e-10, 2.9905877047589106e-12,
                            -4.5901146303500886e-14);
}

constexpr double __two_over_pi = 0.6366197723675814;

__ROSEHIP_LONG double __bessel_y0(double __x) {
  if (__x > 4)
    return __bessel_wave(true, false, __x);
  return __two_over_pi * ::log(__x) * __bessel_j0(__x) +
         __polynomial(::fma(__x / 8, __x, -1.0), 0.5583839189939036, 0.050927688205595026,
                      -0.40369710826422894, 0.1503964899400079, -0.024660115465906546,
                      0.0023517049617821045, -0.00014821419991201506, 6.6621664715610166e-06,
                      -2.2485625169479852e-07, 5.915436276253702e-09, -1.248063543701552e-10,
                      2.161122833195709e-12, -3.123848051751221e-14);
}

__ROSEHIP_LONG double __bessel_y1(double __x) {
  if (__x > 4)
    return __bessel_wave(true, true, __x);
  if (__x == 0)
    return -__builtin_inf();
  return __two_over_pi * ::log(__x) * __bessel_j1(__x) - __two_over_pi / __x +
         __x * __polynomial(::fma(__x / 8, __x, -1.0), 0.0824863499533448, 0.15166794583548893,
                            -0.10077639147123532, 0.023066339787999855, -0.00280631703490957,
                            0.00021465631043476673, -1.1337349423780929e-05, 4.3944572897299977e-07,
                            -1.3051638460550358e-08, 3.067759696296138e-10, -5.855635315564015e-12,
                            9.24867661598275e-14);
}

// Climbs from the orders 0 and 1.
__ROSEHIP_DEVICE double __bessel_climb(__u32 __order, double __x, double __lower, double __upper) {
  for (__u32 __at = 1; __at < __order && !::isinf(__upper); ++__at) {
    double __next = 2.0 * __at / __x * __upper - __lower;
    __lower = __upper;
    __upper = __next;
  }
  return __order == 0 ? __lower : __upper;
}

__ROSEHIP_LONG double __bessel_jn(int __n, double __x) {
  __u32 __order = __n < 0 ? 0 - __u32(__n) : __u32(__n);
  // Climbing is stable only up to the argument. Above it, the ratios of neighbouring orders are
  // a continued fraction.
  double __size = ::fabs(__x);
  __u32 __stable = __size < __order ? __u32(__size) : __order;
  double __result = __bessel_climb(__stable, __size, __bessel_j0(__size), __bessel_j1(__size));
  double __ratio = 0;
  __u32 __start = __stable < __order ? __order + 16 + __u32(8 * ::cbrt(double(__order))) : 0;
  for (__u32 __at = __start; __at > __stable && __result != 0; --__at) {
    __ratio = __size / (2.0 * __at - __size * __ratio);
    __result *= __at <= __order ? __ratio : 1;
  }
  return __order % 2 && (__n < 0) != ::signbit(__x) ? -__result : __result;
}

__ROSEHIP_LONG double __bessel_yn(int __n, double __x) {
  __u32 __order = __n < 0 ? 0 - __u32(__n) : __u32(__n);
  double __result = __bessel_climb(__order, __x, __bessel_y0(__x), __bessel_y1(__x));
  return __order % 2 && __n < 0 ? -__result : __result;
}

// I of order 0 or 1.
__ROSEHIP_LONG double __bessel_i(int __order, double __x) {
  double __size = ::fabs(__x);
  if (__size > 8) {
    double __t = 16 / __size - 1;
    double __scaled =
        __order
            ? __polynomial(__t, 0.38939845902587233, -0.009749577193235635, -0.0002192357638317243,
                           -1.5038547209501858e-05, -1.8349102358955385e-06,
                           -3.4838534380376333e-07, -1.000109565963654e-07, -4.313196489977733e-08,
                           -2.339250374801858e-08, -8.409182040442918e-09, 6.8401389977069586e-09,
                           1.3958551001385955e-08, 5.59337010179061e-09, -7.44444147719727e-09,
                           -6.983839624895866e-09, 3.086886736722725e-09, 4.810597405089944e-09,
                           -1.0594544160443166e-09, -2.297004161885201e-09, 2.6340771095136483e-10,
                           6.917089294193807e-10, -3.365431853180176e-11, -9.752397204138194e-11)
            : __polynomial(__t, 0.4021765094450081, 0.0033605519836677504, 0.00013621607438984735,
                           1.1143033800708978e-05, 1.4838476651250266e-06, 2.973596046562712e-07,
                           8.872034383314144e-08, 3.932889375114634e-08, 2.1566251453104354e-08,
                           7.534355843803342e-09, -6.8493381882867694e-09, -1.3326094405766387e-08,
                           -5.0381064879032845e-09, 7.3359687108161536e-09, 6.560138746917057e-09,
                           -3.1346276429240787e-09, -4.575553424534973e-09, 1.1050558794424347e-09,
                           2.1968921378829006e-09, -2.8033819978869995e-10, -6.633287112547084e-10,
                           3.629355229718733e-11, 9.36508689281819e-11);
    // The exponential overflows a little before the result does.
    double __excess = __size > 700 ? 16 : 0;
    double __result = ::exp(__size - __excess) * (__scaled / ::sqrt(::fmin(__size, 800.0))) *
                      (__size > 700 ? 8886110.520507872 : 1);
    return __order ? ::copysign(__result, __x) : __result;
  }
  double __half = __x / 2, __total = 1;
#pragma nounroll
  for (int __term = 22; __term > 0; --__term)
    __total = ::fma(__total * __half / (__term * (__term + __order)), __half, 1.0);
  return __order ? __half * __total : __total;
}

} // namespace __rosehip

#define __ROSEHIP_NX(_Real) (int __n, _Real __x)
__ROSEHIP_UNARY(j0, _Real(__rosehip::__bessel_j0(__x)))
__ROSEHIP_UNARY(j1, _Real(__rosehip::__bessel_j1(__x)))
__ROSEHIP_UNARY(y0, _Real(__rosehip::__bessel_y0(__x)))
__ROSEHIP_UNARY(y1, _Real(__rosehip::__bessel_y1(__x)))
__ROSEHIP_FORMS(__ROSEHIP_REAL, jn, __ROSEHIP_NX, _Real(__rosehip::__bessel_jn(__n, __x)))
__ROSEHIP_FORMS(__ROSEHIP_REAL, yn, __ROSEHIP_NX, _Real(__rosehip::__bessel_yn(__n, __x)))
__ROSEHIP_UNARY(cyl_bessel_i0, _Real(__rosehip::__bessel_i(0, __x)))
__ROSEHIP_UNARY(cyl_bessel_i1, _Real(__rosehip::__bessel_i(1, __x)))
