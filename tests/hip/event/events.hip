// Events: their flags, records, waits and times.
// cuda: no, it holds ROCm's error codes
#include "buffer.h"

static float elapsed(hipEvent_t start, hipEvent_t stop) {
  float ms = -99;
  OK(hipEventElapsedTime(&ms, start, stop));
  return ms;
}

static void linger(void *) { usleep(2000); }

TEST(events_of_every_flag_wait_for_their_stream) {
  Stream stream;
  for (unsigned flags : std::initializer_list<unsigned>{
           hipEventDefault, hipEventBlockingSync, hipEventDisableTiming, hipEventReleaseToDevice,
           hipEventReleaseToSystem, hipEventDisableSystemFence,
           hipEventInterprocess | hipEventDisableTiming}) {
    Event event(flags);
    EXPECT(waits_for(stream, [&] {
      OK(hipEventRecord(event, stream));
      return hipEventSynchronize(event);
    }));
  }
}

TEST(an_event_for_other_processes_cannot_be_timed) {
  hipEvent_t event;
  INVALID(hipEventCreateWithFlags(&event, hipEventInterprocess));
}

TEST(an_event_has_one_release_scope) {
  hipEvent_t event;
  INVALID(hipEventCreateWithFlags(&event, hipEventReleaseToDevice | hipEventReleaseToSystem));
  INVALID(hipEventCreateWithFlags(&event, hipEventReleaseToSystem | hipEventDisableSystemFence));
}

TEST(a_null_event_is_refused_everywhere) {
  Event event;
  float ms;
  OK(hipEventRecord(event));
  EXPECT_ERROR(hipErrorInvalidHandle, hipEventRecord(nullptr));
  EXPECT_ERROR(hipErrorInvalidHandle, hipEventSynchronize(nullptr));
  EXPECT_ERROR(hipErrorInvalidHandle, hipEventDestroy(nullptr));
  EXPECT_ERROR(hipErrorInvalidHandle, hipStreamWaitEvent(nullptr, nullptr, 0));
  EXPECT_ERROR(hipErrorInvalidHandle, hipEventElapsedTime(&ms, nullptr, event));
  EXPECT_ERROR(hipErrorInvalidHandle, hipEventElapsedTime(&ms, event, nullptr));
}

TEST(destroying_an_event_twice_spares_its_successor) {
  hipEvent_t gone = Event();
  Event successor;
  EXPECT_ERROR(hipErrorContextIsDestroyed, hipEventDestroy(gone));
  OK(hipEventQuery(successor));
}

TEST(an_event_that_was_never_recorded_is_complete) {
  Event event;
  Gate gate(nullptr);
  OK(hipEventQuery(event));
  OK(hipEventSynchronize(event));
}

TEST(waiting_for_an_event_that_was_never_recorded_holds_nothing) {
  Stream waiter, busy;
  Event event;
  OK(hipStreamWaitEvent(waiter, event, 0));
  Gate gate(busy);
  OK(hipEventRecord(event, busy));
  OK(hipStreamSynchronize(waiter));
  EXPECT_ERROR(hipErrorNotReady, hipEventQuery(event));
}

TEST(polling_alone_sees_an_event_complete) {
  Stream stream;
  Event event;
  Gate gate(stream);
  OK(hipEventRecord(event, stream));
  EXPECT_ERROR(hipErrorNotReady, hipEventQuery(event));
  gate.open();
  EXPECT(eventually([&] { return hipEventQuery(event) == hipSuccess; }));
}

TEST(a_complete_event_shows_the_work_before_it) {
  Stream stream;
  Buffer device(sequence(4096)), host(4096, Kind::pinned);
  Event event(hipEventDisableTiming);
  OK(hipMemcpyAsync(host, device, 4096, hipMemcpyDeviceToHost, stream));
  OK(hipEventRecord(event, stream));
  EXPECT(eventually([&] { return hipEventQuery(event) == hipSuccess; }));
  EXPECT(Bytes(host + 0, host + 4096) == sequence(4096));
}

TEST(a_new_record_makes_a_complete_event_pending) {
  Stream stream;
  Event event;
  OK(hipEventRecord(event, stream));
  OK(hipEventSynchronize(event));
  Gate gate(stream);
  OK(hipEventRecord(event, stream));
  EXPECT_ERROR(hipErrorNotReady, hipEventQuery(event));
}

TEST(a_new_record_on_an_idle_stream_replaces_a_pending_one) {
  Stream busy, idle;
  Event event;
  EXPECT(passes_a_gate(busy, [&] {
    OK(hipEventRecord(event, busy));
    OK(hipEventRecord(event, idle));
    return hipEventSynchronize(event);
  }));
}

TEST(an_event_on_the_null_stream_covers_blocking_streams) {
  Stream blocking(hipStreamDefault);
  Event event;
  EXPECT(waits_for(blocking, [&] {
    OK(hipEventRecord(event, nullptr));
    return hipEventSynchronize(event);
  }));
}

TEST(an_event_on_the_null_stream_ignores_non_blocking_streams) {
  Event event;
  EXPECT(passes_a_gate(Stream(), [&] {
    OK(hipEventRecord(event, nullptr));
    return hipEventSynchronize(event);
  }));
}

TEST(destroying_a_pending_event_does_not_wait) {
  Stream stream;
  hipEvent_t event;
  OK(hipEventCreate(&event));
  EXPECT(passes_a_gate(stream, [&] {
    OK(hipEventRecord(event, stream));
    return hipEventDestroy(event);
  }));
}

TEST(a_wait_outlives_its_event) {
  Stream leader, follower;
  EXPECT(waits_for(leader, [&] {
    follow(follower, leader);
    return hipStreamSynchronize(follower);
  }));
}

TEST(an_event_outlives_its_stream) {
  Event start, stop;
  {
    Stream stream;
    OK(hipEventRecord(start, stream));
    OK(hipLaunchHostFunc(stream, linger, nullptr));
    OK(hipEventRecord(stop, stream));
  }
  OK(hipEventSynchronize(stop));
  EXPECT(elapsed(start, stop) > 1);
}

TEST(a_record_on_a_destroyed_stream_leaves_the_event) {
  Stream stream;
  Event event;
  Gate gate(stream);
  OK(hipEventRecord(event, stream));
  EXPECT_ERROR(hipErrorContextIsDestroyed, hipEventRecord(event, destroyed_stream()));
  EXPECT_ERROR(hipErrorNotReady, hipEventQuery(event));
}

TEST(no_time_passes_from_an_event_to_itself) {
  Event event;
  OK(hipEventRecord(event));
  OK(hipEventSynchronize(event));
  EXPECT(elapsed(event, event) == 0);
  INVALID(hipEventElapsedTime(nullptr, event, event));
}

TEST(swapped_events_give_a_negative_time) {
  Event start, stop;
  OK(hipEventRecord(start));
  OK(hipLaunchHostFunc(nullptr, linger, nullptr));
  OK(hipEventRecord(stop));
  OK(hipEventSynchronize(stop));
  EXPECT(elapsed(start, stop) > 1 && elapsed(stop, start) == -elapsed(start, stop));
}

TEST(times_of_neighbouring_spans_add_up) {
  Stream stream;
  Event events[3];
  for (Event &event : events) {
    OK(hipLaunchHostFunc(stream, linger, nullptr));
    OK(hipEventRecord(event, stream));
  }
  OK(hipStreamSynchronize(stream));
  float parts = elapsed(events[0], events[1]) + elapsed(events[1], events[2]);
  float whole = elapsed(events[0], events[2]);
  EXPECT(0.999f * whole < parts && parts < 1.001f * whole);
}

TEST(a_time_can_span_two_streams) {
  Stream first, second;
  Event start, stop;
  OK(hipEventRecord(start, first));
  OK(hipLaunchHostFunc(first, linger, nullptr));
  follow(second, first);
  OK(hipEventRecord(stop, second));
  OK(hipEventSynchronize(stop));
  EXPECT(elapsed(start, stop) > 1);
}

TEST(a_time_needs_the_start_complete_too) {
  Stream busy, idle;
  Event start, stop;
  float ms;
  Gate gate(busy);
  OK(hipEventRecord(start, busy));
  OK(hipEventRecord(stop, idle));
  OK(hipEventSynchronize(stop));
  EXPECT_ERROR(hipErrorNotReady, hipEventElapsedTime(&ms, start, stop));
}
