/* A path inside ROCm that programs include. */
#include <hip/channel_descriptor.h>
