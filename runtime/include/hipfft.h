#pragma GCC system_header
#if __has_include_next(<hipfft.h>)
#include_next <hipfft.h>
#else
// The name from before ROCm 6.
#include <hipfft/hipfft.h>
#endif
