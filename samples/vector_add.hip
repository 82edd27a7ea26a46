// Adds two vectors on the device, and checks the sums on the host.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

static void check(hipError_t error) {
  if (error != hipSuccess) {
    std::fprintf(stderr, "HIP error: %s\n", hipGetErrorString(error));
    std::exit(1);
  }
}

__global__ void add(const float *a, const float *b, float *sum, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    sum[i] = a[i] + b[i];
}

int main() {
  hipDeviceProp_t device;
  check(hipGetDeviceProperties(&device, 0));

  const int count = 1'000'000, block = 256;
  const size_t bytes = count * sizeof(float);
  std::vector<float> a(count), b(count), sum(count);
  for (int i = 0; i < count; ++i) {
    a[i] = i;
    b[i] = 2 * i;
  }

  float *device_a, *device_b, *device_sum;
  check(hipMalloc(&device_a, bytes));
  check(hipMalloc(&device_b, bytes));
  check(hipMalloc(&device_sum, bytes));
  check(hipMemcpy(device_a, a.data(), bytes, hipMemcpyHostToDevice));
  check(hipMemcpy(device_b, b.data(), bytes, hipMemcpyHostToDevice));

  add<<<(count + block - 1) / block, block>>>(device_a, device_b, device_sum, count);
  check(hipGetLastError());

  check(hipMemcpy(sum.data(), device_sum, bytes, hipMemcpyDeviceToHost));
  for (float *memory : {device_a, device_b, device_sum})
    check(hipFree(memory));

  int wrong = 0;
  for (int i = 0; i < count; ++i)
    wrong += sum[i] != a[i] + b[i];
  std::printf("Added %d pairs on %s: %d wrong\n", count, device.name, wrong);
  return wrong != 0;
}
