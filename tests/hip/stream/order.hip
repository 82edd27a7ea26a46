// Streams, host functions and events.
#include "order.h"

#include <thread>

TEST(a_launch_starts_with_no_further_call) {
  int *digits = pinned_zeros<int>(1);
  Stream stream;
  for (int expected : {1, 11}) {
    append<<<1, 1, 0, stream>>>(digits, 1);
    EXPECT(eventually([&] { return peek(digits) == expected; }));
  }
  Gate gate(stream);
  append<<<1, 1, 0, stream>>>(digits, 2);
  gate.open();
  EXPECT(eventually([&] { return peek(digits) == 112; }));
}

TEST(callbacks_run_between_earlier_and_later_work_on_every_kind_of_stream) {
  Stream blocking(hipStreamDefault), non_blocking;
  for (hipStream_t stream :
       {hipStream_t{}, hipStreamPerThread, blocking.handle, non_blocking.handle}) {
    int *digits = pinned_zeros<int>(1);
    auto callback = [](hipStream_t, hipError_t status, void *digits) {
      EXPECT(status == hipSuccess);
      append_on_host<3>(digits);
    };
    Gate gate(stream);
    append<<<1, 1, 0, stream>>>(digits, 1);
    OK(hipLaunchHostFunc(stream, append_on_host<2>, digits));
    OK(hipStreamAddCallback(stream, callback, digits, 0));
    append<<<1, 1, 0, stream>>>(digits, 4);
    EXPECT(peek(digits) == 0);
    gate.open();
    OK(hipStreamSynchronize(stream));
    EXPECT(*digits == 1234);
  }
}

TEST(the_null_stream_covers_blocking_streams_only) {
  int *digits = pinned_zeros<int>(2);
  Stream blocking(hipStreamDefault), non_blocking;
  Gate covered(blocking);
#ifndef __NVCC__ // CUDA runs all host functions on one thread, so one gate would hold the other.
  Gate ignored(non_blocking);
#endif
  append<<<1, 1, 0, blocking>>>(digits, 1);
  EXPECT_ERROR(hipErrorNotReady, hipStreamQuery(nullptr));
  covered.open();
  OK(hipStreamSynchronize(nullptr));
  EXPECT(digits[0] == 1);
  append<<<1, 1>>>(digits + 1, 2);
  EXPECT(download(digits + 1, 1)[0] == 2);
}

TEST(an_idle_blocking_stream_is_ready_while_the_null_stream_is_busy) {
  Stream blocking(hipStreamDefault);
  Gate gate(nullptr);
  OK(hipStreamQuery(blocking));
  EXPECT_ERROR(hipErrorNotReady, hipStreamQuery(nullptr));
}

TEST(each_thread_has_a_stream_of_its_own_whose_work_outlives_it) {
  int *digits = pinned_zeros<int>(2);
  Stream held;
  Gate own(hipStreamPerThread), late(held);
  std::thread([&] {
    append<<<1, 1, 0, hipStreamPerThread>>>(digits, 1);
    OK(hipStreamSynchronize(hipStreamPerThread));
    follow(hipStreamPerThread, held);
    append<<<1, 1, 0, hipStreamPerThread>>>(digits, 2);
  }).join();
  EXPECT(peek(digits) == 1);
  own.open();
  late.open();
  OK(hipDeviceSynchronize());
  EXPECT(*digits == 12);
}

TEST(destroying_a_busy_stream_loses_nothing) {
  int *digits = pinned_zeros<int>(1);
  hipStream_t stream;
  OK(hipStreamCreate(&stream));
  Gate gate(stream);
  append<<<1, 1, 0, stream>>>(digits, 1);
  OK(hipLaunchHostFunc(stream, append_on_host<2>, digits));
  OK(hipStreamDestroy(stream));
  append<<<1, 1>>>(digits, 3);
  gate.open();
  OK(hipDeviceSynchronize());
  EXPECT(*digits == 123);
}

TEST(one_threads_wait_stalls_no_other_threads_call) {
  int *digits = pinned_zeros<int>(2);
  Stream held, free;
  Gate gate(held);
  std::thread waiters[] = {std::thread([&] { OK(hipStreamSynchronize(held)); }),
                           std::thread([] { OK(hipDeviceSynchronize()); })};
  usleep(20000);
  void *memory;
  OK(hipMalloc(&memory, 100));
  append<<<1, 1, 0, held>>>(digits, 1);
  append<<<1, 1, 0, free>>>(digits + 1, 2);
  OK(hipStreamSynchronize(free));
  EXPECT(peek(digits) == 0 && digits[1] == 2);
  gate.open();
  for (std::thread &waiter : waiters)
    waiter.join();
}

TEST(threads_share_streams_and_a_kernel) {
  const int threads = 4, rounds = 9;
  int *digits = pinned_zeros<int>(threads);
  Stream shared(hipStreamDefault);
  std::vector<std::thread> workers;
  for (int id = 0; id < threads; ++id)
    workers.emplace_back([&, id] {
      Stream own(hipStreamDefault);
      hipStream_t streams[] = {own, nullptr, shared, nullptr};
      for (int round = 1; round <= rounds; ++round)
        append<<<1, 1, 0, streams[round % 4]>>>(digits + id, (round + id) % 10);
    });
  for (std::thread &worker : workers)
    worker.join();
  EXPECT(download(digits, threads) == std::vector<int>{123456789, 234567890, 345678901, 456789012});
}

TEST(a_stream_remembers_its_flags_and_priority) {
  int least, greatest, priority;
  unsigned flags;
  hipStream_t stream;
  OK(hipDeviceGetStreamPriorityRange(&least, &greatest));
  OK(hipStreamCreateWithPriority(&stream, hipStreamNonBlocking, greatest - 5));
  OK(hipStreamGetFlags(stream, &flags));
  OK(hipStreamGetPriority(stream, &priority));
  EXPECT(flags == hipStreamNonBlocking && priority == greatest);
  hipDeviceProp_t device;
  OK(hipGetDeviceProperties(&device, 0));
  EXPECT(device.streamPrioritiesSupported ? greatest < least : greatest == 0 && least == 0);
  OK(hipStreamDestroy(stream));
}

TEST(a_wait_takes_the_record_of_its_own_time) {
  int *digits = pinned_zeros<int>(1);
  Stream first, second, third;
  Event event;
  OK(hipEventQuery(event));
  OK(hipStreamWaitEvent(second, event, 0));
  Gate before(first);
  append<<<1, 1, 0, first>>>(digits, 1);
  OK(hipEventRecord(event, first));
  OK(hipStreamWaitEvent(second, event, 0));
  append<<<1, 1, 0, second>>>(digits, 2);
  Gate after(first), other(third);
  OK(hipEventRecord(event, third));
  before.open();
  OK(hipStreamSynchronize(second));
  EXPECT(*digits == 12);
  EXPECT_ERROR(hipErrorNotReady, hipEventQuery(event));
}

// The runtime makes a rhythm cheaper, so each round repeats the last but for its second half.
TEST(a_wait_holds_whatever_comes_next_however_regular_the_work) {
  int *digits = pinned_zeros<int>(2), *spare = device_zeros<int>(1);
  Stream leader, other, follower;
  Event end(hipEventDisableTiming);
  for (int round = 0; round < 12; ++round) {
    digits[0] = digits[1] = 0;
    append<<<1, 1, 0, follower>>>(spare, 0);
    follow(other, follower);
    append<<<1, 1, 0, follower>>>(spare, 0);
    Gate gate(leader);
    append<<<1, 1, 0, leader>>>(digits, 1);
    follow(follower, leader);
    if (round % 2) {
      append<<<1, 1, 0, other>>>(digits + 1, 0);
      follow(follower, other);
    }
    const int expected[] = {12, 0, 0, 13, 1, 1};
    switch (round / 2) {
    case 0:
      append<<<1, 1, 0, follower>>>(digits, 2);
      break;
    case 1:
      OK(hipMemsetAsync(digits, 0, sizeof(int), follower));
      break;
    case 2:
      OK(hipMemcpyAsync(digits, spare, sizeof(int), hipMemcpyDeviceToHost, follower));
      break;
    case 3:
      OK(hipLaunchHostFunc(follower, append_on_host<3>, digits));
      break;
    case 4:
      OK(hipEventRecord(end, follower));
      EXPECT_ERROR(hipErrorNotReady, hipEventQuery(end));
    }
    std::thread opener([&] { usleep(2000), gate.open(); });
    OK(hipStreamSynchronize(follower));
    int seen = peek(digits);
    opener.join();
    OK(hipDeviceSynchronize());
    EXPECT(seen == expected[round / 2] && *digits == seen);
  }
  OK(hipFree(spare));
}

TEST(waiting_for_an_event_ignores_later_work) {
  int *digits = pinned_zeros<int>(1);
  Stream stream;
  Event event;
  append<<<1, 1, 0, stream>>>(digits, 1);
  OK(hipEventRecord(event, stream));
  Gate gate(stream);
  append<<<1, 1, 0, stream>>>(digits, 2);
  OK(hipEventSynchronize(event));
  EXPECT(peek(digits) == 1);
}

// The events enclose the sleep, and the host's readings enclose the events.
TEST(event_times_agree_with_the_hosts_clock) {
  Stream first, second;
  Event start, stop;
  double slept_ms = 0, before = now_ms();
  auto sleep = [](void *slept_ms) {
    double start = now_ms();
    usleep(50000);
    *static_cast<double *>(slept_ms) = now_ms() - start;
  };
  OK(hipEventRecord(start, first));
  OK(hipEventSynchronize(start));
  OK(hipLaunchHostFunc(first, sleep, &slept_ms));
  follow(second, first);
  OK(hipEventRecord(stop, second));
  OK(hipEventSynchronize(stop));
  double enclosing_ms = now_ms() - before;
  float forward, backward;
  OK(hipEventElapsedTime(&forward, start, stop));
  OK(hipEventElapsedTime(&backward, stop, start));
  EXPECT(forward >= slept_ms * 0.99 && forward <= enclosing_ms * 1.01 && backward == -forward);
}

TEST(only_complete_timed_events_have_a_time) {
  Stream stream;
  Event start, stop, untimed(hipEventDisableTiming);
  float ms;
  OK(hipEventRecord(start, stream));
  OK(hipEventRecord(untimed, stream));
  OK(hipStreamSynchronize(stream));
  EXPECT_ERROR(hipErrorInvalidHandle, hipEventElapsedTime(&ms, start, stop));
  EXPECT_ERROR(hipErrorInvalidHandle, hipEventElapsedTime(&ms, start, untimed));
  Gate gate(stream);
  OK(hipEventRecord(stop, stream));
  EXPECT_ERROR(hipErrorNotReady, hipEventElapsedTime(&ms, start, stop));
}

TEST(bad_arguments_and_stale_handles_get_errors) {
  hipStream_t stream;
  hipEvent_t event;
  EXPECT_ERROR(hipErrorInvalidValue, hipStreamCreateWithFlags(&stream, 0x40));
  EXPECT_ERROR(hipErrorInvalidValue, hipEventCreateWithFlags(&event, 0x40));
  EXPECT_ERROR(hipErrorInvalidValue, hipEventCreate(nullptr));
  EXPECT_ERROR(hipErrorInvalidHandle, hipStreamDestroy(nullptr));
  EXPECT_ERROR(hipErrorInvalidHandle, hipEventQuery(nullptr));
#ifndef __NVCC__ // CUDA follows a stale handle.
  OK(hipStreamCreate(&stream));
  OK(hipEventCreate(&event));
  EXPECT_ERROR(hipErrorContextIsDestroyed, hipStreamQuery(reinterpret_cast<hipStream_t>(event)));
  OK(hipStreamDestroy(stream));
  OK(hipEventDestroy(event));
  Stream successor;
  EXPECT_ERROR(hipErrorContextIsDestroyed, hipStreamSynchronize(stream));
  EXPECT_ERROR(hipErrorContextIsDestroyed, hipStreamDestroy(stream));
  EXPECT_ERROR(hipErrorInvalidHandle, hipEventRecord(event, successor));
  EXPECT_ERROR(hipErrorInvalidValue, hipLaunchHostFunc(successor, nullptr, nullptr));
#endif
}
