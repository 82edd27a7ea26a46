// Cases for a GPU whose driver moves managed memory at each launch, as Intel's discrete ones do.
// They look at where the memory is, so they need no kernel to run.
#pragma once
#include "on_host.h"
#include "suite.h"

#include <hip/rosehip_native.h>

static int *managed_word(int value) {
  int *word;
  OK(hipMallocManaged(&word, sizeof(int)));
  *word = value;
  return word;
}

static hipStream_t stream_on_discrete_gpu() {
  int is_integrated;
  OK(hipDeviceGetAttribute(&is_integrated, hipDeviceAttributeIntegrated, 0));
  if (is_integrated)
    SKIP("an integrated GPU has one copy of managed memory, and atomics on all");
  hipStream_t stream;
  OK(hipStreamCreate(&stream));
  return stream;
}

static void touch_slowly(void *word) {
  usleep(50000);
  *static_cast<volatile int *>(word) = 40;
}

template <int> __global__ void increment(int *word) { atomicAdd(word, 1); }

struct Pointers {
  int *to[8];
};

__global__ void store_through(Pointers pointers, int index) { *pointers.to[index] = 9; }

TEST(the_host_takes_back_only_the_allocation_that_it_touches) {
  hipStream_t stream = stream_on_discrete_gpu();
  int *first = managed_word(1), *second = managed_word(2);
  for (int round = 0; round < 2; ++round) {
    increment<0><<<1, 1, 0, stream>>>(first);
    OK(hipStreamSynchronize(stream));
    EXPECT(!is_on_host(first) && !is_on_host(second));
    EXPECT(*static_cast<volatile int *>(second) == 2);
    EXPECT(!is_on_host(first) && is_on_host(second));
  }
  OK(hipFree(first));
  OK(hipFree(second));
}

TEST(a_launch_gets_what_a_host_function_or_a_copy_wrote) {
  hipStream_t stream = stream_on_discrete_gpu();
  int *word = managed_word(1), *pinned, pageable = 3;
  OK(hipHostMalloc(&pinned, sizeof *pinned));
  OK(hipLaunchHostFunc(stream, touch_slowly, word));
  increment<0><<<1, 1, 0, stream>>>(word);
  OK(hipStreamSynchronize(stream));
  EXPECT(!is_on_host(word));
  for (int *source : {pinned, &pageable, managed_word(4)}) {
    *static_cast<volatile int *>(word) = 0;
    OK(hipMemcpyAsync(word, source, sizeof *word, hipMemcpyDefault, stream));
    OK(hipStreamSynchronize(stream));
    // A copy by the host could take the memory from under another stream's kernel.
    EXPECT(!is_on_host(word));
  }
}

TEST(so_does_one_in_a_queue_that_the_program_has) {
  hipStream_t stream = stream_on_discrete_gpu();
  int *word = managed_word(1), *flag = device_zeros<int>(1);
  rosehipNativeHandles native;
  OK(rosehipStreamGetNativeHandles(stream, &native));
  OK(hipLaunchHostFunc(stream, touch_slowly, word));
  increment<0><<<1, 1, 0, stream>>>(word);
  OK(hipStreamSynchronize(stream));
  EXPECT(!is_on_host(word));
  EXPECT_ERROR(hipErrorNotSupported, hipStreamWaitValue32(stream, flag, 1, hipStreamWaitValueEq));
  OK(hipStreamDestroy(stream));
}

// A launch that was issued later, by another thread, could lose the writes of that moment.
TEST_ALONE(no_launch_takes_memory_after_its_call_has_returned) {
  hipStream_t stream = stream_on_discrete_gpu();
  hipEvent_t done;
  OK(hipEventCreateWithFlags(&done, hipEventDisableTiming));
  increment<1><<<1, 1, 0, stream>>>(device_zeros<int>(1));
  OK(hipEventRecord(done, stream));
  int *word = managed_word(1);
  OK(hipEventSynchronize(done));
  EXPECT(is_on_host(word));
  increment<2><<<1, 1, 0, stream>>>(word);
  OK(hipEventRecord(done, stream));
  // A new allocation, since the test driver does not see a touch while a kernel runs.
  int *later = managed_word(2);
  OK(hipEventSynchronize(done));
  EXPECT(!is_on_host(word) && is_on_host(later));
  OK(hipDeviceSynchronize());
}

TEST(a_pointer_in_an_array_by_value_counts) {
  hipStream_t stream = stream_on_discrete_gpu();
  Pointers pointers{};
  pointers.to[5] = managed_word(1);
  store_through<<<1, 1, 0, stream>>>(pointers, 5);
  OK(hipStreamSynchronize(stream));
  EXPECT(!is_on_host(pointers.to[5]));
}

TEST(what_cannot_work_is_refused) {
  hipStream_t stream = stream_on_discrete_gpu();
  int *pinned;
  OK(hipHostMalloc(&pinned, 2 * sizeof *pinned));
  increment<0><<<1, 1, 0, stream>>>(pinned + 1);
  EXPECT_ERROR(hipErrorNotSupported, hipGetLastError());
  EXPECT_ERROR(hipErrorNotSupported,
               hipStreamWaitValue32(stream, managed_word(0), 1, hipStreamWaitValueEq));
}
