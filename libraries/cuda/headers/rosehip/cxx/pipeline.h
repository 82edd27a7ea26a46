// libcu++'s pipelines: queues of stages that producers fill and consumers read.
#pragma once
#pragma clang system_header
#include <rosehip/cxx/barrier.h>

namespace cuda {

enum class pipeline_role { producer, consumer };

template <thread_scope _Scope> struct __stage {
  barrier<_Scope> __produced, __consumed;
};

template <thread_scope _Scope, uint8_t _Count> struct pipeline_shared_state {
  __stage<_Scope> __stages[_Count];
  // How many threads have yet to quit. While the pipeline is made, it counts the producers.
  atomic<unsigned, _Scope> __members;
};

// One that a group shares. Its copies end at once.
template <thread_scope _Scope> class pipeline {
public:
  template <uint8_t _Count>
  __ROSEHIP_MEMBER explicit pipeline(pipeline_shared_state<_Scope, _Count> *__state)
      : __stages(__state->__stages), __members(&__state->__members), __count(_Count) {}
  __ROSEHIP_MEMBER pipeline(pipeline &&__other)
      : __stages(__other.__stages), __members(__other.__members), __count(__other.__count),
        __head(__other.__head), __tail(__other.__tail) {
    __other.__members = nullptr;
  }
  __ROSEHIP_MEMBER ~pipeline() {
    if (__members)
      quit();
  }

  // The first round finds the parity that it waits for.
  __ROSEHIP_MEMBER void producer_acquire() {
    __stages[__head.__index].__consumed.wait_parity(!__head.__parity);
  }
  __ROSEHIP_MEMBER void producer_commit() { __stages[__head.__pass(__count)].__produced.arrive(); }
  __ROSEHIP_MEMBER void consumer_wait() {
    __stages[__tail.__index].__produced.wait_parity(__tail.__parity);
  }
  __ROSEHIP_MEMBER void consumer_release() { __stages[__tail.__pass(__count)].__consumed.arrive(); }

  // Gives whether this thread was the last.
  __ROSEHIP_MEMBER bool quit() {
    bool __is_last = __members->fetch_sub(1, memory_order_acq_rel) == 1;
    __members = nullptr;
    return __is_last;
  }

private:
  struct __cursor {
    unsigned __index = 0;
    bool __parity = false;

    // Moves on, and gives the stage that it leaves.
    __ROSEHIP_MEMBER unsigned __pass(unsigned __count) {
      unsigned __left = __index;
      __index = __left + 1 == __count ? 0 : __left + 1;
      __parity ^= __index == 0;
      return __left;
    }
  };

  __stage<_Scope> *__stages;
  atomic<unsigned, _Scope> *__members;
  unsigned __count;
  __cursor __head, __tail;
};

// A thread's own, whose stages are the batches of <cuda_pipeline.h>.
template <> class pipeline<thread_scope_thread> {
public:
  __ROSEHIP_MEMBER void producer_acquire() {}
  __ROSEHIP_MEMBER void producer_commit() { ::__pipeline_commit(), ++__pending; }
  __ROSEHIP_MEMBER void consumer_wait() { __wait_prior(__pending ? __pending - 1 : 0); }
  __ROSEHIP_MEMBER void consumer_release() {}
  __ROSEHIP_MEMBER bool quit() { return true; }

  __ROSEHIP_MEMBER void __wait_prior(unsigned __later) {
    ::__pipeline_wait_prior(__later);
    __pending = __later;
  }

private:
  unsigned __pending = 0;
};

__ROSEHIP_DEVICE pipeline<thread_scope_thread> make_pipeline() { return {}; }

template <uint8_t _Later>
__ROSEHIP_DEVICE void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &__pipeline) {
  __pipeline.__wait_prior(_Later);
}

template <thread_scope _Scope>
__ROSEHIP_DEVICE void pipeline_producer_commit(pipeline<thread_scope_thread> &, barrier<_Scope> &) {
  asm volatile("cp.async.wait_all;" ::: "memory");
}

template <class _Group, thread_scope _Scope, uint8_t _Count>
__ROSEHIP_DEVICE pipeline<_Scope> __make_pipeline(const _Group &__group,
                                                  pipeline_shared_state<_Scope, _Count> *__state,
                                                  size_t __producers, size_t __consumers) {
  if (__group.thread_rank() == 0) {
    for (__stage<_Scope> &__each : __state->__stages) {
      init(&__each.__produced, __producers);
      init(&__each.__consumed, __consumers);
    }
    __state->__members.store(__group.size(), memory_order_relaxed);
  }
  __group.sync();
  return pipeline<_Scope>(__state);
}

template <class _Group, thread_scope _Scope, uint8_t _Count>
__ROSEHIP_DEVICE pipeline<_Scope> make_pipeline(const _Group &__group,
                                                pipeline_shared_state<_Scope, _Count> *__state) {
  return cuda::__make_pipeline(__group, __state, __group.size(), __group.size());
}

template <class _Group, thread_scope _Scope, uint8_t _Count>
__ROSEHIP_DEVICE pipeline<_Scope> make_pipeline(const _Group &__group,
                                                pipeline_shared_state<_Scope, _Count> *__state,
                                                size_t __producers) {
  return cuda::__make_pipeline(__group, __state, __producers, __group.size() - __producers);
}

template <class _Group, thread_scope _Scope, uint8_t _Count>
__ROSEHIP_DEVICE pipeline<_Scope> make_pipeline(const _Group &__group,
                                                pipeline_shared_state<_Scope, _Count> *__state,
                                                pipeline_role __role) {
  if (__group.thread_rank() == 0)
    __state->__members.store(0, memory_order_relaxed);
  __group.sync();
  if (__role == pipeline_role::producer)
    __state->__members.fetch_add(1, memory_order_relaxed);
  __group.sync();
  // Only the first thread's count is used.
  return cuda::make_pipeline(__group, __state, __state->__members.load(memory_order_relaxed));
}

template <class _Group, class _To, class _From, class _Size, thread_scope _Scope>
__ROSEHIP_DEVICE async_contract_fulfillment memcpy_async(const _Group &__group, _To *__to,
                                                         const _From *__from, _Size __size,
                                                         pipeline<_Scope> &) {
  constexpr bool __may_lag = _Scope == thread_scope_thread;
  cuda::__copy_share<__may_lag>(__group, __to, __from, __size);
  return __may_lag ? async_contract_fulfillment::async : async_contract_fulfillment::none;
}
template <class _To, class _From, class _Size, thread_scope _Scope>
__ROSEHIP_DEVICE async_contract_fulfillment memcpy_async(_To *__to, const _From *__from,
                                                         _Size __size,
                                                         pipeline<_Scope> &__pipeline) {
  return cuda::memcpy_async(__one_thread(), __to, __from, __size, __pipeline);
}

} // namespace cuda
