// `cuda::std` is the host's standard library. Kernels can call whatever is `constexpr` in it.
#pragma once
#pragma clang system_header
#include <array>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

namespace cuda {
namespace std {
using namespace ::std;
}
} // namespace cuda
