// What the operations of warps, groups and wavefronts are made of.
#pragma once

#include <hip/detail/min_max.h>
#include <hip/detail/primitives.h>

namespace __rosehip {

// The mask of the forms without `_sync`.
constexpr __lane_set __converged = 0;
constexpr __lane_set __all_lanes = ~__lane_set();

template <class _Mask> __ROSEHIP_DEVICE __lane_set __named_lanes(_Mask __mask) {
  static_assert(__warp_size == 32 || sizeof(_Mask) == 8,
                "a warp has 64 lanes on this architecture, so its mask is a 64-bit integer");
  return static_cast<__lane_set>(__mask);
}

__ROSEHIP_DEVICE unsigned __count_lanes(__lane_set __lanes) {
  return unsigned(__builtin_popcountg(__lanes));
}
// These two take a set that is not empty.
__ROSEHIP_DEVICE int __lowest_lane(__lane_set __lanes) { return __builtin_ctzg(__lanes); }
__ROSEHIP_DEVICE int __highest_lane(__lane_set __lanes) {
  return __warp_size - 1 - __builtin_clzg(__lanes);
}

template <class _Type> struct __words_of {
  static constexpr unsigned __count = (sizeof(_Type) + 3) / 4;
  __u32 __word[__count] = {};
  __device__ explicit __words_of(const _Type &__value) {
    __builtin_memcpy(__word, static_cast<const void *>(&__value), sizeof __value);
  }
};

template <unsigned (*_Shuffle)(__lane_set, unsigned, int, int), class _Type>
__ROSEHIP_DEVICE _Type __shuffle(__lane_set __mask, _Type __value, int __lane,
                                 int __width = __warp_size) {
  __words_of<_Type> __parts(__value);
  // A debug build keeps the loop, and a pointer as its counter would cost Intel's CPU runtime a
  // tier.
#pragma unroll
  for (unsigned __at = 0; __at < __parts.__count; ++__at)
    __parts.__word[__at] = _Shuffle(__mask, __parts.__word[__at], __lane, __width);
  __builtin_memcpy(static_cast<void *>(&__value), __parts.__word, sizeof __value);
  return __value;
}

// A vote for each bit takes the same path in every warp, which CPU drivers run fastest.
template <class _Type> __ROSEHIP_DEVICE __lane_set __match_any(__lane_set __mask, _Type __value) {
  __words_of<_Type> __parts(__value);
  __lane_set __same = __rosehip_ballot(__mask, 1);
#pragma nounroll
  for (unsigned __bit = 0; __bit < 8 * sizeof(_Type); ++__bit) {
    bool __set = __parts.__word[__bit / 32] >> __bit % 32 & 1;
    __lane_set __votes = __rosehip_ballot(__mask, __set);
    __same &= __set ? __votes : ~__votes;
  }
  return __same;
}

template <class _Type>
__ROSEHIP_DEVICE __lane_set __match_all(__lane_set __mask, _Type __value, int *__all) {
  __lane_set __members = __rosehip_ballot(__mask, 1);
  __u32 __difference = 0;
  __words_of<_Type> __parts(__value);
#pragma unroll
  for (__u32 __word : __parts.__word)
    __difference |=
        __word ^ __rosehip_shuffle_index(__mask, __word, __lowest_lane(__members), __warp_size);
  *__all = __rosehip_ballot(__mask, __difference != 0) == 0;
  return *__all ? __members : 0;
}

__ROSEHIP_DEVICE __lane_set __this_lane() { return __lane_set(1) << __rosehip_lane(); }
__ROSEHIP_DEVICE __lane_set __lanes_below() { return __this_lane() - 1; }

// The nearest of `__members` below this lane, or this lane if there is none.
__ROSEHIP_DEVICE int __member_below(__lane_set __members) {
  __lane_set __below = __members & __lanes_below();
  return __below ? __highest_lane(__below) : static_cast<int>(__rosehip_lane());
}

// An inclusive scan over any set of lanes: each step doubles how far back a lane looks.
template <class _Type, class _Combine>
__ROSEHIP_DEVICE _Type __scan(__lane_set __mask, __lane_set __members, _Type __value,
                              _Combine __combine) {
  int __rank = int(__count_lanes(__members & __lanes_below()));
  int __source = __member_below(__members);
#pragma unroll
  for (int __distance = 1; __distance < __warp_size; __distance *= 2) {
    _Type __earlier = __shuffle<__rosehip_shuffle_index>(__mask, __value, __source);
    if (__rank >= __distance)
      __value = __combine(__earlier, __value);
    if (__distance < __warp_size / 2)
      __source = __shuffle<__rosehip_shuffle_index>(__mask, __source, __source);
  }
  return __value;
}

template <class _Type, class _Combine>
__ROSEHIP_DEVICE _Type __reduce(__lane_set __mask, _Type __value, _Combine __combine) {
  __lane_set __members = __rosehip_ballot(__mask, 1);
  _Type __prefix = __rosehip::__scan(__mask, __members, __value, __combine);
  return __shuffle<__rosehip_shuffle_index>(__mask, __prefix, __highest_lane(__members));
}

#define __ROSEHIP_COMBINE(_Name, ...)                                                              \
  struct __by_##_Name {                                                                            \
    template <class _Type> __ROSEHIP_MEMBER _Type operator()(_Type __a, _Type __b) const {         \
      return _Type(__VA_ARGS__);                                                                   \
    }                                                                                              \
  };
__ROSEHIP_COMBINE(add, __a + __b)
__ROSEHIP_COMBINE(min, __rosehip::__minimum(__a, __b))
__ROSEHIP_COMBINE(max, __rosehip::__maximum(__a, __b))
__ROSEHIP_COMBINE(and, __a &__b)
__ROSEHIP_COMBINE(or, __a | __b)
__ROSEHIP_COMBINE(xor, __a ^ __b)
#undef __ROSEHIP_COMBINE

} // namespace __rosehip
