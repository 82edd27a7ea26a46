// What the host's library lacks, in long double, by other methods than the device's.
#pragma once
#include <cmath>
#include <math.h>

namespace reference {

using Wide = long double;
constexpr Wide pi = 3.141592653589793238462643383279502884L;

inline Wide sinpi(Wide x) {
  Wide turn = remainderl(x, 2);
  if (fabsl(turn) == 1)
    return copysignl(0, x);
  return sinl(pi * (fabsl(turn) > 0.5L ? copysignl(1, turn) - turn : turn));
}
inline Wide cospi(Wide x) { return sinl(pi * (0.5L - fabsl(remainderl(x, 2)))); }

inline Wide erfcx(Wide x) {
  if (!(x > 30))
    return expl(x * x) * (x > -200 ? 1 + fmal(x, x, -x * x) : 1) * erfcl(x);
  Wide fraction = x;
  for (int term = 20; term > 0; --term)
    fraction = x + term / 2.0L / fraction;
  return 1 / (fraction * sqrtl(pi));
}

// Newton's method; on the logarithm in the tail.
inline Wide inverse_erf(Wide value, Wide distance) {
  if (!(distance > 0))
    return distance == 0 ? copysignl(INFINITY, value) : NAN;
  Wide x = distance > 0.5L ? fabsl(value) : sqrtl(-logl(distance));
  for (int step = 0; step < 7; ++step) {
    Wide error = distance > 0.5L ? fabsl(value) - erfl(x) : logl(erfcl(x) / distance) * erfcl(x);
    x += error * expl(x * x) * sqrtl(pi) / 2;
  }
  return copysignl(x, value);
}
inline Wide erfinv(Wide x) { return inverse_erf(x, 1 - fabsl(x)); }
inline Wide erfcinv(Wide x) { return inverse_erf(1 - x, x > 1 ? 2 - x : x); }

inline Wide normcdf(Wide x) {
  Wide z = -x / sqrtl(2);
  // Far in the tail even a long double's rounding of z shows.
  Wide correction = z > 1 && z < 50 ? expl(fmal(z, z, -x * x / 2) - fmal(x, x, -x * x) / 2) : 1;
  return erfcl(z) * correction / 2;
}

inline Wide bessel_i(int order, Wide x) {
  if (!(fabsl(x) < 800))
    return (order ? x : fabsl(x)) * INFINITY;
  Wide term = order ? x / 2 : 1, total = term;
  for (int k = 1; fabsl(term) > fabsl(total) * 1e-21L; ++k)
    total += term *= x / 2 / k * x / 2 / (k + order);
  return total;
}

inline Wide length(Wide x, Wide y, Wide z, Wide w = 0) {
  return hypotl(hypotl(x, y), hypotl(z, w));
}

} // namespace reference
