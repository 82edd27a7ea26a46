// The helpers of ROCm's device headers that programs call too, under its names.
#pragma once

#include <hip/detail/standard_library.h>
#include <hip/detail/threads.h>

using __hip_builtin_threadIdx_t = __remove_const(decltype(threadIdx));
using __hip_builtin_blockIdx_t = __remove_const(decltype(blockIdx));
using __hip_builtin_blockDim_t = __remove_const(decltype(blockDim));
using __hip_builtin_gridDim_t = __remove_const(decltype(gridDim));

#define __ROSEHIP_AXES(_Name, _Variable)                                                           \
  __ROSEHIP_DEVICE unsigned __hip_get_##_Name##_x() { return _Variable.x; }                        \
  __ROSEHIP_DEVICE unsigned __hip_get_##_Name##_y() { return _Variable.y; }                        \
  __ROSEHIP_DEVICE unsigned __hip_get_##_Name##_z() { return _Variable.z; }
__ROSEHIP_AXES(thread_idx, threadIdx)
__ROSEHIP_AXES(block_idx, blockIdx)
__ROSEHIP_AXES(block_dim, blockDim)
__ROSEHIP_AXES(grid_dim, gridDim)
#undef __ROSEHIP_AXES

// Every barrier orders all memory, whatever the flags ask for.
typedef unsigned __cl_mem_fence_flags;
#define __CLK_LOCAL_MEM_FENCE 0x01
__ROSEHIP_DEVICE void __work_group_barrier(__cl_mem_fence_flags) { __syncthreads(); }
__ROSEHIP_DEVICE void __barrier(int) { __syncthreads(); }
__ROSEHIP_DEVICE void __named_sync() { __syncthreads(); }

__ROSEHIP_DEVICE void *__get_dynamicgroupbaseptr() {
  extern __shared__ char __rosehip_dynamic_base[];
  return __rosehip_dynamic_base;
}
__ROSEHIP_DEVICE void *__amdgcn_get_dynamicgroupbaseptr() { return __get_dynamicgroupbaseptr(); }

__ROSEHIP_DEVICE void *__hip_hc_memcpy(void *__to, const void *__from, size_t __bytes) {
  return __builtin_memcpy(__to, __from, __bytes);
}
__ROSEHIP_DEVICE void *__hip_hc_memset(void *__to, unsigned char __byte, size_t __bytes) {
  return __builtin_memset(__to, __byte, __bytes);
}

__attribute__((noreturn)) __ROSEHIP_DEVICE void __assertfail() { __builtin_trap(); }
#ifdef NDEBUG
#define __hip_assert(...) static_cast<void>(0)
#else
#define __hip_assert(...) ((__VA_ARGS__) ? static_cast<void>(0) : __builtin_trap())
#endif
