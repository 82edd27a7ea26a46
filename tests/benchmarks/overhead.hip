// What the host pays to start, and for launches, allocations and graphs.
#include "bench.h"
using namespace bench;

__global__ void empty() {}
__global__ void add(int *total, int amount) { *total += amount; }
__global__ void add_through(int **total, int amount) { **total += amount; }

struct Stream {
  Stream() { OK(hipStreamCreate(&handle)); }
  Stream(const Stream &) = delete;
  ~Stream() { (void)hipStreamDestroy(handle); }
  auto waiter() const {
    return [this] {
      OK(hipStreamSynchronize(handle));
      OK(hipGetLastError());
    };
  }
  hipStream_t handle;
};

// An instantiated graph of one kernel many times in a row.
struct Chain {
  Chain(const void *kernel, void **arguments, int length) {
    parameters.func = const_cast<void *>(kernel);
    parameters.gridDim = parameters.blockDim = dim3(1);
    parameters.kernelParams = arguments;
    OK(hipGraphCreate(&graph, 0));
    for (int i = 0; i < length; ++i) {
      hipGraphNode_t previous = last;
      OK(hipGraphAddKernelNode(&last, graph, i ? &previous : nullptr, i ? 1 : 0, &parameters));
    }
    OK(hipGraphInstantiateWithFlags(&exec, graph, 0));
  }
  Chain(const Chain &) = delete;
  ~Chain() {
    (void)hipGraphExecDestroy(exec);
    (void)hipGraphDestroy(graph);
  }
  hipKernelNodeParams parameters = {};
  hipGraph_t graph;
  hipGraphExec_t exec;
  hipGraphNode_t last = nullptr;
};

BENCHMARK(start, first_kernel) {
  empty<<<1, 1>>>();
  bench::wait();
  if (is_timed_start())
    return report_start();
  CHECK(time_starts());
}

BENCHMARK(launch, empty_and_wait) {
  Stream stream;
  time_launches([&] { empty<<<1, 1, 0, stream.handle>>>(); }, stream.waiter());
}

BENCHMARK(launch, across_streams) {
  Stream streams[2];
  hipEvent_t last_launch;
  OK(hipEventCreateWithFlags(&last_launch, hipEventDisableTiming));
  auto launch_after_other = [&](int side) {
    OK(hipStreamWaitEvent(streams[side].handle, last_launch, 0));
    empty<<<1, 1, 0, streams[side].handle>>>();
    OK(hipEventRecord(last_launch, streams[side].handle));
  };
  time_crossings(launch_after_other, bench::wait);
  OK(hipEventDestroy(last_launch));
}

// The time of a launch with 10,000 live allocations, over that with none but its own.
BENCHMARK(launch, 10000_allocations) {
  Stream stream;
  Array<int> total(1);
  Array<int *> stored(1, [&](size_t) { return total.device; });
  int count = size(5, 3000, 3000), launches = 0;
  auto time = [&](bool is_stored) {
    launches += count;
    return microseconds([&] {
      for (int i = 0; i < count; ++i)
        if (is_stored)
          add_through<<<1, 1, 0, stream.handle>>>(stored.device, 1);
        else
          add<<<1, 1, 0, stream.handle>>>(total.device, 1);
      stream.waiter()();
    });
  };
  std::vector<void *> live(size(10, 10000, 10000));
  for (int batch = 0; batch < size(1, 7, 7); ++batch)
    for (bool is_stored : {false, true}) {
      time(is_stored);
      double with_none = time(is_stored);
      for (void *&memory : live)
        OK(hipMalloc(&memory, 16 << 10));
      time(is_stored);
      sample(is_stored ? "launch/10000_and_stored" : row, "x", time(is_stored) / with_none);
      for (void *memory : live)
        OK(hipFree(memory));
    }
  total.fetch();
  CHECK(total[0] == launches);
}

// The time to create and destroy 10,000 streams, over that for 1,000.
BENCHMARK(stream, tenfold_streams) {
  auto time = [](int count) { return microseconds([&] { std::vector<Stream> streams(count); }); };
  int count = size(2, 1000, 1000);
  time(count);
  for (int round = 0; round < size(1, 3, 3); ++round)
    sample(row, "x", time(10 * count) / time(count));
}

BENCHMARK(memory, malloc_and_free) {
  auto pair = [] {
    void *memory;
    OK(hipMalloc(&memory, 1 << 20));
    OK(hipFree(memory));
  };
  time_steps(row, size(10, 20000, 200), pair, bench::wait);
}

BENCHMARK(pool, allocate_and_free) {
  Stream stream;
  hipMemPool_t pool;
  unsigned long long keep_all = ~0ull;
  OK(hipDeviceGetDefaultMemPool(&pool, 0));
  OK(hipMemPoolSetAttribute(pool, hipMemPoolAttrReleaseThreshold, &keep_all));
  auto pair = [&] {
    void *memory;
    OK(hipMallocAsync(&memory, 1 << 20, stream.handle));
    OK(hipFreeAsync(memory, stream.handle));
  };
  time_steps(row, size(10, 20000, 20000), pair, stream.waiter());
}

BENCHMARK(graph, 100_kernels_and_wait) {
  Stream stream;
  Chain chain(reinterpret_cast<const void *>(empty), nullptr, chain_length);
  time_chain([&] { OK(hipGraphLaunch(chain.exec, stream.handle)); }, stream.waiter());
}

// The time to build, instantiate and run 100,000 nodes, over that for 10,000.
BENCHMARK(graph, tenfold_nodes) {
  Stream stream;
  auto time = [&](int length) {
    Array<int> total(1);
    int one = 1;
    void *arguments[] = {&total.device, &one};
    double elapsed = microseconds([&] {
      Chain chain(reinterpret_cast<const void *>(add), arguments, length);
      OK(hipGraphLaunch(chain.exec, stream.handle));
      stream.waiter()();
    });
    total.fetch();
    CHECK(total[0] == length);
    return elapsed;
  };
  int length = size(10, 10000, 10000);
  time(length);
  double small = time(length);
  sample(row, "x", time(10 * length) / small);
}

// How far the process grows over a million updates, of which every hundredth is launched.
BENCHMARK(graph, growth_in_updates) {
  Stream stream;
  Array<int> total(1);
  int amount = 0, expected = 0;
  void *arguments[] = {&total.device, &amount};
  Chain chain(reinterpret_cast<const void *>(add), arguments, 1);
  auto update = [&](int count) {
    for (int i = 1; i <= count; ++i) {
      amount = i % 7;
      OK(hipGraphExecKernelNodeSetParams(chain.exec, chain.last, &chain.parameters));
      if (i % 100 == 0) {
        OK(hipGraphLaunch(chain.exec, stream.handle));
        stream.waiter()();
        expected += amount;
      }
    }
  };
  int count = size(1000, 1'000'000, 1'000'000);
  update(count / 10);
  double before = resident_kib();
  update(count);
  sample(row, "KiB", resident_kib() - before);
  total.fetch();
  CHECK(total[0] == expected);
}
