#include <hip/hip_runtime.h>

namespace KIND {
__device__ int counter;
__constant__ float table[8];

template <class T> __global__ __launch_bounds__(128) void scale(T *out, char flag, double by) {
  printf("%d\n", counter++);
  *out = flag ? by : table[1];
}

template __global__ void scale<float>(float *, char, double);
} // namespace KIND
