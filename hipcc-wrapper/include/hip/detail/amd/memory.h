// AMD's built-ins that reach memory. clang itself makes ordinary code of `fence`, `atomic_inc32`
// and their like.
#pragma once

#include <hip/detail/amd/floats.h>
#include <hip/detail/amd/wavefront.h>

// A range of memory. Reads beyond it give 0, and writes beyond it are dropped.
struct alignas(16) __amdgpu_buffer_rsrc_t {
  char *__start;
  unsigned __bytes;

  // The second offset does not count against the size.
  template <class _Type> __ROSEHIP_MEMBER _Type *__at(int __offset, int __unchecked) const {
    bool __fits = unsigned(__offset) + sizeof(_Type) <= __bytes;
    return __fits ? reinterpret_cast<_Type *>(__start + unsigned(__offset) + unsigned(__unchecked))
                  : nullptr;
  }
};

namespace __rosehip {

// A pointer may name an address space, which only this kind of cast drops.
template <class _Target, class _Pointer> __ROSEHIP_DEVICE _Target *__generic(_Pointer __pointer) {
  return (_Target *)__pointer;
}

// Adds two 16-bit floats to a word of them, and gives the old word.
template <unsigned (*_Add)(unsigned, unsigned), class _Pair>
__ROSEHIP_DEVICE _Pair __add_pair(__u32 *__word, _Pair __value) {
  __u32 __seen = __hip_atomic_load(__word, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
  while (!__hip_atomic_compare_exchange_strong(
      __word, &__seen, _Add(__seen, __bit_cast<__u32>(__value)), __ATOMIC_RELAXED, __ATOMIC_RELAXED,
      __HIP_MEMORY_SCOPE_AGENT)) {
  }
  return __bit_cast<_Pair>(__seen);
}

// One lane adds for all that are active, and each gets the old count.
__ROSEHIP_DEVICE int __count_wavefront(int *__counter, int __step) {
  __lane_set __active = __vote(true);
  int __old = 0;
  if (int(__rosehip_lane()) == __lowest_lane(__active))
    __old = __hip_atomic_fetch_add(__counter, __step * int(__count_lanes(__active)),
                                   __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
  return __shuffle<__rosehip_shuffle_index>(__active, __old, __lowest_lane(__active));
}

// A lane's place in shared memory follows from its number, and is at least a word. Null gives
// zeros.
__ROSEHIP_DEVICE void __load_to_lane(const char *__from, char *__shared, unsigned __bytes) {
  char *__to = __shared + __rosehip_lane() * (__bytes <= 4 ? 4 : 16);
  __builtin_memset(__to, 0, __bytes < 4 ? 4 : __bytes);
  if (__from)
    __builtin_memcpy(__to, __from, __bytes);
}

// The result of a refused built-in, which passes for any type.
struct __anything {
  template <class _Type> __device__ operator _Type() const { return _Type(); }
};
__device__ void __image_instruction() __ROSEHIP_REFUSED(__builtin_amdgcn_image);
__device__ void __cooperative_access() __ROSEHIP_REFUSED(__builtin_amdgcn_cooperative_atomic);
__device__ void __strided_buffer() __ROSEHIP_REFUSED(__builtin_amdgcn_struct_ptr_buffer_load_lds);
// An object takes less time to parse than a function.
struct __image_builtin {
  template <class... _Any> __ROSEHIP_MEMBER __anything operator()(_Any...) const {
    return __image_instruction(), __anything();
  }
};

} // namespace __rosehip

// A descriptor of AMD's texture units.
struct __amdgpu_texture_t {
  unsigned __words[8];
};

namespace __rosehip_amd {

template <class _Pointer> __ROSEHIP_BUILTIN(bool, is_private)(_Pointer __pointer) {
  return __rosehip_address_space(__rosehip::__generic<const void>(__pointer)) == 0;
}
template <class _Pointer> __ROSEHIP_BUILTIN(bool, is_shared)(_Pointer __pointer) {
  return __rosehip_address_space(__rosehip::__generic<const void>(__pointer)) == 3;
}

// Code waits for its stores to arrive, or empties a cache, in place of a fence.
#define __ROSEHIP_AS_FENCE(_Name, ...)                                                             \
  __ROSEHIP_BUILTIN(void, _Name)(__VA_ARGS__) {                                                    \
    __scoped_atomic_thread_fence(__ATOMIC_SEQ_CST, __MEMORY_SCOPE_DEVICE);                         \
  }
__ROSEHIP_AS_FENCE(s_waitcnt, int)
__ROSEHIP_AS_FENCE(buffer_wbinvl1, void)
__ROSEHIP_AS_FENCE(buffer_wbinvl1_vol, void)
__ROSEHIP_AS_FENCE(s_dcache_inv, void)
__ROSEHIP_AS_FENCE(s_dcache_inv_vol, void)
__ROSEHIP_AS_FENCE(s_dcache_wb, void)
#undef __ROSEHIP_AS_FENCE

#define __ROSEHIP_UPDATE(_Name, _Type, _Operation)                                                 \
  template <class _Pointer>                                                                        \
  __ROSEHIP_BUILTIN(_Type, _Name)(_Pointer __address, _Type __value,                               \
                                  int __order = __ATOMIC_RELAXED, int = 0, bool = false) {         \
    return __hip_atomic_fetch_##_Operation(__rosehip::__generic<_Type>(__address), __value,        \
                                           __order, __HIP_MEMORY_SCOPE_AGENT);                     \
  }
#define __ROSEHIP_ADD_PAIR(_Name, _Add)                                                            \
  template <class _Pointer, class _Pair>                                                           \
  __ROSEHIP_BUILTIN(_Pair, _Name)(_Pointer __address, _Pair __value) {                             \
    return __rosehip::__add_pair<_Add>(__rosehip::__generic<unsigned>(__address), __value);        \
  }
#define __ROSEHIP_ADDITIONS(_Space)                                                                \
  __ROSEHIP_UPDATE(_Space##_atomic_fadd_f32, float, add)                                           \
  __ROSEHIP_UPDATE(_Space##_atomic_fadd_f64, double, add)                                          \
  __ROSEHIP_ADD_PAIR(_Space##_atomic_fadd_v2f16, __rosehip_half2_add)                              \
  __ROSEHIP_ADD_PAIR(_Space##_atomic_fadd_v2bf16, __rosehip_brain2_add)
__ROSEHIP_ADDITIONS(ds)
__ROSEHIP_ADDITIONS(flat)
__ROSEHIP_ADDITIONS(global)
__ROSEHIP_UPDATE(flat_atomic_fmin_f64, double, min)
__ROSEHIP_UPDATE(flat_atomic_fmax_f64, double, max)
__ROSEHIP_UPDATE(global_atomic_fmin_f64, double, min)
__ROSEHIP_UPDATE(global_atomic_fmax_f64, double, max)
__ROSEHIP_UPDATE(ds_faddf, float, add)
__ROSEHIP_UPDATE(ds_fminf, float, min)
__ROSEHIP_UPDATE(ds_fmaxf, float, max)
#undef __ROSEHIP_ADDITIONS
#undef __ROSEHIP_ADD_PAIR
#undef __ROSEHIP_UPDATE

template <class _Pointer> __ROSEHIP_BUILTIN(int, ds_append)(_Pointer __counter) {
  return __rosehip::__count_wavefront(__rosehip::__generic<int>(__counter), 1);
}
template <class _Pointer> __ROSEHIP_BUILTIN(int, ds_consume)(_Pointer __counter) {
  return __rosehip::__count_wavefront(__rosehip::__generic<int>(__counter), -1);
}

// The offset applies to both addresses.
template <class _From, class _To>
__ROSEHIP_BUILTIN(void, load_to_lds)(_From __from, _To __to, unsigned __bytes, int __offset,
                                     unsigned) {
  using namespace __rosehip;
  __load_to_lane(__generic<const char>(__from) + __offset, __generic<char>(__to) + __offset,
                 __bytes);
}
template <class _From, class _To>
__ROSEHIP_BUILTIN(void, global_load_lds)(_From __from, _To __to, unsigned __bytes, int __offset,
                                         unsigned) {
  __builtin_amdgcn_load_to_lds(__from, __to, __bytes, __offset, 0);
}

// With a stride, the size is a count of records.
__ROSEHIP_BUILTIN(__amdgpu_buffer_rsrc_t, make_buffer_rsrc)(void *__start, short __stride,
                                                            long __size, int) {
  return {static_cast<char *>(__start), unsigned(__size) * unsigned(__stride ? __stride : 1)};
}

#define __ROSEHIP_BUFFER_PLACE __amdgpu_buffer_rsrc_t __buffer, int __offset, int __unchecked, int
#define __ROSEHIP_BUFFER_SCALAR(_Bits, _Type)                                                      \
  __ROSEHIP_BUILTIN(_Type, raw_buffer_load_b##_Bits)(__ROSEHIP_BUFFER_PLACE) {                     \
    _Type *__address = __buffer.__at<_Type>(__offset, __unchecked);                                \
    return __address ? *__address : 0;                                                             \
  }                                                                                                \
  __ROSEHIP_BUILTIN(void, raw_buffer_store_b##_Bits)(_Type __value, __ROSEHIP_BUFFER_PLACE) {      \
    if (_Type *__address = __buffer.__at<_Type>(__offset, __unchecked))                            \
      *__address = __value;                                                                        \
  }
// Each word is checked by itself.
#define __ROSEHIP_BUFFER_VECTOR(_Bits)                                                             \
  __ROSEHIP_BUILTIN(auto, raw_buffer_load_b##_Bits)(__ROSEHIP_BUFFER_PLACE)                        \
      ->__rosehip::__vector_of<unsigned, _Bits / 32> {                                             \
    __rosehip::__vector_of<unsigned, _Bits / 32> __words = 0;                                      \
    for (int __at = 0; __at < _Bits / 32; ++__at)                                                  \
      __words[__at] = __builtin_amdgcn_raw_buffer_load_b32(__buffer, int(__offset + 4u * __at),    \
                                                           __unchecked, 0);                        \
    return __words;                                                                                \
  }                                                                                                \
  template <class _Words>                                                                          \
  __ROSEHIP_BUILTIN(void, raw_buffer_store_b##_Bits)(_Words __value, __ROSEHIP_BUFFER_PLACE) {     \
    auto __words = __rosehip::__bit_cast<__rosehip::__vector_of<unsigned, _Bits / 32>>(__value);   \
    for (int __at = 0; __at < _Bits / 32; ++__at)                                                  \
      __builtin_amdgcn_raw_buffer_store_b32(__words[__at], __buffer, int(__offset + 4u * __at),    \
                                            __unchecked, 0);                                       \
  }
#define __ROSEHIP_BUFFER_UPDATE(_Name, _Type, _Operation)                                          \
  __ROSEHIP_BUILTIN(_Type, raw_ptr_buffer_atomic_##_Name)(_Type __value, __ROSEHIP_BUFFER_PLACE) { \
    _Type *__address = __buffer.__at<_Type>(__offset, __unchecked);                                \
    return __address ? __hip_atomic_fetch_##_Operation(__address, __value, __ATOMIC_RELAXED,       \
                                                       __HIP_MEMORY_SCOPE_AGENT)                   \
                     : 0;                                                                          \
  }
__ROSEHIP_BUFFER_SCALAR(8, unsigned char)
__ROSEHIP_BUFFER_SCALAR(16, unsigned short)
__ROSEHIP_BUFFER_SCALAR(32, unsigned)
__ROSEHIP_BUFFER_VECTOR(64)
__ROSEHIP_BUFFER_VECTOR(96)
__ROSEHIP_BUFFER_VECTOR(128)
__ROSEHIP_BUFFER_UPDATE(add_i32, int, add)
__ROSEHIP_BUFFER_UPDATE(fadd_f32, float, add)
__ROSEHIP_BUFFER_UPDATE(fmin_f32, float, min)
__ROSEHIP_BUFFER_UPDATE(fmax_f32, float, max)
__ROSEHIP_BUFFER_UPDATE(fmin_f64, double, min)
__ROSEHIP_BUFFER_UPDATE(fmax_f64, double, max)
template <class _Pair>
__ROSEHIP_BUILTIN(_Pair, raw_ptr_buffer_atomic_fadd_v2f16)(_Pair __value, __ROSEHIP_BUFFER_PLACE) {
  unsigned *__address = __buffer.__at<unsigned>(__offset, __unchecked);
  return __address ? __builtin_amdgcn_flat_atomic_fadd_v2f16(__address, __value) : _Pair();
}
#undef __ROSEHIP_BUFFER_UPDATE
#undef __ROSEHIP_BUFFER_VECTOR
#undef __ROSEHIP_BUFFER_SCALAR
#undef __ROSEHIP_BUFFER_PLACE

template <class _To>
__ROSEHIP_BUILTIN(void, raw_ptr_buffer_load_lds)(__amdgpu_buffer_rsrc_t __buffer, _To __to,
                                                 unsigned __bytes, int __offset, int __unchecked,
                                                 int __both, int) {
  const char *__last =
      __buffer.__at<char>(int(unsigned(__offset) + unsigned(__both) + __bytes - 1), __unchecked);
  __rosehip::__load_to_lane(__last ? __last - (__bytes - 1) : nullptr,
                            __rosehip::__generic<char>(__to) + __both, __bytes);
}

// clang would give these a pointer that LLVM's verifier rejects.
#define __ROSEHIP_COOPERATIVE(_Shape)                                                              \
  template <class _Type>                                                                           \
  __ROSEHIP_BUILTIN(_Type, cooperative_atomic_load_##_Shape)(_Type *, int, const char *) {         \
    return __rosehip::__cooperative_access(), _Type();                                             \
  }                                                                                                \
  template <class... _Any> __ROSEHIP_BUILTIN(void, cooperative_atomic_store_##_Shape)(_Any...) {   \
    __rosehip::__cooperative_access();                                                             \
  }
__ROSEHIP_COOPERATIVE(32x4B)
__ROSEHIP_COOPERATIVE(16x8B)
__ROSEHIP_COOPERATIVE(8x16B)
#undef __ROSEHIP_COOPERATIVE

// clang crashes on a built-in that takes a descriptor, so these must be declared too.
template <class... _Any> __ROSEHIP_BUILTIN(void, struct_ptr_buffer_load_lds)(_Any...) {
  __rosehip::__strided_buffer();
}
#define __ROSEHIP_IMAGE(_Name)                                                                     \
  static constexpr __rosehip::__image_builtin __builtin_amdgcn_image_##_Name{};
#define __ROSEHIP_IMAGE_TEXELS(_Name, _Place)                                                      \
  __ROSEHIP_IMAGE(_Name##_v4f16_##_Place) __ROSEHIP_IMAGE(_Name##_v4f32_##_Place)
#define __ROSEHIP_IMAGE_SHAPES(_Name, _Place)                                                      \
  __ROSEHIP_IMAGE_TEXELS(_Name##_1d, _Place)                                                       \
  __ROSEHIP_IMAGE_TEXELS(_Name##_1darray, _Place)                                                  \
  __ROSEHIP_IMAGE_TEXELS(_Name##_2d, _Place)                                                       \
  __ROSEHIP_IMAGE_TEXELS(_Name##_2darray, _Place)                                                  \
  __ROSEHIP_IMAGE_TEXELS(_Name##_3d, _Place)                                                       \
  __ROSEHIP_IMAGE_TEXELS(_Name##_cube, _Place)                                                     \
  __ROSEHIP_IMAGE(_Name##_2d_f32_##_Place)                                                         \
  __ROSEHIP_IMAGE(_Name##_2darray_f32_##_Place)
__ROSEHIP_IMAGE(gather4_lz_2d_v4f32_f32)
__ROSEHIP_IMAGE_SHAPES(load, i32)
__ROSEHIP_IMAGE_SHAPES(load_mip, i32)
__ROSEHIP_IMAGE_SHAPES(store, i32)
__ROSEHIP_IMAGE_SHAPES(store_mip, i32)
__ROSEHIP_IMAGE_SHAPES(sample, f32)
__ROSEHIP_IMAGE_SHAPES(sample_d, f32)
__ROSEHIP_IMAGE_SHAPES(sample_l, f32)
__ROSEHIP_IMAGE_SHAPES(sample_lz, f32)
#undef __ROSEHIP_IMAGE_SHAPES
#undef __ROSEHIP_IMAGE_TEXELS
#undef __ROSEHIP_IMAGE

} // namespace __rosehip_amd
