// The name from before ROCm 6.
#include <hiprand/hiprand_kernel.h>
