// Graphs of 100 small kernels, each of which reads what other threads wrote in the one before.
#include "bench.h"
using namespace bench;

constexpr int block = 256;

__host__ __device__ unsigned blend(unsigned own, unsigned other, unsigned step) {
  return (own ^ other >> 3) * 2654435761u + step;
}

__global__ void blend_with_mirror(const unsigned *in, unsigned *out, int count, unsigned step) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    out[i] = blend(in[i], in[count - 1 - i], step);
}

__global__ void blend_in_block(const unsigned *in, unsigned *out, unsigned step) {
  __shared__ unsigned values[block];
  int i = blockIdx.x * block + threadIdx.x;
  values[threadIdx.x] = in[i];
  __syncthreads();
  out[i] = blend(values[threadIdx.x], values[threadIdx.x ^ 97], step);
}

static void run_on_host(std::vector<unsigned> &values) {
  std::vector<unsigned> between(values.size());
  for (unsigned step = 0; step < chain_length; step += 2) {
    for (size_t i = 0; i < values.size(); ++i)
      between[i] = blend(values[i], values[values.size() - 1 - i], step);
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = blend(between[i], between[i ^ 97], step + 1);
  }
}

static void time_chain_of(const char *row, int blocks) {
  int count = blocks * block, launches = 0;
  Array<unsigned> values(count, [](size_t) { return random_bits(); }), between(count);
  hipStream_t stream;
  hipGraph_t graph;
  hipGraphExec_t exec;
  OK(hipStreamCreate(&stream));
  OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  for (unsigned step = 0; step < chain_length; step += 2) {
    blend_with_mirror<<<blocks, block, 0, stream>>>(values.device, between.device, count, step);
    blend_in_block<<<blocks, block, 0, stream>>>(between.device, values.device, step + 1);
  }
  OK(hipStreamEndCapture(stream, &graph));
  OK(hipGraphInstantiateWithFlags(&exec, graph, 0));
  auto launch_and_wait = [&] {
    OK(hipGraphLaunch(exec, stream));
    OK(hipStreamSynchronize(stream));
    ++launches;
  };
  time_steps(row, size(1, 5, 20), launch_and_wait, [] {});

  // One stale read in any of the timed launches would spread to the result.
  std::vector<unsigned> expected = values.host;
  for (int i = 0; i < launches; ++i)
    run_on_host(expected);
  values.fetch();
  CHECK(values.host == expected);
  OK(hipGraphExecDestroy(exec));
  OK(hipGraphDestroy(graph));
  OK(hipStreamDestroy(stream));
}

BENCHMARK(graph, 100_kernels_of_1_block) { time_chain_of(row, 1); }
BENCHMARK(graph, 100_kernels_of_16_blocks) { time_chain_of(row, size(2, 16, 16)); }
BENCHMARK(graph, 100_kernels_of_256_blocks) { time_chain_of(row, size(3, 256, 256)); }
