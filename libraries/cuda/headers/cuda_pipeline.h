// Copies from global to shared memory, which go on while their thread does other work.
#pragma once
#include <cuda_runtime.h>

// It takes 4, 8 or 16 aligned bytes. The last `__zeros` of them are not copied, and become zero.
__ROSEHIP_DEVICE void __pipeline_memcpy_async(void *__to, const void *__from, size_t __bytes,
                                              size_t __zeros = 0) {
#define __CUDA_COPY(_Cache, _Bytes)                                                                \
  asm volatile("cp.async." _Cache ".shared.global [%0], [%1], " _Bytes                             \
               ", %2;" ::"r"(unsigned(::__cvta_generic_to_shared(__to))),                          \
               "l"(__from), "r"(unsigned(__bytes - __zeros))                                       \
               : "memory")
  if (__bytes == 4)
    __CUDA_COPY("ca", "4");
  else if (__bytes == 8)
    __CUDA_COPY("ca", "8");
  else
    __CUDA_COPY("cg", "16");
#undef __CUDA_COPY
}

__ROSEHIP_DEVICE void __pipeline_commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }

// Waits for all but the last `__later` batches. PTX takes a constant, and a smaller one is safe.
template <int _Most = 8> __ROSEHIP_DEVICE void __pipeline_wait_prior(size_t __later) {
  if (_Most == 0 || __later >= _Most)
    asm volatile("cp.async.wait_group %0;" ::"n"(_Most) : "memory");
  else
    ::__pipeline_wait_prior<(_Most > 0 ? _Most - 1 : 0)>(__later);
}
