// Devices, errors and the limits of a launch.
#include "order.h"

#include <thread>

static hipDeviceProp_t properties() {
  hipDeviceProp_t found;
  OK(hipGetDeviceProperties(&found, 0));
  return found;
}

// It keeps so many values live that NVIDIA's registers hold only half of the largest block.
__global__ void crowded(const unsigned *in, unsigned *out, int rounds) {
  extern __shared__ unsigned dynamic[];
  unsigned values[96], sum = 0;
#pragma unroll
  for (int i = 0; i < 96; ++i)
    values[i] = in[i] + threadIdx.x;
  for (int round = 0; round < rounds; ++round)
#pragma unroll
    for (int i = 0; i < 96; ++i)
      values[i] += values[(i + 1) % 96] * 3;
#pragma unroll
  for (int i = 0; i < 96; ++i)
    sum += values[i];
  dynamic[threadIdx.x] = sum;
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = dynamic[blockDim.x - 1 - threadIdx.x];
}

__global__ void __launch_bounds__(64) bounded(int *out) { out[threadIdx.x] = 1; }

TEST(properties_agree_with_attributes) {
  int count, device, value;
  OK(hipGetDeviceCount(&count));
  OK(hipGetDevice(&device));
  hipDeviceProp_t found = properties();
  EXPECT(count >= 1 && device == 0 && found.name[0] && found.totalGlobalMem > 0);
  EXPECT(found.warpSize == 32 && found.maxThreadsPerBlock == 1024);
  const std::pair<hipDeviceAttribute_t, int> pairs[] = {
      {hipDeviceAttributeMultiprocessorCount, found.multiProcessorCount},
      {hipDeviceAttributeMaxSharedMemoryPerBlock, int(found.sharedMemPerBlock)},
      {hipDeviceAttributeMaxGridDimY, found.maxGridSize[1]},
      {hipDeviceAttributeMaxBlockDimZ, found.maxThreadsDim[2]},
      {hipDeviceAttributeMaxThreadsPerMultiProcessor, found.maxThreadsPerMultiProcessor},
      {hipDeviceAttributeMemoryPoolsSupported, 1},
  };
  for (auto [attribute, expected] : pairs) {
    OK(hipDeviceGetAttribute(&value, attribute, 0));
    EXPECT(value == expected && value > 0);
  }
  EXPECT_ERROR(hipErrorInvalidDevice, hipSetDevice(count));
  EXPECT_ERROR(hipErrorInvalidDevice, hipGetDeviceProperties(&found, -1));
  EXPECT_ERROR(hipErrorInvalidValue, hipGetDeviceCount(nullptr));
}

TEST(the_last_error_is_the_threads_own_and_stays_until_it_is_read) {
  EXPECT_ERROR(hipErrorInvalidDevice, hipSetDevice(-1));
  OK(hipDeviceSynchronize());
  std::thread([] { OK(hipGetLastError()); }).join();
  EXPECT_ERROR(hipErrorInvalidDevice, hipPeekAtLastError());
  EXPECT_ERROR(hipErrorInvalidDevice, hipGetLastError());
  OK(hipGetLastError());
  EXPECT(std::strstr(hipGetErrorName(hipErrorInvalidDevice), "ErrorInvalidDevice"));
  EXPECT(!std::strcmp(hipGetErrorString(hipErrorInvalidDevice), "invalid device ordinal"));
}

TEST(a_bad_launch_gets_an_error_and_runs_nothing) {
  int *digits = pinned_zeros<int>(128);
  const std::pair<dim3, dim3> shapes[] = {
      {0, 1}, {1, 0}, {1, 1025}, {1, {32, 32, 2}}, {{1, 1 << 16}, 1}, {1u << 31, 1}};
  for (auto [grid, block] : shapes) {
    append<<<grid, block>>>(digits, 1);
    // CUDA 13 gives the general code for a bad shape.
    EXPECT_ERROR(HIP_OR_CUDA(hipErrorInvalidConfiguration, hipErrorInvalidValue),
                 hipGetLastError());
  }
  append<<<1, 1, properties().sharedMemPerBlock + 1>>>(digits, 1);
  EXPECT_ERROR(hipErrorInvalidValue, hipGetLastError());
  bounded<<<1, 65>>>(digits);
  // ROCm has its own code for an exceeded launch bound.
  EXPECT_ERROR(HIP_OR_CUDA(hipErrorLaunchFailure, hipErrorInvalidValue), hipGetLastError());
#ifndef __NVCC__ // CUDA follows these pointers.
  EXPECT_ERROR(hipErrorInvalidDeviceFunction, hipLaunchKernel(digits, 1, 1, nullptr, 0, nullptr));
  EXPECT_ERROR(hipErrorInvalidValue,
               hipLaunchKernel(reinterpret_cast<void *>(append), 1, 1, nullptr, 0, nullptr));
#endif
  EXPECT(download(digits, 128) == std::vector<int>(128));
}

__global__ void count_up(int *total, int amount) { atomicAdd(total, amount); }

TEST(each_launch_of_a_kernel_has_its_own_shape_arguments_and_checks) {
  int *total = device_zeros<int>(1), expected = 0;
  Stream streams[20];
  for (int i = 0; i < 60; ++i) {
    int blocks = 1 + i / 7, threads = 1 + i / 30, amount = i / 3;
    count_up<<<blocks, threads, 0, streams[i % 20]>>>(total, amount);
    expected += blocks * threads * amount;
    for (int again = 0; again < i % 3; ++again) {
      count_up<<<blocks, 1025, 0, streams[i % 20]>>>(total, 1000);
      EXPECT(hipGetLastError() != hipSuccess);
    }
  }
  OK(hipDeviceSynchronize());
  EXPECT(download(total, 1)[0] == expected);
  OK(hipFree(total));
}

#ifndef __NVCC__ // CUDA follows a stale handle.
TEST(a_stream_that_another_thread_destroyed_takes_no_launch) {
  int *digits = pinned_zeros<int>(1);
  hipStream_t stream;
  OK(hipStreamCreate(&stream));
  append<<<1, 1, 0, stream>>>(digits, 1);
  std::thread([&] { OK(hipStreamDestroy(stream)); }).join();
  append<<<1, 1, 0, stream>>>(digits, 2);
  EXPECT(hipGetLastError() != hipSuccess);
  OK(hipDeviceSynchronize());
  EXPECT(*digits == 1);
}
#endif

TEST(suggested_and_largest_blocks_launch) {
  hipDeviceProp_t found = properties();
  int grid, block, per_unit;
  OK(hipOccupancyMaxPotentialBlockSize(&grid, &block, crowded, 4096, 0));
  OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&per_unit, crowded, block, 4096));
  EXPECT(per_unit >= 1 && per_unit * block <= found.maxThreadsPerMultiProcessor);
  EXPECT(grid == per_unit * found.multiProcessorCount);

  unsigned *in = device_zeros<unsigned>(96), *out = device_zeros<unsigned>(1024 * grid);
  // In CUDA a kernel's registers limit its blocks. In HIP only its launch bounds do.
  for (int threads : {block, HIP_OR_CUDA(1024, block)}) {
    crowded<<<grid, threads, 4096>>>(in, out, 1);
    OK(hipGetLastError());
    std::vector<unsigned> sums = download(out, threads);
    for (int thread = 0; thread < threads; ++thread)
      EXPECT(sums[thread] == (95 * 4 + 13u) * (threads - 1 - thread));
  }
  OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&per_unit, crowded, 32, 1 << 20));
  EXPECT(per_unit == 0);
  OK(hipOccupancyMaxPotentialBlockSize(&grid, &block, bounded, 0, 0));
  EXPECT(block == 64);
}

TEST(a_cooperative_grid_that_cannot_run_together_is_refused) {
  int *digits = pinned_zeros<int>(1), digit = 1;
  void *arguments[] = {&digits, &digit}, *kernel = reinterpret_cast<void *>(append);
  EXPECT_ERROR(hipErrorCooperativeLaunchTooLarge,
               hipLaunchCooperativeKernel(kernel, 1 << 20, 32, arguments, 0, nullptr));
  OK(hipLaunchCooperativeKernel(kernel, 1, 1, arguments, 0, nullptr));
  EXPECT(download(digits, 1)[0] == 1);
}

// Ends when the host says so, or after about ten seconds.
__global__ void spin(volatile int *flags) {
  flags[0] = 1;
  for (long long start = clock64(); !flags[1] && clock64() - start < 15000000000;)
    ;
  flags[2] = flags[1] ? 1 : -1;
}

// With these the module is too large to be built whole, so each first launch is cold.
template <int id> __global__ void cold(int *out) { *out = id; }
template <int... ids> static void launch_cold(int which, int *out, hipStream_t stream) {
  void (*kernels[])(int *) = {cold<ids>...};
  kernels[which]<<<1, 1, 0, stream>>>(out);
}

TEST(a_cold_first_launch_returns_while_another_kernel_runs) {
#ifdef __NVCC__
  SKIP("CUDA's lazy loading waits for running kernels");
#endif
  int *flags = pinned_zeros<int>(4);
  Stream busy, fresh;
  Event done;
  spin<<<1, 1, 0, busy>>>(flags);
  EXPECT(eventually([&] { return peek(flags) == 1; }));
  launch_cold<1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14>(6, flags + 3, fresh);
  OK(hipGetLastError());
  // By now the build has begun, and other calls must not queue up behind it in the driver.
  usleep(300000);
  append<<<1, 1, 0, fresh>>>(flags + 3, 1);
  OK(hipEventRecord(done, fresh));
  append<<<1, 1, 0, busy>>>(flags, 1);
  EXPECT_ERROR(hipErrorNotReady, hipStreamQuery(busy));
  EXPECT(peek(flags + 2) == 0);
  *static_cast<volatile int *>(flags + 1) = 1;
  EXPECT(eventually([&] { return peek(flags + 3) == 71; }) &&
         eventually([&] { return peek(flags + 2) == 1; }));
}

TEST(a_block_can_have_all_the_shared_memory_that_is_reported) {
  unsigned *in = device_zeros<unsigned>(96), *out = device_zeros<unsigned>(64);
  crowded<<<1, 64, properties().sharedMemPerBlock>>>(in, out, 0);
  OK(hipGetLastError());
  std::vector<unsigned> sums = download(out, 64);
  for (unsigned thread = 0; thread < 64; ++thread)
    EXPECT(sums[thread] == 96 * (63 - thread));
}
