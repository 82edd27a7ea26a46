// Horner's rule, lowest coefficient first.
//
// The maths headers' polynomials interpolate their functions at Chebyshev's points, computed to 60
// digits, with as many terms as reach the last place.
#pragma once

#include <hip/detail/base.h>

namespace __rosehip {

template <class _Real, class... _Types>
__ROSEHIP_DEVICE _Real __polynomial(_Real __x, _Types... __values) {
  const _Real __coefficients[] = {_Real(__values)...};
  _Real __total = __coefficients[sizeof...(_Types) - 1];
#pragma unroll
  for (int __index = int(sizeof...(_Types)) - 2; __index >= 0; --__index)
    __total = __builtin_elementwise_fma(__total, __x, __coefficients[__index]);
  return __total;
}

} // namespace __rosehip
