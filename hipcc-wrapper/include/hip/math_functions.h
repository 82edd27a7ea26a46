/* An older name for a part of hip_runtime.h. */
#define HIP_INCLUDE_HIP_MATH_FUNCTIONS_H
#include <hip/hip_runtime.h>
