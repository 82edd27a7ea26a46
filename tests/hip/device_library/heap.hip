// Who can use and free a block of the device's heap.
#include "checks.h"

#include <thread>

enum Step { make = 1, share = 2, release = 4 };

constexpr int threads = 40, length = 50;

// Thread 0 of a block allocates, all fill or sum the block, and the last thread frees it.
__global__ void use_heap(int steps, bool with_new, int **blocks, int *sums) {
  int *&block = blocks[blockIdx.x];
  if (steps & make && threadIdx.x == 0)
    block = with_new ? new int[threads * length]
                     : static_cast<int *>(malloc(threads * length * sizeof(int)));
  __syncthreads();
  for (int at = 0; steps & make && at < length; ++at)
    block[threadIdx.x * length + at] = blockIdx.x + 1;
  __syncthreads();
  for (int at = 0; steps & share && at < length; ++at)
    atomicAdd(&sums[blockIdx.x], block[at * threads + threadIdx.x]);
  __syncthreads();
  if (steps & release && threadIdx.x == threads - 1)
    with_new ? delete[] block : free(block);
}

struct Work {
  static constexpr int count = 6;
  int **blocks = device_zeros<int *>(count), *sums = device_zeros<int>(count);
  bool with_new = false;

  void launch(int steps, hipStream_t stream = nullptr) {
    use_heap<<<count, threads, 0, stream>>>(steps, with_new, blocks, sums);
  }
  void expect_summed(int times) {
    std::vector<int> got = download(sums, count);
    for (int block = 0; block < count; ++block)
      EXPECT(got[block] == times * threads * length * (block + 1));
  }
};

TEST(one_thread_allocates_for_its_block) {
  Work work;
  work.launch(make | share | release);
  work.expect_summed(1);
}

TEST(an_array_from_new_outlives_its_kernel) {
  Work work;
  work.with_new = true;
  for (int step : {make, share, share, release})
    work.launch(step);
  work.expect_summed(2);
}

TEST(another_stream_uses_and_frees_a_block) {
  Work work;
  hipStream_t stream;
  OK(hipStreamCreate(&stream));
  work.launch(make);
  work.launch(share | release, stream);
  work.expect_summed(1);
  OK(hipStreamDestroy(stream));
}

// More passes through than the default heap holds.
TEST(a_graph_allocates_at_each_launch) {
  Work work;
  hipStream_t stream;
  hipGraph_t graph;
  hipGraphExec_t executable;
  OK(hipStreamCreate(&stream));
  OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  work.launch(make, stream);
  work.launch(share | release, stream);
  OK(hipStreamEndCapture(stream, &graph));
  OK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  for (int round = 0; round < 200; ++round)
    OK(hipGraphLaunch(executable, stream));
  work.expect_summed(200);
  OK(hipGraphExecDestroy(executable));
  OK(hipGraphDestroy(graph));
  OK(hipStreamDestroy(stream));
}

TEST(host_threads_share_the_heap) {
  Work works[4];
  std::vector<std::thread> callers;
  for (Work &work : works)
    callers.emplace_back([&work] {
      for (int round = 0; round < 10; ++round)
        work.launch(make | share | release, hipStreamPerThread);
      OK(hipStreamSynchronize(hipStreamPerThread));
    });
  for (std::thread &caller : callers)
    caller.join();
  for (Work &work : works)
    work.expect_summed(10);
}
