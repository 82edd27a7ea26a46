// The lesser forms of common calls.
// cuda: no, it mixes runtime and driver calls
#include "suite.h"

#include <string>

__device__ int variable = 7;

TEST(versions) {
  int runtime, driver;
  OK(hipInit(0));
  EXPECT_ERROR(hipErrorInvalidValue, hipInit(1));
  OK(hipRuntimeGetVersion(&runtime));
  OK(hipDriverGetVersion(&driver));
  EXPECT(runtime == HIP_VERSION && driver == HIP_VERSION);
}

TEST(errors_as_text) {
  const char *name, *description;
  EXPECT_ERROR(hipErrorInvalidDevice, hipSetDevice(-1));
  hipError_t error = hipExtGetLastError();
  OK(hipExtGetLastError());
  OK(hipDrvGetErrorName(error, &name));
  OK(hipDrvGetErrorString(error, &description));
  EXPECT(std::string(name) == "hipErrorInvalidDevice" &&
         std::string(description) == "invalid device ordinal");
  EXPECT_ERROR(hipErrorInvalidValue, hipDrvGetErrorName(hipError_t(1000), &name));
}

TEST(settings_read_back) {
  unsigned flags;
  size_t bytes;
  hipDevice_t device = -1;
  OK(hipSetDeviceFlags(hipDeviceScheduleSpin));
  OK(hipGetDeviceFlags(&flags));
  OK(hipDeviceSetLimit(hipLimitMallocHeapSize, 1 << 24));
  OK(hipDeviceGetLimit(&bytes, hipLimitMallocHeapSize));
  OK(hipStreamGetDevice(hipStreamPerThread, &device));
  EXPECT(flags == hipDeviceScheduleSpin && bytes == 1 << 24 && device == 0);
}

TEST(pinned_memory_by_its_other_names) {
  void *blocks[3];
  OK(hipHostAlloc(&blocks[0], 16, hipHostAllocDefault));
  OK(hipMallocHost(&blocks[1], 16));
  OK(hipMemAllocHost(&blocks[2], 16));
  for (void *block : blocks) {
    hipPointerAttribute_t attributes;
    OK(hipPointerGetAttributes(&attributes, block));
    EXPECT(attributes.type == hipMemoryTypeHost);
    OK(hipFreeHost(block));
    EXPECT_ERROR(hipErrorInvalidValue, hipFreeHost(block));
  }
}

TEST(copies_that_name_their_direction) {
  int *memory = device_zeros<int>(4), values[] = {1, 2}, found[5];
  hipStream_t stream;
  OK(hipStreamCreate(&stream));
  OK(hipMemcpyHtoDAsync(memory, &values[0], sizeof(int), stream));
  OK(hipMemcpyWithStream(memory + 1, &values[1], sizeof(int), hipMemcpyHostToDevice, stream));
  OK(hipMemcpyDtoDAsync(memory + 2, memory + 1, sizeof(int), stream));
  OK(hipMemcpyDtoD(memory + 3, memory, sizeof(int)));
  OK(hipMemcpyDtoHAsync(found, memory, 2 * sizeof(int), stream));
  OK(hipMemcpyFromSymbolAsync(found + 4, variable, sizeof(int), 0, hipMemcpyDeviceToHost, stream));
  OK(hipMemcpyDtoH(found + 2, memory + 2, 2 * sizeof(int)));
  EXPECT(std::vector<int>(found, found + 5) == std::vector<int>{1, 2, 2, 1, 7});
}

TEST(fills_that_name_their_width) {
  unsigned char *memory = device_zeros<unsigned char>(8);
  OK(hipMemsetD16Async(memory, 0x0201, 3));
  OK(hipMemsetD8(memory, 3, 2));
  OK(hipMemsetD8Async(memory, 4, 1));
  EXPECT(download(memory, 8) == std::vector<unsigned char>{4, 3, 1, 2, 1, 2, 0, 0});
}
