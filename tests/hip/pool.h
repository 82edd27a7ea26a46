// A pool of stream-ordered memory, for tests.
#pragma once
#include "suite.h"

#include <cstdint>

static const size_t mib = 1 << 20;
// CUDA's pools grow by 32 MiB, so blocks of that size leave no room beside them in either.
static const size_t block = 32 * mib;

struct Pool {
  explicit Pool(size_t max_bytes = 0) {
    hipMemPoolProps properties = {};
    properties.allocType = hipMemAllocationTypePinned;
    properties.location = {hipMemLocationTypeDevice, 0};
    properties.maxSize = max_bytes;
    OK(hipMemPoolCreate(&handle, &properties));
  }
  Pool(const Pool &) = delete;
  ~Pool() { OK(hipMemPoolDestroy(handle)); }

  int *allocate(size_t bytes, hipStream_t stream) const {
    void *memory;
    OK(hipMallocFromPoolAsync(&memory, bytes, handle, stream));
    return static_cast<int *>(memory);
  }
  // Leaves one freed block in the pool.
  int *cycle(hipStream_t stream) const {
    int *memory = allocate(block, stream);
    OK(hipMemsetAsync(memory, 0, 4, stream));
    OK(hipFreeAsync(memory, stream));
    return memory;
  }
  uint64_t get(hipMemPoolAttr attribute) const {
    uint64_t value = 0;
    OK(hipMemPoolGetAttribute(handle, attribute, &value));
    return value;
  }
  void set(hipMemPoolAttr attribute, uint64_t value) const {
    OK(hipMemPoolSetAttribute(handle, attribute, &value));
  }

  hipMemPool_t handle;
};
