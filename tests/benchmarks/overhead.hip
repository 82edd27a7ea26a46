// What the host pays for launches, stream-ordered memory and graphs.
#include "bench.h"
#include <unistd.h>
using namespace bench;

__global__ void empty() {}
__global__ void add(int *total, int amount) { *total += amount; }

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

BENCHMARK(launch, empty_and_wait) {
  Stream stream;
  time_launches([&] { empty<<<1, 1, 0, stream.handle>>>(); }, stream.waiter());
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

static double resident_kib() {
  long pages = 0;
  FILE *file = std::fopen("/proc/self/statm", "r");
  CHECK(file && std::fscanf(file, "%*d %ld", &pages) == 1);
  std::fclose(file);
  return pages * (sysconf(_SC_PAGESIZE) / 1024.0);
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
