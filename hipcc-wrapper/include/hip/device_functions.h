/* An older name for a part of hip_runtime.h. */
#define HIP_INCLUDE_HIP_DEVICE_FUNCTIONS_H
#include <hip/hip_runtime.h>
