// Several host threads on one device.
// cuda: no, it holds ROCm's error codes
#include "buffer.h"
#include "pool.h"

#include <thread>

static const int thread_count = 4, rounds = 10;

// Runs `work(index)` on threads that start together.
template <class Work> static void together(Work work) {
  std::atomic<int> ready{0};
  std::vector<std::thread> threads;
  for (int index = 0; index < thread_count; ++index)
    threads.emplace_back([&, index] {
      for (++ready; ready < thread_count;)
        std::this_thread::yield();
      work(index);
    });
  for (std::thread &thread : threads)
    thread.join();
}

// How many of the threads' calls succeed.
template <class Call> static int successes(Call call) {
  std::atomic<int> count{0};
  together([&](int) { count += call() == hipSuccess; });
  return count;
}

// It is first, so that in a run of the whole file the threads start the runtime.
TEST(threads_agree_on_the_default_pool_from_their_first_call) {
  hipMemPool_t pools[thread_count];
  together([&](int index) { OK(hipDeviceGetDefaultMemPool(&pools[index], 0)); });
  for (hipMemPool_t pool : pools)
    EXPECT(pool && pool == pools[0]);
}

TEST(a_devices_settings_are_shared_by_its_threads) {
  std::thread([] {
    OK(hipSetDeviceFlags(hipDeviceScheduleYield));
    OK(hipDeviceSetCacheConfig(hipFuncCachePreferShared));
  }).join();
  unsigned flags;
  hipFuncCache_t config;
  OK(hipGetDeviceFlags(&flags));
  OK(hipDeviceGetCacheConfig(&config));
  EXPECT(flags == hipDeviceScheduleYield && config == hipFuncCachePreferShared);
}

TEST(threads_allocate_copy_and_free_every_kind_of_memory) {
  together([](int index) {
    for (int round = 0; round < rounds; ++round) {
      Bytes contents = sequence(100 + 500 * round, index);
      EXPECT(Buffer(contents, Kind(round % 5)).contents() == contents);
    }
  });
}

TEST(memory_outlives_the_thread_that_allocated_it) {
  int *memory;
  std::thread([&] { memory = upload(std::vector<int>{4, 5}); }).join();
  EXPECT(download(memory, 2) == std::vector<int>{4, 5});
  OK(hipFree(memory));
}

TEST(one_of_several_racing_frees_succeeds) {
  int *memory = device_zeros<int>(1);
  EXPECT(successes([&] { return hipFree(memory); }) == 1);
}

TEST(one_of_several_racing_destructions_succeeds) {
  hipStream_t stream;
  hipEvent_t event;
  OK(hipStreamCreate(&stream));
  OK(hipEventCreate(&event));
  EXPECT(successes([&] { return hipStreamDestroy(stream); }) == 1);
  EXPECT(successes([&] { return hipEventDestroy(event); }) == 1);
}

TEST(racing_registrations_of_one_range_register_it_once) {
  char bytes[64];
  EXPECT(successes([&] { return hipHostRegister(bytes, sizeof bytes, 0); }) == thread_count);
  EXPECT(successes([&] { return hipHostUnregister(bytes); }) == 1);
}

TEST(threads_fill_neighbouring_bytes_from_their_own_streams) {
  Buffer memory(thread_count);
  together([&](int index) {
    for (int round = 0; round <= rounds; ++round)
      OK(hipMemsetAsync(memory + index, round * index, 1, hipStreamPerThread));
  });
  EXPECT(memory.contents() == Bytes{0, rounds, 2 * rounds, 3 * rounds});
}

TEST(pageable_copies_of_threads_on_one_stream_stay_apart) {
  Stream stream;
  together([&](int index) {
    Buffer device(1000);
    for (int round = 0; round < rounds; ++round) {
      Bytes sent = sequence(1000, index * rounds + round), received(1000);
      OK(hipMemcpyAsync(device, sent.data(), 1000, hipMemcpyHostToDevice, stream));
      OK(hipMemcpyAsync(received.data(), device, 1000, hipMemcpyDeviceToHost, stream));
      EXPECT(received == sent);
    }
  });
}

TEST(host_functions_of_one_stream_never_overlap) {
  Stream stream;
  int count = 0;
  auto add_slowly = [](void *count) {
    int before = *static_cast<int *>(count);
    std::this_thread::yield();
    *static_cast<int *>(count) = before + 1;
  };
  together([&](int) {
    for (int round = 0; round < rounds; ++round)
      OK(hipLaunchHostFunc(stream, add_slowly, &count));
  });
  OK(hipStreamSynchronize(stream));
  EXPECT(count == thread_count * rounds);
}

TEST(every_thread_that_waits_for_an_event_sees_its_work) {
  Stream stream;
  Event event(hipEventBlockingSync);
  int digits = 0;
  Gate gate(stream);
  OK(hipLaunchHostFunc(stream, append_on_host<3>, &digits));
  OK(hipEventRecord(event, stream));
  together([&](int index) {
    if (index == 0)
      gate.open();
    OK(hipEventSynchronize(event));
    EXPECT(peek(&digits) == 3);
  });
}

TEST(a_held_thread_stream_holds_no_other_threads) {
  Buffer memory(1);
  Gate gate(hipStreamPerThread);
  std::thread([&] {
    OK(hipMemsetAsync(memory, 1, 1, hipStreamPerThread));
    OK(hipStreamSynchronize(hipStreamPerThread));
  }).join();
  EXPECT_ERROR(hipErrorNotReady, hipStreamQuery(hipStreamPerThread));
}

TEST(streams_come_and_go_while_the_null_stream_is_used) {
  Buffer memory(thread_count);
  together([&](int index) {
    for (int round = 1; round <= rounds; ++round) {
      unsigned char found = 0;
      OK(hipMemsetAsync(memory + index, round, 1, Stream(hipStreamDefault)));
      OK(hipMemcpyDtoH(&found, memory + index, 1));
      EXPECT(found == round);
    }
  });
}

TEST(threads_share_a_pool_while_it_is_trimmed) {
  Pool pool;
  together([&](int index) {
    Stream stream;
    for (int round = 0; round < rounds; ++round) {
      int *memory = pool.allocate(1024, stream), found = -1;
      OK(hipMemsetD32Async(memory, index, 256, stream));
      OK(hipMemPoolTrimTo(pool.handle, 0));
      OK(hipMemcpyDtoHAsync(&found, memory + 255, sizeof found, stream));
      OK(hipFreeAsync(memory, stream));
      EXPECT(found == index);
    }
  });
  EXPECT(pool.get(hipMemPoolAttrUsedMemCurrent) == 0);
}
