// The frame of the test that declared.awk writes.
#include "everything.h"
#include "suite.h"

struct Slot {
  char result[32];
  int reached;
};

#define PARAMETERS Slot *slots, char *scratch, int one

// Numbers are 1, in a way that the compiler cannot see. All else comes from the scratch memory.
template <class T> __device__ T argument(char *scratch, int one) {
  if constexpr (std::is_arithmetic<T>())
    return static_cast<T>(one);
  else if constexpr (std::is_pointer<T>())
    return reinterpret_cast<T>(scratch);
  else
    return *reinterpret_cast<std::remove_reference_t<T> *>(scratch);
}

template <class T> __device__ void keep(Slot &slot, T result) {
  memcpy(slot.result, &result, sizeof result);
  slot.reached = 1;
}

inline void run(std::vector<void (*)(PARAMETERS)> kernels, int calls) {
  // So many that a dump which is no longer understood cannot pass.
  EXPECT(calls > 1000);
  Slot *slots = device_zeros<Slot>(calls);
  for (auto kernel : kernels) {
    kernel<<<1, 1>>>(slots, device_zeros<char>(256), 1);
    OK(hipGetLastError());
  }
  for (Slot slot : download(slots, calls))
    EXPECT(slot.reached);
}
