// `new` and `delete` on the device heap. With no exceptions, a failed `new` gives null.
#pragma once

#include <hip/detail/heap.h>

#ifndef __HIPCC_RTC__
#include <new>
#endif

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Winline-new-delete"

// The forms for objects and for arrays, with the parameters that follow the size or the pointer.
#define __ROSEHIP_NEW(_Alignment, _Exceptions, ...)                                                \
  __device__ inline void *operator new(__VA_ARGS__) _Exceptions {                                  \
    return __rosehip::__allocate(__bytes, _Alignment);                                             \
  }                                                                                                \
  __device__ inline void *operator new[](__VA_ARGS__) _Exceptions {                                \
    return __rosehip::__allocate(__bytes, _Alignment);                                             \
  }
#define __ROSEHIP_DELETE(...)                                                                      \
  __device__ inline void operator delete(__VA_ARGS__) noexcept { ::free(__block); }                \
  __device__ inline void operator delete[](__VA_ARGS__) noexcept { ::free(__block); }

__ROSEHIP_NEW(1, , __rosehip::__size __bytes)
__ROSEHIP_DELETE(void *__block)
__ROSEHIP_DELETE(void *__block, __rosehip::__size)

#ifndef __HIPCC_RTC__
__ROSEHIP_NEW(1, noexcept, __rosehip::__size __bytes, const std::nothrow_t &)
__ROSEHIP_DELETE(void *__block, const std::nothrow_t &)
#ifdef __cpp_aligned_new
__ROSEHIP_NEW(__rosehip::__size(__alignment), , __rosehip::__size __bytes,
              std::align_val_t __alignment)
__ROSEHIP_NEW(__rosehip::__size(__alignment), noexcept, __rosehip::__size __bytes,
              std::align_val_t __alignment, const std::nothrow_t &)
__ROSEHIP_DELETE(void *__block, std::align_val_t)
__ROSEHIP_DELETE(void *__block, __rosehip::__size, std::align_val_t)
__ROSEHIP_DELETE(void *__block, std::align_val_t, const std::nothrow_t &)
#endif
#endif

#undef __ROSEHIP_NEW
#undef __ROSEHIP_DELETE

// C++26 makes the library's own placement forms constexpr, and so callable on the device.
#if !defined(__cpp_lib_constexpr_new) || __cpp_lib_constexpr_new < 202406L
__device__ inline void *operator new(__rosehip::__size, void *__place) noexcept { return __place; }
__device__ inline void *operator new[](__rosehip::__size, void *__place) noexcept {
  return __place;
}
#endif
__device__ inline void operator delete(void *, void *) noexcept {}
__device__ inline void operator delete[](void *, void *) noexcept {}

#pragma clang diagnostic pop
