// Runs part of a case in a child process. A child that uses HIP needs a parent that has not, so
// such a case is a TEST_ALONE.
#pragma once
#include "order.h"

#include <csignal>
#include <string>
#include <sys/prctl.h>
#include <sys/wait.h>

struct Ending {
  bool says(const char *part) const { return output.find(part) != output.npos; }
  bool died_of(int signal) const { return WIFSIGNALED(status) && WTERMSIG(status) == signal; }

  int status;
  std::string output;
};

class Child {
public:
  // The child leaves as if `body` were its main().
  template <class Body> explicit Child(Body body) {
    int ends[2];
    std::fflush(nullptr);
    EXPECT(pipe(ends) == 0 && (id_ = fork()) >= 0);
    if (id_ == 0) {
      // One that hangs must not outlive the case.
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      dup2(ends[1], STDOUT_FILENO);
      dup2(ends[1], STDERR_FILENO);
      body();
      std::exit(0);
    }
    close(ends[1]);
    output_ = ends[0];
  }

  void kill() const { EXPECT(::kill(id_, SIGKILL) == 0); }

  Ending wait() const {
    Ending ending;
    char piece[4096];
    for (ssize_t size; (size = read(output_, piece, sizeof piece)) > 0;)
      ending.output.append(piece, size);
    close(output_);
    EXPECT(waitpid(id_, &ending.status, 0) == id_);
    std::printf("a child ended with status %#x: %s\n", ending.status, ending.output.c_str());
    return ending;
  }

  Ending succeeds() const {
    Ending ending = wait();
    EXPECT(ending.status == 0 && !ending.says("panicked"));
    return ending;
  }

private:
  pid_t id_;
  int output_;
};

// Gives other threads time to meet the drivers' shutdown.
static bool lingers;

// A handler that is added this late runs after the destructors of every library.
__attribute__((destructor)) static void linger() {
  if (lingers)
    on_exit([](int, void *) { usleep(300'000); }, nullptr);
}

inline void print_digits(void *digits) { std::printf("digits %d.\n", *static_cast<int *>(digits)); }

inline void run_a_kernel() {
  int *digits = pinned_zeros<int>(1);
  append<<<1, 1>>>(digits, 7);
  OK(hipGetLastError());
  OK(hipDeviceSynchronize());
  EXPECT(*digits == 7);
}
