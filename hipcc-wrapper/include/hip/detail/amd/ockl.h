// The functions of OCKL, AMD's kernel library. Those that only ROCm's own runtime can serve, such
// as its images, host calls and signals, refuse the kernel that calls them.
#pragma once

#include <hip/detail/amd/floats.h>
#include <hip/detail/amd/integers.h>
#include <hip/detail/amd/memory.h>
#include <hip/detail/amd/wavefront.h>
#include <hip/detail/grid.h>

namespace __rosehip {

template <class _Type, class _Combine>
__ROSEHIP_DEVICE _Type __scan_wavefront(_Type __value, bool __inclusive, _Type __identity,
                                        _Combine __combine) {
  __lane_set __members = __vote(true);
  _Type __prefix = __rosehip::__scan(__converged, __members, __value, __combine);
  if (__inclusive)
    return __prefix;
  _Type __before = __rosehip::__from_lane(__prefix, __member_below(__members));
  return __members & __lanes_below() ? __before : __identity;
}

// Counts each bit through a barrier, and so needs no shared memory.
template <class _Combine> __ROSEHIP_DEVICE int __reduce_block(int __value, _Combine __combine) {
  __u32 __result = 0;
#pragma nounroll
  for (int __bit = 0; __bit < 32; ++__bit)
    __result += __combine(__value >> __bit & 1) << __bit;
  return int(__result);
}

} // namespace __rosehip

extern "C" {

#define __ROSEHIP_OCKL(_Result, _Name) __ROSEHIP_CONST _Result __ockl_##_Name
#define __ROSEHIP_OCKL_EFFECT(_Result, _Name) __ROSEHIP_DEVICE _Result __ockl_##_Name

#define __ROSEHIP_BIT_COUNTS(_Bits, _Type)                                                         \
  __ROSEHIP_OCKL(_Type, clz_u##_Bits)(_Type __x) {                                                 \
    return static_cast<_Type>(__builtin_clzg(__x, _Bits));                                         \
  }                                                                                                \
  __ROSEHIP_OCKL(_Type, ctz_u##_Bits)(_Type __x) {                                                 \
    return static_cast<_Type>(__builtin_ctzg(__x, _Bits));                                         \
  }                                                                                                \
  __ROSEHIP_OCKL(_Type, popcount_u##_Bits)(_Type __x) {                                            \
    return static_cast<_Type>(__builtin_popcountg(__x));                                           \
  }
__ROSEHIP_BIT_COUNTS(8, unsigned char)
__ROSEHIP_BIT_COUNTS(16, unsigned short)
__ROSEHIP_BIT_COUNTS(32, unsigned)
__ROSEHIP_BIT_COUNTS(64, unsigned long)
#undef __ROSEHIP_BIT_COUNTS

#define __ROSEHIP_ARITHMETIC(_Suffix, _Type, _HighProduct)                                         \
  __ROSEHIP_OCKL(_Type, add_sat_##_Suffix)(_Type __a, _Type __b) {                                 \
    return __builtin_elementwise_add_sat(__a, __b);                                                \
  }                                                                                                \
  __ROSEHIP_OCKL(_Type, sub_sat_##_Suffix)(_Type __a, _Type __b) {                                 \
    return __builtin_elementwise_sub_sat(__a, __b);                                                \
  }                                                                                                \
  __ROSEHIP_OCKL(_Type, mul_hi_##_Suffix)(_Type __a, _Type __b) {                                  \
    return __rosehip_cl_##_HighProduct(__a, __b);                                                  \
  }
__ROSEHIP_ARITHMETIC(i32, int, s_mul_hi_i32)
__ROSEHIP_ARITHMETIC(u32, unsigned, u_mul_hi_i32)
__ROSEHIP_ARITHMETIC(i64, long, s_mul_hi_i64)
__ROSEHIP_ARITHMETIC(u64, unsigned long, u_mul_hi_i64)
#undef __ROSEHIP_ARITHMETIC

#define __ROSEHIP_WORDS(_Suffix, _Type, _IsSigned, _Extract)                                       \
  __ROSEHIP_OCKL(_Type, mul24_##_Suffix)(_Type __a, _Type __b) {                                   \
    return _Type(unsigned(__rosehip::__field(__a, 0, 24, _IsSigned)) *                             \
                 unsigned(__rosehip::__field(__b, 0, 24, _IsSigned)));                             \
  }                                                                                                \
  __ROSEHIP_OCKL(_Type, bfe_##_Suffix)(_Type __word, unsigned __first, unsigned __width) {         \
    return __builtin_amdgcn_##_Extract(__word, __first, __width);                                  \
  }                                                                                                \
  __ROSEHIP_OCKL(_Type, median3_##_Suffix)(_Type __a, _Type __b, _Type __c) {                      \
    return __rosehip::__clamp(__c, __rosehip::__minimum(__a, __b),                                 \
                              __rosehip::__maximum(__a, __b));                                     \
  }
__ROSEHIP_WORDS(i32, int, true, sbfe)
__ROSEHIP_WORDS(u32, unsigned, false, ubfe)
#undef __ROSEHIP_WORDS

#define __ROSEHIP_OF_THREE(_Suffix, _Type)                                                         \
  __ROSEHIP_OCKL(_Type, min3_##_Suffix)(_Type __a, _Type __b, _Type __c) {                         \
    return __rosehip::__by_min()(__rosehip::__by_min()(__a, __b), __c);                            \
  }                                                                                                \
  __ROSEHIP_OCKL(_Type, max3_##_Suffix)(_Type __a, _Type __b, _Type __c) {                         \
    return __rosehip::__by_max()(__rosehip::__by_max()(__a, __b), __c);                            \
  }
__ROSEHIP_OF_THREE(i32, int)
__ROSEHIP_OF_THREE(u32, unsigned)
__ROSEHIP_OF_THREE(f32, float)
__ROSEHIP_OF_THREE(f16, _Float16)
#undef __ROSEHIP_OF_THREE

#define __ROSEHIP_AS_BUILTIN(_Name, _Builtin, _Type, _Second)                                      \
  __ROSEHIP_OCKL(_Type, _Name)(_Type __a, _Second __b, _Type __c) {                                \
    return __builtin_amdgcn_##_Builtin(__a, __b, __c);                                             \
  }
__ROSEHIP_AS_BUILTIN(median3_f32, fmed3f, float, float)
__ROSEHIP_AS_BUILTIN(median3_f16, fmed3h, _Float16, _Float16)
__ROSEHIP_AS_BUILTIN(bitalign_u32, alignbit, unsigned, unsigned)
__ROSEHIP_AS_BUILTIN(bytealign_u32, alignbyte, unsigned, unsigned)
__ROSEHIP_AS_BUILTIN(lerp_u32, lerp, unsigned, unsigned)
__ROSEHIP_AS_BUILTIN(sad_u32, sad_u8, unsigned, unsigned)
__ROSEHIP_AS_BUILTIN(sadhi_u32, sad_hi_u8, unsigned, unsigned)
__ROSEHIP_AS_BUILTIN(sadw_u32, sad_u16, unsigned, unsigned)
__ROSEHIP_AS_BUILTIN(msad_u32, msad_u8, unsigned, unsigned)
__ROSEHIP_AS_BUILTIN(qsad_u64, qsad_pk_u16_u8, unsigned long, unsigned)
__ROSEHIP_AS_BUILTIN(mqsad_u64, mqsad_pk_u16_u8, unsigned long, unsigned)
#undef __ROSEHIP_AS_BUILTIN

__ROSEHIP_OCKL(unsigned, sadd_u32)(unsigned __a, unsigned __b, unsigned __sum) {
  return __sum + (__a > __b ? __a - __b : __b - __a);
}
__ROSEHIP_OCKL(unsigned, bfm_u32)(unsigned __width, unsigned __first) {
  return ((1u << __width % 32) - 1) << __first % 32;
}
__ROSEHIP_OCKL(unsigned, pack_u32)(__rosehip::__vector_of<float, 4> __parts) {
  unsigned __word = 0;
  for (unsigned __byte = 0; __byte < 4; ++__byte)
    __word = __builtin_amdgcn_cvt_pk_u8_f32(__parts[__byte], __byte, __word);
  return __word;
}
__ROSEHIP_OCKL(float, unpack0_f32)(unsigned __word) { return float(__word & 0xff); }
__ROSEHIP_OCKL(float, unpack1_f32)(unsigned __word) { return float(__word >> 8 & 0xff); }
__ROSEHIP_OCKL(float, unpack2_f32)(unsigned __word) { return float(__word >> 16 & 0xff); }
__ROSEHIP_OCKL(float, unpack3_f32)(unsigned __word) { return float(__word >> 24); }

#define __ROSEHIP_DOT(_Name, _Sum, _Element, _Count, _Operand)                                     \
  __ROSEHIP_OCKL(_Sum, _Name)(__rosehip::__vector_of<_Element, _Count> __a,                        \
                              __rosehip::__vector_of<_Element, _Count> __b, _Sum __sum,            \
                              bool __saturate) {                                                   \
    return __builtin_amdgcn_##_Name(__builtin_bit_cast(_Operand, __a),                             \
                                    __builtin_bit_cast(_Operand, __b), __sum, __saturate);         \
  }
__ROSEHIP_DOT(fdot2, float, _Float16, 2, decltype(__a))
__ROSEHIP_DOT(sdot2, int, short, 2, decltype(__a))
__ROSEHIP_DOT(udot2, unsigned, unsigned short, 2, decltype(__a))
__ROSEHIP_DOT(sdot4, int, char, 4, int)
__ROSEHIP_DOT(udot4, unsigned, unsigned char, 4, unsigned)
#undef __ROSEHIP_DOT
__ROSEHIP_OCKL(int, sdot8)(int __a, int __b, int __sum, bool __saturate) {
  return __builtin_amdgcn_sdot8(__a, __b, __sum, __saturate);
}
__ROSEHIP_OCKL(unsigned, udot8)(unsigned __a, unsigned __b, unsigned __sum, bool __saturate) {
  return __builtin_amdgcn_udot8(__a, __b, __sum, __saturate);
}

// OpenCL's queries. `__beyond` is the answer for an axis that does not exist.
#define __ROSEHIP_QUERY(_Name, _Beyond, ...)                                                       \
  __ROSEHIP_OCKL(__rosehip::__size, get_##_Name)(unsigned __axis) {                                \
    return __axis < 3 ? __VA_ARGS__ : _Beyond;                                                     \
  }
__ROSEHIP_QUERY(local_id, 0, __rosehip_thread_index(__axis))
__ROSEHIP_QUERY(group_id, 0, __rosehip_block_index(__axis))
__ROSEHIP_QUERY(local_size, 1, __rosehip_block_size(__axis))
__ROSEHIP_QUERY(enqueued_local_size, 1, __rosehip_block_size(__axis))
__ROSEHIP_QUERY(num_groups, 1, __rosehip_grid_size(__axis))
__ROSEHIP_QUERY(global_size, 1, __ockl_get_num_groups(__axis) * __ockl_get_local_size(__axis))
__ROSEHIP_QUERY(global_id, 0,
                __ockl_get_group_id(__axis) * __ockl_get_local_size(__axis) +
                    __ockl_get_local_id(__axis))
#undef __ROSEHIP_QUERY
__ROSEHIP_OCKL(__rosehip::__size, get_global_offset)(unsigned) { return 0; }
__ROSEHIP_OCKL(unsigned, get_work_dim)() { return 3; }
__ROSEHIP_OCKL(__rosehip::__size, get_local_linear_id)() { return __rosehip::__rank_in_block(); }
__ROSEHIP_OCKL(__rosehip::__size, get_global_linear_id)() {
  return __ockl_get_global_id(0) +
         __ockl_get_global_size(0) *
             (__ockl_get_global_id(1) + __ockl_get_global_size(1) * __ockl_get_global_id(2));
}

__ROSEHIP_OCKL(bool, is_private_addr)(const void *__pointer) {
  return __builtin_amdgcn_is_private(__pointer);
}
__ROSEHIP_OCKL(bool, is_local_addr)(const void *__pointer) {
  return __builtin_amdgcn_is_shared(__pointer);
}
__ROSEHIP_OCKL(void *, to_private)(void *__pointer) {
  return __rosehip_address_space(__pointer) == 0 ? __pointer : nullptr;
}
__ROSEHIP_OCKL(void *, to_global)(void *__pointer) {
  return __rosehip_address_space(__pointer) == 1 ? __pointer : nullptr;
}
__ROSEHIP_OCKL(void *, to_local)(void *__pointer) {
  return __rosehip_address_space(__pointer) == 3 ? __pointer : nullptr;
}
__ROSEHIP_OCKL_EFFECT(void, atomic_add_noret_f32)(float *__address, float __value) {
  __builtin_amdgcn_flat_atomic_fadd_f32(__address, __value);
}

__ROSEHIP_OCKL_EFFECT(unsigned long, cyclectr_u64)() { return __builtin_amdgcn_s_memtime(); }
__ROSEHIP_OCKL_EFFECT(unsigned long, memtime_u64)() { return __builtin_amdgcn_s_memtime(); }
__ROSEHIP_OCKL_EFFECT(unsigned long, steadyctr_u64)() { return __builtin_amdgcn_s_memrealtime(); }
__ROSEHIP_OCKL_EFFECT(unsigned long, memrealtime_u64)() { return __builtin_amdgcn_s_memrealtime(); }
__ROSEHIP_OCKL_EFFECT(void, rtcwait_u32)(unsigned __ticks) {
  for (long long __end = __rosehip_wall_clock() + __ticks; __rosehip_wall_clock() < __end;)
    __rosehip_sleep(32);
}

__ROSEHIP_OCKL(unsigned, lane_u32)() { return __rosehip_lane(); }
__ROSEHIP_OCKL_EFFECT(unsigned, activelane_u32)() {
  return __rosehip::__count_lanes(__rosehip::__vote(true) & __rosehip::__lanes_below());
}
__ROSEHIP_OCKL_EFFECT(bool, wfany_i32)(int __vote) { return __rosehip::__vote(__vote) != 0; }
__ROSEHIP_OCKL_EFFECT(bool, wfall_i32)(int __vote) { return __rosehip::__vote(!__vote) == 0; }
__ROSEHIP_OCKL_EFFECT(bool, wfsame_i32)(int __vote) {
  return __ockl_wfall_i32(__vote) == __ockl_wfany_i32(__vote);
}

#define __ROSEHIP_LANE_READS(_Bits, _Signed, _Unsigned)                                            \
  __ROSEHIP_OCKL_EFFECT(_Unsigned, wfbcast_u##_Bits)(_Unsigned __value, unsigned __lane) {         \
    return __rosehip::__from_lane(__value, int(__lane));                                           \
  }                                                                                                \
  __ROSEHIP_OCKL_EFFECT(_Signed, readuplane_i##_Bits)(_Signed __value, int __distance) {           \
    unsigned __lane = __rosehip_lane(), __source = __lane + unsigned(__distance);                  \
    return __rosehip::__from_active_lane<_Signed>(                                                 \
        __value, int(__source < __rosehip::__warp_size ? __source : __lane), 0);                   \
  }
__ROSEHIP_LANE_READS(32, int, unsigned)
__ROSEHIP_LANE_READS(64, long, unsigned long)
#undef __ROSEHIP_LANE_READS

#define __ROSEHIP_WAVEFRONT(_Name, _Suffix, _Type, _Identity)                                      \
  __ROSEHIP_OCKL_EFFECT(_Type, wfred_##_Name##_##_Suffix)(_Type __value) {                         \
    return __rosehip::__reduce(__rosehip::__converged, __value, __rosehip::__by_##_Name());        \
  }                                                                                                \
  __ROSEHIP_OCKL_EFFECT(_Type, wfscan_##_Name##_##_Suffix)(_Type __value, bool __inclusive) {      \
    return __rosehip::__scan_wavefront(__value, __inclusive, static_cast<_Type>(_Identity),        \
                                       __rosehip::__by_##_Name());                                 \
  }
#define __ROSEHIP_NUMBERS(_Suffix, _Type, _Least, _Most)                                           \
  __ROSEHIP_WAVEFRONT(add, _Suffix, _Type, 0)                                                      \
  __ROSEHIP_WAVEFRONT(min, _Suffix, _Type, _Most)                                                  \
  __ROSEHIP_WAVEFRONT(max, _Suffix, _Type, _Least)
#define __ROSEHIP_INTEGERS(_Suffix, _Type, _Most)                                                  \
  __ROSEHIP_NUMBERS(_Suffix, _Type, ~(_Most), _Most)                                               \
  __ROSEHIP_WAVEFRONT(and, _Suffix, _Type, -1)                                                     \
  __ROSEHIP_WAVEFRONT(or, _Suffix, _Type, 0)                                                       \
  __ROSEHIP_WAVEFRONT(xor, _Suffix, _Type, 0)
__ROSEHIP_NUMBERS(f16, _Float16, -__builtin_inff(), __builtin_inff())
__ROSEHIP_NUMBERS(f32, float, -__builtin_inff(), __builtin_inff())
__ROSEHIP_NUMBERS(f64, double, -__builtin_inff(), __builtin_inff())
__ROSEHIP_INTEGERS(i32, int, __INT_MAX__)
__ROSEHIP_INTEGERS(u32, unsigned, ~0u)
__ROSEHIP_INTEGERS(i64, long, __LONG_MAX__)
__ROSEHIP_INTEGERS(u64, unsigned long, ~0ul)
#undef __ROSEHIP_INTEGERS
#undef __ROSEHIP_NUMBERS
#undef __ROSEHIP_WAVEFRONT
__ROSEHIP_OCKL_EFFECT(unsigned, alisa_u32)(unsigned __value) {
  return __ockl_wfscan_add_u32(__value, true);
}

#define __ROSEHIP_BLOCK(_Name, ...)                                                                \
  __ROSEHIP_OCKL_EFFECT(int, wgred_##_Name##_i32)(int __value) {                                   \
    return __rosehip::__reduce_block(__value, [](int __bit) { return unsigned(__VA_ARGS__); });    \
  }
__ROSEHIP_BLOCK(add, __rosehip_barrier_count(__bit))
__ROSEHIP_BLOCK(and, __rosehip_barrier_count(!__bit) == 0)
__ROSEHIP_BLOCK(or, __rosehip_barrier_count(__bit) != 0)
#undef __ROSEHIP_BLOCK

// A cooperative launch spans one device, so it has one grid.
__ROSEHIP_OCKL(int, grid_is_valid)() { return __rosehip_grid_workspace() != nullptr; }
__ROSEHIP_OCKL_EFFECT(void, grid_sync)() { __rosehip::__grid_barrier(); }
__ROSEHIP_OCKL(int, multi_grid_is_valid)() { return __ockl_grid_is_valid(); }
__ROSEHIP_OCKL_EFFECT(void, multi_grid_sync)() { __rosehip::__grid_barrier(); }
__ROSEHIP_OCKL(unsigned, multi_grid_num_grids)() { return 1; }
__ROSEHIP_OCKL(unsigned, multi_grid_grid_rank)() { return 0; }
__ROSEHIP_OCKL(unsigned, multi_grid_size)() {
  return __rosehip::__grid_blocks() * __rosehip::__block_threads();
}
__ROSEHIP_OCKL(unsigned, multi_grid_thread_rank)() {
  return __rosehip::__rank_in_grid() * __rosehip::__block_threads() + __rosehip::__rank_in_block();
}

// ROCm's headers declare these too. They have no definition here.
__device__ void __ockl_gws_init(unsigned, unsigned);
__device__ void __ockl_gws_barrier(unsigned, unsigned);
__device__ unsigned long __ockl_fprintf_stderr_begin();
__device__ unsigned long __ockl_fprintf_append_args(unsigned long, unsigned, unsigned long,
                                                    unsigned long, unsigned long, unsigned long,
                                                    unsigned long, unsigned long, unsigned long,
                                                    unsigned);
__device__ unsigned long __ockl_fprintf_append_string_n(unsigned long, const char *, unsigned long,
                                                        unsigned);

#undef __ROSEHIP_OCKL_EFFECT
#undef __ROSEHIP_OCKL

} // extern "C"
