// The operations that the runtime lowers for each driver (spirv-passes/src/ir/intrinsic.rs).
#pragma once

#include <hip/detail/base.h>

#define __ROSEHIP_PURE __device__ __attribute__((const, nothrow))
#define __ROSEHIP_EFFECT __device__ __attribute__((nothrow))

// hipcc chooses the width from the architecture.
#ifndef __ROSEHIP_WARP_SIZE__
#define __ROSEHIP_WARP_SIZE__ 32
#endif

namespace __rosehip {
constexpr int __warp_size = __ROSEHIP_WARP_SIZE__;
// A bit for each lane of a warp.
#if __ROSEHIP_WARP_SIZE__ == 64
using __lane_set = __u64;
#else
using __lane_set = __u32;
#endif
// What a program gets for such a set, and for a number of bits.
#ifdef __ROSEHIP_CUDA__
using __lane_mask = __u32;
using __bit_count = int;
#else
using __lane_mask = __u64;
using __bit_count = __u32;
#endif
} // namespace __rosehip

extern "C" {
__ROSEHIP_PURE unsigned __rosehip_thread_index(unsigned __axis);
__ROSEHIP_PURE unsigned __rosehip_block_index(unsigned __axis);
__ROSEHIP_PURE unsigned __rosehip_block_size(unsigned __axis);
__ROSEHIP_PURE unsigned __rosehip_grid_size(unsigned __axis);
__ROSEHIP_PURE unsigned __rosehip_lane();

__ROSEHIP_EFFECT void __rosehip_barrier();
__ROSEHIP_EFFECT int __rosehip_barrier_count(int __predicate);

// The first operand is a mask. The mask 0 stands for the lanes that get here together.
__ROSEHIP_EFFECT unsigned __rosehip_shuffle_index(__rosehip::__lane_set, unsigned, int __lane, int);
__ROSEHIP_EFFECT unsigned __rosehip_shuffle_up(__rosehip::__lane_set, unsigned, int __delta, int);
__ROSEHIP_EFFECT unsigned __rosehip_shuffle_down(__rosehip::__lane_set, unsigned, int __delta, int);
__ROSEHIP_EFFECT unsigned __rosehip_shuffle_xor(__rosehip::__lane_set, unsigned, int __lanes, int);
__ROSEHIP_EFFECT __rosehip::__lane_set __rosehip_ballot(__rosehip::__lane_set, int __predicate);
__ROSEHIP_EFFECT void __rosehip_warp_barrier(__rosehip::__lane_set);

__ROSEHIP_EFFECT long long __rosehip_clock();
__ROSEHIP_EFFECT long long __rosehip_wall_clock();
__ROSEHIP_EFFECT void __rosehip_sleep(unsigned __nanoseconds);
__ROSEHIP_EFFECT void __rosehip_await_earlier_launch();
__ROSEHIP_EFFECT void __rosehip_admit_next_launch();
__ROSEHIP_EFFECT __attribute__((noreturn)) void __rosehip_trap(unsigned __fault);
__ROSEHIP_PURE unsigned long long *__rosehip_messages();
__ROSEHIP_PURE unsigned long long *__rosehip_heap();
__ROSEHIP_PURE unsigned long long *__rosehip_grid_workspace();
__ROSEHIP_PURE int __rosehip_address_space(const void *__pointer);
__ROSEHIP_PURE unsigned __rosehip_shared_address(const void *__pointer);
__ROSEHIP_PURE void *__rosehip_shared_pointer(unsigned __address);

__ROSEHIP_EFFECT unsigned __rosehip_atomic_increment(unsigned *__address, unsigned __limit);
__ROSEHIP_EFFECT unsigned __rosehip_atomic_decrement(unsigned *__address, unsigned __limit);

__ROSEHIP_PURE float __rosehip_half_to_float(unsigned short __bits);
__ROSEHIP_PURE unsigned short __rosehip_float_to_half(float __value);
__ROSEHIP_PURE unsigned __rosehip_half2_add(unsigned, unsigned);
__ROSEHIP_PURE unsigned __rosehip_half2_sub(unsigned, unsigned);
__ROSEHIP_PURE unsigned __rosehip_half2_mul(unsigned, unsigned);
__ROSEHIP_PURE unsigned __rosehip_half2_fma(unsigned, unsigned, unsigned);
__ROSEHIP_PURE unsigned short __rosehip_float_to_brain(float __value);
__ROSEHIP_PURE unsigned __rosehip_brain2_add(unsigned, unsigned);
__ROSEHIP_PURE unsigned __rosehip_brain2_sub(unsigned, unsigned);
__ROSEHIP_PURE unsigned __rosehip_brain2_mul(unsigned, unsigned);
__ROSEHIP_PURE unsigned __rosehip_brain2_fma(unsigned, unsigned, unsigned);
__ROSEHIP_PURE unsigned __rosehip_reverse_bits(unsigned __bits);
__ROSEHIP_PURE unsigned __rosehip_permute_bytes(unsigned __low, unsigned __high,
                                                unsigned __selectors);
// Whether each factor's bytes have signs must be a constant.
__ROSEHIP_PURE unsigned __rosehip_dot_bytes(unsigned, unsigned, unsigned __sum, int, int);
__ROSEHIP_PURE int __rosehip_divides_exactly();
__ROSEHIP_PURE int __rosehip_has_accurate_waves();
__ROSEHIP_PURE int __rosehip_has_byte_floats();
__ROSEHIP_PURE unsigned __rosehip_float_to_e4m3(float __value);
__ROSEHIP_PURE unsigned __rosehip_float_to_e5m2(float __value);
__ROSEHIP_PURE unsigned short __rosehip_e4m3_to_half(unsigned short __byte);

__ROSEHIP_PURE int __rosehip_sampler(int __in_descriptor);
__ROSEHIP_PURE int __rosehip_sample_row(int __sampler, int __index, int __channel);
__ROSEHIP_PURE int __rosehip_sample_plane(int __sampler, float, float, int __channel);

__ROSEHIP_PURE float __rosehip_cl_native_divide_f32(float, float);
__ROSEHIP_PURE int __rosehip_cl_s_mul_hi_i32(int, int);
__ROSEHIP_PURE unsigned __rosehip_cl_u_mul_hi_i32(unsigned, unsigned);
__ROSEHIP_PURE long long __rosehip_cl_s_mul_hi_i64(long long, long long);
__ROSEHIP_PURE unsigned long long __rosehip_cl_u_mul_hi_i64(unsigned long long, unsigned long long);
}

namespace __rosehip {
constexpr unsigned __fault_trap = 1, __fault_assert = 2;
} // namespace __rosehip
