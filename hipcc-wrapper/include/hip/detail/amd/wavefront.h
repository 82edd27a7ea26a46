// AMD's built-ins that tell a thread's place, or that the lanes of a wavefront do together.
#pragma once

#include <hip/detail/amd/common.h>
#include <hip/detail/lanes.h>

namespace __rosehip {

__ROSEHIP_DEVICE __lane_set __vote(bool __predicate) {
  return __rosehip_ballot(__converged, __predicate);
}

template <class _Type> __ROSEHIP_DEVICE _Type __from_lane(_Type __value, int __lane) {
  return __shuffle<__rosehip_shuffle_index>(__converged, __value, __lane & (__warp_size - 1));
}

// `__otherwise` stands for a lane that is idle, or whose number is negative.
template <class _Type>
__ROSEHIP_DEVICE _Type __from_active_lane(_Type __value, int __lane, _Type __otherwise) {
  _Type __moved = __rosehip::__from_lane(__value, __lane);
  bool __is_active = __vote(true) >> (__lane & (__warp_size - 1)) & 1;
  return __is_active && __lane >= 0 ? __moved : __otherwise;
}

// The lane that a data-parallel move reads, or a negative number for none. A row is 16 lanes.
__ROSEHIP_DEVICE int __dpp_source(int __control) {
  int __lane = int(__rosehip_lane()), __row = __lane & ~15, __column = __lane & 15;
  int __operand = __control & 15;
  if (__control <= 0xff)
    return (__lane & ~3) | (__control >> 2 * (__lane & 3) & 3);
  switch (__control & ~15) {
  case 0x100: // row_shl
    return __column + __operand < 16 ? __lane + __operand : -1;
  case 0x110: // row_shr
    return __column >= __operand ? __lane - __operand : -1;
  case 0x120: // row_ror
    return __row | ((__column - __operand) & 15);
  case 0x150: // row_share
    return __row | __operand;
  case 0x160: // row_xmask
    return __lane ^ __operand;
  }
  switch (__control) {
  case 0x130: // wave_shl
    return __lane < __warp_size - 1 ? __lane + 1 : -1;
  case 0x134: // wave_rol
    return (__lane + 1) & (__warp_size - 1);
  case 0x138: // wave_shr
    return __lane - 1;
  case 0x13c: // wave_ror
    return (__lane - 1) & (__warp_size - 1);
  case 0x140: // row_mirror
    return __lane ^ 15;
  case 0x141: // row_half_mirror
    return __lane ^ 7;
  case 0x142: // row_bcast:15
    return __row - 1;
  case 0x143: // row_bcast:31
    return __lane < 32 ? -1 : 31;
  default:
    return -1;
  }
}

// Each odd group of `__size` lanes in the first value changes places with the even one in the
// second.
__ROSEHIP_DEVICE __vector_of<__u32, 2> __swap_groups(__u32 __first, __u32 __second, int __size) {
  int __lane = int(__rosehip_lane());
  __u32 __other = __from_lane(__lane & __size ? __first : __second, __lane ^ __size);
  return {__lane & __size ? __other : __first, __lane & __size ? __second : __other};
}

// A condition has LLVM's number: for floats, a bit each for equal, greater, less and unordered.
template <class _Real> __ROSEHIP_DEVICE bool __floats_meet(_Real __a, _Real __b, int __condition) {
  return __condition & (__a == __b ? 1 : __a > __b ? 2 : __a < __b ? 4 : 8);
}
template <class _Signed, class _Unsigned>
__ROSEHIP_DEVICE bool __integers_meet(_Unsigned __a, _Unsigned __b, int __condition) {
  if (__condition < 34)
    return (__a == __b) == (__condition == 32);
  int __outcomes = 2 + (__condition - 34) % 4;
  return __condition < 38 ? __floats_meet(__a, __b, __outcomes)
                          : __floats_meet(_Signed(__a), _Signed(__b), __outcomes);
}

__device__ void __named_barrier() __ROSEHIP_REFUSED(__builtin_amdgcn_s_barrier_wait);

} // namespace __rosehip

namespace __rosehip_amd {

#define __ROSEHIP_AXIS(_Name, _Axis)                                                               \
  __ROSEHIP_BUILTIN(unsigned, workitem_id_##_Name)() { return __rosehip_thread_index(_Axis); }     \
  __ROSEHIP_BUILTIN(unsigned, workgroup_id_##_Name)() { return __rosehip_block_index(_Axis); }     \
  __ROSEHIP_BUILTIN(unsigned short, workgroup_size_##_Name)() {                                    \
    return static_cast<unsigned short>(__rosehip_block_size(_Axis));                               \
  }                                                                                                \
  __ROSEHIP_BUILTIN(unsigned, grid_size_##_Name)() {                                               \
    return __rosehip_grid_size(_Axis) * __rosehip_block_size(_Axis);                               \
  }
__ROSEHIP_AXIS(x, 0)
__ROSEHIP_AXIS(y, 1)
__ROSEHIP_AXIS(z, 2)
#undef __ROSEHIP_AXIS

__ROSEHIP_BUILTIN(constexpr unsigned, wavefrontsize)() { return __rosehip::__warp_size; }
__ROSEHIP_BUILTIN(unsigned, mbcnt_lo)(unsigned __mask, unsigned __sum) {
  return __sum + __rosehip::__count_lanes(__mask & __rosehip::__lanes_below());
}
__ROSEHIP_BUILTIN(unsigned, mbcnt_hi)(unsigned __mask, unsigned __sum) {
  return __sum +
         __rosehip::__count_lanes(__mask & __rosehip::__u64(__rosehip::__lanes_below()) >> 32);
}

__ROSEHIP_BUILTIN(unsigned, ballot_w32)(bool __vote) { return unsigned(__rosehip::__vote(__vote)); }
__ROSEHIP_BUILTIN(unsigned long, ballot_w64)(bool __vote) { return __rosehip::__vote(__vote); }
__ROSEHIP_BUILTIN(bool, inverse_ballot_w32)(unsigned __mask) {
  return __mask & __rosehip::__this_lane();
}
__ROSEHIP_BUILTIN(bool, inverse_ballot_w64)(unsigned long __mask) {
  return __mask & __rosehip::__this_lane();
}
__ROSEHIP_BUILTIN(unsigned long, read_exec)() { return __rosehip::__vote(true); }
__ROSEHIP_BUILTIN(unsigned, read_exec_lo)() { return unsigned(__builtin_amdgcn_read_exec()); }
__ROSEHIP_BUILTIN(unsigned, read_exec_hi)() { return unsigned(__builtin_amdgcn_read_exec() >> 32); }

#define __ROSEHIP_VOTE_ON(_Name, _Type, ...)                                                       \
  __ROSEHIP_BUILTIN(unsigned long, _Name)(_Type __a, _Type __b, int __condition) {                 \
    return __rosehip::__vote(__rosehip::__VA_ARGS__(__a, __b, __condition));                       \
  }
__ROSEHIP_VOTE_ON(fcmp, double, __floats_meet)
__ROSEHIP_VOTE_ON(fcmpf, float, __floats_meet)
__ROSEHIP_VOTE_ON(sicmp, int, __integers_meet<int, unsigned>)
__ROSEHIP_VOTE_ON(uicmp, unsigned, __integers_meet<int, unsigned>)
__ROSEHIP_VOTE_ON(sicmpl, long, __integers_meet<long, unsigned long>)
__ROSEHIP_VOTE_ON(uicmpl, unsigned long, __integers_meet<long, unsigned long>)
#undef __ROSEHIP_VOTE_ON

__ROSEHIP_BUILTIN(int, readlane)(int __value, int __lane) {
  return __rosehip::__from_lane(__value, __lane);
}
__ROSEHIP_BUILTIN(int, readfirstlane)(int __value) {
  return __rosehip::__from_lane(__value, __rosehip::__lowest_lane(__rosehip::__vote(true)));
}

// These name a lane by four times its number. The first two pull, and the third pushes.
__ROSEHIP_BUILTIN(int, ds_bpermute)(int __address, int __value) {
  return __rosehip::__from_active_lane(__value, __address >> 2 & (__rosehip::__warp_size - 1), 0);
}
__ROSEHIP_BUILTIN(int, ds_bpermute_fi_b32)(int __address, int __value) {
  return __rosehip::__from_lane(__value, __address >> 2);
}
__ROSEHIP_BUILTIN(int, ds_permute)(int __address, int __value) {
  using namespace __rosehip;
  __lane_set __senders = __vote(true);
#pragma unroll
  for (int __bit = 1; __bit < __warp_size; __bit *= 2) {
    __lane_set __votes = __vote(__address & 4 * __bit);
    __senders &= __rosehip_lane() & __bit ? __votes : ~__votes;
  }
  int __last = __from_lane(__value, __highest_lane(__senders | 1));
  return __senders ? __last : 0;
}

// It acts on each 32 lanes by themselves.
__ROSEHIP_BUILTIN(int, ds_swizzle)(int __value, int __pattern) {
  int __lane = int(__rosehip_lane()), __kept = __pattern & 31, __middle = __pattern >> 5 & 31;
  int __source;
  if (__pattern >= 0xe000) { // The order of a Fourier transform.
    int __reversed = int(__rosehip_reverse_bits(unsigned(__lane)) >> 27);
    __source = __reversed >> __builtin_popcount(unsigned(__kept)) | (__lane & __kept);
  } else if (__pattern >= 0xc000) {
    int __rotated = __pattern & 0x400 ? __lane - __middle : __lane + __middle;
    __source = (__lane & __kept) | (__rotated & ~__kept);
  } else if (__pattern >= 0x8000) {
    __source = __rosehip::__dpp_source(__pattern & 0xff);
  } else {
    __source = ((__lane & __kept) | __middle) ^ __pattern >> 10;
  }
  return __rosehip::__from_active_lane(__value, (__lane & 32) | (__source & 31), 0);
}

template <class _Old, class _Type>
__ROSEHIP_BUILTIN(_Type, update_dpp)(_Old __old, _Type __value, int __control, int __rows,
                                     int __banks, bool __zero_fill) {
  unsigned __lane = __rosehip_lane();
  _Type __moved = __rosehip::__from_active_lane(__value, __rosehip::__dpp_source(__control),
                                                __zero_fill ? _Type() : _Type(__old));
  return __rows >> __lane / 16 & __banks >> __lane / 4 % 4 & 1 ? __moved : _Type(__old);
}
// A lane that is not written gets any value, so most moves are one shuffle.
template <class _Type>
__ROSEHIP_BUILTIN(_Type, mov_dpp)(_Type __value, int __control, int __rows, int __banks,
                                  bool __zero_fill) {
  if (__zero_fill)
    return __builtin_amdgcn_update_dpp(__value, __value, __control, __rows, __banks, true);
  int __source = __rosehip::__dpp_source(__control);
  return __rosehip::__from_lane(__value, __source < 0 ? int(__rosehip_lane()) : __source);
}
template <class _Type> __ROSEHIP_BUILTIN(_Type, mov_dpp8)(_Type __value, unsigned __selectors) {
  unsigned __lane = __rosehip_lane(), __chosen = __selectors >> 3 * (__lane & 7) & 7;
  return __rosehip::__from_active_lane(__value, int((__lane & ~7u) | __chosen), _Type());
}

// A lane reads a column of its own row, or of the other row in its pair.
#define __ROSEHIP_PERMUTE_ROW(_Name, _Flip)                                                        \
  __ROSEHIP_BUILTIN(unsigned, _Name##_var)(unsigned __old, unsigned __value, unsigned __column,    \
                                           bool __reads_idle, bool __zero_fill) {                  \
    int __source = int(((__rosehip_lane() & ~15u) ^ _Flip) | (__column & 15));                     \
    return __reads_idle                                                                            \
               ? __rosehip::__from_lane(__value, __source)                                         \
               : __rosehip::__from_active_lane(__value, __source, __zero_fill ? 0 : __old);        \
  }                                                                                                \
  __ROSEHIP_BUILTIN(unsigned, _Name)(unsigned __old, unsigned __value, unsigned __low,             \
                                     unsigned __high, bool __reads_idle, bool __zero_fill) {       \
    unsigned __lane = __rosehip_lane(),                                                            \
             __column = (__lane & 8 ? __high : __low) >> 4 * (__lane & 7);                         \
    return __builtin_amdgcn_##_Name##_var(__old, __value, __column, __reads_idle, __zero_fill);    \
  }
__ROSEHIP_PERMUTE_ROW(permlane16, 0)
__ROSEHIP_PERMUTE_ROW(permlanex16, 16)
#undef __ROSEHIP_PERMUTE_ROW

__ROSEHIP_BUILTIN(unsigned, permlane64)(unsigned __value) {
  return __rosehip::__from_lane(__value, int(__rosehip_lane() ^ 32));
}
__ROSEHIP_BUILTIN(auto, permlane16_swap)(unsigned __first, unsigned __second, bool, bool)
    -> __rosehip::__vector_of<unsigned, 2> {
  return __rosehip::__swap_groups(__first, __second, 16);
}
__ROSEHIP_BUILTIN(auto, permlane32_swap)(unsigned __first, unsigned __second, bool, bool)
    -> __rosehip::__vector_of<unsigned, 2> {
  return __rosehip::__swap_groups(__first, __second, 32);
}

// The second operand only chooses among AMD's ways to do it. As templates, they cost nothing
// unused.
#define __ROSEHIP_WAVE_REDUCE(_Name, _Type, _Sign, _Combine)                                       \
  template <class _Same = _Type>                                                                   \
  __ROSEHIP_BUILTIN(_Type, wave_reduce_##_Name)(_Type __value, int) {                              \
    return _Sign __rosehip::__reduce<_Same>(__rosehip::__converged, __value,                       \
                                            __rosehip::_Combine());                                \
  }
#define __ROSEHIP_WAVE_REDUCTIONS(_Bits, _Signed, _Unsigned)                                       \
  __ROSEHIP_WAVE_REDUCE(add_u##_Bits, _Unsigned, +, __by_add)                                      \
  __ROSEHIP_WAVE_REDUCE(sub_u##_Bits, _Unsigned, -, __by_add)                                      \
  __ROSEHIP_WAVE_REDUCE(min_u##_Bits, _Unsigned, +, __by_min)                                      \
  __ROSEHIP_WAVE_REDUCE(max_u##_Bits, _Unsigned, +, __by_max)                                      \
  __ROSEHIP_WAVE_REDUCE(min_i##_Bits, _Signed, +, __by_min)                                        \
  __ROSEHIP_WAVE_REDUCE(max_i##_Bits, _Signed, +, __by_max)                                        \
  __ROSEHIP_WAVE_REDUCE(and_b##_Bits, _Signed, +, __by_and)                                        \
  __ROSEHIP_WAVE_REDUCE(or_b##_Bits, _Signed, +, __by_or)                                          \
  __ROSEHIP_WAVE_REDUCE(xor_b##_Bits, _Signed, +, __by_xor)
__ROSEHIP_WAVE_REDUCTIONS(32, int, unsigned)
__ROSEHIP_WAVE_REDUCTIONS(64, long, unsigned long)
__ROSEHIP_WAVE_REDUCE(fadd_f32, float, +, __by_add)
__ROSEHIP_WAVE_REDUCE(fsub_f32, float, -, __by_add)
__ROSEHIP_WAVE_REDUCE(fmin_f32, float, +, __by_min)
__ROSEHIP_WAVE_REDUCE(fmax_f32, float, +, __by_max)
#undef __ROSEHIP_WAVE_REDUCTIONS
#undef __ROSEHIP_WAVE_REDUCE

__ROSEHIP_BUILTIN(void, wave_barrier)() { __rosehip_warp_barrier(__rosehip::__converged); }
__ROSEHIP_BUILTIN(void, s_barrier)() { __rosehip_barrier(); }
// The two halves of a barrier. The number -1 names the block's.
__ROSEHIP_BUILTIN(void, s_barrier_signal)(int) {}
__ROSEHIP_BUILTIN(void, s_barrier_wait)(short __barrier) {
  __barrier == -1 ? __rosehip_barrier() : __rosehip::__named_barrier();
}

__ROSEHIP_BUILTIN(unsigned long, s_memtime)() {
  return static_cast<unsigned long>(__rosehip_clock());
}
__ROSEHIP_BUILTIN(unsigned long, s_memrealtime)() {
  return static_cast<unsigned long>(__rosehip_wall_clock());
}
// A unit is 64 cycles.
__ROSEHIP_BUILTIN(void, s_sleep)(int __units) { __rosehip_sleep(32 * unsigned(__units)); }
__ROSEHIP_BUILTIN(void, s_sleep_var)(unsigned __units) { __rosehip_sleep(32 * __units); }

// Hints to AMD's schedulers, caches and profiler.
#define __ROSEHIP_HINT(_Name)                                                                      \
  template <class... _Any> __ROSEHIP_BUILTIN(void, _Name)(_Any...) {}
__ROSEHIP_HINT(flat_prefetch)
__ROSEHIP_HINT(global_prefetch)
__ROSEHIP_HINT(iglp_opt)
__ROSEHIP_HINT(s_buffer_prefetch_data)
__ROSEHIP_HINT(s_decperflevel)
__ROSEHIP_HINT(s_incperflevel)
__ROSEHIP_HINT(s_prefetch_data)
__ROSEHIP_HINT(s_setprio)
__ROSEHIP_HINT(s_setprio_inc_wg)
__ROSEHIP_HINT(s_ttracedata)
__ROSEHIP_HINT(s_ttracedata_imm)
__ROSEHIP_HINT(sched_barrier)
__ROSEHIP_HINT(sched_group_barrier)
#undef __ROSEHIP_HINT

} // namespace __rosehip_amd
