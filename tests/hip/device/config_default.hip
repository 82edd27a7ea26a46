// HIP's default compute config, and each field of ROSEHIP_MATH.
// cuda: no, it tests Rosehip's settings
#include "config.h"

void expect_change(const char *setting, bool Config::*field) {
  Config expected;
  expected.*field = !(expected.*field);
  expect_config(setting, expected);
}

TEST_ALONE(the_default_is_hips) { expect_config("", {}); }
TEST_ALONE(approximate) { expect_change("approximate", &Config::approximate); }
TEST_ALONE(contract) { expect_change("contract=off", &Config::contract); }
TEST_ALONE(flush_denormals) { expect_change("flush-denormals", &Config::flush_denormals); }
TEST_ALONE(divide_sqrt) { expect_change("exact-divide-sqrt=off", &Config::exact_divide_sqrt); }
TEST_ALONE(unsafe_atomics) { expect_change("unsafe-atomics", &Config::unsafe_atomics); }
