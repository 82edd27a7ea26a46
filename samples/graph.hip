// Captures two parallel branches as a graph, replays it, and updates it in place.
#include "hip_check.h"

__global__ void add(int *values, int term) { values[threadIdx.x] += term; }

const int count = 64;

static hipGraph_t capture(hipStream_t stream, int *left, int *right, int term) {
  hipStream_t branch;
  hipEvent_t fork, join;
  hipGraph_t graph;
  HIP_CHECK(hipStreamCreate(&branch));
  HIP_CHECK(hipEventCreate(&fork));
  HIP_CHECK(hipEventCreate(&join));

  // Nothing runs here. Waiting for a captured event draws the second stream into the capture.
  HIP_CHECK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  HIP_CHECK(hipEventRecord(fork, stream));
  HIP_CHECK(hipStreamWaitEvent(branch, fork, 0));
  add<<<1, count, 0, stream>>>(left, term);
  add<<<1, count, 0, branch>>>(right, -term);
  HIP_CHECK(hipEventRecord(join, branch));
  HIP_CHECK(hipStreamWaitEvent(stream, join, 0));
  HIP_CHECK(hipStreamEndCapture(stream, &graph));

  HIP_CHECK(hipEventDestroy(fork));
  HIP_CHECK(hipEventDestroy(join));
  HIP_CHECK(hipStreamDestroy(branch));
  return graph;
}

int main() {
  int *values, results[2 * count];
  hipStream_t stream;
  HIP_CHECK(hipStreamCreate(&stream));
  HIP_CHECK(hipMalloc(&values, sizeof results));
  HIP_CHECK(hipMemset(values, 0, sizeof results));

  hipGraphExec_t executable;
  hipGraph_t ones = capture(stream, values, values + count, 1);
  HIP_CHECK(hipGraphInstantiateWithFlags(&executable, ones, 0));
  for (int round = 0; round < 10; ++round)
    HIP_CHECK(hipGraphLaunch(executable, stream));

  // The ten launches may still be queued. They keep the arguments that they were launched with.
  hipGraphNode_t culprit;
  hipGraphExecUpdateResult result;
  hipGraph_t hundreds = capture(stream, values, values + count, 100);
  HIP_CHECK(hipGraphExecUpdate(executable, hundreds, &culprit, &result));
  HIP_CHECK(hipGraphLaunch(executable, stream));

  HIP_CHECK(hipMemcpy(results, values, sizeof results, hipMemcpyDeviceToHost));
  std::printf("After 11 launches the branches hold %d and %d\n", results[0], results[count]);

  HIP_CHECK(hipGraphExecDestroy(executable));
  HIP_CHECK(hipGraphDestroy(ones));
  HIP_CHECK(hipGraphDestroy(hundreds));
  HIP_CHECK(hipStreamDestroy(stream));
  HIP_CHECK(hipFree(values));
  return results[0] != 110 || results[count] != -110;
}
