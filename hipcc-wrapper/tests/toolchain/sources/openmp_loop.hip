#include "launch.h"

static __device__ int total;
static __global__ void add(int value) { total += value; }
static __global__ void read_total(int *result) { *result = total; }

int main() {
#pragma omp parallel for
  for (int value = 1; value <= 4; ++value)
    add<<<1, 1>>>(value);
  printf("%d", result_of(read_total));
}
