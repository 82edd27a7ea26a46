#pragma GCC system_header
#if __has_include_next(<hiprand/hiprand_kernel.h>)
#include_next <hiprand/hiprand_kernel.h>
#else
#error "Rosehip does not provide hipRAND. hip/rosehip_native.h shows how to call a vendor library."
#endif
