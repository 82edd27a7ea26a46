// The last error, and the names of errors.
// cuda: no, it holds ROCm's error codes and names
#include "buffer.h"
#include "printf/capture.h"

#include <string>
#include <thread>

// The call fails with `code`, and that is the last error until it is read.
#define RECORDS(code, ...)                                                                         \
  do {                                                                                             \
    EXPECT_ERROR(code, __VA_ARGS__);                                                               \
    EXPECT_ERROR(code, hipGetLastError());                                                         \
    OK(hipGetLastError());                                                                         \
  } while (false)

static const hipError_t unassigned = hipError_t(998);

TEST(peeking_leaves_the_error) {
  INVALID(hipMalloc(nullptr, 1));
  INVALID(hipPeekAtLastError());
  INVALID(hipPeekAtLastError());
  INVALID(hipGetLastError());
  OK(hipPeekAtLastError());
}

TEST(a_later_error_replaces_an_earlier_one) {
  INVALID(hipMalloc(nullptr, 1));
  RECORDS(hipErrorInvalidDevice, hipSetDevice(-1));
}

TEST(calls_that_succeed_leave_the_error) {
  INVALID(hipMalloc(nullptr, 1));
  EXPECT(Buffer(sequence(8)).contents() == sequence(8));
  INVALID(hipGetLastError());
}

TEST(the_extension_gives_the_latest_calls_status) {
  INVALID(hipMalloc(nullptr, 1));
  INVALID(hipExtGetLastError());
  OK(hipExtGetLastError());
  INVALID(hipMalloc(nullptr, 1));
  OK(hipSetDevice(0));
  OK(hipExtGetLastError());
  INVALID(hipGetLastError());
}

TEST(ordinary_failures_print_nothing) {
  hipModule_t module;
  void *memory;
  const char damaged[256] = "no code object";
  Capture errors(STDERR_FILENO);
  hipError_t statuses[] = {hipModuleLoad(&module, "no such file"), hipModuleLoad(&module, "/"),
                           hipModuleLoadData(&module, damaged), hipMalloc(&memory, SIZE_MAX)};
  EXPECT(errors.finish() == "");
  for (hipError_t status : statuses)
    EXPECT(status != hipSuccess);
}

TEST(not_ready_is_no_error) {
  Stream stream;
  Event event;
  Gate gate(stream);
  OK(hipEventRecord(event, stream));
  EXPECT_ERROR(hipErrorNotReady, hipStreamQuery(stream));
  EXPECT_ERROR(hipErrorNotReady, hipEventQuery(event));
  OK(hipGetLastError());
}

TEST(not_ready_hides_no_earlier_error) {
  Gate gate(nullptr);
  INVALID(hipMalloc(nullptr, 1));
  EXPECT_ERROR(hipErrorNotReady, hipStreamQuery(nullptr));
  INVALID(hipGetLastError());
}

TEST(another_thread_cannot_clear_the_error) {
  INVALID(hipMalloc(nullptr, 1));
  std::thread([] { OK(hipGetLastError()); }).join();
  INVALID(hipGetLastError());
}

TEST(a_refused_call_does_not_spoil_its_stream) {
  Stream stream;
  Buffer memory(4);
  RECORDS(hipErrorInvalidValue, hipMemsetAsync(memory, 1, 5, stream));
  OK(hipMemsetAsync(memory, 2, 2, stream));
  OK(hipStreamSynchronize(stream));
  EXPECT(memory.contents() == Bytes{2, 2, 0, 0});
}

TEST(failed_allocations_are_recorded) {
  void *memory;
  RECORDS(hipErrorOutOfMemory, hipMalloc(&memory, SIZE_MAX));
  RECORDS(hipErrorOutOfMemory, hipMallocAsync(&memory, SIZE_MAX, nullptr));
}

TEST(failed_asynchronous_copies_are_recorded) {
  Buffer device(64), host(256, Kind::pinned);
  RECORDS(hipErrorInvalidValue, hipMemcpyDtoHAsync(host, device, 128, nullptr));
  RECORDS(hipErrorInvalidPitchValue,
          hipMemcpy2DAsync(host, 4, device, 8, 8, 2, hipMemcpyDeviceToHost, nullptr));
  RECORDS(hipErrorInvalidHandle,
          hipMemcpy2DToArrayAsync(nullptr, 0, 0, host, 8, 8, 2, hipMemcpyHostToDevice, nullptr));
  RECORDS(hipErrorInvalidValue, hipDrvMemcpy3DAsync(nullptr, hipStreamPerThread));
}

TEST(failures_of_streams_and_events_are_recorded) {
  RECORDS(hipErrorContextIsDestroyed, hipStreamSynchronize(destroyed_stream()));
  RECORDS(hipErrorInvalidHandle, hipEventRecord(nullptr, nullptr));
}

TEST(failures_of_graphs_are_recorded) {
  hipGraph_t graph;
  RECORDS(hipErrorInvalidValue, hipGraphCreate(&graph, 1));
  RECORDS(hipErrorIllegalState, hipStreamEndCapture(Stream(), &graph));
}

TEST(a_name_is_spelt_as_in_the_header) {
#define NAMED(code) EXPECT(hipGetErrorName(code) == std::string(#code))
  NAMED(hipSuccess);
  NAMED(hipErrorOutOfMemory);
  NAMED(hipErrorInvalidPitchValue);
  NAMED(hipErrorContextIsDestroyed);
  NAMED(hipErrorStreamCaptureWrongThread);
  NAMED(hipErrorUnknown);
}

TEST(both_styles_of_call_give_the_same_texts) {
  int known = 0;
  for (int number = 0; number < 1024; ++number) {
    const char *name, *description;
    hipError_t code = hipError_t(number);
    if (hipDrvGetErrorName(code, &name) != hipSuccess)
      continue;
    OK(hipDrvGetErrorString(code, &description));
    EXPECT(!std::strcmp(name, hipGetErrorName(code)));
    EXPECT(*description && !std::strcmp(description, hipGetErrorString(code)));
    ++known;
  }
  EXPECT(known > 60);
}

TEST(an_unassigned_code_reads_as_unknown) {
  EXPECT(hipGetErrorName(unassigned) == std::string("hipErrorUnknown"));
  EXPECT(hipGetErrorString(unassigned) == std::string(hipGetErrorString(hipErrorUnknown)));
  OK(hipGetLastError());
}

TEST(driver_style_texts_refuse_bad_arguments) {
  const char *text;
  INVALID(hipDrvGetErrorName(unassigned, &text));
  INVALID(hipDrvGetErrorString(unassigned, &text));
  INVALID(hipDrvGetErrorName(hipSuccess, nullptr));
  INVALID(hipDrvGetErrorString(hipSuccess, nullptr));
}
