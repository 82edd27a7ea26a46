#pragma once
#include <hip/hip_runtime.h>

// Runs one thread, and gives what it stored, or -1 after an error.
template <class... Arguments>
int result_of(void (*kernel)(int *, Arguments...), Arguments... arguments) {
  int *memory = nullptr, result = -1;
  if (hipMalloc(&memory, sizeof(int)) != hipSuccess)
    return -1;
  kernel<<<1, 1>>>(memory, arguments...);
  bool worked = hipGetLastError() == hipSuccess &&
                hipMemcpy(&result, memory, sizeof(int), hipMemcpyDeviceToHost) == hipSuccess;
  return hipFree(memory) == hipSuccess && worked ? result : -1;
}
