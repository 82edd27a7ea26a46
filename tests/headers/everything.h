/* Every header of the device language. */
#include <hip/device_functions.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_math_constants.h>
#include <hip/hip_runtime.h>
#include <hip/math_functions.h>
#ifdef __cplusplus
#include <hip/cooperative_groups/hip_reduce.h>
#include <hip/hip_bf16.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hip/hip_fp8.h>
#endif
