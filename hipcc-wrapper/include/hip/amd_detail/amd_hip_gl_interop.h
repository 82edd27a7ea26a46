/* A path inside ROCm that programs include. */
#include <hip/hip_gl_interop.h>
