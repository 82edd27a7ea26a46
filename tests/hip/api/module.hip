// Modules, the other ways to launch, and the attributes of functions.
// cuda: no, it loads a code object
#include "own_code.h"

#include <hip/hip_ext.h>
#include <string>

__device__ int addend = 100;
__managed__ int launches = 3;

extern "C" __global__ void __launch_bounds__(128) store(char scale, int *out, double offset) {
  __shared__ int first[32];
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  first[threadIdx.x % 32] = addend;
  __syncthreads();
  out[index] = index * scale + int(offset) + first[0];
  if (index == 0)
    ++launches;
}

struct Arguments {
  char scale;
  int *out = device_zeros<int>(8);
  double offset = 1;
  void *pointers[3] = {&scale, &out, &offset};

  Arguments(char scale) : scale(scale) {}

  // Whether just the first `count` threads ran.
  bool stored(int count, int base = 101) {
    std::vector<int> expected(8);
    for (int i = 0; i < count; ++i)
      expected[i] = i * scale + base;
    return download(out, 8) == expected;
  }
};

static hipFunction_t store_of(hipModule_t module) {
  hipFunction_t function;
  OK(hipModuleGetFunction(&function, module, "store"));
  return function;
}

static hipError_t launch(hipFunction_t function, void **pointers, void **extra = nullptr) {
  return hipModuleLaunchKernel(function, 2, 1, 1, 3, 1, 1, 0, nullptr, pointers, extra);
}

static void save(const char *path, const std::vector<char> &bytes, size_t count) {
  std::FILE *file = std::fopen(path, "wb");
  EXPECT(file && std::fwrite(bytes.data(), 1, count, file) == count && !std::fclose(file));
}

TEST(arguments_come_as_pointers_or_as_a_buffer) {
  hipModule_t module = load_own_module();
  hipFunction_t function = store_of(module);
  EXPECT(store_of(module) == function && std::string(hipKernelNameRef(function)) == "store");
  Arguments listed(2), packed(3);
  OK(launch(function, listed.pointers));
  size_t size = 24;
  void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &packed, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   HIP_LAUNCH_PARAM_END};
  OK(launch(function, nullptr, extra));
  EXPECT(listed.stored(6) && packed.stored(6));

  EXPECT_ERROR(hipErrorInvalidValue, launch(function, listed.pointers, extra));
  EXPECT_ERROR(hipErrorInvalidValue, launch(function, nullptr));
  EXPECT_ERROR(hipErrorNotFound, hipModuleGetFunction(&function, module, "absent"));
  OK(hipModuleUnload(module));
}

TEST(each_module_has_its_own_variables) {
  hipModule_t first = load_own_module(), second;
  std::vector<char> code = own_code_object();
  hipJitOption option = hipJitOptionMaxRegisters;
  void *option_value = (void *)32;
  OK(hipModuleLoadDataEx(&second, code.data(), 1, &option, &option_value));
  hipDeviceptr_t address;
  size_t size;
  int value = 500;
  OK(hipModuleGetGlobal(&address, &size, first, "addend"));
  EXPECT(size == sizeof(int));
  OK(hipMemcpyHtoD(address, &value, size));
  Arguments a(1), b(1);
  OK(launch(store_of(first), a.pointers));
  OK(launch(store_of(second), b.pointers));
  EXPECT(a.stored(6, 501) && b.stored(6));
  OK(hipModuleGetGlobal(&address, nullptr, second, "launches"));
  EXPECT(*(int *)address == 4);
  EXPECT_ERROR(hipErrorNotFound, hipModuleGetGlobal(&address, &size, first, "absent"));
}

TEST(queued_launches_survive_an_unload) {
  std::vector<char> code = own_code_object();
  save("módulo con espacios.hsaco", code, code.size());
  hipModule_t module;
  OK(hipModuleLoad(&module, "módulo con espacios.hsaco"));
  hipFunction_t function = store_of(module);
  Arguments arguments(5);
  Gate gate(nullptr);
  OK(launch(function, arguments.pointers));
  OK(hipModuleUnload(module));
  gate.open();
  EXPECT(arguments.stored(6));
  EXPECT_ERROR(hipErrorInvalidResourceHandle, launch(function, arguments.pointers));
  EXPECT_ERROR(hipErrorNotFound, hipModuleUnload(module));
}

TEST(cut_and_corrupt_code_gets_an_error) {
  std::vector<char> code = own_code_object();
  hipModule_t module;
  EXPECT_ERROR(hipErrorFileNotFound, hipModuleLoad(&module, "absent.hsaco"));
  EXPECT_ERROR(hipErrorInvalidValue, hipModuleLoadData(&module, nullptr));
  EXPECT_ERROR(hipErrorInvalidImage, hipModuleLoadData(&module, "text"));
  for (size_t size : {size_t(0), size_t(10), size_t(40), code.size() / 2, code.size() - 16}) {
    save("cut.hsaco", code, size);
    EXPECT_ERROR(hipErrorInvalidImage, hipModuleLoad(&module, "cut.hsaco"));
  }
  // A size or an offset in the bundle's header may now point at memory that does not exist.
  int refused = 0;
  for (size_t at = 0; at < 200; at += 3) {
    code[at] ^= 0x40;
    hipError_t status = hipModuleLoadData(&module, code.data());
    refused += status != hipSuccess;
    code[at] ^= 0x40;
  }
  EXPECT(refused > 20);
  code[code.size() - 100] ^= 1;
  EXPECT_ERROR(hipErrorInvalidImage, hipModuleLoadData(&module, code.data()));
}

static std::vector<char> amd_bundle() {
  std::string id = "hipv4-amdgcn-amd-amdhsa--gfx90a", bundle = "__CLANG_OFFLOAD_BUNDLE__";
  uint64_t header[] = {1, 128, 64, id.size()};
  bundle.append((char *)header, sizeof header).append(id).resize(192);
  return {bundle.begin(), bundle.end()};
}

extern "C" void **__hipRegisterFatBinary(const void *wrapper);
extern "C" void __hipRegisterFunction(void **, const void *, const char *, const char *, int,
                                      void *, void *, void *, void *, int *);

TEST(amd_code_is_refused_while_queries_work) {
  static std::vector<char> bundle = amd_bundle();
  hipModule_t module;
  EXPECT_ERROR(hipErrorNoBinaryForGpu, hipModuleLoadData(&module, bundle.data()));
  Elf64_Ehdr elf = {{ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3}};
  elf.e_machine = 224;
  EXPECT_ERROR(hipErrorNoBinaryForGpu, hipModuleLoadData(&module, &elf));

  static struct {
    uint32_t magic, version;
    const void *bundle, *unused;
  } wrapper = {0x48495046, 1, bundle.data(), nullptr};
  __hipRegisterFunction(__hipRegisterFatBinary(&wrapper), &wrapper, "amd", "amd", -1, nullptr,
                        nullptr, nullptr, nullptr, nullptr);
  EXPECT_ERROR(hipErrorNoBinaryForGpu, hipLaunchKernel((const void *)&wrapper, 1, 1, nullptr));
  hipDeviceProp_t properties;
  OK(hipGetDeviceProperties(&properties, 0));
  Arguments arguments(1);
  store<<<1, 2>>>(1, arguments.out, 1);
  EXPECT(arguments.stored(2));
}

TEST(launches_with_events) {
  hipFunction_t function;
  OK(hipGetFuncBySymbol(&function, (const void *)store));
  hipEvent_t start, stop;
  OK(hipEventCreate(&start));
  OK(hipEventCreate(&stop));
  Arguments a(1), b(2), c(3), d(4);
  {
    Gate gate(nullptr);
    OK(hipExtModuleLaunchKernel(function, 8, 1, 1, 4, 1, 1, 0, nullptr, a.pointers, nullptr, start,
                                stop));
    EXPECT_ERROR(hipErrorNotReady, hipEventQuery(stop));
  }
  OK(hipHccModuleLaunchKernel(function, 6, 1, 1, 2, 1, 1, 0, nullptr, b.pointers, nullptr));
  OK(hipExtLaunchKernel((const void *)store, 1, 5, c.pointers, 0, nullptr, start, nullptr, 0));
  hipExtLaunchKernelGGL(store, 2, 2, 0, nullptr, nullptr, stop, 0, 4, d.out, 1);
  EXPECT(a.stored(8) && b.stored(6) && c.stored(5) && d.stored(4));
  float milliseconds = -1;
  OK(hipEventElapsedTime(&milliseconds, start, stop));
  EXPECT(milliseconds >= 0);
  EXPECT_ERROR(hipErrorInvalidValue, hipExtModuleLaunchKernel(function, 7, 1, 1, 4, 1, 1, 0,
                                                              nullptr, a.pointers, nullptr));
}

template <class T> __global__ void set_to(T *out, T value) { *out = value; }

TEST(the_arguments_of_an_extended_launch_pick_a_template) {
  short *out = device_zeros<short>(2);
  hipExtLaunchKernelGGL(set_to, 1, 1, 0, nullptr, nullptr, nullptr, 0, out, short(-7));
  hipExtLaunchKernelGGL(set_to<short>, 1, 1, 0, nullptr, nullptr, nullptr, 0, out + 1, short(9));
  EXPECT(download(out, 2) == std::vector<short>{-7, 9});
}

TEST(a_launch_in_three_calls) {
  Arguments arguments(2);
  OK(hipConfigureCall(1, 7));
  OK(hipSetupArgument(&arguments.offset, 8, 16));
  OK(hipSetupArgument(&arguments.scale, 1, 0));
  OK(hipSetupArgument(&arguments.out, 8, 8));
  OK(hipLaunchByPtr((const void *)store));
  EXPECT(arguments.stored(7));
  EXPECT_ERROR(hipErrorMissingConfiguration, hipLaunchByPtr((const void *)store));
}

TEST(cooperative_and_listed_launches) {
  hipFunction_t function;
  OK(hipGetFuncBySymbol(&function, (const void *)store));
  hipStream_t stream;
  OK(hipStreamCreate(&stream));
  Arguments a(1), b(2);
  OK(hipModuleLaunchCooperativeKernel(function, 1, 1, 1, 3, 1, 1, 0, stream, a.pointers));
  hipLaunchParams entry = {(void *)store, 1, 4, b.pointers, 0, stream};
  OK(hipExtLaunchMultiKernelMultiDevice(&entry, 1, 0));
  EXPECT(a.stored(3) && b.stored(4));
  OK(hipStreamDestroy(stream));
}

TEST(attributes_of_functions) {
  hipFuncAttributes attributes;
  OK(hipFuncGetAttributes(&attributes, store));
  EXPECT(attributes.maxThreadsPerBlock == 128 && attributes.sharedSizeBytes >= 128);
  EXPECT(std::string(hipKernelNameRefByPtr((const void *)store, nullptr)) == "store");
  hipFunction_t function;
  OK(hipGetFuncBySymbol(&function, (const void *)store));
  int value;
  OK(hipFuncGetAttribute(&value, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
  EXPECT(value == 128);

  OK(hipFuncSetAttribute(store, hipFuncAttributeMaxDynamicSharedMemorySize, 1024));
  OK(hipFuncSetAttribute(store, hipFuncAttributePreferredSharedMemoryCarveout, 50));
  OK(hipFuncGetAttributes(&attributes, store));
  EXPECT(attributes.maxDynamicSharedSizeBytes == 1024 && attributes.preferredShmemCarveout == 50);
  EXPECT_ERROR(hipErrorInvalidValue,
               hipFuncSetAttribute(store, hipFuncAttributeMaxDynamicSharedMemorySize, INT_MAX));
  EXPECT_ERROR(hipErrorInvalidValue,
               hipFuncSetAttribute(store, hipFuncAttributePreferredSharedMemoryCarveout, 101));
  OK(hipFuncSetCacheConfig(store, hipFuncCachePreferL1));
  OK(hipFuncSetSharedMemConfig((const void *)store, hipSharedMemBankSizeEightByte));
  EXPECT_ERROR(hipErrorInvalidValue, hipFuncSetCacheConfig(store, hipFuncCache_t(7)));
  EXPECT_ERROR(hipErrorInvalidDeviceFunction, hipFuncGetAttributes(&attributes, &value));
}

TEST(occupancy_of_a_module_function) {
  hipFunction_t function = store_of(load_own_module());
  int grid, block, blocks, expected_grid, expected_block, expected_blocks;
  OK(hipOccupancyMaxPotentialBlockSize(&expected_grid, &expected_block, store));
  OK(hipModuleOccupancyMaxPotentialBlockSize(&grid, &block, function, 0, 0));
  EXPECT(grid == expected_grid && block == expected_block && block <= 128);
  OK(hipModuleOccupancyMaxPotentialBlockSizeWithFlags(&grid, &block, function, 0, 64, 0));
  EXPECT(block > 0 && block <= 64);
  OK(hipOccupancyMaxPotentialBlockSizeVariableSMem(
      &grid, &block, store, [](int size) { return size > 32 ? size_t(1) << 30 : 0; }));
  EXPECT(grid > 0 && block == 32);

  OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&expected_blocks, store, 64, 0));
  OK(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, 64, 0));
  EXPECT(blocks == expected_blocks && blocks > 0);
  OK(hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, store, 256, 0, 0));
  EXPECT(blocks == 0);
  OK(hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, function, 64, 1 << 30,
                                                                 0));
  EXPECT(blocks == 0);
}
