// Only device code, and no #include: hipcc itself provides the qualifiers and the maths.
__device__ float factor = 9;

__device__ int triple(int value) { return value * int(sqrtf(factor)); }
