/* A path inside ROCm that programs include. */
#include <hip/hip_runtime.h>
