/* A path inside ROCm that programs include. */
#include <hip/hip_fp16.h>
