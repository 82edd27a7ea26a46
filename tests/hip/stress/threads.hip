// 32 threads over streams, events, pools and graphs. STRESS_ROUNDS makes the run longer.
// cuda: no, it frees memory while other threads capture, in ways that CUDA may refuse
#include "order.h"

#include <mutex>
#include <thread>

constexpr int threads = 32, words = 64;
static const int rounds =
    std::getenv("STRESS_ROUNDS") ? std::atoi(std::getenv("STRESS_ROUNDS")) : 6;

// The result depends on the order of the steps, and on each having run once.
__host__ __device__ unsigned next(unsigned value, unsigned addend) { return value * 31 + addend; }
__global__ void step(unsigned *to, const unsigned *from, unsigned addend) {
  to[threadIdx.x] = next(from[threadIdx.x], addend);
}

static void launch(hipStream_t stream, unsigned *to, const unsigned *from, unsigned addend) {
  step<<<1, words, 0, stream>>>(to, from, addend);
  OK(hipGetLastError());
}

static void step_on_host(void *values) {
  for (int word = 0; word < words; ++word)
    static_cast<unsigned *>(values)[word] = next(static_cast<unsigned *>(values)[word], 1);
}

static bool holds(const unsigned *values, unsigned expected, hipStream_t stream = nullptr) {
  std::vector<unsigned> host(words);
  OK(hipMemcpyAsync(host.data(), values, words * 4, hipMemcpyDefault, stream));
  OK(hipStreamSynchronize(stream));
  return host == std::vector<unsigned>(words, expected);
}

template <class Work> static void on_every_thread(Work work) {
  std::atomic<int> started(0);
  std::vector<std::thread> all;
  for (int id = 0; id < threads; ++id)
    all.emplace_back([&, id] {
      for (++started; started < threads;)
        std::this_thread::yield();
      work(id);
    });
  for (std::thread &thread : all)
    thread.join();
}

TEST_ALONE(all_make_the_first_call_and_the_first_launch) {
  on_every_thread([](unsigned id) {
    unsigned *values = device_zeros<unsigned>(words);
    launch(hipStreamPerThread, values, values, id);
    EXPECT(holds(values, id, hipStreamPerThread));
    OK(hipFree(values));
  });
}

TEST(work_passes_between_shared_streams_through_events) {
  Stream shared[] = {Stream(), Stream(hipStreamDefault), Stream()};
  unsigned *all = pinned_zeros<unsigned>(threads * words);
  on_every_thread([&](unsigned id) {
    unsigned *values = all + id * words, expected = 0;
    hipStream_t streams[] = {shared[0], nullptr, shared[1], hipStreamPerThread, shared[2]};
    Event event(id % 2 ? hipEventDefault : hipEventDisableTiming);
    for (int round = 0; round < rounds; ++round) {
      hipStream_t stream = streams[(id + round * (id % 4 + 1)) % 5];
      OK(hipStreamWaitEvent(stream, event, 0));
      launch(stream, values, values, id);
      OK(hipLaunchHostFunc(stream, step_on_host, values));
      OK(hipEventRecord(event, stream));
      expected = next(next(expected, id), 1);
    }
    OK(hipEventSynchronize(event));
    EXPECT(values[0] == expected && values[words - 1] == expected);
  });
}

TEST(one_event_is_a_baton_between_streams_that_are_destroyed_busy) {
  unsigned *values = device_zeros<unsigned>(words), expected = 0;
  Event baton;
  std::mutex turn;
  on_every_thread([&](unsigned id) {
    for (int round = 0; round < rounds; ++round) {
      Stream stream(id % 2 ? hipStreamDefault : hipStreamNonBlocking);
      hipError_t status = hipEventQuery(baton);
      EXPECT(status == hipSuccess || status == hipErrorNotReady);
      std::lock_guard<std::mutex> lock(turn);
      OK(hipStreamWaitEvent(stream, baton, 0));
      launch(stream, values, values, id);
      OK(hipEventRecord(baton, stream));
      expected = next(expected, id);
    }
  });
  OK(hipEventSynchronize(baton));
  EXPECT(holds(values, expected));
}

TEST(a_pool_never_gives_one_block_to_two_streams) {
  hipMemPool_t pool;
  OK(hipDeviceGetDefaultMemPool(&pool, 0));
  on_every_thread([&](unsigned id) {
    Stream streams[2];
    unsigned *values, expected = 0;
    OK(hipMallocAsync(&values, words * 4, streams[1]));
    OK(hipMemsetAsync(values, 0, words * 4, streams[1]));
    for (int round = 0; round < rounds; ++round) {
      hipStream_t stream = streams[round % 2];
      unsigned *earlier = values;
      follow(stream, streams[1 - round % 2]);
      OK(hipMallocAsync(&values, words * 4 << (id + round) % 14, stream));
      launch(stream, values, earlier, id);
      OK(hipMemsetAsync(earlier, 0xff, words * 4, stream));
      OK(hipFreeAsync(earlier, stream));
      expected = next(expected, id);
      if (id % 8 == 0)
        OK(hipMemPoolTrimTo(pool, 0));
    }
    follow(streams[0], streams[1]);
    EXPECT(holds(values, expected, streams[0]));
    OK(hipFreeAsync(values, streams[0]));
  });
  unsigned long long used, reserved;
  OK(hipDeviceSynchronize());
  OK(hipMemPoolGetAttribute(pool, hipMemPoolAttrUsedMemCurrent, &used));
  OK(hipMemPoolGetAttribute(pool, hipMemPoolAttrReservedMemCurrent, &reserved));
  EXPECT(used == 0 && reserved == 0);
}

// Two steps, by way of a second stream and of memory that the graph allocates.
static hipGraph_t capture_two_steps(unsigned *values, unsigned addend) {
  Stream origin, branch;
  unsigned *scratch;
  hipGraph_t graph;
  OK(hipStreamBeginCapture(origin, hipStreamCaptureModeThreadLocal));
  OK(hipMallocAsync(&scratch, words * 8, origin));
  follow(branch, origin);
  launch(branch, scratch, values, addend);
  OK(hipMemsetAsync(scratch + words, 0, words * 4, origin));
  follow(origin, branch);
  launch(origin, values, scratch, addend);
  OK(hipFreeAsync(scratch, origin));
  OK(hipStreamEndCapture(origin, &graph));
  return graph;
}

TEST(each_captures_launches_and_destroys_graphs) {
  unsigned *all = device_zeros<unsigned>(threads * words);
  on_every_thread([&](unsigned id) {
    Stream stream;
    unsigned *values = all + id * words, expected = 0;
    for (int round = 0; round < rounds; ++round) {
      hipGraph_t graph = capture_two_steps(values, id + round);
      hipGraphExec_t exec;
      OK(hipGraphInstantiateWithFlags(&exec, graph, 0));
      OK(hipGraphDestroy(graph));
      OK(hipGraphLaunch(exec, stream));
      OK(hipGraphExecDestroy(exec));
      expected = next(next(expected, id + round), id + round);
    }
    EXPECT(holds(values, expected, stream));
  });
}

TEST(launches_of_one_graph_from_all_streams_take_turns) {
  unsigned *values = device_zeros<unsigned>(words), expected = 0;
  hipGraph_t graph = capture_two_steps(values, 3);
  hipGraphExec_t exec;
  OK(hipGraphInstantiateWithFlags(&exec, graph, 0));
  on_every_thread([&](unsigned) {
    for (int round = 0; round < rounds; ++round)
      OK(hipGraphLaunch(exec, hipStreamPerThread));
  });
  for (int count = 0; count < 2 * threads * rounds; ++count)
    expected = next(expected, 3);
  OK(hipDeviceSynchronize());
  EXPECT(holds(values, expected));
  OK(hipGraphExecDestroy(exec));
  OK(hipGraphDestroy(graph));
}

TEST(allocations_copies_and_device_waits_mix) {
  on_every_thread([](unsigned id) {
    Stream stream;
    for (int round = 0; round < rounds; ++round) {
      unsigned *values;
      size_t bytes = words * 4 << (id + round) % 12;
      OK(id % 3 == 0   ? hipMalloc(&values, bytes)
         : id % 3 == 1 ? hipMallocManaged(&values, bytes)
                       : hipHostMalloc(&values, bytes));
      OK(hipMemcpyAsync(values, std::vector<unsigned>(bytes / 4, round).data(), bytes,
                        hipMemcpyDefault, stream));
      launch(stream, values, values, id);
      if (id % 8 == 0)
        OK(hipDeviceSynchronize());
      EXPECT(holds(values, next(round, id), stream));
      OK(id % 3 == 2 ? hipHostFree(values) : hipFree(values));
    }
  });
}
