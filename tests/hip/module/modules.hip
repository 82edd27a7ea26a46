// Loading modules, finding what they hold, and launching by a function's handle.
// cuda: no, it loads a code object
#include "api/own_code.h"

#include <hip/hip_ext.h>
#include <string>

#define INVALID(...) EXPECT_ERROR(hipErrorInvalidValue, __VA_ARGS__)

__device__ int step = 1;
__device__ double samples[5];

extern "C" __device__ __attribute__((used)) int not_a_kernel() { return step; }

extern "C" __global__ void count(int *total, void **address) {
  atomicAdd(total, step);
  *address = samples;
}

struct Module {
  Module() { OK(hipModuleGetFunction(&function, handle, "count")); }
  ~Module() { OK(hipModuleUnload(handle)); }

  hipError_t launch(dim3 grid, dim3 block, unsigned shared_bytes = 0) {
    return hipModuleLaunchKernel(function, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                 shared_bytes, nullptr, arguments, nullptr);
  }
  hipError_t launch_threads(unsigned threads, unsigned block) {
    return hipExtModuleLaunchKernel(function, threads, 1, 1, block, 1, 1, 0, nullptr, arguments,
                                    nullptr);
  }
  hipFunctionLaunchParams listed() { return {function, 1, 1, 1, 5, 1, 1, 0, nullptr, arguments}; }
  int counted() const { return download(total, 1)[0]; }

  hipModule_t handle = load_own_module();
  hipFunction_t function;
  int *total = device_zeros<int>(1);
  void **address = device_zeros<void *>(1);
  void *arguments[2] = {&total, &address};
};

static int limit(hipDeviceAttribute_t name) {
  int value;
  OK(hipDeviceGetAttribute(&value, name, 0));
  return value;
}

TEST(loading_needs_a_place_and_a_source) {
  hipModule_t module;
  INVALID(hipModuleLoadData(nullptr, own_code_object().data()));
  INVALID(hipModuleLoadData(&module, nullptr));
  INVALID(hipModuleLoad(&module, nullptr));
  INVALID(hipModuleLoad(&module, ""));
}

TEST(a_missing_file_is_not_found) {
  hipModule_t module;
  EXPECT_ERROR(hipErrorFileNotFound, hipModuleLoad(&module, "no such module.code"));
}

TEST(text_and_folders_are_not_modules) {
  hipModule_t module;
  EXPECT_ERROR(hipErrorInvalidImage, hipModuleLoadData(&module, ""));
  EXPECT_ERROR(hipErrorInvalidImage, hipModuleLoad(&module, "."));
}

TEST(a_module_is_unloaded_once) {
  hipModule_t module = Module().handle;
  EXPECT_ERROR(hipErrorNotFound, hipModuleUnload(module));
  EXPECT_ERROR(hipErrorInvalidResourceHandle, hipModuleUnload(nullptr));
}

TEST(a_function_ends_with_its_module) {
  Module survivor;
  survivor.function = Module().function;
  EXPECT_ERROR(hipErrorInvalidResourceHandle, survivor.launch(1, 1));
}

TEST(a_lookup_needs_a_module_and_a_name) {
  Module module;
  hipFunction_t function;
  INVALID(hipModuleGetFunction(&function, module.handle, nullptr));
  INVALID(hipModuleGetFunction(nullptr, module.handle, "count"));
  EXPECT_ERROR(hipErrorInvalidResourceHandle, hipModuleGetFunction(&function, nullptr, "count"));
}

TEST(kernels_variables_and_device_functions_are_not_taken_for_each_other) {
  Module module;
  hipFunction_t function;
  size_t size;
  textureReference *texture;
  EXPECT_ERROR(hipErrorNotFound, hipModuleGetFunction(&function, module.handle, "not_a_kernel"));
  EXPECT_ERROR(hipErrorNotFound, hipModuleGetFunction(&function, module.handle, "step"));
  EXPECT_ERROR(hipErrorNotFound, hipModuleGetGlobal(nullptr, &size, module.handle, "count"));
  EXPECT_ERROR(hipErrorNotFound, hipModuleGetTexRef(&texture, module.handle, "step"));
  EXPECT_ERROR(hipErrorInvalidValue, hipModuleGetTexRef(nullptr, module.handle, "step"));
}

TEST(a_global_has_the_size_and_address_that_kernels_see) {
  Module module;
  hipDeviceptr_t address;
  size_t size;
  OK(hipModuleGetGlobal(&address, nullptr, module.handle, "samples"));
  OK(hipModuleGetGlobal(nullptr, &size, module.handle, "samples"));
  OK(module.launch(1, 1));
  EXPECT(size == 40 && download(module.address, 1)[0] == address);
}

TEST(a_launch_covers_all_six_dimensions) {
  Module module;
  OK(module.launch({2, 3, 5}, {7, 2, 3}));
  EXPECT(module.counted() == 30 * 42);
}

TEST(the_largest_block_launches_along_each_axis) {
  Module module;
  unsigned x = limit(hipDeviceAttributeMaxBlockDimX), y = limit(hipDeviceAttributeMaxBlockDimY),
           z = limit(hipDeviceAttributeMaxBlockDimZ);
  for (dim3 block : {dim3(x), dim3(1, y), dim3(1, 1, z)})
    OK(module.launch(1, block));
  EXPECT(module.counted() == int(x + y + z));
}

TEST(the_largest_grid_launches_along_y_and_z) {
  Module module;
  unsigned y = limit(hipDeviceAttributeMaxGridDimY), z = limit(hipDeviceAttributeMaxGridDimZ);
  OK(module.launch({1, y}, 1));
  OK(module.launch({1, 1, z}, 1));
  EXPECT(module.counted() == int(y + z));
}

TEST(an_empty_or_oversized_shape_runs_nothing) {
  Module module;
  for (dim3 empty : {dim3(0), dim3(1, 0), dim3(1, 1, 0)}) {
    INVALID(module.launch(empty, 1));
    INVALID(module.launch(1, empty));
  }
  INVALID(module.launch(1, {16, 16, 16}));
  INVALID(module.launch(1, 1, limit(hipDeviceAttributeMaxSharedMemoryPerBlock) + 1));
  EXPECT(module.counted() == 0);
}

TEST(a_packed_buffer_must_hold_every_argument) {
  Module module;
  size_t size = sizeof(int *);
  void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &module.total, HIP_LAUNCH_PARAM_BUFFER_SIZE,
                   &size, HIP_LAUNCH_PARAM_END};
  INVALID(hipModuleLaunchKernel(module.function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
}

TEST(a_launch_by_threads_shrinks_a_block_that_is_larger) {
  Module module;
  OK(module.launch_threads(12, 4));
  OK(module.launch_threads(3, 64));
  EXPECT(module.counted() == 15);
}

TEST(a_launch_by_threads_does_not_shrink_an_impossible_block) {
  Module module;
  INVALID(module.launch_threads(3, ~0u));
  EXPECT(module.counted() == 0);
}

TEST(a_cooperative_list_of_one_device_launches) {
  Module module;
  hipFunctionLaunchParams by_handle = module.listed();
  OK(hipModuleLaunchCooperativeKernelMultiDevice(&by_handle, 1, 0));
  hipLaunchParams by_stub = {(void *)count, 1, 2, module.arguments, 0, nullptr};
  OK(hipLaunchCooperativeKernelMultiDevice(&by_stub, 1, 0));
  EXPECT(module.counted() == 7);
}

TEST(a_cooperative_list_is_checked_before_anything_runs) {
  Module module;
  hipFunctionLaunchParams entry = module.listed();
  INVALID(hipModuleLaunchCooperativeKernelMultiDevice(nullptr, 1, 0));
  INVALID(hipModuleLaunchCooperativeKernelMultiDevice(&entry, 0, 0));
  INVALID(hipModuleLaunchCooperativeKernelMultiDevice(&entry, 1000, 0));
  INVALID(hipModuleLaunchCooperativeKernelMultiDevice(&entry, 1, 4));
  EXPECT(module.counted() == 0);
}

TEST(a_registered_kernel_has_a_handle_and_a_host_function_has_none) {
  Module module;
  OK(hipGetFuncBySymbol(&module.function, (void *)count));
  OK(module.launch(1, 6));
  EXPECT(module.counted() == 6);
  EXPECT_ERROR(hipErrorInvalidDeviceFunction, hipGetFuncBySymbol(&module.function, (void *)limit));
}

TEST(an_attribute_needs_a_function_and_a_known_name) {
  Module module;
  int value;
  INVALID(hipFuncGetAttribute(&value, hipFunction_attribute(15), module.function));
  INVALID(hipFuncGetAttribute(nullptr, HIP_FUNC_ATTRIBUTE_NUM_REGS, module.function));
  EXPECT_ERROR(hipErrorInvalidResourceHandle,
               hipFuncGetAttribute(&value, HIP_FUNC_ATTRIBUTE_NUM_REGS, nullptr));
}

TEST(a_modules_function_can_be_a_graphs_node) {
  Module module;
  hipKernelNodeParams parameters = {};
  parameters.func = module.function;
  parameters.gridDim = parameters.blockDim = 3;
  parameters.kernelParams = module.arguments;
  hipGraph_t graph;
  hipGraphNode_t node;
  hipGraphExec_t exec;
  OK(hipGraphCreate(&graph, 0));
  OK(hipGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
  OK(hipGraphInstantiateWithFlags(&exec, graph, 0));
  OK(hipGraphLaunch(exec, nullptr));
  EXPECT(module.counted() == 9);
  OK(hipGraphExecDestroy(exec));
  OK(hipGraphDestroy(graph));
}
