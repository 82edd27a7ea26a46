/* A path inside ROCm that programs include. */
#include <hip/host_defines.h>
