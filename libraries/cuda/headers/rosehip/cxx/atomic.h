// libcu++'s atomics, which name the threads that they order.
#pragma once
#pragma clang system_header
#include <cuda_runtime.h>
#include <rosehip/cxx/standard.h>

namespace cuda {

enum thread_scope {
  thread_scope_system = 0,
  thread_scope_device = 1,
  thread_scope_block = 2,
  thread_scope_thread = 10,
};

enum memory_order {
  memory_order_relaxed = __ATOMIC_RELAXED,
  memory_order_consume = __ATOMIC_CONSUME,
  memory_order_acquire = __ATOMIC_ACQUIRE,
  memory_order_release = __ATOMIC_RELEASE,
  memory_order_acq_rel = __ATOMIC_ACQ_REL,
  memory_order_seq_cst = __ATOMIC_SEQ_CST,
};

__ROSEHIP_ANYWHERE void atomic_thread_fence(memory_order __order,
                                            thread_scope __scope = thread_scope_system) {
#ifdef __CUDA_ARCH__
  if (__order == memory_order_relaxed)
    return;
  if (__scope == thread_scope_system)
    ::__threadfence_system();
  else if (__scope == thread_scope_device)
    ::__threadfence();
  else
    ::__threadfence_block();
#else
  __atomic_thread_fence(__order);
#endif
}

// Drivers have atomics on words of 4 and 8 bytes, so a smaller value is kept in a word.
template <class _Type>
using __word_for = ::std::conditional_t<sizeof(_Type) <= 4, unsigned, unsigned long long>;

// The operations on the value at `_Holder::__address()`.
template <class _Holder, class _Type, thread_scope _Scope> class __atomic_operations {
  static_assert(::std::is_trivially_copyable<_Type>::value && sizeof(_Type) <= 8,
                "an atomic holds a trivially copyable type of at most 8 bytes");
  using _Word = __word_for<_Type>;
  using _Step = ::std::conditional_t<::std::is_pointer<_Type>::value, ptrdiff_t, _Type>;
  static constexpr bool __is_whole_number = ::std::is_arithmetic<_Type>::value && sizeof(_Type) > 2;
  static constexpr int __scope = _Scope == thread_scope_system   ? __HIP_MEMORY_SCOPE_SYSTEM
                                 : _Scope == thread_scope_device ? __HIP_MEMORY_SCOPE_AGENT
                                                                 : __HIP_MEMORY_SCOPE_WORKGROUP;

public:
  using value_type = _Type;
  static constexpr bool is_always_lock_free = true;

  __ROSEHIP_ANYWHERE bool is_lock_free() const { return true; }
  __ROSEHIP_ANYWHERE _Type load(memory_order __order = memory_order_seq_cst) const {
    return __from_word(__hip_atomic_load(__as<_Word>(), __order, __scope));
  }
  __ROSEHIP_ANYWHERE operator _Type() const { return load(); }
  __ROSEHIP_ANYWHERE void store(_Type __value, memory_order __order = memory_order_seq_cst) const {
    __hip_atomic_store(__as<_Word>(), __to_word(__value), __order, __scope);
  }
  __ROSEHIP_ANYWHERE _Type exchange(_Type __value,
                                    memory_order __order = memory_order_seq_cst) const {
    return __from_word(__hip_atomic_exchange(__as<_Word>(), __to_word(__value), __order, __scope));
  }

  __ROSEHIP_ANYWHERE bool compare_exchange_strong(_Type &__expected, _Type __value,
                                                  memory_order __success,
                                                  memory_order __failure) const {
    _Word __seen = __to_word(__expected);
    if (__hip_atomic_compare_exchange_strong(__as<_Word>(), &__seen, __to_word(__value), __success,
                                             __failure, __scope))
      return true;
    __expected = __from_word(__seen);
    return false;
  }
  __ROSEHIP_ANYWHERE bool
  compare_exchange_strong(_Type &__expected, _Type __value,
                          memory_order __order = memory_order_seq_cst) const {
    return compare_exchange_strong(__expected, __value, __order,
                                   __order == memory_order_acq_rel   ? memory_order_acquire
                                   : __order == memory_order_release ? memory_order_relaxed
                                                                     : __order);
  }
  template <class... _Orders>
  __ROSEHIP_ANYWHERE bool compare_exchange_weak(_Type &__expected, _Type __value,
                                                _Orders... __orders) const {
    return compare_exchange_strong(__expected, __value, __orders...);
  }

#define __CUDA_FETCH(_Name, _Result)                                                               \
  __ROSEHIP_ANYWHERE _Type _Name(_Step __step, memory_order __order = memory_order_seq_cst)        \
      const {                                                                                      \
    if constexpr (__is_whole_number)                                                               \
      return __hip_atomic_##_Name(__as<_Type>(), __step, __order, __scope);                        \
    _Type __old = load(memory_order_relaxed);                                                      \
    while (!compare_exchange_strong(__old, _Type(_Result), __order)) {                             \
    }                                                                                              \
    return __old;                                                                                  \
  }
#define __CUDA_OPERATOR(_Name, _Sign)                                                              \
  __CUDA_FETCH(_Name, __old _Sign __step)                                                          \
  __ROSEHIP_ANYWHERE _Type operator _Sign## = (_Step __step) const {                               \
    return _Type(_Name(__step) _Sign __step);                                                      \
  }
  __CUDA_OPERATOR(fetch_add, +)
  __CUDA_OPERATOR(fetch_sub, -)
  __CUDA_OPERATOR(fetch_and, &)
  __CUDA_OPERATOR(fetch_or, |)
  __CUDA_OPERATOR(fetch_xor, ^)
  __CUDA_FETCH(fetch_min, __step < __old ? __step : __old)
  __CUDA_FETCH(fetch_max, __step > __old ? __step : __old)
#undef __CUDA_OPERATOR
#undef __CUDA_FETCH

  __ROSEHIP_ANYWHERE _Type operator++() const { return *this += 1; }
  __ROSEHIP_ANYWHERE _Type operator--() const { return *this -= 1; }
  __ROSEHIP_ANYWHERE _Type operator++(int) const { return fetch_add(1); }
  __ROSEHIP_ANYWHERE _Type operator--(int) const { return fetch_sub(1); }

  // A waiter polls, and so needs no notice.
  __ROSEHIP_ANYWHERE void wait(_Type __old, memory_order __order = memory_order_seq_cst) const {
    while (__to_word(load(__order)) == __to_word(__old)) {
    }
  }
  __ROSEHIP_ANYWHERE void notify_one() const {}
  __ROSEHIP_ANYWHERE void notify_all() const {}

private:
  template <class _As> __ROSEHIP_ANYWHERE _As *__as() const {
    return static_cast<_As *>(static_cast<const _Holder *>(this)->__address());
  }
  __ROSEHIP_ANYWHERE static _Word __to_word(_Type __value) {
    _Word __word = 0;
    __builtin_memcpy(&__word, &__value, sizeof __value);
    return __word;
  }
  __ROSEHIP_ANYWHERE static _Type __from_word(_Word __word) {
    struct {
      char __bytes[sizeof(_Type)];
    } __part;
    __builtin_memcpy(&__part, &__word, sizeof __part);
    return __builtin_bit_cast(_Type, __part);
  }
};

template <class _Type, int _Spare = int(sizeof(__word_for<_Type>)) - int(sizeof(_Type))>
struct __padded {
  _Type __value;
  char __zeros[_Spare];
};

template <class _Type, thread_scope _Scope = thread_scope_system>
struct atomic : __atomic_operations<atomic<_Type, _Scope>, _Type, _Scope> {
  atomic() = default;
  constexpr atomic(_Type __value) : __word{__value, {}} {}
  atomic(const atomic &) = delete;
  atomic &operator=(const atomic &) = delete;
  __ROSEHIP_ANYWHERE _Type operator=(_Type __value) { return this->store(__value), __value; }

  __ROSEHIP_ANYWHERE void *__address() const { return &__word; }

private:
  alignas(__word_for<_Type>) mutable __padded<_Type> __word;
};

template <class _Type, thread_scope _Scope = thread_scope_system>
struct atomic_ref
    : __atomic_operations<atomic_ref<_Type, _Scope>, ::std::remove_cv_t<_Type>, _Scope> {
  static_assert(sizeof(_Type) == 4 || sizeof(_Type) == 8, "atomic_ref takes 4 or 8 bytes");
  static constexpr size_t required_alignment = sizeof(_Type);

  __ROSEHIP_ANYWHERE explicit atomic_ref(_Type &__value) : __place(&__value) {}
  atomic_ref(const atomic_ref &) = default;
  atomic_ref &operator=(const atomic_ref &) = delete;
  __ROSEHIP_ANYWHERE _Type operator=(_Type __value) const { return this->store(__value), __value; }

  __ROSEHIP_ANYWHERE void *__address() const { return (void *)__place; }

private:
  _Type *__place;
};

// These hide the host library's, which kernels cannot use.
namespace std {
using cuda::atomic_thread_fence, cuda::memory_order;
using cuda::memory_order_acq_rel, cuda::memory_order_seq_cst;
using cuda::memory_order_acquire, cuda::memory_order_release;
using cuda::memory_order_relaxed, cuda::memory_order_consume;
template <class _Type> using atomic = cuda::atomic<_Type>;
template <class _Type> using atomic_ref = cuda::atomic_ref<_Type>;
} // namespace std

} // namespace cuda
