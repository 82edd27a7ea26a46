#pragma GCC system_header
#if __has_include_next(<hiprand.h>)
#include_next <hiprand.h>
#else
// The name from before ROCm 6.
#include <hiprand/hiprand.h>
#endif
