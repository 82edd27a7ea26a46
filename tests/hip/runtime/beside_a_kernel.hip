// What a program can do while a kernel spins, with a cold cache and more kernels than are built
// together as a small module. Each spin ends by itself after some seconds, so a fault is no hang.
// cuda: no, CUDA's frees and first launches wait for running kernels
#include "back_end.h"

#include <utility>

// It must outlast twenty builds under the checkers, on a busy machine.
__global__ void wait_for(volatile int *flag, int *saw_it) {
  for (long long start = wall_clock64(); !*flag && wall_clock64() - start < 45'000'000'000;) {
  }
  *saw_it = *flag;
}

template <int number> __global__ void add(int *to) { atomicAdd(to, number); }

// Its array needs more stack than a driver starts with.
__global__ void shuffle_privately(int *to, int step) {
  int values[1000];
  for (int i = 0; i < 1000; ++i)
    values[i * step % 1000] = i;
  *to = values[step];
}

struct Spin {
  Spin() {
    wait_for<<<1, 1, 0, stream>>>(words, words + 1);
    EXPECT_ERROR(hipErrorNotReady, hipStreamQuery(stream));
  }
  ~Spin() {
    *(volatile int *)words = 1;
    OK(hipStreamSynchronize(stream));
    EXPECT(words[1] == 1);
  }
  int *words = pinned_zeros<int>(2);
  Stream stream;
};

// The spin is surely on the device by the time that the body begins.
template <class Body> static void while_spinning(Body body) {
  {
    Spin first;
  }
  Spin spin;
  usleep(20000);
  body();
}

template <int... numbers>
static void add_all(int *to, hipStream_t stream, std::integer_sequence<int, numbers...>) {
  ((add<numbers><<<1, 1, 0, stream>>>(to)), ...);
}

TEST_ALONE(other_kernels_have_their_first_launch) {
  int *results = device_zeros<int>(2), *seen = pinned_zeros<int>(2);
  Stream stream;
  while_spinning([&] {
    add_all(results, stream, std::make_integer_sequence<int, 20>());
    shuffle_privately<<<1, 1, 0, stream>>>(results + 1, 7);
    OK(hipMemcpyAsync(seen, results, 8, hipMemcpyDeviceToHost, stream));
    OK(hipStreamSynchronize(stream));
  });
  EXPECT(seen[0] == 190 && seen[1] == 1);
}

TEST_ALONE(memory_goes_back_to_the_driver_and_objects_come_and_go) {
  if (!is_on_cuda())
    SKIP("it takes a gigabyte, for calls that only CUDA's driver would wait in");
  int *seen = pinned_zeros<int>(1);
  Stream stream;
  while_spinning([&] {
    for (int round = 0; round < 3; ++round) {
      int *large;
      OK(hipMallocAsync((void **)&large, 300 << 20, stream));
      OK(hipMemsetAsync(large, 0, 4096, stream));
      OK(hipMemcpy2DAsync(large + 512, 64, large, 32, 20, 8, hipMemcpyDeviceToDevice, stream));
      hipResourceDesc resource = {hipResourceTypeLinear};
      resource.res.linear = {large, hipCreateChannelDesc<int>(), 4096};
      hipTextureDesc how = {};
      hipTextureObject_t texture;
      OK(hipCreateTextureObject(&texture, &resource, &how, nullptr));
      OK(hipDestroyTextureObject(texture));

      hipGraph_t graph;
      hipGraphExec_t exec;
      OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
      add_all(large, stream, std::make_integer_sequence<int, 5>());
      OK(hipMemcpyAsync(seen, large, 4, hipMemcpyDeviceToHost, stream));
      OK(hipStreamEndCapture(stream, &graph));
      OK(hipGraphInstantiateWithFlags(&exec, graph, 0));
      OK(hipGraphLaunch(exec, stream));
      OK(hipGraphExecDestroy(exec));
      OK(hipGraphDestroy(graph));
      OK(hipFreeAsync(large, stream));
      OK(hipStreamSynchronize(stream));
      EXPECT(std::exchange(*seen, 0) == 10);
    }
  });
}

TEST_ALONE(the_host_and_a_kernel_share_managed_memory) {
  int is_concurrent, *words;
  OK(hipDeviceGetAttribute(&is_concurrent, hipDeviceAttributeConcurrentManagedAccess, 0));
  if (!is_concurrent)
    SKIP("the device has no concurrent access to managed memory");
  OK(hipMallocManaged(&words, 1 << 20));
  std::memset(words, 0, 1 << 20);
  Stream stream;
  while_spinning([&] {
    for (int round = 0; round < 4; ++round) {
      OK(hipMemAdvise(words, 1 << 19,
                      round % 2 ? hipMemAdviseSetReadMostly : hipMemAdviseUnsetReadMostly, 0));
      OK(hipMemPrefetchAsync(words, 1 << 20, round / 2 ? hipCpuDeviceId : 0, stream));
      add<1><<<4, 32, 0, stream>>>(words);
      OK(hipStreamSynchronize(stream));
      ++*words;
    }
  });
  EXPECT(*words == 4 * 129);
  OK(hipFree(words));
}
