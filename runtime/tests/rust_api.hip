// A kernel that fails, for the tests of the Rust API.
#include <cassert>
#include <hip/hip_runtime.h>

extern "C" __global__ void store_positive(int *out, int value) {
  assert(value > 0);
  *out = value;
}
