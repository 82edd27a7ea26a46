// Creating, querying and destroying streams; host functions; waits for events and values.
// cuda: no, it holds ROCm's error codes and extensions
#include "buffer.h"

static std::vector<uint32_t> mask_of(hipStream_t stream) {
  std::vector<uint32_t> mask(attribute(hipDeviceAttributeMultiprocessorCount) / 32 + 2, 0x55);
  OK(hipExtStreamGetCUMask(stream, mask.size(), mask.data()));
  return mask;
}

// A word that the host can change while a stream waits for it.
template <class T> struct Word {
  Word(T first) { *this = first; }
  void operator=(T value) { __atomic_store_n(pointer(), value, __ATOMIC_SEQ_CST); }
  T *pointer() const { return reinterpret_cast<T *>(memory + 0); }
  Buffer memory{sizeof(T), Kind::pinned};
};

// The stream stays held while the word is `holds`, and goes on once it is `releases`.
template <class T>
static bool is_released(unsigned condition, T value, T mask, T holds, T releases) {
  Stream stream;
  Word<T> word(holds);
  if constexpr (sizeof(T) == 4)
    OK(hipStreamWaitValue32(stream, word.pointer(), value, condition, mask));
  else
    OK(hipStreamWaitValue64(stream, word.pointer(), value, condition, mask));
  usleep(2000);
  bool was_held = hipStreamQuery(stream) == hipErrorNotReady;
  word = releases;
  return eventually([&] { return hipStreamQuery(stream) == hipSuccess; }) && was_held;
}

TEST(creation_needs_somewhere_to_put_the_stream) {
  INVALID(hipStreamCreate(nullptr));
  INVALID(hipStreamCreateWithFlags(nullptr, hipStreamNonBlocking));
  INVALID(hipStreamCreateWithPriority(nullptr, hipStreamDefault, 0));
}

TEST(priorities_are_clamped_to_the_range) {
  int least, greatest;
  OK(hipDeviceGetStreamPriorityRange(&least, &greatest));
  for (auto [asked, given] : {std::pair{least + 5, least}, {greatest - 5, greatest}, {0, 0}}) {
    hipStream_t stream;
    int priority = 99;
    OK(hipStreamCreateWithPriority(&stream, hipStreamNonBlocking, asked));
    OK(hipStreamGetPriority(stream, &priority));
    EXPECT(priority == given);
    OK(hipStreamDestroy(stream));
  }
}

TEST(either_end_of_the_priority_range_can_be_asked_alone) {
  int least = -99, greatest = 99;
  OK(hipDeviceGetStreamPriorityRange(&least, nullptr));
  OK(hipDeviceGetStreamPriorityRange(nullptr, &greatest));
  EXPECT(greatest <= 0 && 0 <= least);
}

TEST(a_priority_does_not_overtake_the_null_stream) {
  hipStream_t urgent;
  OK(hipStreamCreateWithPriority(&urgent, hipStreamDefault, -1));
  Buffer memory(1);
  EXPECT(waits_for(nullptr, [&] {
    OK(hipMemsetAsync(memory, 1, 1, urgent));
    return hipStreamSynchronize(urgent);
  }));
  OK(hipStreamDestroy(urgent));
}

TEST(default_streams_describe_themselves) {
  for (hipStream_t stream : {hipStream_t(nullptr), hipStreamLegacy, hipStreamPerThread}) {
    unsigned flags = 99;
    int priority = 99, device = 99;
    EXPECT_ERROR(stream ? hipSuccess : hipErrorInvalidValue, hipStreamGetFlags(stream, &flags));
    OK(hipStreamGetPriority(stream, &priority));
    OK(hipStreamGetDevice(stream, &device));
    EXPECT(flags == (stream ? hipStreamDefault : 99) && priority == 0 && device == 0);
  }
}

TEST(questions_about_a_stream_need_somewhere_to_put_the_answer) {
  Stream stream;
  INVALID(hipStreamGetFlags(stream, nullptr));
  INVALID(hipStreamGetPriority(stream, nullptr));
  INVALID(hipStreamGetDevice(stream, nullptr));
}

TEST(default_streams_cannot_be_destroyed) {
  for (hipStream_t stream : {hipStream_t(nullptr), hipStreamLegacy, hipStreamPerThread}) {
    EXPECT_ERROR(hipErrorInvalidHandle, hipStreamDestroy(stream));
    OK(hipStreamSynchronize(stream));
  }
}

TEST(a_destroyed_or_invented_stream_answers_nothing) {
  for (hipStream_t stream : {destroyed_stream(), reinterpret_cast<hipStream_t>(0xbeef)}) {
    unsigned flags;
    int number;
    EXPECT_ERROR(hipErrorContextIsDestroyed, hipStreamQuery(stream));
    EXPECT_ERROR(hipErrorContextIsDestroyed, hipStreamGetFlags(stream, &flags));
    EXPECT_ERROR(hipErrorContextIsDestroyed, hipStreamGetPriority(stream, &number));
    EXPECT_ERROR(hipErrorContextIsDestroyed, hipStreamGetDevice(stream, &number));
    EXPECT_ERROR(hipErrorContextIsDestroyed, hipStreamDestroy(stream));
  }
}

TEST(a_destroyed_stream_takes_no_work) {
  Buffer memory(sequence(8));
  hipStream_t gone = destroyed_stream();
  int digits = 0;
  EXPECT_ERROR(hipErrorContextIsDestroyed, hipMemsetAsync(memory, 0, 8, gone));
  EXPECT_ERROR(hipErrorContextIsDestroyed, hipMemcpyDtoDAsync(memory, memory + 4, 4, gone));
  EXPECT_ERROR(hipErrorContextIsDestroyed, hipLaunchHostFunc(gone, append_on_host<1>, &digits));
  EXPECT_ERROR(hipErrorInvalidHandle, hipStreamWaitEvent(gone, Event(), 0));
  EXPECT(memory.contents() == sequence(8) && digits == 0);
}

TEST(the_null_stream_still_covers_a_destroyed_blocking_stream) {
  hipStream_t stream;
  OK(hipStreamCreate(&stream));
  Gate gate(stream);
  OK(hipStreamDestroy(stream));
  EXPECT_ERROR(hipErrorNotReady, hipStreamQuery(nullptr));
}

TEST(the_legacy_handle_names_the_null_stream) {
  EXPECT(waits_for(hipStreamLegacy, [] { return hipStreamSynchronize(nullptr); }));
  EXPECT(waits_for(Stream(hipStreamDefault), [] { return hipStreamSynchronize(hipStreamLegacy); }));
}

TEST(the_null_stream_covers_the_threads_own_stream) {
  Gate gate(hipStreamPerThread);
  EXPECT_ERROR(hipErrorNotReady, hipStreamQuery(nullptr));
}

TEST(two_blocking_streams_do_not_wait_for_each_other) {
  Stream busy(hipStreamDefault), other(hipStreamDefault);
  Buffer memory(1);
  EXPECT(passes_a_gate(busy, [&] {
    OK(hipMemsetAsync(memory, 1, 1, other));
    return hipStreamSynchronize(other);
  }));
}

TEST(work_on_the_null_stream_joins_two_blocking_streams) {
  Stream first(hipStreamDefault), second(hipStreamDefault);
  int digits = 0;
  Gate gate(first);
  OK(hipLaunchHostFunc(first, append_on_host<1>, &digits));
  OK(hipLaunchHostFunc(nullptr, append_on_host<2>, &digits));
  OK(hipLaunchHostFunc(second, append_on_host<3>, &digits));
  gate.open();
  OK(hipStreamSynchronize(second));
  EXPECT(digits == 123);
}

TEST(a_non_blocking_stream_runs_while_the_null_stream_is_held) {
  Stream stream;
  Buffer memory(1);
  EXPECT(passes_a_gate(nullptr, [&] {
    OK(hipMemsetAsync(memory, 1, 1, stream));
    return hipStreamSynchronize(stream);
  }));
}

TEST(a_stream_that_only_waits_is_not_ready) {
  Stream leader, follower;
  Gate gate(leader);
  follow(follower, leader);
  EXPECT_ERROR(hipErrorNotReady, hipStreamQuery(follower));
}

TEST(waits_chain_through_several_streams) {
  Stream streams[4];
  EXPECT(waits_for(streams[0], [&] {
    for (int i = 1; i < 4; ++i)
      follow(streams[i], streams[i - 1]);
    return hipStreamSynchronize(streams[3]);
  }));
}

TEST(a_stream_can_wait_for_its_own_event) {
  Stream stream;
  EXPECT(waits_for(stream, [&] {
    follow(stream, stream);
    return hipStreamSynchronize(stream);
  }));
}

TEST(a_wait_for_an_event_refuses_unknown_flags) {
  Event event;
  OK(hipEventRecord(event));
  INVALID(hipStreamWaitEvent(nullptr, event, 0x10));
}

TEST(a_callback_is_given_its_stream_status_and_data) {
  struct Seen {
    hipStream_t stream = nullptr;
    hipError_t status = hipErrorUnknown;
  } seen;
  Stream stream;
  auto note = [](hipStream_t stream, hipError_t status, void *seen) {
    *static_cast<Seen *>(seen) = {stream, status};
  };
  OK(hipStreamAddCallback(stream, note, &seen, 0));
  OK(hipStreamSynchronize(stream));
  EXPECT(seen.stream == stream && seen.status == hipSuccess);
}

TEST(a_callback_needs_a_function_and_no_flags) {
  auto never = [](hipStream_t, hipError_t, void *) { EXPECT(!"a refused callback ran"); };
  INVALID(hipStreamAddCallback(nullptr, nullptr, nullptr, 0));
  INVALID(hipStreamAddCallback(nullptr, never, nullptr, 1));
}

TEST(a_host_function_sits_between_two_copies) {
  Stream stream;
  Buffer device(Bytes{20}), host(1, Kind::pinned);
  OK(hipMemcpyAsync(host, device, 1, hipMemcpyDeviceToHost, stream));
  OK(hipLaunchHostFunc(stream, [](void *byte) { ++*static_cast<char *>(byte); }, host));
  OK(hipMemcpyAsync(device, host, 1, hipMemcpyHostToDevice, stream));
  EXPECT(device.contents() == Bytes{21});
}

TEST(a_host_function_runs_with_no_further_call) {
  int digits = 0;
  OK(hipLaunchHostFunc(nullptr, append_on_host<7>, &digits));
  EXPECT(eventually([&] { return peek(&digits) == 7; }));
}

TEST(a_wait_for_at_least_a_value_takes_a_greater_one) {
  EXPECT(is_released<uint32_t>(hipStreamWaitValueGte, 5, ~0u, 4, 9));
}

TEST(a_wait_for_an_equal_value_ignores_a_greater_one) {
  EXPECT(is_released<uint32_t>(hipStreamWaitValueEq, 5, ~0u, 6, 5));
}

TEST(a_wait_for_a_common_bit_takes_any) {
  EXPECT(is_released<uint32_t>(hipStreamWaitValueAnd, 0x30, ~0u, 0x0f, 0x10));
}

TEST(a_wait_for_a_bit_that_both_lack_takes_any) {
  EXPECT(is_released<uint32_t>(hipStreamWaitValueNor, 0xfffffff0, ~0u, 0x0f, 0x0b));
}

TEST(a_wait_for_a_value_sees_only_the_masked_bits) {
  EXPECT(is_released<uint32_t>(hipStreamWaitValueEq, 0x05, 0x0f, 0x06, 0xf5));
}

TEST(a_wide_wait_sees_the_upper_half) {
  EXPECT(is_released<uint64_t>(hipStreamWaitValueEq, 1ull << 40, ~0ull, 0, 1ull << 40));
}

TEST(one_streams_write_releases_anothers_wait_on_device_memory) {
  Stream waiter, writer;
  Buffer words(8);
  OK(hipStreamWaitValue32(waiter, words, 3, hipStreamWaitValueEq, ~0u));
  OK(hipMemcpyDtoDAsync(words + 4, words, 4, waiter));
  OK(hipStreamWriteValue32(writer, words, 3, 0));
  EXPECT(words.contents() == Bytes{3, 0, 0, 0, 3, 0, 0, 0});
}

TEST(values_need_an_aligned_word_and_a_known_condition) {
  Buffer words(12);
  INVALID(hipStreamWriteValue32(nullptr, nullptr, 1, 0));
  INVALID(hipStreamWriteValue32(nullptr, words + 2, 1, 0));
  INVALID(hipStreamWriteValue64(nullptr, words + 8, 1, 0));
  INVALID(hipStreamWaitValue32(nullptr, words, 0, 99, ~0u));
}

TEST(a_streams_mask_has_a_bit_for_each_compute_unit) {
  std::vector<uint32_t> mask = mask_of(Stream());
  size_t units = attribute(hipDeviceAttributeMultiprocessorCount);
  for (size_t bit = 0; bit < 32 * mask.size(); ++bit)
    EXPECT((mask[bit / 32] >> bit % 32 & 1) == (bit < units));
}

TEST(a_full_or_empty_mask_gives_an_ordinary_stream) {
  for (uint32_t word : {~0u, 0u}) {
    std::vector<uint32_t> mask(mask_of(nullptr).size(), word);
    hipStream_t stream;
    OK(hipExtStreamCreateWithCUMask(&stream, mask.size(), mask.data()));
    EXPECT(mask_of(stream) == mask_of(nullptr));
    EXPECT(waits_for(stream, [] { return hipStreamSynchronize(nullptr); }));
    OK(hipStreamDestroy(stream));
  }
}

TEST(a_mask_of_some_units_is_not_supported) {
  if (attribute(hipDeviceAttributeMultiprocessorCount) == 1)
    SKIP("the device has one compute unit");
  hipStream_t stream;
  uint32_t first_unit = 1;
  EXPECT_ERROR(hipErrorNotSupported, hipExtStreamCreateWithCUMask(&stream, 1, &first_unit));
}

TEST(a_mask_needs_words) {
  hipStream_t stream;
  uint32_t word = 0;
  INVALID(hipExtStreamCreateWithCUMask(nullptr, 1, &word));
  INVALID(hipExtStreamCreateWithCUMask(&stream, 0, &word));
  INVALID(hipExtStreamCreateWithCUMask(&stream, 1, nullptr));
  INVALID(hipExtStreamGetCUMask(nullptr, 0, &word));
  INVALID(hipExtStreamGetCUMask(nullptr, 64, nullptr));
}
