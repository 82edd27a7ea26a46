/* An older name for a part of hip_runtime.h. */
#include <hip/hip_runtime.h>
