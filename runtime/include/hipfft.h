// The name from before ROCm 6.
#include <hipfft/hipfft.h>
