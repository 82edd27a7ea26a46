// Allocations, copies, fills and variables.
// With a small device, its free memory does not depend on the machine's other processes.
// env: POCL_MEMORY_LIMIT=1 CL_CONFIG_CPU_FORCE_GLOBAL_MEM_SIZE=1GB
#include "order.h"

#include <algorithm>
#include <cstdint>
#include <numeric>

__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int counter = 7;
__global__ void weigh(int *out) { out[threadIdx.x] = weights[threadIdx.x] * counter; }

static std::vector<int> counting(size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

TEST(allocations_are_aligned_and_apart) {
  std::vector<char *> blocks;
  const size_t sizes[] = {1, 255, 256, 257, 100000, 40 << 20};
  for (size_t size : sizes) {
    blocks.emplace_back();
    OK(hipMalloc(&blocks.back(), size));
    EXPECT(reinterpret_cast<uintptr_t>(blocks.back()) % 256 == 0);
    OK(hipMemset(blocks.back(), int(blocks.size()), size));
  }
  for (size_t i = 0; i < blocks.size(); ++i) {
    EXPECT(download(blocks[i], 1)[0] == char(i + 1));
    EXPECT(download(blocks[i] + sizes[i] - 1, 1)[0] == char(i + 1));
    OK(hipFree(blocks[i]));
  }
}

TEST(free_memory_follows_allocations) {
  size_t before, during, total;
  void *memory;
  OK(hipMemGetInfo(&before, &total));
  OK(hipMalloc(&memory, 64 << 20));
  OK(hipMemGetInfo(&during, &total));
  EXPECT(during + (64 << 20) <= before && before <= total);
  OK(hipFree(memory));
  EXPECT_ERROR(hipErrorOutOfMemory, hipMalloc(&memory, size_t{1} << 50));
  OK(hipMalloc(&memory, 0));
  EXPECT(memory == nullptr);
  OK(hipFree(nullptr));
}

// Large enough to pass through several staging pieces, with an odd tail.
TEST(data_survives_every_pair_of_memory_kinds) {
  const size_t count = (9 << 18) + 3, bytes = count * sizeof(int);
  const std::vector<int> expected = counting(count);
  std::vector<int> first = expected, second(count), last(count);
  int *a = device_zeros<int>(count), *b = device_zeros<int>(count);
  int *p = pinned_zeros<int>(count), *q = pinned_zeros<int>(count);
  int *path[] = {first.data(), a, b, p, q, a, second.data(), p, last.data(), second.data()};
  Stream stream;
  for (bool is_queued : {false, true})
    for (size_t step = 1; step < std::size(path); ++step) {
      int *to = path[step], *from = path[step - 1];
      if (to == a || to == b)
        OK(hipMemsetAsync(to, 0, bytes, stream));
      else
        std::fill_n(to, count, 0);
      OK(hipStreamSynchronize(stream));
      OK(is_queued ? hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, stream)
                   : hipMemcpy(to, from, bytes, hipMemcpyDefault));
      OK(hipDeviceSynchronize());
      EXPECT((to == a || to == b ? download(to, count) : std::vector<int>(to, to + count)) ==
             expected);
    }
  for (int *memory : {a, b})
    OK(hipFree(memory));
  for (int *memory : {p, q})
    OK(hipHostFree(memory));
}

TEST(a_pageable_source_is_read_and_a_pageable_destination_filled_on_return) {
  // CUDA waits for the stream when a source exceeds its staging buffer.
  const size_t count = HIP_OR_CUDA(2 << 20, 1000);
  std::vector<int> source = counting(count), destination(count);
  int *memory = device_zeros<int>(count);
  Stream stream;
  Gate gate(stream);
  OK(hipMemcpyAsync(memory, source.data(), count * 4, hipMemcpyHostToDevice, stream));
  std::fill(source.begin(), source.end(), 0);
  gate.open();
  OK(hipMemcpyAsync(destination.data(), memory, count * 4, hipMemcpyDeviceToHost, stream));
  EXPECT(destination == counting(count));
}

TEST(a_pinned_source_is_read_in_stream_order) {
  int *pinned = pinned_zeros<int>(2), *memory = device_zeros<int>(1);
  Stream stream;
  Gate gate(stream);
  OK(hipMemcpyAsync(memory, pinned, 4, hipMemcpyHostToDevice, stream));
  OK(hipMemcpyAsync(pinned + 1, memory, 4, hipMemcpyDeviceToHost, stream));
  OK(hipMemsetAsync(pinned, 0, 4, stream));
  pinned[0] = 5;
  gate.open();
  OK(hipStreamSynchronize(stream));
  EXPECT(pinned[0] == 0 && pinned[1] == 5);
}

TEST(fills_touch_only_their_range) {
  unsigned char *memory = device_zeros<unsigned char>(100);
  std::vector<unsigned char> expected(100);
  OK(hipMemset(memory + 3, 0x1ab, 37));
  std::fill_n(&expected[3], 37, 0xab);
#ifndef __NVCC__ // CUDA has these only in its driver API.
  OK(hipMemsetD16(memory + 42, 0x0201, 2));
  OK(hipMemsetD32Async(memory + 52, 0x06050403, 2, nullptr));
  std::memcpy(&expected[42], "\1\2\1\2", 4);
  std::memcpy(&expected[52], "\3\4\5\6\3\4\5\6", 8);
  EXPECT_ERROR(hipErrorInvalidValue, hipMemsetD32(memory + 1, 0, 1));
#endif
  EXPECT(download(memory, 100) == expected);
}

TEST(empty_self_and_overlapping_copies_work) {
  int *memory = upload(counting(5));
  OK(hipMemcpy(memory, nullptr, 0, hipMemcpyHostToDevice));
  OK(hipMemset(memory, 0, 0));
  OK(hipMemcpy(memory, memory, 20, hipMemcpyDeviceToDevice));
  EXPECT(download(memory, 5) == counting(5));
#ifndef __NVCC__ // CUDA leaves an overlap undefined.
  OK(hipMemcpy(memory + 1, memory, 16, hipMemcpyDeviceToDevice));
  EXPECT(download(memory, 5) == std::vector<int>{1, 1, 2, 3, 4});
#endif
}

TEST(freeing_waits_for_the_memorys_users) {
  int *memory = device_zeros<int>(1), *result = pinned_zeros<int>(1);
  Stream stream;
  OK(hipLaunchHostFunc(stream, [](void *) { usleep(30000); }, nullptr));
  append<<<1, 1, 0, stream>>>(memory, 4);
  OK(hipMemcpyAsync(result, memory, 4, hipMemcpyDeviceToHost, stream));
  OK(hipFree(memory));
  EXPECT(*result == 4);
}

TEST(bad_pointers_and_sizes_get_errors) {
  int host[4] = {}, *memory = upload(counting(4));
  EXPECT_ERROR(hipErrorInvalidValue, hipMalloc(static_cast<void **>(nullptr), 4));
  EXPECT_ERROR(hipErrorInvalidValue, hipMemcpy(memory, nullptr, 4, hipMemcpyHostToDevice));
  EXPECT_ERROR(hipErrorInvalidValue, hipMemcpy(host, memory + 1, 16, hipMemcpyDeviceToHost));
  EXPECT_ERROR(hipErrorInvalidValue, hipMemset(memory, 0, 1 << 30));
  EXPECT_ERROR(hipErrorInvalidValue, hipMemset(host, 0, 4));
  EXPECT_ERROR(hipErrorInvalidMemcpyDirection, hipMemcpy(host, memory, 4, hipMemcpyKind(7)));
  EXPECT_ERROR(hipErrorInvalidValue, hipFree(host));
  EXPECT_ERROR(hipErrorInvalidValue, hipFree(memory + 1));
  EXPECT_ERROR(hipErrorInvalidValue, hipHostFree(memory));
  EXPECT(download(memory, 4) == counting(4));
  OK(hipFree(memory));
  EXPECT_ERROR(hipErrorInvalidValue, hipFree(memory));
#ifndef __NVCC__ // CUDA follows these pointers.
  EXPECT_ERROR(hipErrorInvalidValue, hipMemcpy(host, memory, 4, hipMemcpyDefault));
  void *unmapped = reinterpret_cast<void *>(4096);
  EXPECT_ERROR(hipErrorInvalidValue,
               hipMemcpy(device_zeros<int>(1), unmapped, 4, hipMemcpyHostToDevice));
#endif
}

// On NVIDIA constants travel with the launch for as long as the host knows them.
TEST(kernels_see_constants_however_they_were_written) {
  int *out = pinned_zeros<int>(12), *pinned = pinned_zeros<int>(1), value = 5;
  auto weighed = [&] {
    weigh<<<1, 4>>>(out);
    return download(out, 4);
  };
  Stream first, second;
  weigh<<<1, 4, 0, first>>>(out);
  OK(hipMemcpyToSymbolAsync(weights, &value, 4, 4, hipMemcpyHostToDevice, first));
  weigh<<<1, 4, 0, first>>>(out + 4);
  OK(hipStreamSynchronize(first));
  EXPECT(download(out, 8) == std::vector<int>{7, 14, 21, 28, 7, 35, 21, 28});

  Gate gate(second);
  weigh<<<1, 4, 0, second>>>(out);
  *pinned = 10;
  OK(hipMemcpyToSymbol(weights, pinned, 4));
  gate.open();
  OK(hipStreamSynchronize(second));
  EXPECT(out[0] == 70 && weighed()[0] == 70);

  OK(hipMemcpyToSymbol(weights, upload(counting(1)), 4, 8, hipMemcpyDeviceToDevice));
  EXPECT(weighed() == std::vector<int>{70, 35, 7, 28});
  int *address;
  OK(hipGetSymbolAddress(reinterpret_cast<void **>(&address), counter));
  append<<<1, 1>>>(address, 1);
  OK(hipMemcpyFromSymbol(&value, counter, 4));
  EXPECT(value == 71 && weighed()[2] == 71);

  EXPECT_ERROR(hipErrorInvalidValue, hipMemcpyToSymbol(weights, &value, 4, 16));
  EXPECT_ERROR(hipErrorInvalidSymbol, hipMemcpyToSymbol(value, &value, 4));
  EXPECT_ERROR(hipErrorInvalidValue, hipFree(address));
}

TEST_ALONE(a_reset_frees_memory_and_restores_variables) {
  int value = 1, *memory = device_zeros<int>(1);
  OK(hipMemcpyToSymbol(counter, &value, 4));
  OK(hipMemcpyToSymbol(weights, &value, 4, 12));
  OK(hipDeviceReset());
  EXPECT_ERROR(hipErrorInvalidValue, hipFree(memory));
  memory = device_zeros<int>(4);
  weigh<<<1, 4>>>(memory);
  EXPECT(download(memory, 4) == std::vector<int>{7, 14, 21, 28});
}
