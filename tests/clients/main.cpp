#include <hip/hip_runtime_api.h>

void sum_thread_ids(int *total, int threads);

int main() {
  int *memory = nullptr, total = 0;
  if (hipMalloc(&memory, sizeof total) || hipMemset(memory, 0, sizeof total))
    return 1;
  sum_thread_ids(memory, 100);
  return hipMemcpy(&total, memory, sizeof total, hipMemcpyDeviceToHost) || total != 4950;
}
