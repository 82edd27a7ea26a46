// Defines the function NAME, which prints what a kernel and the host each learn of the machine.
#include "launch.h"

static __global__ void describe(int *result) {
#if defined(__gfx90a__) && defined(__GFX9__)
  int name = 0x90a;
#elif defined(__gfx1030__) && defined(__GFX10__)
  int name = 0x1030;
#elif defined(__gfx1100__) && defined(__GFX11__)
  int name = 0x1100;
#else
  int name = 0;
#endif
  static_assert(warpSize == __AMDGCN_WAVEFRONT_SIZE__);
  *result = name << 8 | warpSize;
}

extern "C" int NAME() {
  hipDeviceProp_t device;
  int lanes = 0, major = 0, minor = 0;
  if (hipGetDeviceProperties(&device, 0) || hipDeviceComputeCapability(&major, &minor, 0) ||
      hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0) || lanes != device.warpSize ||
      major != device.major || minor != device.minor)
    return -1;
  int seen = result_of(describe);
  printf("kernel gfx%x/%d, host %s/%d %d.%d; ", seen >> 8, seen & 255, device.gcnArchName, lanes,
         major, minor);
  return warpSize;
}
