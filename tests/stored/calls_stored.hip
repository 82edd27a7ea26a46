// The source of linked/version1-calls.o, which was built with -fgpu-rdc. Never rebuild that.
#include "calls.h"

DEFINE(stored, 2)

__global__ void stored_kernel(long *result, const int *seed) { *result = CALL(fresh, seed); }

void call_from_stored(long *result, const int *seed) { stored_kernel<<<1, 1>>>(result, seed); }
