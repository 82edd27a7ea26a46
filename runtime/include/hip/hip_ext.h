// AMD's launches that record events around a kernel.
#pragma once
#define HIP_INCLUDE_HIP_HIP_EXT_H
#include <hip/hip_runtime.h>

__HIP_BEGIN_C

// The global sizes count threads, not blocks.
hipError_t hipExtModuleLaunchKernel(hipFunction_t f, uint32_t globalWorkSizeX,
                                    uint32_t globalWorkSizeY, uint32_t globalWorkSizeZ,
                                    uint32_t localWorkSizeX, uint32_t localWorkSizeY,
                                    uint32_t localWorkSizeZ, size_t sharedMemBytes,
                                    hipStream_t stream, void **kernelParams, void **extra,
                                    hipEvent_t startEvent __dparm(0),
                                    hipEvent_t stopEvent __dparm(0), uint32_t flags __dparm(0));
hipError_t hipHccModuleLaunchKernel(hipFunction_t f, uint32_t globalWorkSizeX,
                                    uint32_t globalWorkSizeY, uint32_t globalWorkSizeZ,
                                    uint32_t localWorkSizeX, uint32_t localWorkSizeY,
                                    uint32_t localWorkSizeZ, size_t sharedMemBytes,
                                    hipStream_t stream, void **kernelParams, void **extra,
                                    hipEvent_t startEvent __dparm(0),
                                    hipEvent_t stopEvent __dparm(0));

__HIP_END_C

#ifdef __cplusplus
namespace hip_impl {
template <class T> struct exactly {
  typedef T type;
};
// Its conversion ranks an overload below one that takes the number.
struct fallback_flags {
  fallback_flags(uint32_t flags) : value(flags) {}
  uint32_t value;
};
} // namespace hip_impl

// The arguments are converted to the kernel's parameter types, as in a call.
template <class... Parameters>
inline void hipExtLaunchKernelGGL(void (*kernel)(Parameters...), const dim3 &grid,
                                  const dim3 &block, uint32_t sharedBytes, hipStream_t stream,
                                  hipEvent_t start, hipEvent_t stop, uint32_t flags,
                                  typename hip_impl::exactly<Parameters>::type... arguments) {
  void *pointers[] = {(void *)__builtin_addressof(arguments)..., nullptr};
  (void)hipExtLaunchKernel((const void *)kernel, grid, block, pointers, sharedBytes, stream, start,
                           stop, (int)flags);
}

// The arguments' types pick the kernel, where its name is a template or is overloaded.
template <class... Arguments>
inline void hipExtLaunchKernelGGL(typename hip_impl::exactly<void (*)(Arguments...)>::type kernel,
                                  const dim3 &grid, const dim3 &block, uint32_t sharedBytes,
                                  hipStream_t stream, hipEvent_t start, hipEvent_t stop,
                                  hip_impl::fallback_flags flags, Arguments... arguments) {
  hipExtLaunchKernelGGL(kernel, grid, block, sharedBytes, stream, start, stop, flags.value,
                        arguments...);
}
#endif
