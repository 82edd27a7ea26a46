// A forked child's exit, where a driver's static destructor waits for a thread of the parent's.
// cuda: no, it tests what Rosehip does about its drivers
// only: intel-c, the guard lies above the drivers
#include "child.h"

#include <dlfcn.h>
#include <utility>

static void (*driver_destructor)();

// Plants the destructor as the first driver is loaded.
extern "C" void *dlopen(const char *file, int flags) noexcept {
  if (driver_destructor && file && std::strstr(file, "libOpenCL"))
    std::atexit(std::exchange(driver_destructor, nullptr));
  return reinterpret_cast<decltype(&dlopen)>(dlsym(RTLD_NEXT, "dlopen"))(file, flags);
}

static unsigned stuck_seconds;

static Ending exit_in_a_child(unsigned seconds) {
  // With no work begun, no thread of the real driver can hold a lock at the fork.
  int devices;
  OK(hipGetDeviceCount(&devices));
  Child child([=] {
    stuck_seconds = seconds;
    std::printf("buffered.");
    std::exit(7);
  });
  Ending ending = child.wait();
  EXPECT(WIFEXITED(ending.status) && WEXITSTATUS(ending.status) == 7 && ending.says("buffered."));
  return ending;
}

static void linger_and_say_so() {
  sleep(stuck_seconds);
  std::printf("returned.");
}

TEST_ALONE(a_stuck_destructor_of_a_driver_is_left_behind) {
  driver_destructor = linger_and_say_so;
  EXPECT(!exit_in_a_child(60).says("returned."));
}

TEST_ALONE(a_slow_handler_of_the_program_is_not) {
  EXPECT(std::atexit(linger_and_say_so) == 0);
  EXPECT(exit_in_a_child(6).says("returned."));
}
