// How libcu++'s `memcpy_async` moves bytes.
#pragma once
#pragma clang system_header
#include <cuda_pipeline.h>
#include <rosehip/cxx/standard.h>

namespace cuda {

// A size, with the promise that it and both addresses are multiples of the alignment.
template <size_t _Align> struct aligned_size_t {
  static constexpr size_t align = _Align;
  size_t value;

  explicit constexpr aligned_size_t(size_t __bytes) : value(__bytes) {}
  constexpr operator size_t() const { return value; }
};

template <class _Size> constexpr size_t __promised = 1;
template <size_t _Align> constexpr size_t __promised<aligned_size_t<_Align>> = _Align;
template <class _Type> constexpr size_t __alignment = alignof(_Type);
template <> constexpr size_t __alignment<void> = 1;

struct __one_thread {
  static constexpr unsigned size() { return 1; }
  static constexpr unsigned thread_rank() { return 0; }
};

// Copies this thread's share. With `_MayLag`, it is done only after a wait of <cuda_pipeline.h>.
template <bool _MayLag, class _Group, class _To, class _From, class _Size>
__ROSEHIP_ANYWHERE void __copy_share(const _Group &__group, _To *__to, const _From *__from,
                                     _Size __size) {
  constexpr size_t __typed =
      __alignment<_To> < __alignment<_From> ? __alignment<_To> : __alignment<_From>;
  constexpr size_t __known = __typed > __promised<_Size> ? __typed : __promised<_Size>;
  constexpr size_t __piece = __known < 16 ? __known : 16;
  auto *__target = static_cast<char *>(__builtin_assume_aligned(__to, __piece));
  auto *__source = static_cast<const char *>(__builtin_assume_aligned(__from, __piece));
  size_t __bytes = __size, __whole = __bytes - __bytes % __piece;
  for (size_t __at = __group.thread_rank() * __piece; __at < __whole;
       __at += __group.size() * __piece) {
#ifdef __CUDA_ARCH__
    if (_MayLag && __piece >= 4 && ::__isShared(__to) && ::__isGlobal(__from))
      ::__pipeline_memcpy_async(__target + __at, __source + __at, __piece);
    else
#endif
      __builtin_memcpy(__target + __at, __source + __at, __piece);
  }
  if (__whole < __bytes && __group.thread_rank() == 0)
    __builtin_memcpy(__target + __whole, __source + __whole, __bytes - __whole);
}

enum class async_contract_fulfillment { none, async };

} // namespace cuda
