__device__ int triple(int value);

extern "C" __global__ void compute(int *result, int value) { *result = triple(value); }
