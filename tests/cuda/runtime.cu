// The calls of CUDA's runtime API that are more than HIP's under another name.
#include "host.h"

#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>
#include <string>

TEST(errors_have_cudas_names_and_words) {
  void *memory;
  EXPECT_ERROR(2, cudaMalloc(&memory, size_t(1) << 60));
  cudaError_t error = cudaGetLastError();
  EXPECT(cudaGetErrorName(error) == std::string("cudaErrorMemoryAllocation"));
  EXPECT(cudaGetErrorString(error) == std::string("out of memory"));
  EXPECT(cudaGetErrorString(cudaGetLastError()) == std::string("no error"));
  EXPECT(cudaGetErrorString(cudaErrorNoDevice) ==
         std::string("no CUDA-capable device is detected"));
  EXPECT(cudaGetErrorName(cudaError_t(998)) == std::string("unrecognized error code"));
}

TEST(attributes_are_the_properties) {
  cudaDeviceProp properties;
  OK(cudaGetDeviceProperties(&properties, 0));
  auto attribute = [](int number) {
    int value = -1;
    OK(cudaDeviceGetAttribute(&value, cudaDeviceAttr(number), 0));
    return value;
  };
  EXPECT(attribute(1) == properties.maxThreadsPerBlock && attribute(10) == 32);
  EXPECT(attribute(8) == int(properties.sharedMemPerBlock));
  EXPECT(attribute(16) == properties.multiProcessorCount);
  int value;
  EXPECT_ERROR(cudaErrorInvalidValue, cudaDeviceGetAttribute(&value, cudaDeviceAttr(0), 0));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaGetLastError());
  EXPECT_ERROR(cudaErrorInvalidDevice, cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
  OK(cudaRuntimeGetVersion(&value));
  EXPECT(value == CUDART_VERSION);
}

__global__ void add(int *values, int amount) {
  values[blockIdx.x * blockDim.x + threadIdx.x] += amount;
}

TEST(graph_parameters_have_cudas_order) {
  int *values = device_zeros<int>(7), amount = 5;
  void *arguments[] = {&values, &amount};
  cudaMemsetParams fill = {values, 0, 100, sizeof(int), 7, 1};
  cudaKernelNodeParams launch = {(void *)add, dim3(2), dim3(3), 0, arguments, nullptr};
  cudaGraph_t graph;
  cudaGraphNode_t filling, adding;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddMemsetNode(&filling, graph, nullptr, 0, &fill));
  OK(cudaGraphAddKernelNode(&adding, graph, &filling, 1, &launch));
  cudaGraphExec_t executable;
  OK(cudaGraphInstantiate(&executable, graph));

  cudaKernelNodeParams read;
  OK(cudaGraphKernelNodeGetParams(adding, &read));
  EXPECT(read.gridDim.x == 2 && read.blockDim.x == 3 && *(int *)read.kernelParams[1] == 5);
  amount = 6;
  OK(cudaGraphKernelNodeSetParams(adding, &launch));
  cudaGraphExecUpdateResultInfo info;
  OK(cudaGraphExecUpdate(executable, graph, &info));
  EXPECT(info.result == cudaGraphExecUpdateSuccess);
  OK(cudaGraphLaunch(executable, 0));
  EXPECT(download(values, 7) == std::vector<int>{106, 106, 106, 106, 106, 106, 100});
}

TEST(a_kernel_node_has_the_attributes_of_a_launch) {
  int *values = device_zeros<int>(1), amount = 5;
  void *arguments[] = {&values, &amount};
  cudaKernelNodeParams launch = {(void *)add, dim3(2), dim3(1), 0, arguments, nullptr};
  cudaGraph_t graph;
  cudaGraphNode_t node;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch));
  cudaLaunchAttributeValue value = {}, read = {};
  OK(cudaGraphKernelNodeGetAttribute(node, cudaLaunchAttributeClusterDimension, &read));
  EXPECT(read.clusterDim.x * read.clusterDim.y * read.clusterDim.z <= 1);
  value.memSyncDomain = cudaLaunchMemSyncDomainRemote;
  OK(cudaGraphKernelNodeSetAttribute(node, cudaLaunchAttributeMemSyncDomain, &value));
  OK(cudaGraphKernelNodeGetAttribute(node, cudaLaunchAttributeMemSyncDomain, &read));
  EXPECT(read.memSyncDomain == cudaLaunchMemSyncDomainRemote);
#ifdef __ROSEHIP__
  value.clusterDim = {2, 1, 1};
  EXPECT_ERROR(cudaErrorNotSupported,
               cudaGraphKernelNodeSetAttribute(node, cudaLaunchAttributeClusterDimension, &value));
#endif
  OK(cudaGraphDestroy(graph));
}

TEST(a_launch_takes_a_configuration_between_markers) {
  OK(cudaProfilerStart());
  nvtxRangePushA("launch");
  int *values = device_zeros<int>(2);
  cudaLaunchConfig_t configuration = {dim3(1), dim3(2), 0, nullptr, nullptr, 0};
  OK(cudaLaunchKernelEx(&configuration, add, values, 3));
  nvtxRangePop();
  OK(cudaProfilerStop());
  EXPECT(download(values, 2) == std::vector<int>{3, 3});
}

// It lets the next launch start at once, and then takes its time over the last one's results.
__global__ void add_to_last(const unsigned *last, unsigned *sums, int count) {
  cudaTriggerProgrammaticLaunchCompletion();
  int own = blockIdx.x * blockDim.x + threadIdx.x;
  cudaGridDependencySynchronize();
  unsigned sum = last[count - 1 - own];
  __nanosleep(5000);
  sums[own] = sum + 1;
}

TEST(launches_that_start_early_see_the_last_results) {
  constexpr int blocks = 8, threads = 64, count = blocks * threads, launches = 40;
  unsigned *arrays[] = {device_zeros<unsigned>(count), device_zeros<unsigned>(count)};
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
  cudaLaunchConfig_t configuration = {dim3(blocks), dim3(threads), 0, stream, &early, 1};
  auto launch_all = [&](bool is_early) {
    early.val.programmaticStreamSerializationAllowed = is_early;
    for (int i = 0; i < launches; ++i)
      OK(cudaLaunchKernelEx(&configuration, add_to_last, arrays[i % 2], arrays[1 - i % 2], count));
  };
  unsigned rounds = 0;
  auto check_round = [&] {
    OK(cudaStreamSynchronize(stream));
    EXPECT(download(arrays[0], count) == std::vector<unsigned>(count, ++rounds * launches));
  };
  cudaGraphExec_t executable = nullptr;
  for (bool is_early : {true, true, false, true}) {
    launch_all(is_early);
    check_round();
    cudaGraph_t graph;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    launch_all(is_early);
    OK(cudaStreamEndCapture(stream, &graph));
    cudaGraphExecUpdateResultInfo info;
    if (!executable || cudaGraphExecUpdate(executable, graph, &info) != cudaSuccess)
      OK(cudaGraphInstantiate(&executable, graph));
    for (int again = 0; again < 3; ++again) {
      OK(cudaGraphLaunch(executable, stream));
      check_round();
    }
  }
}

__global__ void fetch(cudaTextureObject_t texture, float2 *texel) {
  *texel = tex1Dfetch<float2>(texture, 1);
}

TEST(a_texture_is_a_number_and_gives_cudas_vectors) {
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear.devPtr = upload<float>({1, 2, 3, 4});
  resource.res.linear.desc = cudaCreateChannelDesc<float2>();
  resource.res.linear.sizeInBytes = 4 * sizeof(float);
  cudaTextureDesc sampling = {};
  unsigned long long texture = 0;
  OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  float *texel = device_zeros<float>(2);
  fetch<<<1, 1>>>(texture, (float2 *)texel);
  EXPECT(download(texel, 2) == std::vector<float>{3, 4});
  OK(cudaDestroyTextureObject(texture));
}
