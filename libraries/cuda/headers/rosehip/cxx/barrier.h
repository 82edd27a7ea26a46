// libcu++'s barriers, at which a thread arrives first and waits later.
#pragma once
#pragma clang system_header
#include <rosehip/cxx/atomic.h>
#include <rosehip/cxx/copies.h>

namespace cuda {

struct __no_completion {
  __ROSEHIP_ANYWHERE void operator()() const {}
};

template <thread_scope _Scope, class _Completion = __no_completion> class barrier {
public:
  using arrival_token = unsigned long long;

  barrier() = default;
  constexpr barrier(ptrdiff_t __count, _Completion __last = _Completion())
      : __state(unsigned(__count)), __expected(unsigned(__count)), __completion(__last) {}

  __ROSEHIP_ANYWHERE friend void init(barrier *__barrier, ptrdiff_t __count,
                                      _Completion __last = _Completion()) {
    new (__barrier) barrier(__count, __last);
  }

  static constexpr ptrdiff_t max() { return __phase - 1; }

  __ROSEHIP_ANYWHERE arrival_token arrive(ptrdiff_t __count = 1) {
    unsigned __old = __state.fetch_sub(unsigned(__count), memory_order_acq_rel);
    if ((__old & ~__phase) == unsigned(__count)) {
      __completion();
      __state.exchange((~__old & __phase) | __expected.load(memory_order_relaxed),
                       memory_order_release);
    }
    return __old / __phase;
  }
  __ROSEHIP_ANYWHERE void wait_parity(bool __parity) const {
    while (__state.load(memory_order_acquire) / __phase == __parity) {
    }
  }
  __ROSEHIP_ANYWHERE void wait(arrival_token &&__token) const { wait_parity(__token); }
  __ROSEHIP_ANYWHERE void arrive_and_wait() { wait(arrive()); }
  __ROSEHIP_ANYWHERE void arrive_and_drop() {
    __expected.fetch_sub(1, memory_order_relaxed);
    arrive();
  }

private:
  static constexpr unsigned __phase = 1u << 31;
  // The phase's parity, over the arrivals that it still needs.
  atomic<unsigned, _Scope> __state;
  atomic<unsigned, _Scope> __expected;
  _Completion __completion;
};

// The copy is done when this returns, so the thread's next arrival publishes it.
template <class _Group, class _To, class _From, class _Size, thread_scope _Scope, class _Completion>
__ROSEHIP_ANYWHERE async_contract_fulfillment memcpy_async(const _Group &__group, _To *__to,
                                                           const _From *__from, _Size __size,
                                                           barrier<_Scope, _Completion> &) {
  cuda::__copy_share<false>(__group, __to, __from, __size);
  return async_contract_fulfillment::none;
}
template <class _To, class _From, class _Size, thread_scope _Scope, class _Completion>
__ROSEHIP_ANYWHERE async_contract_fulfillment memcpy_async(
    _To *__to, const _From *__from, _Size __size, barrier<_Scope, _Completion> &__barrier) {
  return cuda::memcpy_async(__one_thread(), __to, __from, __size, __barrier);
}

namespace std {
template <class _Completion = __no_completion>
using barrier = cuda::barrier<thread_scope_system, _Completion>;
}

} // namespace cuda
