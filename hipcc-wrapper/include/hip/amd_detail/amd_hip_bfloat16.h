/* A path inside ROCm that programs include. */
#include <hip/hip_bfloat16.h>
