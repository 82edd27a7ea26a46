// The relatives of the error function that drivers lack.
#pragma once

#include <hip/detail/math.h>
#include <hip/detail/polynomial.h>

namespace __rosehip {

__ROSEHIP_LONG double __scaled_erfc(double __x) {
  // Shepherd and Laframboise's form: (1 + 2x) erfcx(x) is nearly constant in (x - 4) / (x + 4).
  double __size = ::fabs(__x), __ratio = 1 - 8 / (__size + 4);
  if (__size < 64)
    __ratio += ::fma(-__ratio, __size, ::fma(-4.0, __ratio + 1, __size)) / (__size + 4);
  double __positive =
      __polynomial(__ratio, 1.2329951186255526, -0.1396211168405623, 0.015379652102619604,
                   0.06809705425466908, -0.10103906603630056, 0.0937328349990944,
                   -0.06633036581218697, 0.03716751552655567, -0.016197734059799265,
                   0.005031970067657489, -0.0007577732613730956, -0.00019925714661091188,
                   0.0001506214900124047, -2.4397746422436416e-05, -1.1221287012353486e-05,
                   5.706604414895734e-06, 2.919733377963012e-07, -8.210939042560568e-07,
                   7.746992727017941e-08, 1.0633855618594884e-07, -2.05606492756992e-08,
                   -1.234686604382353e-08, 3.1695881915648173e-09, 9.311744978232572e-10,
                   -2.659599690242689e-10) *
      0.5 / (__size + 0.5);
  if (__x == 0 || __x < -27)
    return __x == 0 ? 1 : __builtin_inf();
  if (!(__x < 0))
    return __positive;
  double __square = __x * __x, __growth = ::exp(__square);
  return ::fma(__growth, 2.0,
               ::fma(::fmin(__growth, 1e308), 2 * ::fma(__x, __x, -__square), -__positive));
}

// Takes a value of erf and its distance from 1. Whichever is smaller must be exact.
__ROSEHIP_LONG double __inverse_erf(double __value, double __distance) {
  if (__distance >= 0.5)
    return __value *
           __polynomial(::fma(8 * __value, __value, -1.0), 0.9174083670522701, 0.03356743029704948,
                        0.0026140273452602476, 0.0002522747551744835, 2.697700101543171e-05,
                        3.063743625042923e-06, 3.6198638117747397e-07, 4.398277107297447e-08,
                        5.45663287400155e-09, 6.87947841959413e-10, 8.772059005647083e-11,
                        1.1316232483758686e-11, 1.5684593709957392e-12, 2.0671742197483168e-13);
  if (__distance == 0)
    return ::copysign(__builtin_inf(), __value);
  double __depth = -::log(__distance);
  double __share = __polynomial(
      (::log(__depth) - 3.125) / 3.5, 0.9525392163124422, 0.12866327115185283, -0.16036277909647856,
      0.11278816252719569, -0.035734621672550135, -0.015857905279667475, 0.02853879187585622,
      -0.01841696655489417, 0.004517151641942154, 0.0036449018031173303, -0.005254903898449983,
      0.0033093495233609263, -0.0008390206262040526, -0.0006268163807063951, 0.0009547359925748242,
      -0.0006531137779633358, 0.00023336248490295878, 4.78611147092736e-05, -0.00016538737293319194,
      0.00017343628188805645, -9.04325569449595e-05, -2.881930431347004e-05, 5.0566798886479556e-05,
      1.6206659063834202e-05, -6.777552711568955e-07, -7.080560583304932e-05, 2.494747153514107e-05,
      6.392740477031423e-05, -3.681992017796556e-05, -2.6980636936842196e-05,
      2.0614689250452946e-05, 5.785560386367814e-06, -5.5858781484349295e-06,
      -5.105747307253417e-07, 6.215973541703613e-07);
  return ::copysign(::sqrt(__depth) * __share, __value);
}

__ROSEHIP_DEVICE double __inverse_erfc(double __x) {
  return __inverse_erf(1 - __x, __x > 1 ? 2 - __x : __x);
}

template <class _Real> __ROSEHIP_DEVICE _Real __normal_distribution(_Real __x) {
#pragma clang fp contract(off)
  // In the tail, erfc magnifies the rounding of its argument, so that is corrected for.
  constexpr _Real __high = _Real(-0.70710678118654757);
  constexpr _Real __low = _Real(-0.70710678118654757 - __high + 4.8336466567264567e-17);
  _Real __z = __x * __high, __tail = ::erfc(__z);
  if (__z > _Real(0.5) && __z < 30) {
    _Real __lost = ::fma(__x, __low, ::fma(__x, __high, -__z));
    __tail = ::fma(-(2 * __z + 1 / (__z + _Real(0.7))) * __lost, __tail, __tail);
  }
  return __tail / 2;
}

} // namespace __rosehip

__ROSEHIP_UNARY(erfcx, _Real(__rosehip::__scaled_erfc(__x)))
__ROSEHIP_UNARY(erfinv, _Real(__rosehip::__inverse_erf(__x, 1 - ::fabs(double(__x)))))
__ROSEHIP_UNARY(erfcinv, _Real(__rosehip::__inverse_erfc(__x)))
__ROSEHIP_UNARY(normcdf, __rosehip::__normal_distribution(__x))
__ROSEHIP_UNARY(normcdfinv, _Real(0 - 1.4142135623730951 * __rosehip::__inverse_erfc(2.0 * __x)))
