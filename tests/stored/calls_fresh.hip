// Built anew, and linked with linked/version1-calls.o.
#include "calls.h"

DEFINE(fresh, 3)

__global__ void fresh_kernel(long *result, const int *seed) { *result = CALL(stored, seed); }

int main() {
  long *results;
  int *seed;
  if (hipMallocManaged(&results, 2 * sizeof *results) || hipMallocManaged(&seed, sizeof *seed))
    return 1;
  *seed = 50000;
  fresh_kernel<<<1, 1>>>(results, seed);
  call_from_stored(results + 1, seed);
  if (hipGetLastError() || hipDeviceSynchronize())
    return 1;
  printf("%ld %ld\n", results[0], results[1]);
}
