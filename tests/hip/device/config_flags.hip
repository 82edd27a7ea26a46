// A flag for each field of the compute config travels in the binary.
// cuda: no, it tests hipcc's flags
// flags: -ffast-math -ffp-contract=off -fgpu-flush-denormals-to-zero -munsafe-fp-atomics
// flags: -fno-hip-fp32-correctly-rounded-divide-sqrt
#include "config.h"

TEST_ALONE(the_flags_reach_the_kernel) { expect_config("", {true, false, true, false, true}); }

TEST_ALONE(the_setting_overrides_only_what_it_names) {
  expect_config("contract,flush-denormals=off", {true, true, false, false, true});
}
