// Shared by the acceptance programs: each prints PASS and exits 0, or names the failed line.
#pragma once
#include <hip/hip_runtime.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

#define EXPECT(condition)                                                                          \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      std::printf("FAIL %s:%d: %s\n", __FILE__, __LINE__, #condition);                             \
      std::fflush(stdout);                                                                         \
      std::_Exit(1);                                                                               \
    }                                                                                              \
  } while (0)
#define OK(call) EXPECT((call) == hipSuccess)

template <class T> T *device_zeros(size_t count) {
  T *memory = nullptr;
  OK(hipMalloc(&memory, count * sizeof(T)));
  OK(hipMemset(memory, 0, count * sizeof(T)));
  OK(hipDeviceSynchronize());
  return memory;
}

template <class T> std::vector<T> download(const T *memory, size_t count) {
  std::vector<T> host(count);
  OK(hipMemcpy(host.data(), memory, count * sizeof(T), hipMemcpyDeviceToHost));
  return host;
}

// Holds a stream until open(). A call that waits for the held stream makes the gate time out.
class Gate {
public:
  explicit Gate(hipStream_t stream) { OK(hipLaunchHostFunc(stream, hold, this)); }
  void open() { opened_ = true; }

private:
  static void hold(void *gate) {
    auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
    while (!static_cast<Gate *>(gate)->opened_) {
      bool host_is_not_blocked = std::chrono::steady_clock::now() < deadline;
      EXPECT(host_is_not_blocked);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
  std::atomic<bool> opened_{false};
};

inline int pass() {
  OK(hipDeviceSynchronize());
  std::puts("PASS");
  return 0;
}
