// What hipcc precompiles after the prelude, for a source that starts with this same line.
#include <hip/hip_runtime.h>
