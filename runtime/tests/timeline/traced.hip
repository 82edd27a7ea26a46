// The program that main.rs traces. Its argument chooses what it does.
#include "../../../samples/hip_check.h"

#include <atomic>
#include <cassert>
#include <chrono>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

template <int rounds> __global__ void churn(unsigned *value) {
  unsigned state = *value;
  for (int round = 0; round < rounds; ++round)
    state = state * state + (state >> 7) + 1;
  *value = state;
}

__global__ void odd_name(unsigned *value) asm("say \"hi\", \\ é");
__global__ void odd_name(unsigned *value) { ++*value; }

__global__ void fail(unsigned *value) { assert(!value); }

constexpr int long_rounds = 5'000'000;
static unsigned *value;

// Its calls come after the main thread's thread-locals are gone.
static struct FreeAtExit {
  ~FreeAtExit() { (void)hipFree(value); }
} free_at_exit;

static std::atomic<bool> is_queued;

static void nap(void *) {
  do
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  while (!is_queued);
}

static void everything() {
  hipStream_t first, second;
  hipEvent_t start, stop;
  HIP_CHECK(hipStreamCreate(&first));
  HIP_CHECK(hipStreamCreate(&second));
  HIP_CHECK(hipEventCreate(&start));
  HIP_CHECK(hipEventCreate(&stop));
  unsigned host = 3;
  HIP_CHECK(hipMemcpy(value, &host, 4, hipMemcpyHostToDevice));
  churn<long_rounds><<<1, 1>>>(value);
  HIP_CHECK(hipDeviceSynchronize());

  // The host function lets all of this be queued before any of it runs.
  HIP_CHECK(hipLaunchHostFunc(first, nap, nullptr));
  HIP_CHECK(hipEventRecord(start, first));
  churn<long_rounds><<<1, 1, 0, first>>>(value);
  HIP_CHECK(hipEventRecord(stop, first));
  HIP_CHECK(hipStreamWaitEvent(second, stop, 0));
  odd_name<<<3, 1, 0, second>>>(value);
  is_queued = true;
  std::thread([&] { HIP_CHECK(hipMemcpy(&host, value, 4, hipMemcpyDeviceToHost)); }).join();
  float milliseconds;
  HIP_CHECK(hipEventElapsedTime(&milliseconds, start, stop));
  std::printf("%f\n", milliseconds);
}

// Launches behind a host function that only this thread can end.
static void behind_gate() {
  static std::atomic<bool> is_open;
  const auto wait = [](void *) {
    while (!is_open)
      std::this_thread::yield();
  };
  churn<1><<<1, 1>>>(value);
  HIP_CHECK(hipDeviceSynchronize());
  HIP_CHECK(hipLaunchHostFunc(0, wait, nullptr));
  for (int launch = 0; launch < 5000; ++launch)
    churn<1><<<1, 1>>>(value);
  is_open = true;
}

static void blocking() {
  churn<long_rounds><<<1, 1>>>(value);
  std::printf("%s\n", hipGetErrorName(hipStreamQuery(0)));
  fail<<<1, 1>>>(value);
  std::printf("%s\n", hipGetErrorName(hipGetLastError()));
}

static void children(char *self) {
  for (bool runs_again : {false, true}) {
    if (fork() == 0)
      std::exit(runs_again ? execl(self, self, "none", nullptr) : 0);
    wait(nullptr);
  }
}

int main(int, char **arguments) {
  HIP_CHECK(hipMalloc(&value, 4));
  HIP_CHECK(hipMemset(value, 0, 4));
  const std::string mode = arguments[1];
  if (mode == "everything")
    everything();
  if (mode == "behind-gate")
    behind_gate();
  if (mode == "blocking")
    blocking();
  if (mode == "children")
    children(arguments[0]);
  if (mode == "hang")
    pause();
}
