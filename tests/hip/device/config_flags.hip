// A flag for each field of the compute config travels in the binary.
// cuda: no, it tests hipcc's flags
// flags: -ffast-math -ffp-contract=off -fgpu-flush-denormals-to-zero -munsafe-fp-atomics
// flags: -fno-hip-fp32-correctly-rounded-divide-sqrt
#include "config.h"

TEST_ALONE(the_flags_reach_the_kernel) { expect_config("", {true, false, true, false, true}); }

TEST_ALONE(the_setting_overrides_only_what_it_names) {
  expect_config("contract,flush-denormals=off", {true, true, false, false, true});
}

__global__ void exponentiate(float2 *pairs) {
  auto [base, exponent] = pairs[threadIdx.x];
  pairs[threadIdx.x] = {powf(base, exponent), 3 / powf(base + base, exponent)};
}

TEST_ALONE(approximate_powers_keep_their_signs) {
  std::vector<float2> given = {{-2, 3}, {-2, 2}, {-3, -1}, {9, 0.5f}, {0.25f, -1.5f}, {-7, 0}};
  float2 *pairs = upload(given);
  exponentiate<<<1, given.size()>>>(pairs);
  std::vector<float2> got = download(pairs, given.size());
  for (size_t i = 0; i < given.size(); ++i) {
    double base = given[i].x, exponent = given[i].y;
    EXPECT(std::abs(got[i].x / std::pow(base, exponent) - 1) < 1e-5);
    EXPECT(std::abs(got[i].y * std::pow(2 * base, exponent) / 3 - 1) < 1e-5);
  }
  OK(hipFree(pairs));
}
