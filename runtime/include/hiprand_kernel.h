#pragma GCC system_header
#if __has_include_next(<hiprand_kernel.h>)
#include_next <hiprand_kernel.h>
#else
// The name from before ROCm 6.
#include <hiprand/hiprand_kernel.h>
#endif
