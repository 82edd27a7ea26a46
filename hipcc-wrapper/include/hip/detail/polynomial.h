// Horner's rule, lowest coefficient first.
//
// The maths headers' polynomials are in a variable that runs from -1 to 1. Each is its function's
// Chebyshev series, computed to 60 digits and cut where the terms fall below the last place.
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
