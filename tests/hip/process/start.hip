// Calls from before main().
#include "order.h"

__device__ int first_digit = 4;
__managed__ int digits = 1;

__global__ void append_to_managed(int digit) { digits = 10 * digits + digit; }

static struct Early {
  Early() {
    int digit = 0;
    copied = hipMemcpyFromSymbol(&digit, HIP_SYMBOL(first_digit), sizeof digit);
    append_to_managed<<<1, 1>>>(digit);
    launched = hipGetLastError();
  }
  hipError_t copied, launched;
} early;

TEST(a_static_constructor_uses_its_own_files_kernels_and_variables) {
  OK(early.copied);
  OK(early.launched);
  OK(hipDeviceSynchronize());
  EXPECT(digits == 14);
}
