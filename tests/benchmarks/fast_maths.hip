// Kernels that are bound by the approximate functions.
// flags: -ffast-math -fgpu-flush-denormals-to-zero
#include "bench.h"
using namespace bench;

constexpr int terms = 64;

template <class Real> __host__ __device__ Real damped_waves(Real time) {
  Real sum = 0;
  for (int term = 1; term <= terms; ++term)
    sum += std::exp(-time * term) * std::sin(time * term) / std::sqrt(time + term);
  return sum;
}

template <class Real> __host__ __device__ Real power_law(Real exponent) {
  Real sum = 0;
  for (int term = 1; term <= terms; ++term)
    sum += std::log(exponent + term) / std::pow(exponent + term, exponent);
  return sum;
}

__global__ void sum_waves(const float *times, float *sums) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  sums[i] = damped_waves(times[i]);
}

__global__ void sum_powers(const float *exponents, float *sums) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  sums[i] = power_law(exponents[i]);
}

static void time_series(const char *row, void (*kernel)(const float *, float *),
                        double (*expected)(double)) {
  int count = size(256, 1 << 14, 1 << 22);
  Array<float> inputs(count, random_float), sums(count);
  auto launch = [&] { kernel<<<count / 256, 256>>>(inputs.device, sums.device); };
  time_kernel(row, launch, sums, [&] {
    spot_check(count, [&](int i) { CHECK(near(sums[i], expected(inputs[i]), 1e-3)); });
  });
}

BENCHMARK(kernel, fast_waves) { time_series(row, sum_waves, damped_waves); }
BENCHMARK(kernel, fast_powers) { time_series(row, sum_powers, power_law); }
