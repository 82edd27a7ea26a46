// A kernel's failure stays until the device is reset, so that nobody takes its output for good.
#include "host.h"

#include <cassert>
#include <thread>

__device__ int launches = 100;

// A value of 0 fails an assertion, and a negative one traps.
__global__ void store_positive(int *out, int value) {
  ++launches;
  assert(value != 0);
  if (value < 0)
    __trap();
  *out = value;
}

// What a program has when its kernel fails. The reset destroys all of it.
struct Scene {
  Scene() {
    OK(hipStreamCreateWithFlags(&failing, hipStreamNonBlocking));
    OK(hipStreamCreateWithFlags(&other, hipStreamNonBlocking));
    OK(hipEventCreate(&before));
    OK(hipEventCreate(&after));
    OK(hipEventRecord(before, failing));
  }
  // No call has reported the failure, and the kernel has ended or soon will.
  void fail(int value) {
    Gate gate(failing);
    store_positive<<<1, 1, 0, failing>>>(out, value);
    store_positive<<<1, 1, 0, failing>>>(out, 1);
    OK(hipGetLastError());
    OK(hipEventRecord(after, failing));
  }
  hipStream_t failing, other;
  hipEvent_t before, after;
  int *out = device_zeros<int>(1), *pinned = pinned_zeros<int>(1);
};

template <class Query> static hipError_t polled(Query query) {
  hipError_t status;
  while ((status = query()) == hipErrorNotReady)
    usleep(100);
  return status;
}

static void expect_reset_ends_it() {
#ifdef __NVCC__
  SKIP("after a failure and a reset, CUDA may find the device unavailable");
#endif
  OK(hipDeviceReset());
  OK(hipGetLastError());
  int *out = device_zeros<int>(1), count;
  store_positive<<<1, 1>>>(out, 7);
  OK(hipGetLastError());
  OK(hipMemcpyFromSymbol(&count, launches, sizeof count));
  EXPECT(download(out, 1)[0] == 7 && count == 101);
}

TEST_ALONE(every_later_call_gives_the_failure_until_a_reset) {
  for (auto [value, code] : {std::pair{0, hipErrorAssert}, {-1, hipErrorLaunchFailure}}) {
    Scene scene;
    auto [failing, other, before, after, out, pinned] = scene;
    hipGraph_t graph;
    hipGraphExec_t exec;
    OK(hipStreamBeginCapture(other, hipStreamCaptureModeGlobal));
    OK(hipMemsetAsync(out, 0, sizeof *out, other));
    OK(hipStreamEndCapture(other, &graph));
    OK(hipGraphInstantiateWithFlags(&exec, graph, 0));
    scene.fail(value);
    // Another stream, of another thread, looks first.
    std::thread([&] {
      EXPECT(eventually([&] { return hipStreamSynchronize(scene.other); }));
    }).join();

    int result;
    float time;
    hipStream_t stream;
    hipEvent_t event;
    for (hipStream_t any : {failing, other, hipStream_t{}, hipStreamPerThread}) {
      EXPECT_ERROR(code, hipStreamSynchronize(any));
      EXPECT_ERROR(code, hipStreamQuery(any));
      EXPECT_ERROR(code, hipMemcpyAsync(pinned, out, sizeof *out, hipMemcpyDeviceToHost, any));
      EXPECT_ERROR(code, hipMemsetAsync(out, 0, sizeof *out, any));
      EXPECT_ERROR(code, hipEventRecord(before, any));
      EXPECT_ERROR(code, hipStreamWaitEvent(any, after, 0));
      EXPECT_ERROR(code, hipLaunchHostFunc(any, append_on_host<1>, pinned));
      EXPECT_ERROR(code, hipGraphLaunch(exec, any));
      EXPECT_ERROR(code, hipMallocAsync(&scene.out, sizeof *out, any));
      void *arguments[] = {&scene.pinned, &(result = 1)};
      auto *kernel = reinterpret_cast<void *>(store_positive);
      EXPECT_ERROR(code, hipLaunchKernel(kernel, 1, 1, arguments, 0, any));
    }
    EXPECT_ERROR(code, hipDeviceSynchronize());
    EXPECT_ERROR(code, hipEventSynchronize(before));
    EXPECT_ERROR(code, hipEventQuery(after));
    EXPECT_ERROR(code, hipEventElapsedTime(&time, before, after));
    EXPECT_ERROR(code, hipMemcpy(&result, out, sizeof result, hipMemcpyDeviceToHost));
    EXPECT_ERROR(code, hipMemcpyFromSymbol(&result, launches, sizeof result));
    EXPECT_ERROR(code, hipMemset(out, 0, sizeof *out));
    EXPECT_ERROR(code, hipStreamCreate(&stream));
    EXPECT_ERROR(code, hipEventCreate(&event));
    EXPECT_ERROR(code, hipMalloc(&scene.out, sizeof *out));
    EXPECT_ERROR(code, hipFree(out));
    EXPECT_ERROR(code, hipGetLastError());
#ifndef __NVCC__ // CUDA's last error is only what the thread's calls returned.
    EXPECT_ERROR(code, hipGetLastError());
    EXPECT_ERROR(code, hipPeekAtLastError());
    EXPECT(*pinned == 0);
#endif
    expect_reset_ends_it();
  }
}

TEST_ALONE(every_kind_of_wait_can_be_the_first_to_see_it) {
  using Wait = hipError_t (*)(Scene &);
  const Wait waits[] = {
      [](Scene &it) { return hipStreamSynchronize(it.failing); },
      [](Scene &it) { return hipEventSynchronize(it.after); },
      [](Scene &) { return hipDeviceSynchronize(); },
      [](Scene &it) { return polled([&] { return hipStreamQuery(it.failing); }); },
      [](Scene &it) { return polled([&] { return hipEventQuery(it.after); }); },
      [](Scene &it) { return hipFree(it.out); },
      [](Scene &it) {
        float time;
        return polled([&] { return hipEventElapsedTime(&time, it.before, it.after); });
      },
      [](Scene &it) {
        int result;
        return hipMemcpyAsync(&result, it.out, sizeof result, hipMemcpyDeviceToHost, it.failing);
      }};
  for (Wait wait : waits) {
    Scene scene;
    scene.fail(0);
    EXPECT_ERROR(hipErrorAssert, wait(scene));
    expect_reset_ends_it();
  }
}

TEST_ALONE(a_reset_ends_a_failure_that_nobody_has_seen) {
  Scene().fail(0);
  expect_reset_ends_it();
}

#ifndef __NVCC__ // CUDA's wait for a value is not in its runtime API.
TEST_ALONE(work_behind_the_failure_takes_nothing_for_good_and_holds_nothing_up) {
  Scene scene;
  static hipError_t told = hipSuccess;
  {
    Gate gate(scene.failing);
    store_positive<<<1, 1, 0, scene.failing>>>(scene.out, 0);
    OK(hipLaunchHostFunc(scene.failing, append_on_host<1>, scene.pinned));
    auto tell = [](hipStream_t, hipError_t status, void *) { told = status; };
    OK(hipStreamAddCallback(scene.failing, tell, nullptr, 0));
    OK(hipStreamWaitValue32(scene.other, scene.out, 1, hipStreamWaitValueEq));
  }
  EXPECT_ERROR(hipErrorAssert, hipDeviceSynchronize());
  EXPECT(*scene.pinned == 0 && told == hipErrorAssert);
  expect_reset_ends_it();
}
#endif
