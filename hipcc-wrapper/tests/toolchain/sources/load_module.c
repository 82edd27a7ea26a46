#include <hip/hip_runtime_api.h>
#include <stdio.h>

int main(int count, char **arguments) {
  hipModule_t module;
  hipFunction_t kernel;
  void *memory;
  int value = 7, result;
  void *parameters[] = {&memory, &value};
  if (count != 2 || hipModuleLoad(&module, arguments[1]) ||
      hipModuleGetFunction(&kernel, module, "compute") || hipMalloc(&memory, sizeof(int)) ||
      hipModuleLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, parameters, NULL) ||
      hipMemcpy(&result, memory, sizeof(int), hipMemcpyDeviceToHost))
    return 1;
  printf("%d\n", result);
}
