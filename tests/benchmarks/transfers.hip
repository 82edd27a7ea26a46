// Moving data between the host and the device: copies, and managed memory.
#include "bench.h"
using namespace bench;

static int element_count() { return size(1 << 12, 16 << 20, 16 << 20); }

// Times a copy each way, once a round trip has given back what went in.
static void time_copies(const char *up_row, const char *down_row, unsigned *host) {
  size_t count = element_count(), bytes = count * sizeof *host;
  void *device;
  OK(hipMalloc(&device, bytes));
  auto up = [&] { OK(hipMemcpy(device, host, bytes, hipMemcpyHostToDevice)); };
  auto down = [&] { OK(hipMemcpy(host, device, bytes, hipMemcpyDeviceToHost)); };
  for (size_t i = 0; i < count; ++i)
    host[i] = i;
  up();
  std::memset(host, 0, bytes);
  down();
  for (size_t i = 0; i < count; ++i)
    CHECK(host[i] == i);
  time_steps(up_row, size(1, 3, 4), up, bench::wait);
  time_steps(down_row, size(1, 3, 4), down, bench::wait);
  OK(hipFree(device));
}

BENCHMARK(copy, pinned_up_and_down) {
  unsigned *host;
  OK(hipHostMalloc(&host, element_count() * sizeof *host));
  time_copies("copy/pinned_up", "copy/pinned_down", host);
  OK(hipHostFree(host));
}

BENCHMARK(copy, pageable_up_and_down) {
  std::vector<unsigned> host(element_count());
  time_copies("copy/pageable_up", "copy/pageable_down", host.data());
}

__global__ void triad(float4 *out, const float4 *a, const float4 *b, float scale) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 x = a[i], y = b[i];
  out[i] = make_float4(x.x + scale * y.x, x.y + scale * y.y, x.z + scale * y.z, x.w + scale * y.w);
}

BENCHMARK(managed, triad_after_prefetch) {
  int count = element_count();
  float *arrays[3];
  for (float *&array : arrays) {
    OK(hipMallocManaged(&array, count * sizeof(float)));
    for (int i = 0; i < count; ++i)
      array[i] = random_float();
    OK(hipMemPrefetchAsync(array, count * sizeof(float), 0, nullptr));
  }
  auto vectors = [&](int index) { return reinterpret_cast<float4 *>(arrays[index]); };
  auto launch = [&] { triad<<<count / 4 / 256, 256>>>(vectors(0), vectors(1), vectors(2), 3); };
  time_steps(row, size(1, 3, 20), launch, bench::wait);
  spot_check(count, [&](int i) { CHECK(near(arrays[0][i], arrays[1][i] + 3 * arrays[2][i])); });
  for (float *array : arrays)
    OK(hipFree(array));
}
