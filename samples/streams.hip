// Overlaps copies with kernels by giving each chunk of an array its own stream, and times the
// whole.
#include "hip_check.h"

__global__ void square(unsigned *values) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] *= values[i];
}

int main() {
  const unsigned stream_count = 4, chunk = 1 << 18, count = stream_count * chunk;
  const size_t chunk_bytes = chunk * sizeof(unsigned);

  // Only copies from and to pinned memory are fully asynchronous.
  unsigned *host, *device;
  HIP_CHECK(hipHostMalloc(&host, count * sizeof(unsigned), hipHostMallocDefault));
  HIP_CHECK(hipMalloc(&device, count * sizeof(unsigned)));
  for (unsigned i = 0; i < count; ++i)
    host[i] = i;

  hipStream_t streams[stream_count];
  for (hipStream_t &stream : streams)
    HIP_CHECK(hipStreamCreate(&stream));
  hipEvent_t start, stop;
  HIP_CHECK(hipEventCreate(&start));
  HIP_CHECK(hipEventCreate(&stop));

  // The null stream's events come before and after the work of all these streams.
  HIP_CHECK(hipEventRecord(start));
  for (unsigned i = 0; i < stream_count; ++i) {
    unsigned *on_host = host + i * chunk, *on_device = device + i * chunk;
    HIP_CHECK(hipMemcpyAsync(on_device, on_host, chunk_bytes, hipMemcpyHostToDevice, streams[i]));
    square<<<chunk / 256, 256, 0, streams[i]>>>(on_device);
    HIP_CHECK(hipGetLastError());
    HIP_CHECK(hipMemcpyAsync(on_host, on_device, chunk_bytes, hipMemcpyDeviceToHost, streams[i]));
  }
  HIP_CHECK(hipEventRecord(stop));
  HIP_CHECK(hipEventSynchronize(stop));

  float milliseconds;
  HIP_CHECK(hipEventElapsedTime(&milliseconds, start, stop));
  unsigned wrong = 0;
  for (unsigned i = 0; i < count; ++i)
    wrong += host[i] != i * i;
  std::printf("Squared %u values on %u streams in %.2f ms: %u wrong\n", count, stream_count,
              milliseconds, wrong);

  for (hipStream_t stream : streams)
    HIP_CHECK(hipStreamDestroy(stream));
  for (hipEvent_t event : {start, stop})
    HIP_CHECK(hipEventDestroy(event));
  HIP_CHECK(hipFree(device));
  HIP_CHECK(hipHostFree(host));
  return wrong != 0;
}
