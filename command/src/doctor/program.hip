// Prints the path of its runtime and, given no argument, runs a kernel.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <dlfcn.h>

__global__ void answer(int *out) { *out = 42; }

int main(int count, char **) {
  Dl_info runtime;
  if (dladdr(dlsym(RTLD_DEFAULT, "hipLaunchKernel"), &runtime))
    std::printf("runtime: %s\n", runtime.dli_fname);
  if (count > 1)
    return 0;
  int *out, seen = 0;
  if (hipMalloc(&out, sizeof *out) == hipSuccess) {
    answer<<<1, 1>>>(out);
    (void)hipMemcpy(&seen, out, sizeof seen, hipMemcpyDeviceToHost);
  }
  if (seen != 42)
    std::fprintf(stderr, "its kernel did not run: %s\n", hipGetErrorName(hipGetLastError()));
  return seen != 42;
}
