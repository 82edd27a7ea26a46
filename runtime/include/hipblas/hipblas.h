#pragma GCC system_header
#if __has_include_next(<hipblas/hipblas.h>)
#include_next <hipblas/hipblas.h>
#else
#error "Rosehip does not provide hipBLAS. hip/rosehip_native.h shows how to call a vendor library."
#endif
