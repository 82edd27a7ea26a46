/* A path inside ROCm that programs include. */
#include <hip/hip_fp8.h>
