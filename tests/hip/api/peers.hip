// Two devices in one process.
// cuda: no, it mixes runtime and driver calls
// only: pocl7-spirv pocl7-c pocl3, PoCL can offer its CPU twice
#include "suite.h"

static const int offers_two = setenv("POCL_DEVICES", "pthread pthread", 1);

__device__ int variable = 1;
__managed__ int total;

__global__ void add(int *value) {
  *value += variable;
  total += variable;
}

static int *zeros_on(int device) {
  OK(hipSetDevice(device));
  return device_zeros<int>(4);
}

TEST(copies_cross_between_devices) {
  int count = 0;
  OK(hipGetDeviceCount(&count));
  EXPECT(count == 2);
  int *second = zeros_on(1), *first = zeros_on(0), value = 40;
  add<<<1, 1>>>(first);
  OK(hipMemcpyPeer(second, 1, first, 0, sizeof(int)));

  OK(hipSetDevice(1));
  OK(hipMemcpyToSymbol(variable, &value, sizeof value));
  hipStream_t stream;
  OK(hipStreamCreate(&stream));
  Gate gate(stream);
  add<<<1, 1, 0, stream>>>(second);
  OK(hipMemcpyPeerAsync(first + 1, 0, second, 1, sizeof(int), stream));
  gate.open();
  OK(hipStreamSynchronize(stream));
  EXPECT(download(first, 3) == std::vector<int>{1, 41, 0} && total == 41);
  EXPECT_ERROR(hipErrorInvalidDevice, hipMemcpyPeer(second, 2, first, 0, sizeof(int)));

  hipPointerAttribute_t attributes;
  OK(hipPointerGetAttributes(&attributes, second));
  EXPECT(attributes.device == 1);
}

TEST(peer_access_is_enabled_once) {
  int *second = zeros_on(1), *first = zeros_on(0), can, attribute;
  OK(hipDeviceCanAccessPeer(&can, 0, 0));
  EXPECT(!can);
  OK(hipDeviceCanAccessPeer(&can, 0, 1));
  OK(hipDeviceGetP2PAttribute(&attribute, hipDevP2PAttrAccessSupported, 0, 1));
  EXPECT(can && attribute);
  EXPECT_ERROR(hipErrorInvalidDevice, hipDeviceEnablePeerAccess(0, 0));
  EXPECT_ERROR(hipErrorPeerAccessNotEnabled, hipDeviceDisablePeerAccess(1));
  OK(hipDeviceEnablePeerAccess(1, 0));
  EXPECT_ERROR(hipErrorPeerAccessAlreadyEnabled, hipDeviceEnablePeerAccess(1, 0));
  add<<<1, 1>>>(second);
  OK(hipMemcpy(first, second, sizeof(int), hipMemcpyDefault));
  EXPECT(download(first, 1)[0] == 1);

  hipCtx_t peer;
  OK(hipDevicePrimaryCtxRetain(&peer, 1));
  OK(hipCtxDisablePeerAccess(peer));
  OK(hipCtxEnablePeerAccess(peer, 0));
  OK(hipDeviceDisablePeerAccess(1));
}

TEST(a_context_selects_its_device) {
  OK(hipSetDevice(0));
  hipCtx_t context;
  int device;
  OK(hipCtxCreate(&context, 0, 1));
  OK(hipGetDevice(&device));
  EXPECT(device == 1);
  OK(hipCtxPopCurrent(nullptr));
  OK(hipGetDevice(&device));
  EXPECT(device == 0);
}

TEST_ALONE(the_first_valid_device_becomes_current) {
  int order[] = {1, 0}, device;
  OK(hipSetValidDevices(order, 2));
  OK(hipGetDevice(&device));
  EXPECT(device == 1);
  order[1] = 7;
  EXPECT_ERROR(hipErrorInvalidDevice, hipSetValidDevices(order, 2));
}

__global__ void trap() { __trap(); }

TEST_ALONE(a_failure_reaches_another_device_only_through_its_work) {
  int *second = zeros_on(1), *first = zeros_on(0), value;
  hipEvent_t failed;
  OK(hipEventCreate(&failed));
  {
    Gate gate(nullptr);
    trap<<<1, 1>>>();
    OK(hipEventRecord(failed, nullptr));
  }
  EXPECT_ERROR(hipErrorLaunchFailure, hipDeviceSynchronize());
  OK(hipSetDevice(1));
  OK(hipMemcpy(&value, second, sizeof value, hipMemcpyDefault));
  EXPECT_ERROR(hipErrorLaunchFailure, hipMemcpy(&value, first, sizeof value, hipMemcpyDefault));
  EXPECT_ERROR(hipErrorLaunchFailure, hipStreamWaitEvent(nullptr, failed, 0));
  OK(hipDeviceSynchronize());

  OK(hipSetDevice(0));
  OK(hipDeviceReset());
  OK(hipEventCreate(&failed));
  {
    Gate gate(nullptr);
    trap<<<1, 1>>>();
    OK(hipEventRecord(failed, nullptr));
    OK(hipSetDevice(1));
    OK(hipStreamWaitEvent(nullptr, failed, 0));
  }
  EXPECT_ERROR(hipErrorLaunchFailure, hipDeviceSynchronize());
}
