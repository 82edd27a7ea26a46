// Stream capture.
#include "graph.h"

#include <functional>
#include <thread>

static hipStreamCaptureStatus status_of(hipStream_t stream) {
  hipStreamCaptureStatus status;
  OK(hipStreamIsCapturing(stream, &status));
  return status;
}

static void begin(hipStream_t stream, hipStreamCaptureMode mode = hipStreamCaptureModeGlobal) {
  OK(hipStreamBeginCapture(stream, mode));
}

static hipGraph_t end(hipStream_t stream) {
  hipGraph_t graph;
  OK(hipStreamEndCapture(stream, &graph));
  return graph;
}

static void expect_failed_end(hipError_t code, hipStream_t stream) {
  hipGraph_t graph;
  EXPECT_ERROR(code, hipStreamEndCapture(stream, &graph));
  EXPECT(status_of(stream) == hipStreamCaptureStatusNone);
}

TEST(every_enqueueing_call_records_a_node_and_nothing_runs) {
  int *digits = pinned_zeros<int>(1), *memory = device_zeros<int>(1), *scratch;
  Stream stream;
  begin(stream);
  OK(hipMallocAsync(reinterpret_cast<void **>(&scratch), 4, stream));
  OK(hipMemsetAsync(scratch, 0, 4, stream));
  append<<<1, 1, 0, stream>>>(scratch, 1);
  OK(hipMemcpyAsync(memory, scratch, 4, hipMemcpyDeviceToDevice, stream));
  OK(hipFreeAsync(scratch, stream));
  OK(hipMemcpy2DAsync(digits, 4, memory, 4, 4, 1, hipMemcpyDeviceToHost, stream));
  OK(hipLaunchHostFunc(stream, append_on_host<2>, digits));
  Graph graph(end(stream));
  OK(hipDeviceSynchronize());
  EXPECT(graph.node_count() == 7 && *digits == 0 && download(memory, 1)[0] == 0);
  Exec exec(graph);
  EXPECT(exec.run(digits) == 12 && exec.run(digits) == 12);
}

TEST(a_captured_loop_of_allocations_needs_the_memory_of_one) {
  Stream stream;
  void *first, *later;
  begin(stream);
  OK(hipMallocAsync(&first, 1 << 20, stream));
  OK(hipFreeAsync(first, stream));
  for (int round = 0; round < 10; ++round) {
    OK(hipMallocAsync(&later, 1 << 20, stream));
    OK(hipFreeAsync(later, stream));
    EXPECT(later == first);
  }
  EXPECT(Graph(end(stream)).node_count() == 22);
}

TEST(streams_fork_and_join_through_events) {
  int *digits = pinned_zeros<int>(2);
  Stream origin, branch;
  begin(origin);
  append<<<1, 1, 0, origin>>>(digits, 1);
  follow(branch, origin);
  EXPECT(status_of(branch) == hipStreamCaptureStatusActive);
  append<<<1, 1, 0, branch>>>(digits, 2);
  append<<<1, 1, 0, origin>>>(digits + 1, 7);
  follow(origin, branch);
  append<<<1, 1, 0, origin>>>(digits, 3);
  Graph graph(end(origin));
  size_t edges;
  OK(hipGraphGetEdges(graph, nullptr, nullptr, &edges));
  EXPECT(edges == 4 && status_of(branch) == hipStreamCaptureStatusNone);
  EXPECT(Exec(graph).run(digits) == 123 && digits[1] == 7);

  begin(origin);
  follow(branch, origin);
  append<<<1, 1, 0, branch>>>(digits, 1);
  expect_failed_end(hipErrorStreamCaptureUnjoined, origin);
  EXPECT(status_of(branch) == hipStreamCaptureStatusNone);
}

TEST(an_illegal_call_invalidates_the_capture_and_the_stream_recovers) {
  int *digits = pinned_zeros<int>(1), *memory = device_zeros<int>(1);
  Stream stream(hipStreamDefault), other;
  Event outside, inside;
  OK(hipEventRecord(outside, other));
  void *unused;
  const std::pair<hipError_t, std::function<hipError_t()>> calls[] = {
      {hipErrorStreamCaptureUnsupported, [&] { return hipStreamSynchronize(stream); }},
      {hipErrorStreamCaptureUnsupported, [&] { return hipStreamQuery(stream); }},
      {hipErrorStreamCaptureUnsupported, [&] { return hipDeviceSynchronize(); }},
      {hipErrorStreamCaptureUnsupported, [&] { return hipMalloc(&unused, 4); }},
      {hipErrorStreamCaptureUnsupported, [&] { return hipFree(memory); }},
      {hipErrorStreamCaptureImplicit, [&] { return hipMemsetAsync(memory, 1, 4, nullptr); }},
      {hipErrorStreamCaptureIsolation, [&] { return hipStreamWaitEvent(stream, outside, 0); }},
      {hipErrorCapturedEvent, [&] { return hipEventSynchronize(inside); }},
  };
  for (const auto &[code, call] : calls) {
    begin(stream);
    append<<<1, 1, 0, stream>>>(digits, 9);
    OK(hipEventRecord(inside, stream));
    EXPECT_ERROR(code, call());
    EXPECT(status_of(stream) == hipStreamCaptureStatusInvalidated);
    EXPECT_ERROR(hipErrorStreamCaptureInvalidated, hipMemsetAsync(memory, 1, 4, stream));
    expect_failed_end(hipErrorStreamCaptureInvalidated, stream);
  }
  append<<<1, 1, 0, stream>>>(digits, 1);
  EXPECT(download(digits, 1)[0] == 1 && download(memory, 1)[0] == 0);
}

TEST(captures_begin_and_end_once_and_stay_apart) {
  int *digits = pinned_zeros<int>(1);
  Stream first, second;
  Event event;
  hipGraph_t graph;
  EXPECT_ERROR(hipErrorIllegalState, hipStreamEndCapture(first, &graph));
  EXPECT_ERROR(hipErrorStreamCaptureUnsupported,
               hipStreamBeginCapture(nullptr, hipStreamCaptureModeGlobal));
  begin(first);
  EXPECT_ERROR(hipErrorIllegalState, hipStreamBeginCapture(first, hipStreamCaptureModeGlobal));
  begin(second);
  append<<<1, 1, 0, first>>>(digits, 1);
  OK(hipEventRecord(event, first));
  EXPECT_ERROR(hipErrorStreamCaptureMerge, hipStreamWaitEvent(second, event, 0));
  expect_failed_end(hipErrorStreamCaptureInvalidated, second);
  expect_failed_end(hipErrorStreamCaptureInvalidated, first);
}

TEST(the_mode_says_which_threads_may_allocate) {
  auto allocates = [](hipStreamCaptureMode mode, bool elsewhere, hipStreamCaptureMode callers) {
    Stream stream;
    hipError_t status;
    auto allocate = [&] {
      void *memory;
      OK(hipThreadExchangeStreamCaptureMode(&callers));
      status = hipMalloc(&memory, 4);
      OK(hipThreadExchangeStreamCaptureMode(&callers));
    };
    begin(stream, mode);
    elsewhere ? std::thread(allocate).join() : allocate();
    if (status == hipSuccess)
      OK(hipGraphDestroy(end(stream)));
    else
      expect_failed_end(hipErrorStreamCaptureInvalidated, stream);
    return status == hipSuccess;
  };
  const auto global = hipStreamCaptureModeGlobal, local = hipStreamCaptureModeThreadLocal,
             relaxed = hipStreamCaptureModeRelaxed;
  EXPECT(!allocates(global, true, global) && allocates(global, true, local));
  EXPECT(!allocates(local, false, global) && allocates(local, true, global));
  EXPECT(allocates(relaxed, false, global) && allocates(global, false, relaxed));

  Stream stream;
  hipGraph_t graph;
  begin(stream, relaxed);
  std::thread([&] { OK(hipGraphDestroy(end(stream))); }).join();
  begin(stream, global);
  std::thread([&] {
    EXPECT_ERROR(hipErrorStreamCaptureWrongThread, hipStreamEndCapture(stream, &graph));
  }).join();
  // That attempt ends the capture in CUDA, and leaves it open in HIP.
  EXPECT_ERROR(HIP_OR_CUDA(hipSuccess, hipErrorIllegalState), hipStreamEndCapture(stream, &graph));
}

TEST(nodes_can_be_spliced_into_a_capture) {
  int *digits = pinned_zeros<int>(1);
  Stream stream;
  Graph graph;
  hipGraphNode_t first = graph.kernel({}, digits, 1);
  OK(hipStreamBeginCaptureToGraph(stream, graph, &first, nullptr, 1, hipStreamCaptureModeGlobal));
  append<<<1, 1, 0, stream>>>(digits, 2);
  hipStreamCaptureStatus status;
  unsigned long long id, same_id;
  hipGraph_t target;
  const hipGraphNode_t *tail;
  size_t count;
  OK(hipStreamGetCaptureInfo(stream, &status, &id));
  OK(hipStreamGetCaptureInfo_v2(stream, &status, &same_id, &target, &tail, &count));
  EXPECT(status == hipStreamCaptureStatusActive && id == same_id && target == graph && count == 1);
  hipGraphNode_t spliced = graph.host({tail[0]}, append_on_host<3>, digits);
  OK(hipStreamUpdateCaptureDependencies(stream, &spliced, 1, hipStreamSetCaptureDependencies));
  append<<<1, 1, 0, stream>>>(digits, 4);
  EXPECT(end(stream) == graph && Exec(graph).run(digits) == 1234);
}

TEST(a_recaptured_graph_updates_the_executable) {
  int *digits = pinned_zeros<int>(1);
  auto capture = [&](int digit) {
    begin(hipStreamPerThread);
    append<<<1, 1, 0, hipStreamPerThread>>>(digits, digit);
    append<<<1, 1, 0, hipStreamPerThread>>>(digits, digit + 1);
    return end(hipStreamPerThread);
  };
  Exec exec{Graph(capture(1))};
  hipGraphNode_t culprit;
  hipGraphExecUpdateResult result;
  OK(hipGraphExecUpdate(exec, Graph(capture(5)), &culprit, &result));
  EXPECT(exec.run(digits) == 56);
}

TEST(the_per_thread_forms_capture_the_threads_own_stream) {
#ifdef __NVCC__
  SKIP("CUDA does not declare these forms");
#else
  int *digits = pinned_zeros<int>(1);
  hipStreamCaptureStatus plain, with_id, with_graph;
  hipGraph_t during, after;
  unsigned long long id;
  OK(hipStreamBeginCapture_spt(nullptr, hipStreamCaptureModeGlobal));
  append<<<1, 1, 0, hipStreamPerThread>>>(digits, 4);
  OK(hipStreamIsCapturing_spt(nullptr, &plain));
  OK(hipStreamGetCaptureInfo_spt(nullptr, &with_id, &id));
  OK(hipStreamGetCaptureInfo_v2_spt(nullptr, &with_graph, &id, &during, nullptr, nullptr));
  OK(hipStreamEndCapture_spt(nullptr, &after));
  EXPECT(plain == hipStreamCaptureStatusActive && with_id == plain && with_graph == plain);
  OK(hipGraphLaunch_spt(Exec(Graph(after)), nullptr));
  OK(hipStreamSynchronize(hipStreamPerThread));
  EXPECT(during == after && *digits == 4);
#endif
}
