// What HIP stacks are known to get wrong in host calls, beyond the chapters' own cases.
// cuda: no, CUDA forbids calls in host functions, and lacks some of these calls
// With a small device, its free memory does not depend on the machine's other processes.
// env: POCL_MEMORY_LIMIT=1 CL_CONFIG_CPU_FORCE_GLOBAL_MEM_SIZE=1GB
#include "order.h"

#include <functional>
#include <hip/hip_ext.h>
#include <thread>

__device__ int symbol[4];

TEST(a_running_callback_holds_no_lock) {
  struct Shared {
    Stream own, other;
    int *digits = pinned_zeros<int>(2);
    std::atomic<int> stage{0};
  } shared;
  auto callback = [](hipStream_t stream, hipError_t, void *data) {
    Shared &shared = *static_cast<Shared *>(data);
    EXPECT_ERROR(hipErrorNotReady, hipStreamQuery(stream));
    append<<<1, 1, 0, stream>>>(shared.digits, 2);
    append<<<1, 1, 0, shared.other>>>(shared.digits + 1, 9);
    OK(hipStreamSynchronize(shared.other));
    shared.stage = 1;
    EXPECT(eventually([&] { return shared.stage == 2; }));
    append_on_host<1>(shared.digits);
  };
  OK(hipStreamAddCallback(shared.own, callback, &shared, 0));
  EXPECT(eventually([&] { return shared.stage == 1; }));
  append<<<1, 1, 0, shared.own>>>(shared.digits, 3);
  follow(Stream(), shared.own);
  shared.stage = 2;
  OK(hipStreamSynchronize(shared.own));
  EXPECT(shared.digits[0] == 123 && shared.digits[1] == 9);
}

TEST(many_callbacks_on_stream_0_keep_their_order_among_other_streams) {
  static std::vector<size_t> order;
  Stream blocking(hipStreamDefault);
  auto note = [](hipStream_t, hipError_t, void *index) { order.push_back(size_t(index)); };
  for (size_t index = 0; index < 100; ++index)
    OK(hipStreamAddCallback(index % 3 ? nullptr : blocking.handle, note, (void *)index, 0));
  OK(hipStreamSynchronize(nullptr));
  for (size_t index = 0; index < 100; ++index)
    EXPECT(order.at(index) == index);
}

TEST(a_destroyed_stream_still_serves_its_events_graphs_and_frees) {
  int *digits = pinned_zeros<int>(1), *scratch;
  hipStream_t stream;
  hipGraph_t graph;
  hipGraphExec_t exec;
  Event done;
  OK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  append<<<1, 1, 0, stream>>>(digits, 2);
  OK(hipStreamEndCapture(stream, &graph));
  OK(hipGraphInstantiateWithFlags(&exec, graph, 0));
  Gate gate(stream);
  OK(hipMallocAsync(&scratch, 4, stream));
  OK(hipMemsetD32Async(scratch, 1, 1, stream));
  OK(hipMemcpyAsync(digits, scratch, 4, hipMemcpyDeviceToHost, stream));
  OK(hipFreeAsync(scratch, stream));
  OK(hipGraphLaunch(exec, stream));
  OK(hipEventRecord(done, stream));
  OK(hipStreamDestroy(stream));
  OK(hipGraphExecDestroy(exec));
  OK(hipGraphDestroy(graph));
  EXPECT_ERROR(hipErrorNotReady, hipEventQuery(done));
  gate.open();
  OK(hipEventSynchronize(done));
  EXPECT(*digits == 12);
}

using Call = std::function<hipError_t()>;

static hipMemcpy3DParms row_copy(int *to, int *from) {
  hipMemcpy3DParms parameters = {};
  parameters.dstPtr = make_hipPitchedPtr(to, 16, 16, 1);
  parameters.srcPtr = make_hipPitchedPtr(from, 16, 16, 1);
  parameters.extent = make_hipExtent(16, 1, 1);
  parameters.kind = hipMemcpyDefault;
  return parameters;
}

// Each asynchronous way to copy four words between the host and `symbol`.
static std::vector<Call> copies(bool to_device, int *host, hipStream_t on) {
  int *device;
  OK(hipGetSymbolAddress(reinterpret_cast<void **>(&device), HIP_SYMBOL(symbol)));
  int *to = to_device ? device : host, *from = to_device ? host : device;
  hipMemcpyKind kind = to_device ? hipMemcpyHostToDevice : hipMemcpyDeviceToHost;
  return {
      [=] { return hipMemcpyAsync(to, from, 16, kind, on); },
      [=] { return hipMemcpy2DAsync(to, 8, from, 8, 8, 2, kind, on); },
      [=, box = row_copy(to, from)] { return hipMemcpy3DAsync(&box, on); },
      [=] {
        return to_device ? hipMemcpyHtoDAsync(to, from, 16, on)
                         : hipMemcpyDtoHAsync(to, from, 16, on);
      },
      [=] {
        return to_device ? hipMemcpyToSymbolAsync(HIP_SYMBOL(symbol), from, 16, 0, kind, on)
                         : hipMemcpyFromSymbolAsync(to, HIP_SYMBOL(symbol), 16, 0, kind, on);
      },
  };
}

TEST(every_asynchronous_copy_is_done_with_pageable_memory_when_it_returns) {
  Stream stream;
  std::vector<int> host(4);
  std::vector<Call> uploads = copies(true, host.data(), stream),
                    downloads = copies(false, host.data(), stream);
  for (int way = 0; way < int(uploads.size()); ++way) {
    Gate gate(stream);
    host.assign(4, way + 1);
    OK(uploads[way]());
    host.assign(4, -1);
    gate.open();
    OK(downloads[way]());
    EXPECT(host == std::vector<int>(4, way + 1));
  }
}

// Each call writes `host`, `device` or `symbol` if it runs.
struct Writers {
  void expect_untouched() const {
    int words[4];
    OK(hipDeviceSynchronize());
    OK(hipMemcpyFromSymbol(words, HIP_SYMBOL(symbol), 16));
    EXPECT(words[0] == 5 && host[0] == 0 && download(device, 1)[0] == 0);
  }

  void expect_a_node_or_an_error(const Call &call) const {
    const int words[4] = {5};
    hipGraph_t graph = nullptr;
    size_t nodes = 0;
    OK(hipMemcpyToSymbol(HIP_SYMBOL(symbol), words, 16));
    OK(hipStreamBeginCapture(on, hipStreamCaptureModeGlobal));
    hipError_t status = call(), ending = hipStreamEndCapture(on, &graph);
    if (ending == hipSuccess) {
      OK(hipGraphGetNodes(graph, nullptr, &nodes));
      OK(hipGraphDestroy(graph));
    }
    std::printf("%s, %zu nodes\n", hipGetErrorName(status), nodes);
    EXPECT((status == hipSuccess) == (nodes > 0));
    expect_untouched();
  }

  Stream on{hipStreamDefault};
  int *host = pinned_zeros<int>(4), *device = device_zeros<int>(4),
      *ones = upload(std::vector<int>(4, 1));
};

TEST(every_copy_and_fill_is_captured_or_refused) {
  Writers it;
  for (bool to_device : {true, false})
    for (const Call &call : copies(to_device, it.host, it.on))
      it.expect_a_node_or_an_error(call);
  for (const Call &call : std::initializer_list<Call>{
           [&] { return hipMemcpyDtoDAsync(it.device, it.ones, 4, it.on); },
           [&] { return hipMemcpyPeerAsync(it.device, 0, it.ones, 0, 4, it.on); },
           [&] { return hipMemcpyWithStream(it.device, it.ones, 4, hipMemcpyDefault, it.on); },
           [&] { return hipMemcpy(it.device, it.ones, 4, hipMemcpyDefault); },
           [&] { return hipMemset(it.device, 1, 4); },
           [&] { return hipMemsetD8Async(it.device, 1, 4, it.on); },
           [&] { return hipMemsetD16Async(it.device, 1, 2, it.on); },
           [&] { return hipMemsetD32Async(it.device, 1, 1, it.on); },
           [&] { return hipMemset2DAsync(it.device, 8, 1, 4, 2, it.on); },
           [&] { return hipMemset3DAsync({it.device, 8, 8, 2}, 1, {4, 2, 1}, it.on); },
       })
    it.expect_a_node_or_an_error(call);
}

TEST(every_launch_callback_and_stream_write_is_captured_or_refused) {
  Writers it;
  int digit = 1;
  void *each[] = {&it.device, &digit}, *kernel = reinterpret_cast<void *>(append);
  hipFunction_t function;
  hipGraph_t graph;
  hipGraphExec_t exec;
  OK(hipGetFuncBySymbol(&function, kernel));
  OK(hipStreamBeginCapture(it.on, hipStreamCaptureModeGlobal));
  OK(hipLaunchKernel(kernel, 1, 1, each, 0, it.on));
  OK(hipStreamEndCapture(it.on, &graph));
  OK(hipGraphInstantiateWithFlags(&exec, graph, 0));
  auto callback = [](hipStream_t, hipError_t, void *host) { append_on_host<1>(host); };
  for (const Call &call : std::initializer_list<Call>{
           [&] { return hipLaunchKernel(kernel, 1, 1, each, 0, nullptr); },
           [&] { return hipLaunchCooperativeKernel(kernel, 1, 1, each, 0, it.on); },
           [&] { return hipExtLaunchKernel(kernel, 1, 1, each, 0, it.on, nullptr, nullptr, 0); },
           [&] { return hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, it.on, each, 0); },
           [&] { return hipExtModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, it.on, each, 0); },
           [&] {
             return hipModuleLaunchCooperativeKernel(function, 1, 1, 1, 1, 1, 1, 0, it.on, each);
           },
           [&] { return hipGraphLaunch(exec, it.on); },
           [&] { return hipStreamAddCallback(it.on, callback, it.host, 0); },
           [&] { return hipStreamWriteValue32(it.on, it.host, 1, 0); },
           [&] { return hipStreamWriteValue64(it.on, it.device, 1, 0); },
           [&] { return hipStreamWaitValue32(it.on, it.host, 1, hipStreamWaitValueEq, ~0u); },
       })
    it.expect_a_node_or_an_error(call);
  OK(hipGraphExecDestroy(exec));
  OK(hipGraphDestroy(graph));
}

TEST(failed_calls_leave_queued_work_and_memory_as_they_were) {
  int *digits = pinned_zeros<int>(1), *memory = device_zeros<int>(1);
  void *huge;
  size_t before, after, total;
  Stream stream;
  Gate gate(stream);
  append<<<1, 1, 0, stream>>>(digits, 1);
  OK(hipMemGetInfo(&before, &total));
  append<<<1, 0, 0, stream>>>(digits, 9);
  for (hipError_t status :
       {hipGetLastError(), hipMalloc(&huge, total * 2), hipMallocAsync(&huge, total * 2, stream),
        hipFree(memory + 1), hipFreeAsync(&huge, stream), hipSetDevice(-1),
        hipMemsetAsync(memory, 9, 1 << 20, stream), hipEventRecord(nullptr, stream),
        hipMemcpyAsync(digits, memory, 1 << 20, hipMemcpyDefault, stream)})
    EXPECT(status != hipSuccess);
  (void)hipGetLastError();
  OK(hipMemGetInfo(&after, &total));
  append<<<1, 1, 0, stream>>>(digits, 2);
  OK(hipGetLastError());
  gate.open();
  OK(hipStreamSynchronize(stream));
  EXPECT(*digits == 12 && after == before && download(memory, 1)[0] == 0);
}

TEST(no_kind_of_wait_stalls_another_thread) {
  int *digits = pinned_zeros<int>(1), *memory = device_zeros<int>(2), *spare = device_zeros<int>(1);
  Stream held(hipStreamDefault), free;
  Event event;
  Gate gate(held);
  OK(hipEventRecord(event, held));
  int pageable[2];
  std::atomic<int> started(0), ended(0);
  std::vector<std::thread> waiters;
  for (const Call &wait : std::initializer_list<Call>{
           [&] { return hipEventSynchronize(event); },
           [&] { return hipStreamSynchronize(nullptr); },
           [&] { return hipMemcpy(pageable, memory, 4, hipMemcpyDeviceToHost); },
           [&] { return hipMemcpyAsync(pageable + 1, memory, 4, hipMemcpyDeviceToHost, held); },
           [&] { return hipFree(spare); }})
    waiters.emplace_back([&, wait] {
      ++started;
      OK(wait());
      ++ended;
    });
  EXPECT(eventually([&] { return started == 5; }));
  for (int round = 1; round <= 9; ++round) {
    int *pooled, value;
    OK(hipMallocAsync(&pooled, 4, free));
    OK(hipMemcpyAsync(pooled, &round, 4, hipMemcpyHostToDevice, free));
    append<<<1, 1, 0, free>>>(pooled, 0);
    OK(hipMemcpyAsync(&value, pooled, 4, hipMemcpyDeviceToHost, free));
    OK(hipFreeAsync(pooled, free));
    append<<<1, 1, 0, held>>>(digits, round);
    EXPECT_ERROR(hipErrorNotReady, hipEventQuery(event));
    EXPECT(value == 10 * round && ended == 0);
  }
  gate.open();
  for (std::thread &waiter : waiters)
    waiter.join();
  EXPECT(download(digits, 1)[0] == 123456789);
}

TEST(a_stream_runs_past_any_number_of_held_ones) {
  int *digits = pinned_zeros<int>(2);
  Stream first, followers[8], free;
  Gate gate(first);
  hipStream_t leader = first;
  for (Stream &follower : followers) {
    follow(follower, leader);
    append<<<1, 1, 0, follower>>>(digits, 1);
    leader = follower;
  }
  append<<<1, 1, 0, free>>>(digits + 1, 2);
  OK(hipStreamSynchronize(free));
  EXPECT(peek(digits) == 0 && digits[1] == 2);
  gate.open();
  OK(hipStreamSynchronize(leader));
  EXPECT(*digits == 11111111);
}

TEST_ALONE(one_allocation_takes_nearly_all_free_memory) {
  skip_if_checked();
  if (!std::strcmp(suite::configuration(), "gpu"))
    SKIP("it would take a real device's memory from other programs");
  setenv("ZE_TEST_MEMORY_MIB", "512", 1);
  size_t free, total;
  int *memory;
  OK(hipFree(device_zeros<int>(1)));
  OK(hipMemGetInfo(&free, &total));
  size_t count = free / 100 * 99 / sizeof(int);
  OK(hipMalloc(&memory, count * sizeof(int)));
  OK(hipMemsetD32(memory + count - 1000, 4, 1000));
  append<<<1, 1>>>(memory + count - 1, 7);
  EXPECT(free > total / 10 * 9 && download(memory + count - 2, 2) == (std::vector<int>{4, 47}));
  OK(hipFree(memory));
}
