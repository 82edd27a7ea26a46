// Defines the function NAME, which adds VALUE to a device variable and returns the total.
#include "launch.h"

__device__ int triple(int value);

static __device__ int total;

static __global__ void add(int *result) { *result = total += VALUE; }

extern "C" int NAME() { return result_of(add); }
