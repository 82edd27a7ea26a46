// `printf`, `assert` and `abort`. A call writes one record to the device's message block, which
// the host formats when it synchronises. runtime/src/core/messages/ring.rs describes the layout.
#pragma once

#include <hip/detail/primitives.h>

namespace __rosehip {

enum class __stream : __u64 { __output = 1, __error = 2 };

class __record {
public:
  // With no room reserved, adding only measures.
  __device__ void __add_word(__u64 __word) {
    if (++__words < __room) {
      __at = __at + 1 == __capacity ? 0 : __at + 1;
      __block[__ring + __at] = __word;
    }
  }

  __device__ void __add_text(const char *__text, __u64 __most) {
    for (__u64 __index = 0, __word = 0;; ++__index) {
      __u64 __byte = __index < __most ? static_cast<unsigned char>(__text[__index]) : 0;
      __word |= __byte << 8 * (__index % 8);
      if (__byte == 0 || __index % 8 == 7) {
        __add_word(__word);
        __word = 0;
      }
      if (__byte == 0)
        return;
    }
  }

  // Makes room for what was measured. Only additions are used: a compare-exchange loop across
  // the bus would take time quadratic in the threads.
  __device__ bool __reserve(__stream __to) {
    __room = __words + 1;
    __words = 0;
    __capacity = __block[__capacity_word];
    // Output leaves a part free, so that a failed assertion is still heard.
    __u64 __usable = __to == __stream::__error ? __capacity : __capacity - __capacity / 16;
    __u64 __end = __add(__claimed_word, __room) + __room;
    if (__end > __usable + __hip_atomic_load(__block + __consumed_word, __ATOMIC_ACQUIRE,
                                             __HIP_MEMORY_SCOPE_SYSTEM)) {
      __add(__claimed_word, -__room);
      __add(__dropped_word, 1);
      return false;
    }
    __at = __start = __add(__head_word, __room) % __capacity;
    return true;
  }

  __device__ void __publish(__stream __to, __u64 __arguments) {
    __u64 __header = __room | static_cast<__u64>(__to) << 32 | __arguments << 40;
    __hip_atomic_store(__block + __ring + __start, __header, __ATOMIC_RELEASE,
                       __HIP_MEMORY_SCOPE_SYSTEM);
  }

private:
  enum : unsigned {
    __capacity_word = 1,
    __claimed_word = 16,
    __head_word = 17,
    __dropped_word = 18,
    __consumed_word = 32,
    __ring = 48,
  };
  __u64 *__block = __rosehip_messages();
  __u64 __capacity = 0, __start = 0, __at = 0, __words = 0, __room = 0;

  __device__ __u64 __add(unsigned __word, __u64 __amount) {
    return __hip_atomic_fetch_add(__block + __word, __amount, __ATOMIC_RELAXED,
                                  __HIP_MEMORY_SCOPE_SYSTEM);
  }
};

// Whether the character can stand between `%` and the conversion's letter.
__ROSEHIP_DEVICE bool __modifies(char __c) {
  return (__c >= '0' && __c <= '9') || __c == '-' || __c == '+' || __c == ' ' || __c == '#' ||
         __c == '\'' || __c == '.' || __c == '*' || __c == 'h' || __c == 'l' || __c == 'j' ||
         __c == 'z' || __c == 't' || __c == 'L';
}

// The host cannot read the device's memory, so each `%s` sends its text along.
__ROSEHIP_DEVICE void __add_strings(__record &__to, const char *__format, const __u64 *__arguments,
                                    unsigned __count) {
  constexpr __u64 __unlimited = ~0ull;
  bool __inside = false;
  __u64 __precision = __unlimited;
  for (unsigned __next = 0; *__format && __next < __count; ++__format) {
    char __c = *__format;
    if (!__inside || __c == '%') {
      __inside = !__inside && __c == '%';
      __precision = __unlimited;
    } else if (__c == '.') {
      __precision = 0;
    } else if (__c == '*') {
      int __given = static_cast<int>(__arguments[__next++]);
      if (__precision != __unlimited)
        __precision = __given < 0 ? __unlimited : static_cast<__u64>(__given);
    } else if (__c >= '0' && __c <= '9' && __precision != __unlimited) {
      __precision = 10 * __precision + static_cast<__u64>(__c - '0');
    } else if (!__modifies(__c)) {
      __u64 __argument = __arguments[__next++];
      if (__c == 's' && __argument)
        __to.__add_text(reinterpret_cast<const char *>(__argument), __precision);
      __inside = false;
    }
  }
}

__ROSEHIP_DEVICE void __add_call(__record &__to, const char *__format, const __u64 *__arguments,
                                 unsigned __count) {
#pragma nounroll
  for (unsigned __index = 0; __index < __count; ++__index)
    __to.__add_word(__arguments[__index]);
  __to.__add_text(__format, ~0ull);
  __add_strings(__to, __format, __arguments, __count);
}

__ROSEHIP_COLD bool __send(__stream __to, const char *__format, const __u64 *__arguments,
                           unsigned __count) {
  __record __message;
  __add_call(__message, __format, __arguments, __count);
  if (!__message.__reserve(__to))
    return false;
  __add_call(__message, __format, __arguments, __count);
  __message.__publish(__to, __count);
  return true;
}

// A float travels inside a NaN, because not every device can widen it.
__ROSEHIP_DEVICE __u64 __argument(float __value) {
  return 0xfff5f10aull << 32 | __bit_cast<__u32>(__value);
}
__ROSEHIP_DEVICE __u64 __argument(_Float16 __value) { return __argument(float(__value)); }
__ROSEHIP_DEVICE __u64 __argument(double __value) { return __bit_cast<__u64>(__value); }
__ROSEHIP_DEVICE __u64 __argument(long double __value) { return __argument(double(__value)); }
__ROSEHIP_DEVICE __u64 __argument(decltype(nullptr)) { return 0; }
template <class _Type> __ROSEHIP_DEVICE __when<__is_class(_Type), __u64> __argument(_Type __value) {
  __u64 __bits = 0;
  __builtin_memcpy(&__bits, &__value, sizeof __value < 8 ? sizeof __value : 8);
  return __bits;
}
template <class _Type>
__ROSEHIP_DEVICE __when<!__is_class(_Type), __u64> __argument(_Type __value) {
  return (__u64)__value;
}

template <class... _Types>
__ROSEHIP_DEVICE int __print(__stream __to, const char *__format, _Types... __values) {
  const __u64 __arguments[] = {__rosehip::__argument(__values)..., 0};
  constexpr int __count = sizeof...(_Types);
  return __format && __send(__to, __format, __arguments, __count) ? __count : -1;
}

} // namespace __rosehip

// Gives the number of arguments, as in CUDA, or -1 if the message was dropped.
template <class... _Types> __ROSEHIP_DEVICE int printf(const char *__format, _Types... __values) {
  return __rosehip::__print(__rosehip::__stream::__output, __format, __values...);
}
// What glibc's `printf` macro calls under _FORTIFY_SOURCE.
template <class... _Types>
__ROSEHIP_DEVICE int __printf_chk(int, const char *__format, _Types... __values) {
  return __rosehip::__print(__rosehip::__stream::__output, __format, __values...);
}

// What the C library's `assert` macro calls.
__attribute__((noreturn)) __ROSEHIP_DEVICE void __assert_fail(const char *__condition,
                                                              const char *__file, unsigned __line,
                                                              const char *__function) {
  __rosehip::__print(__rosehip::__stream::__error,
                     "%s:%u: %s: Device-side assertion `%s' failed.\n", __file, __line, __function,
                     __condition);
  __rosehip_trap(__rosehip::__fault_assert);
}

__attribute__((noreturn)) __ROSEHIP_DEVICE void abort() { __rosehip_trap(__rosehip::__fault_trap); }
__ROSEHIP_OPTIONAL __attribute__((noreturn)) void __trap() {
  __rosehip_trap(__rosehip::__fault_trap);
}
