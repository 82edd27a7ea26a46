// Gives each step of a pipeline scratch memory in stream order. The host never waits, and the pool
// serves every step from the same block.
#include "hip_check.h"

#include <cstdint>

__global__ void spread(unsigned *scratch, unsigned value) {
  scratch[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

__global__ void gather(const unsigned *scratch, unsigned *totals) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  totals[i] += scratch[i];
}

int main() {
  const unsigned count = 1 << 16, steps = 100;
  const size_t bytes = count * sizeof(unsigned);
  hipStream_t stream;
  HIP_CHECK(hipStreamCreate(&stream));

  // By default a pool gives its unused memory back at each synchronisation.
  hipMemPool_t pool;
  uint64_t keep_all = UINT64_MAX, reserved;
  HIP_CHECK(hipDeviceGetDefaultMemPool(&pool, 0));
  HIP_CHECK(hipMemPoolSetAttribute(pool, hipMemPoolAttrReleaseThreshold, &keep_all));

  unsigned *totals, *scratch, last;
  HIP_CHECK(hipMallocAsync(&totals, bytes, stream));
  HIP_CHECK(hipMemsetAsync(totals, 0, bytes, stream));
  for (unsigned step = 1; step <= steps; ++step) {
    HIP_CHECK(hipMallocAsync(&scratch, bytes, stream));
    spread<<<count / 256, 256, 0, stream>>>(scratch, step);
    gather<<<count / 256, 256, 0, stream>>>(scratch, totals);
    HIP_CHECK(hipGetLastError());
    HIP_CHECK(hipFreeAsync(scratch, stream));
  }
  HIP_CHECK(hipMemcpyAsync(&last, totals + count - 1, sizeof last, hipMemcpyDeviceToHost, stream));
  HIP_CHECK(hipFreeAsync(totals, stream));
  HIP_CHECK(hipStreamSynchronize(stream));

  HIP_CHECK(hipMemPoolGetAttribute(pool, hipMemPoolAttrReservedMemHigh, &reserved));
  std::printf("%u steps of %zu KiB each needed %zu KiB at most; the total is %u\n", steps,
              bytes >> 10, size_t(reserved >> 10), last);
  HIP_CHECK(hipStreamDestroy(stream));
  return last != steps * (steps + 1) / 2;
}
