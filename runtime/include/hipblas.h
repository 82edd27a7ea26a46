#pragma GCC system_header
#if __has_include_next(<hipblas.h>)
#include_next <hipblas.h>
#else
// The name from before ROCm 6.
#include <hipblas/hipblas.h>
#endif
