// With the flag, stream 0 is the thread's own stream in every call that has a `_spt` form.
// flags: -fgpu-default-stream=per-thread
// cuda: no, it names HIP's entry points
#include "volume.h"

__device__ int variable;

__global__ void add(int *value, int amount) { *value += amount; }

// Work that went to the null stream by mistake would wait for the held stream.
struct HeldBlockingStream {
  static hipStream_t create() {
    hipStream_t stream;
    OK(hipStreamCreate(&stream));
    return stream;
  }
  Gate gate{create()};
};

static int read(const int *device) {
  int value;
  OK(hipMemcpy_spt(&value, device, sizeof value, hipMemcpyDeviceToHost));
  return value;
}

TEST(launches_copies_and_fills) {
  int *value = device_zeros<int>(1), amount = 10, host = 7;
  void *arguments[] = {&value, &amount};
  HeldBlockingStream held;
  OK(hipMemset_spt(value, 1, 1));
  OK(hipMemsetAsync_spt((char *)value + 1, 1, 1));
  add<<<1, 1>>>(value, 1);
  OK(hipLaunchKernel_spt((const void *)add, 1, 1, arguments));
  OK(hipLaunchCooperativeKernel_spt((const void *)add, 1, 1, arguments, 0, nullptr));
  EXPECT(read(value) == 257 + 21);
  OK(hipMemcpyAsync_spt(value, &host, sizeof host, hipMemcpyHostToDevice));
  EXPECT(download(value, 1)[0] == 7);

  OK(hipMemcpyToSymbol_spt(variable, &amount, sizeof amount));
  OK(hipMemcpyFromSymbolAsync_spt(&host, variable, sizeof host));
  OK(hipStreamSynchronize_spt(nullptr));
  EXPECT(host == 10);
  amount = 11;
  OK(hipMemcpyToSymbolAsync_spt(variable, &amount, sizeof amount));
  OK(hipMemcpyFromSymbol_spt(&host, variable, sizeof host));
  EXPECT(host == 11);
}

TEST(pitched_memory_and_arrays) {
  Volume model(8, 4, 2, 1), host = model, found(8, 4, 2);
  hipPitchedPtr memory;
  OK(hipMalloc3D(&memory, model.extent()));
  hipChannelFormatDesc format = hipCreateChannelDesc<char>();
  hipArray_t array;
  OK(hipMallocArray(&array, &format, 8, 4));
  HeldBlockingStream held;

  hipMemcpy3DParms in = copy_3d(memory, host.pitched(), model.extent()),
                   out = copy_3d(found.pitched(), memory, model.extent());
  OK(hipMemcpy3DAsync_spt(&in));
  OK(hipMemset3D_spt(memory, 1, {7, 1, 2}));
  OK(hipMemset3DAsync_spt(memory, 2, {6, 2, 2}));
  OK(hipMemset2D_spt(memory.ptr, memory.pitch, 3, 5, 3));
  OK(hipMemset2DAsync_spt(memory.ptr, memory.pitch, 4, 4, 4));
  OK(hipMemcpy2D_spt(memory.ptr, memory.pitch, host.at(1), 8, 3, 2, hipMemcpyHostToDevice));
  OK(hipMemcpy2DAsync_spt(memory.ptr, memory.pitch, host.at(2), 8, 2, 2, hipMemcpyHostToDevice));
  OK(hipMemcpy3D_spt(&out));
  model.fill({}, 1, {7, 1, 2});
  model.fill({}, 2, {6, 2, 2});
  model.fill({}, 3, {5, 3, 1});
  model.fill({}, 4, {4, 4, 1});
  model.copy({}, host, {1, 0, 0}, {3, 2, 1});
  model.copy({}, host, {2, 0, 0}, {2, 2, 1});
  EXPECT(found == model);

  OK(hipMemcpy2DToArray_spt(array, 0, 0, host.at(), 8, 8, 2, hipMemcpyHostToDevice));
  OK(hipMemcpy2DToArrayAsync_spt(array, 0, 2, host.at(0, 2), 8, 8, 2, hipMemcpyHostToDevice));
  OK(hipMemcpy2DFromArrayAsync_spt(found.at(), 8, array, 0, 0, 8, 1, hipMemcpyDeviceToHost));
  OK(hipMemcpy2DFromArray_spt(found.at(0, 1), 8, array, 0, 1, 8, 1, hipMemcpyDeviceToHost));
  OK(hipMemcpyFromArray_spt(found.at(0, 2), array, 0, 2, 16, hipMemcpyDeviceToHost));
  EXPECT(!std::memcmp(found.at(), host.at(), 32));
}

TEST(events_and_host_functions) {
  hipEvent_t event;
  OK(hipEventCreate(&event));
  hipStream_t other;
  OK(hipStreamCreateWithFlags(&other, hipStreamNonBlocking));
  HeldBlockingStream held;
  unsigned flags = 9;
  int priority = 9, calls = 0;
  OK(hipStreamGetFlags_spt(nullptr, &flags));
  OK(hipStreamGetPriority_spt(nullptr, &priority));
  EXPECT(flags == hipStreamDefault && priority == 0);
  OK(hipStreamQuery_spt(nullptr));

  Gate gate(other);
  OK(hipEventRecord(event, other));
  OK(hipStreamWaitEvent_spt(nullptr, event));
  EXPECT_ERROR(hipErrorNotReady, hipStreamQuery(hipStreamPerThread));
  OK(hipLaunchHostFunc_spt(nullptr, [](void *calls) { *(int *)calls += 1; }, &calls));
  OK(hipStreamAddCallback_spt(
      nullptr, [](hipStream_t, hipError_t, void *calls) { *(int *)calls *= 5; }, &calls, 0));
  OK(hipEventRecord_spt(event));
  gate.open();
  OK(hipEventSynchronize(event));
  EXPECT(calls == 5);
}

TEST(stream_0_can_be_captured) {
  int *value = device_zeros<int>(1);
  HeldBlockingStream held;
  OK(hipStreamBeginCapture_spt(nullptr, hipStreamCaptureModeGlobal));
  add<<<1, 1>>>(value, 3);
  hipStreamCaptureStatus statuses[3];
  unsigned long long ids[2];
  OK(hipStreamIsCapturing_spt(nullptr, &statuses[0]));
  OK(hipStreamGetCaptureInfo_spt(nullptr, &statuses[1], &ids[0]));
  OK(hipStreamGetCaptureInfo_v2_spt(hipStreamPerThread, &statuses[2], &ids[1]));
  for (hipStreamCaptureStatus status : statuses)
    EXPECT(status == hipStreamCaptureStatusActive);
  EXPECT(ids[0] == ids[1]);
  hipGraph_t graph;
  hipGraphExec_t executable;
  OK(hipStreamEndCapture_spt(nullptr, &graph));
  OK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  EXPECT(read(value) == 0);
  OK(hipGraphLaunch_spt(executable, nullptr));
  EXPECT(read(value) == 3);
}
