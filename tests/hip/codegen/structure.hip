// Structs, control flow, calls and recursion give the host's answers.
#include "structure.h"

BOTH u32 fibonacci(u32 n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

BOTH u64 descend(u64 *outer, u32 depth);

// Each level hands the next a pointer into its own frame.
BOTH OUT_OF_LINE u64 branch(u64 *outer, u32 depth) {
  u64 own[3] = {outer[depth % 3] * 3, depth, outer[0] + 1};
  u64 below = descend(own, depth);
  outer[1] ^= own[2];
  return below * 7 + own[1];
}

BOTH OUT_OF_LINE u64 descend(u64 *outer, u32 depth) {
  return depth == 0 ? outer[0] : branch(outer, depth - 1) ^ outer[1];
}

SAME_AS_HOST(recursion) {
  NOTE(fibonacci(a % 12));
  u64 top[3] = {a, b, c};
  NOTE(descend(top, c % 20));
  NOTE(top[1]);
}

#ifndef __NVCC__ // CUDA checks neither its stack nor a call's target.
__global__ void recurse(u64 *values, u32 depth) { values[0] = descend(values, depth); }

TEST_ALONE(recursion_past_the_stack_is_an_error) {
  recurse<<<1, 1>>>(device_zeros<u64>(3), 1000000);
  EXPECT_ERROR(hipErrorLaunchFailure, hipDeviceSynchronize());
}

__global__ void call_stored(u64 (**function)(u64), u64 *out) { *out = (*function)(1); }

TEST_ALONE(a_call_through_a_null_pointer_is_an_error) {
  call_stored<<<1, 1>>>(device_zeros<u64 (*)(u64)>(1), device_zeros<u64>(1));
  EXPECT_ERROR(hipErrorLaunchFailure, hipDeviceSynchronize());
}
#endif
