// `malloc` and `free` on the device's heap. Stored binaries share the heap: its layout is fixed.
//
//   word 0      the heap's size in bytes, written by the runtime
//   word 1      the cursor, in granules; it only grows
//   word 8...   a bit for each 16-byte granule, set while it is in use
//   then        the granules; the one before a block holds its first granule and their count
//
// A thread takes granules by setting their bits, and steps back if another was faster. So nobody
// waits for anybody, and freed neighbours are one run again with no work.
#pragma once

#include <hip/detail/primitives.h>

namespace __rosehip {

class __heap {
public:
  static constexpr __u64 __granule_bytes = 16;

  __device__ __heap() : __words(__rosehip_heap()) {
    // A word of bits stands for 1,024 bytes. One more word may go to aligning the granules.
    __u64 __header = 8 * (__first_bit_word + 1);
    __u64 __bit_words = __words[0] > __header ? (__words[0] - __header) / (1024 + 8) : 0;
    __total = 64 * __bit_words;
    __granules = __words + __first_bit_word + __bit_words + __bit_words % 2;
  }

  __device__ void *__allocate(__u64 __bytes, __u64 __alignment) const {
    if (__bytes >= __total * __granule_bytes)
      return nullptr;
    if (__alignment < __granule_bytes)
      __alignment = __granule_bytes;
    __u64 __count = (__bytes + __alignment + __granule_bytes - 1) / __granule_bytes;
    __u64 __first = __reserve(__count);
    if (__first == __total)
      return nullptr;
    __u64 *__block = __granules + 2 * (__first + 1);
    __block += (-reinterpret_cast<__u64>(__block) & (__alignment - 1)) / 8;
    __block[-2] = __first;
    __block[-1] = __count;
    return __block;
  }

  __device__ void __free(void *__pointer) const {
    const __u64 *__block = static_cast<__u64 *>(__pointer);
    __release(__block[-2], __block[-2] + __block[-1]);
  }

private:
  static constexpr __u64 __first_bit_word = 8;
  __u64 *__words, *__granules;
  __u64 __total;

  __device__ __u64 *__bit_word(__u64 __granule) const {
    return __words + __first_bit_word + __granule / 64;
  }

  // The bits of the granules from `__at` to `__end` that lie in `__at`'s word.
  static __device__ __u64 __bits(__u64 __at, __u64 __end) {
    return (__end - __at < 64 ? (1ull << (__end - __at)) - 1 : ~0ull) << __at % 64;
  }

  __device__ void __release(__u64 __first, __u64 __end) const {
    for (__u64 __at = __first; __at < __end; __at = (__at | 63) + 1)
      __hip_atomic_fetch_and(__bit_word(__at), ~__bits(__at, __end), __ATOMIC_RELEASE,
                             __HIP_MEMORY_SCOPE_AGENT);
  }

  // Every round is a compare-exchange, by which lowering knows that the loop waits for nobody.
  __ROSEHIP_MEMBER bool __claim(__u64 __first, __u64 __end) const {
    __u64 __at = __first, __seen = 0;
    do {
      __u64 __wanted = __bits(__at, __end);
      if (__hip_atomic_compare_exchange_strong(__bit_word(__at), &__seen, __seen | __wanted,
                                               __ATOMIC_ACQUIRE, __ATOMIC_RELAXED,
                                               __HIP_MEMORY_SCOPE_AGENT)) {
        __at = (__at | 63) + 1;
        __seen = 0;
      } else if (__seen & __wanted) {
        __release(__first, __at);
        return false;
      }
    } while (__at < __end);
    return true;
  }

  // The first run of `__count` free granules from `__start` on, or `__total`. It reads the bits
  // plainly, as a hint that the claim checks.
  __device__ __u64 __find(__u64 __start, __u64 __count) const {
    for (__u64 __at = __start; __start + __count <= __total;) {
      if (__at >= __start + __count)
        return __start;
      __u64 __taken = __bits(__at, __start + __count) & *__bit_word(__at);
      __at = (__at | 63) + 1;
      if (__taken)
        __at = __start = __at - static_cast<__u64>(__builtin_clzll(__taken));
    }
    return __total;
  }

  __device__ __u64 __reserve(__u64 __count) const {
    // The cursor gives each of many threads a place of its own to look. Few large blocks fit, so
    // they can afford to look from the start, which keeps the rest of the heap in one piece.
    bool __small = __count <= __total / 256;
    for (;;) {
      __u64 __ticket = __small ? __hip_atomic_fetch_add(__words + 1, __count, __ATOMIC_RELAXED,
                                                        __HIP_MEMORY_SCOPE_AGENT)
                               : 0;
      __scoped_atomic_thread_fence(__ATOMIC_ACQUIRE, __MEMORY_SCOPE_DEVICE);
      __u64 __hint = __ticket % __total;
      __u64 __first = __find(__hint, __count);
      if (__first == __total && __hint != 0)
        __first = __find(0, __count);
      if (__first == __total)
        return __total;
      if (!__claim(__first, __first + __count))
        continue;
      if (__small && __first != __hint) {
        __u64 __skipped = (__first + __total - __hint) % __total;
        __hip_atomic_fetch_max(__words + 1, __ticket + __skipped + __count, __ATOMIC_RELAXED,
                               __HIP_MEMORY_SCOPE_AGENT);
      }
      return __first;
    }
  }
};

__ROSEHIP_LONG __attribute__((noinline)) void *__allocate(__size __bytes, __size __alignment) {
  return __heap().__allocate(__bytes ? __bytes : 1, __alignment);
}

} // namespace __rosehip

__ROSEHIP_DEVICE void *malloc(__rosehip::__size __bytes) {
  return __rosehip::__allocate(__bytes, 1);
}
__ROSEHIP_LONG void free(void *__pointer) {
  if (__pointer)
    __rosehip::__heap().__free(__pointer);
}
