// The name from before ROCm 6.
#include <hipblas/hipblas.h>
