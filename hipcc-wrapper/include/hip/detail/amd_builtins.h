// The built-ins of AMD's compiler that its libraries and many programs call without a guard.
#pragma once

#include <hip/detail/integers.h>
#include <hip/detail/threads.h>
#include <hip/detail/warp.h>

// Otherwise merely including rocPRIM or hipCUB brings in AMD's assembly.
#ifndef ROCPRIM_THREAD_LOAD_USE_CACHE_MODIFIERS
#define ROCPRIM_THREAD_LOAD_USE_CACHE_MODIFIERS 0
#endif
#ifndef ROCPRIM_THREAD_STORE_USE_CACHE_MODIFIERS
#define ROCPRIM_THREAD_STORE_USE_CACHE_MODIFIERS 0
#endif
#ifndef HIPCUB_THREAD_LOAD_USE_CACHE_MODIFIERS
#define HIPCUB_THREAD_LOAD_USE_CACHE_MODIFIERS 0
#endif
#ifndef HIPCUB_THREAD_STORE_USE_CACHE_MODIFIERS
#define HIPCUB_THREAD_STORE_USE_CACHE_MODIFIERS 0
#endif

namespace __rosehip {

template <class _Type> __ROSEHIP_DEVICE _Type __from_lane(_Type __value, int __lane) {
  return __shuffle<__rosehip_shuffle_index>(__converged, __value, __lane & (warpSize - 1));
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
    return __lane < warpSize - 1 ? __lane + 1 : -1;
  case 0x134: // wave_rol
    return (__lane + 1) & (warpSize - 1);
  case 0x138: // wave_shr
    return __lane - 1;
  case 0x13c: // wave_ror
    return (__lane - 1) & (warpSize - 1);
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

__ROSEHIP_DEVICE bool __is_active(int __lane) {
  return ::__ballot(1) >> (__lane & (warpSize - 1)) & 1;
}

} // namespace __rosehip

__ROSEHIP_DEVICE constexpr unsigned __builtin_amdgcn_wavefrontsize() { return warpSize; }
__ROSEHIP_DEVICE unsigned __builtin_amdgcn_mbcnt_lo(unsigned __mask, unsigned __sum) {
  return __sum + ::__popc(__mask & unsigned(::__lanemask_lt()));
}
__ROSEHIP_DEVICE unsigned __builtin_amdgcn_mbcnt_hi(unsigned __mask, unsigned __sum) {
  return __sum + ::__popc(__mask & unsigned(::__lanemask_lt() >> 32));
}
__ROSEHIP_DEVICE unsigned long __builtin_amdgcn_read_exec() { return ::__ballot(1); }
__ROSEHIP_DEVICE unsigned __builtin_amdgcn_ballot_w32(bool __vote) {
  return unsigned(::__ballot(__vote));
}
__ROSEHIP_DEVICE unsigned long __builtin_amdgcn_ballot_w64(bool __vote) {
  return ::__ballot(__vote);
}

__ROSEHIP_DEVICE int __builtin_amdgcn_readlane(int __value, int __lane) {
  return __rosehip::__from_lane(__value, __lane);
}
__ROSEHIP_DEVICE int __builtin_amdgcn_readfirstlane(int __value) {
  return __rosehip::__from_lane(__value, __builtin_ctzll(::__ballot(1)));
}

// These two name a lane by four times its number. One pulls, and the other pushes.
__ROSEHIP_DEVICE int __builtin_amdgcn_ds_bpermute(int __address, int __value) {
  int __pulled = __rosehip::__from_lane(__value, __address >> 2);
  return __rosehip::__is_active(__address >> 2) ? __pulled : 0;
}
__ROSEHIP_DEVICE int __builtin_amdgcn_ds_permute(int __address, int __value) {
  auto __senders = __rosehip::__lane_set(::__ballot(1));
#pragma unroll
  for (int __bit = 0; 1 << __bit < warpSize; ++__bit) {
    auto __votes = __rosehip::__lane_set(::__ballot(__address & 4 << __bit));
    __senders &= __rosehip_lane() >> __bit & 1 ? __votes : ~__votes;
  }
  int __last = __rosehip::__from_lane(__value, __rosehip::__highest_lane(__senders | 1));
  return __senders ? __last : 0;
}

// It acts on each 32 lanes by themselves.
__ROSEHIP_DEVICE int __builtin_amdgcn_ds_swizzle(int __value, int __pattern) {
  int __lane = int(__rosehip_lane()), __kept = __pattern & 31, __middle = __pattern >> 5 & 31;
  int __source;
  if (__pattern >= 0xe000) { // The order of a Fourier transform.
    int __reversed = int(::__brev(unsigned(__lane)) >> 27) >> ::__popc(unsigned(__kept));
    __source = __reversed | (__lane & __kept);
  } else if (__pattern >= 0xc000) {
    int __rotated = __pattern & 0x400 ? __lane - __middle : __lane + __middle;
    __source = (__lane & __kept) | (__rotated & ~__kept);
  } else if (__pattern >= 0x8000) {
    __source = __rosehip::__dpp_source(__pattern & 0xff);
  } else {
    __source = ((__lane & __kept) | __middle) ^ __pattern >> 10;
  }
  return ::__builtin_amdgcn_ds_bpermute(4 * ((__lane & 32) | (__source & 31)), __value);
}

template <class _Old, class _Type>
__ROSEHIP_DEVICE _Type __builtin_amdgcn_update_dpp(_Old __old, _Type __value, int __control,
                                                   int __rows, int __banks, bool __zero_fill) {
  unsigned __lane = __rosehip_lane();
  int __source = __rosehip::__dpp_source(__control);
  _Type __moved = __rosehip::__from_lane(__value, __source);
  bool __valid = __rosehip::__is_active(__source) && __source >= 0;
  bool __written = __rows >> __lane / 16 & __banks >> __lane / 4 % 4 & 1;
  return __written && __valid ? __moved : __written && __zero_fill ? _Type() : _Type(__old);
}
// A lane that is not written gets any value, so most moves are one shuffle.
template <class _Type>
__ROSEHIP_DEVICE _Type __builtin_amdgcn_mov_dpp(_Type __value, int __control, int __rows,
                                                int __banks, bool __zero_fill) {
  if (__zero_fill)
    return ::__builtin_amdgcn_update_dpp(__value, __value, __control, __rows, __banks, true);
  int __source = __rosehip::__dpp_source(__control);
  return __rosehip::__from_lane(__value, __source < 0 ? int(__rosehip_lane()) : __source);
}

__ROSEHIP_DEVICE void __builtin_amdgcn_s_barrier() { __rosehip_barrier(); }
__ROSEHIP_DEVICE void __builtin_amdgcn_wave_barrier() {
  __rosehip_warp_barrier(__rosehip::__converged);
}
// The scopes are "", "agent", "workgroup", "wavefront" and "singlethread".
template <class... _Spaces>
__ROSEHIP_DEVICE void __builtin_amdgcn_fence(int, const char *__scope, _Spaces...) {
  if (__scope[0] == 'a')
    ::__threadfence();
  else if (__scope[0] == 'w')
    ::__threadfence_block();
  else if (__scope[0] != 's')
    ::__threadfence_system();
}
// Code waits for its stores to arrive, in place of a fence.
__ROSEHIP_DEVICE void __builtin_amdgcn_s_waitcnt(int) { ::__threadfence(); }
// A unit is 64 cycles.
__ROSEHIP_DEVICE void __builtin_amdgcn_s_sleep(int __units) {
  __rosehip_sleep(32 * unsigned(__units));
}

// Dot products of four packed bytes.
__ROSEHIP_DEVICE int __builtin_amdgcn_sdot4(int __a, int __b, int __sum, bool __saturate) {
  using __rosehip::__bit_cast;
  return ::amd_mixed_dot(__bit_cast<char4>(__a), __bit_cast<char4>(__b), __sum, __saturate);
}
__ROSEHIP_DEVICE unsigned __builtin_amdgcn_udot4(unsigned __a, unsigned __b, unsigned __sum,
                                                 bool __saturate) {
  using __rosehip::__bit_cast;
  return ::amd_mixed_dot(__bit_cast<uchar4>(__a), __bit_cast<uchar4>(__b), __sum, __saturate);
}

// HIP's own names for some of the above.
__ROSEHIP_OPTIONAL unsigned __mbcnt_lo(unsigned __mask, unsigned __sum) {
  return ::__builtin_amdgcn_mbcnt_lo(__mask, __sum);
}
__ROSEHIP_OPTIONAL unsigned __mbcnt_hi(unsigned __mask, unsigned __sum) {
  return ::__builtin_amdgcn_mbcnt_hi(__mask, __sum);
}

#define __hip_ds_swizzle(value, pattern) __hip_ds_swizzle_N<(pattern)>((value))
#define __hip_ds_swizzlef(value, pattern) __hip_ds_swizzlef_N<(pattern)>((value))
#define __hip_move_dpp(value, control, rows, banks, zero_fill)                                     \
  __hip_move_dpp_N<(control), (rows), (banks), (zero_fill)>((value))

#define __ROSEHIP_MOVES(_Type, _Suffix)                                                            \
  __ROSEHIP_DEVICE _Type __hip_ds_bpermute##_Suffix(int __address, _Type __value) {                \
    using __rosehip::__bit_cast;                                                                   \
    return __bit_cast<_Type>(::__builtin_amdgcn_ds_bpermute(__address, __bit_cast<int>(__value))); \
  }                                                                                                \
  __ROSEHIP_DEVICE _Type __hip_ds_permute##_Suffix(int __address, _Type __value) {                 \
    using __rosehip::__bit_cast;                                                                   \
    return __bit_cast<_Type>(::__builtin_amdgcn_ds_permute(__address, __bit_cast<int>(__value)));  \
  }                                                                                                \
  template <int _Pattern> __ROSEHIP_DEVICE _Type __hip_ds_swizzle##_Suffix##_N(_Type __value) {    \
    using __rosehip::__bit_cast;                                                                   \
    return __bit_cast<_Type>(::__builtin_amdgcn_ds_swizzle(__bit_cast<int>(__value), _Pattern));   \
  }
__ROSEHIP_MOVES(unsigned, )
__ROSEHIP_MOVES(float, f)
#undef __ROSEHIP_MOVES

template <int _Control, int _Rows, int _Banks, bool _ZeroFill>
__ROSEHIP_DEVICE int __hip_move_dpp_N(int __value) {
  return ::__builtin_amdgcn_mov_dpp(__value, _Control, _Rows, _Banks, _ZeroFill);
}
