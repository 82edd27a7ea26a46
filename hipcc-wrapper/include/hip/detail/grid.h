// Ranks in a block and in the grid, and the grid's barrier.
#pragma once

#include <hip/detail/messages.h>

namespace __rosehip {

template <unsigned (*_Size)(unsigned)> __ROSEHIP_DEVICE __u32 __volume() {
  return _Size(0) * _Size(1) * _Size(2);
}
template <unsigned (*_Index)(unsigned), unsigned (*_Size)(unsigned)>
__ROSEHIP_DEVICE __u32 __flatten() {
  return _Index(0) + _Size(0) * (_Index(1) + _Size(1) * _Index(2));
}
__ROSEHIP_DEVICE __u32 __block_threads() { return __volume<__rosehip_block_size>(); }
__ROSEHIP_DEVICE __u32 __grid_blocks() { return __volume<__rosehip_grid_size>(); }
__ROSEHIP_DEVICE __u32 __rank_in_block() {
  return __flatten<__rosehip_thread_index, __rosehip_block_size>();
}
__ROSEHIP_DEVICE __u32 __rank_in_grid() {
  return __flatten<__rosehip_block_index, __rosehip_grid_size>();
}

template <class... _Types>
__attribute__((noreturn)) __ROSEHIP_DEVICE void __refuse(const char *__format, _Types... __values) {
  __print(__stream::__error, __format, __values...);
  __rosehip_trap(__fault_trap);
}

// The counter only grows, so that one barrier cannot be mistaken for the next.
__ROSEHIP_DEVICE void __grid_barrier() {
  __u64 *__arrivals = __rosehip_grid_workspace();
  if (!__arrivals) {
    if (__rank_in_block() == 0 && __rank_in_grid() == 0)
      __refuse("rosehip: grid_group::sync needs hipLaunchCooperativeKernel\n");
    __rosehip_trap(__fault_trap);
  }
  __rosehip_barrier();
  if (__rank_in_block() == 0) {
    __u64 __blocks = __grid_blocks();
    __u64 __ticket =
        __hip_atomic_fetch_add(__arrivals, 1, __ATOMIC_ACQ_REL, __HIP_MEMORY_SCOPE_AGENT);
    __u64 __complete = (__ticket / __blocks + 1) * __blocks;
    while (__hip_atomic_load(__arrivals, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT) < __complete) {
    }
  }
  __rosehip_barrier();
}

} // namespace __rosehip
