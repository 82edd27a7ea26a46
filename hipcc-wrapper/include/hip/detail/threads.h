// A thread's place in the launch, barriers and fences.
#pragma once

#include <hip/detail/primitives.h>

namespace __rosehip {

template <unsigned (*_Query)(unsigned)> struct __coordinates {
  __declspec(property(get = __get_x)) unsigned x;
  __declspec(property(get = __get_y)) unsigned y;
  __declspec(property(get = __get_z)) unsigned z;
  __ROSEHIP_DEVICE unsigned __get_x() { return _Query(0); }
  __ROSEHIP_DEVICE unsigned __get_y() { return _Query(1); }
  __ROSEHIP_DEVICE unsigned __get_z() { return _Query(2); }

  __device__ operator dim3() const { return dim3(_Query(0), _Query(1), _Query(2)); }
  __device__ operator uint3() const { return make_uint3(_Query(0), _Query(1), _Query(2)); }
};

} // namespace __rosehip

static constexpr __rosehip::__coordinates<__rosehip_thread_index> threadIdx{};
static constexpr __rosehip::__coordinates<__rosehip_block_index> blockIdx{};
static constexpr __rosehip::__coordinates<__rosehip_block_size> blockDim{};
static constexpr __rosehip::__coordinates<__rosehip_grid_size> gridDim{};
static constexpr int warpSize = __rosehip::__warp_size;

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

__ROSEHIP_DEVICE void __syncthreads() { __rosehip_barrier(); }
__ROSEHIP_DEVICE int __syncthreads_count(int __predicate) {
  return __rosehip_barrier_count(__predicate != 0);
}
// Counting the dissenters leaves out the threads that have returned.
__ROSEHIP_DEVICE int __syncthreads_and(int __predicate) {
  return __rosehip_barrier_count(__predicate == 0) == 0;
}
__ROSEHIP_DEVICE int __syncthreads_or(int __predicate) {
  return __rosehip_barrier_count(__predicate != 0) != 0;
}

__ROSEHIP_DEVICE void __threadfence_block() {
  __scoped_atomic_thread_fence(__ATOMIC_SEQ_CST, __MEMORY_SCOPE_WRKGRP);
}
__ROSEHIP_DEVICE void __threadfence() {
  __scoped_atomic_thread_fence(__ATOMIC_SEQ_CST, __MEMORY_SCOPE_DEVICE);
}
__ROSEHIP_DEVICE void __threadfence_system() {
  __scoped_atomic_thread_fence(__ATOMIC_SEQ_CST, __MEMORY_SCOPE_SYSTEM);
}

__ROSEHIP_OPTIONAL void __nanosleep(unsigned __nanoseconds) { __rosehip_sleep(__nanoseconds); }
