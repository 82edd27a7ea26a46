#pragma GCC system_header
#if __has_include_next(<hipfft/hipfft.h>)
#include_next <hipfft/hipfft.h>
#else
#error "Rosehip does not provide hipFFT. hip/rosehip_native.h shows how to call a vendor library."
#endif
