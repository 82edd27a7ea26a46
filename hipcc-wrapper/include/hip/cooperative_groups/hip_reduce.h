// Reductions and scans over tiles and coalesced groups. As in ROCm, hip_cooperative_groups.h leaves
// these names free for a program's own.
#pragma once

#include <hip/hip_cooperative_groups.h>

#if defined(__HIP__) && defined(__cplusplus)

namespace cooperative_groups {

#define __ROSEHIP_COMBINER(_Name, ...)                                                             \
  template <class _Type> struct _Name {                                                            \
    __ROSEHIP_MEMBER _Type operator()(_Type __a, _Type __b) const { return __VA_ARGS__; }          \
  };
__ROSEHIP_COMBINER(plus, __a + __b)
__ROSEHIP_COMBINER(less, __b < __a ? __b : __a)
__ROSEHIP_COMBINER(greater, __a < __b ? __b : __a)
__ROSEHIP_COMBINER(bit_and, __a &__b)
__ROSEHIP_COMBINER(bit_or, __a | __b)
__ROSEHIP_COMBINER(bit_xor, __a ^ __b)
#undef __ROSEHIP_COMBINER

template <unsigned _Size, class _Parent, class _Type, class _Combine>
__ROSEHIP_DEVICE _Type reduce(const thread_block_tile<_Size, _Parent> &__tile, _Type __value,
                              _Combine __combine) {
#pragma unroll
  for (unsigned __distance = _Size / 2; __distance; __distance /= 2)
    __value = __combine(__value, __tile.shfl_xor(__value, __distance));
  return __value;
}

template <class _Type, class _Combine>
__ROSEHIP_DEVICE _Type reduce(const coalesced_group &__group, _Type __value, _Combine __combine) {
  return __rosehip::__reduce(__group.__mask(), __value, __combine);
}

template <class _Group, class _Type, class _Combine = plus<_Type>>
__ROSEHIP_DEVICE _Type inclusive_scan(const _Group &__group, _Type __value,
                                      _Combine __combine = {}) {
  return __rosehip::__scan(__group.__mask(), __group.__mask(), __value, __combine);
}

template <class _Group, class _Type, class _Combine = plus<_Type>>
__ROSEHIP_DEVICE _Type exclusive_scan(const _Group &__group, _Type __value,
                                      _Combine __combine = {}) {
  _Type __before =
      __group.shfl_up(cooperative_groups::inclusive_scan(__group, __value, __combine), 1);
  return __group.thread_rank() == 0 ? _Type() : __before;
}

} // namespace cooperative_groups

#endif
