/* A C program that knows only ROCm's interface. With the path of a code object it needs no hiprtc,
 * and so no compiler where it runs. */
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#include <stdio.h>
#include <string.h>

#define EXPECT(condition)                                                                          \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      printf("line %d: %s\n", __LINE__, #condition);                                               \
      exit(1);                                                                                     \
    }                                                                                              \
  } while (0)
#define OK(call) EXPECT((call) == 0)

enum { COUNT = 1024, BLOCK = 64 };

static hipModule_t compile(void) {
  const char *source = "extern \"C\" __global__ void scale(int *values, int factor) {"
                       "  values[blockIdx.x * blockDim.x + threadIdx.x] *= factor; }";
  hiprtcProgram program;
  hipModule_t module;
  size_t size;
  OK(hiprtcCreateProgram(&program, source, "scale.hip", 0, NULL, NULL));
  OK(hiprtcCompileProgram(program, 0, NULL));
  OK(hiprtcGetCodeSize(program, &size));
  char *code = malloc(size);
  OK(hiprtcGetCode(program, code));
  OK(hiprtcDestroyProgram(&program));
  OK(hipModuleLoadData(&module, code));
  free(code);
  return module;
}

int main(int count, char **arguments) {
  hipDeviceProp_t device;
  OK(hipGetDeviceProperties(&device, 0));
  EXPECT(strlen(device.name) > 0 && device.warpSize == 32 && device.totalGlobalMem > 0);
  EXPECT(hipSetDevice(-1) == hipErrorInvalidDevice && hipGetLastError() == hipErrorInvalidDevice);

  hipModule_t module;
  hipFunction_t scale;
  if (count > 1)
    OK(hipModuleLoad(&module, arguments[1]));
  else
    module = compile();
  OK(hipModuleGetFunction(&scale, module, "scale"));

  int *host, factor = 3;
  void *memory;
  hipStream_t stream;
  hipEvent_t done;
  OK(hipHostMalloc((void **)&host, COUNT * sizeof(int), 0));
  OK(hipMalloc(&memory, COUNT * sizeof(int)));
  OK(hipStreamCreate(&stream));
  OK(hipEventCreate(&done));
  for (int i = 0; i < COUNT; ++i)
    host[i] = i;
  void *parameters[] = {&memory, &factor};
  OK(hipMemcpyAsync(memory, host, COUNT * sizeof(int), hipMemcpyHostToDevice, stream));
  OK(hipModuleLaunchKernel(scale, COUNT / BLOCK, 1, 1, BLOCK, 1, 1, 0, stream, parameters, NULL));
  OK(hipMemcpyAsync(host, memory, COUNT * sizeof(int), hipMemcpyDeviceToHost, stream));
  OK(hipEventRecord(done, stream));
  OK(hipEventSynchronize(done));
  for (int i = 0; i < COUNT; ++i)
    EXPECT(host[i] == 3 * i);

  OK(hipEventDestroy(done));
  OK(hipStreamDestroy(stream));
  OK(hipFree(memory));
  OK(hipHostFree(host));
  OK(hipModuleUnload(module));
  printf("The C client passed on %s\n", device.name);
}
