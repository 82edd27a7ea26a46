// HIP's default compute config, and each field of ROSEHIP_MATH.
// cuda: no, it tests Rosehip's settings
#include "config.h"

TEST_ALONE(the_default_is_hips) { expect_config("", {}); }

TEST_ALONE(approximate_and_contract) {
  expect_config("approximate,contract=off", {true, false, false, true, false});
}

TEST_ALONE(denormals_division_and_atomics) {
  expect_config("flush-denormals,exact-divide-sqrt=off,unsafe-atomics",
                {false, true, true, false, true});
}
