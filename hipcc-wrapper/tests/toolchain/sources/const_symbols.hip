// Defines the function NAME, which gives 11 times VALUE from variables that no kernel uses.
#include <hip/hip_runtime.h>

__device__ const int tens = 10 * VALUE;
__constant__ const int ones = VALUE;

// Constants with no qualifier stay out of the device's code.
inline constexpr int for_the_host[] = {1, 2};
const char *const also_for_the_host[] = {"text"};
int host_function();
inline constexpr int (*call_for_the_host)() = host_function;

extern "C" int NAME() {
  int values[2] = {};
  bool worked = hipMemcpyFromSymbol(&values[0], HIP_SYMBOL(tens), sizeof(int)) == hipSuccess &&
                hipMemcpyFromSymbol(&values[1], HIP_SYMBOL(ones), sizeof(int)) == hipSuccess;
  return worked ? values[0] + values[1] : -1;
}
