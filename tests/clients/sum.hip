#include <hip/hip_runtime.h>

__global__ void add_ids(int *total) { atomicAdd(total, int(threadIdx.x)); }

void sum_thread_ids(int *total, int threads) { add_ids<<<1, threads>>>(total); }
