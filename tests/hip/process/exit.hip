// The end of a process that has work pending, or that calls HIP on its way out.
// cuda: no, CUDA promises nothing at exit
// Level Zero's validation layer would count all that a forked child has as leaked.
// env: ZE_ENABLE_VALIDATION_LAYER=0
#include "child.h"

#include <thread>

// Leaves a kernel's first launch, and the printing of its result, to the exit.
static void leave_work_pending() {
  int *digits = pinned_zeros<int>(1);
  hipStream_t first, second;
  OK(hipStreamCreateWithFlags(&first, hipStreamNonBlocking));
  OK(hipStreamCreateWithFlags(&second, hipStreamNonBlocking));
  append<<<1, 1, 0, first>>>(digits, 1);
  OK(hipLaunchHostFunc(first, append_on_host<2>, digits));
  follow(second, first);
  OK(hipStreamDestroy(first));
  append<<<1, 1, 0, second>>>(digits, 3);
  OK(hipLaunchHostFunc(second, print_digits, digits));
}

TEST_ALONE(pending_work_finishes_beside_an_open_capture) {
  Child child([] {
    leave_work_pending();
    OK(hipStreamBeginCapture(hipStreamPerThread, hipStreamCaptureModeGlobal));
    OK(hipLaunchHostFunc(hipStreamPerThread, [](void *) { std::abort(); }, nullptr));
  });
  EXPECT(child.succeeds().says("digits 123."));
}

TEST_ALONE(pending_work_finishes_when_another_thread_calls_exit) {
  Child child([] {
    std::thread([] {
      leave_work_pending();
      std::exit(0);
    }).join();
  });
  EXPECT(child.succeeds().says("digits 123."));
}

// It has neither started the runtime nor launched a kernel, and the build is under way.
TEST_ALONE(pending_work_finishes_when_a_thread_answers_an_error_with_exit) {
  Child child([] {
    setenv("POCL_KERNEL_CACHE", "0", 1);
    setenv("ROSEHIP_CACHE_SIZE", "0", 1);
    leave_work_pending();
    usleep(100'000);
    std::thread([] {
      if (hipSetDevice(-1) != hipSuccess)
        std::exit(0);
    }).join();
    std::abort();
  });
  EXPECT(child.succeeds().says("digits 123."));
}

// A driver's compiler adds static destructors all through its first build, so the delay varies.
TEST_ALONE(pending_work_finishes_when_a_thread_that_is_new_to_hip_calls_exit) {
  for (int delay_ms : {5, 40, 150}) {
    Child child([=] {
      setenv("POCL_KERNEL_CACHE", "0", 1);
      setenv("ROSEHIP_CACHE_SIZE", "0", 1);
      leave_work_pending();
      usleep(delay_ms * 1000);
      std::thread([] { std::exit(0); }).join();
    });
    EXPECT(child.succeeds().says("digits 123."));
  }
}

__global__ void read_clock(long long *time) { *time = wall_clock64(); }

TEST_ALONE(the_clock_of_kernels_stops_before_the_driver_ends) {
  Child([] {
    lingers = true;
    // The runtime's threads inherit this, and so are still asleep when the exit begins.
    prctl(PR_SET_TIMERSLACK, 200'000'000);
    long long *time = device_zeros<long long>(1);
    read_clock<<<1, 1>>>(time);
    EXPECT(download(time, 1)[0] > 0);
  }).succeeds();
}

TEST_ALONE(a_host_function_can_call_exit) {
  Child child([] {
    lingers = true;
    int *digits = pinned_zeros<int>(1);
    append<<<1, 1>>>(digits, 4);
    OK(hipLaunchHostFunc(nullptr, print_digits, digits));
    OK(hipLaunchHostFunc(nullptr, [](void *) { std::exit(0); }, nullptr));
    (void)hipDeviceSynchronize();
    std::abort();
  });
  EXPECT(child.succeeds().says("digits 4."));
}

__global__ void say_hello() { printf("hello\n"); }

TEST_ALONE(other_threads_may_still_be_making_calls) {
  if (!std::strcmp(suite::configuration(), "level-zero"))
    SKIP("the test driver's threads outlive the OpenCL runtime that they use");
  Child([] {
    lingers = true;
    run_a_kernel();
    // Each wait then looks into the memory that kernels print to.
    say_hello<<<1, 1>>>();
    OK(hipDeviceSynchronize());
    static std::atomic<int> rounds;
    static auto works = [](hipError_t status) {
      EXPECT(status == hipSuccess || status == hipErrorDeinitialized);
      return status == hipSuccess;
    };
    for (int thread = 0; thread < 4; ++thread)
      std::thread([] {
        for (;; ++rounds) {
          hipStream_t stream;
          int *digits;
          if (!works(hipStreamCreate(&stream)) || !works(hipMalloc(&digits, sizeof(int))))
            continue;
          works(hipMemsetAsync(digits, 0, sizeof(int), stream));
          append<<<1, 1, 0, stream>>>(digits, 0);
          works(hipStreamDestroy(stream));
          works(hipFree(digits));
        }
      }).detach();
    EXPECT(eventually([] { return rounds > 20; }));
  }).succeeds();
}

// It is made before the runtime starts, so it is destroyed after all that the drivers registered.
static struct Late {
  ~Late() {
    if (work)
      work();
  }
  void (*work)();
} late;

TEST_ALONE(a_static_destructor_can_destroy_every_kind_of_handle) {
  static hipStream_t stream;
  static hipEvent_t event;
  static hipGraph_t graph;
  static hipGraphExec_t exec;
  static int *pooled, *digits;
  late.work = [] {
    OK(hipEventSynchronize(event));
    EXPECT(download(pooled, 1)[0] == 5);
    OK(hipFreeAsync(pooled, stream));
    OK(hipEventRecord(event, stream));
    OK(hipStreamSynchronize(stream));
    OK(hipGraphExecDestroy(exec));
    OK(hipGraphDestroy(graph));
    OK(hipEventDestroy(event));
    OK(hipStreamDestroy(stream));
    OK(hipHostFree(digits));
    OK(hipDeviceReset());
  };
  digits = pinned_zeros<int>(1);
  OK(hipStreamCreate(&stream));
  OK(hipEventCreate(&event));
  OK(hipMallocAsync(&pooled, sizeof(int), stream));
  OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  OK(hipMemsetAsync(pooled, 0, sizeof(int), stream));
  append<<<1, 1, 0, stream>>>(pooled, 5);
  OK(hipStreamEndCapture(stream, &graph));
  OK(hipGraphInstantiateWithFlags(&exec, graph, 0));
  OK(hipGraphLaunch(exec, stream));
  OK(hipEventRecord(event, stream));
}

// Where a driver can no longer launch, it must say so.
static void launch_and_copy_late() {
  int *digits = upload(std::vector<int>{4});
  append<<<1, 1>>>(digits, 2);
  hipError_t status = hipGetLastError();
  if (status == hipSuccess)
    status = hipDeviceSynchronize();
  EXPECT(status == hipSuccess || status == hipErrorDeinitialized);
  EXPECT(download(digits, 1)[0] == (status == hipSuccess ? 42 : 4));
  OK(hipFree(digits));
}

TEST_ALONE(a_static_destructor_can_make_the_first_call) { late.work = launch_and_copy_late; }

TEST_ALONE(a_static_destructor_gets_its_error_message) {
  Ending ending = Child([] {
                    late.work = [] { EXPECT(hipDestroyExternalMemory(&late) != hipSuccess); };
                    run_a_kernel();
                    EXPECT(hipGraphicsMapResources(0, nullptr) != hipSuccess);
                  }).succeeds();
  EXPECT(ending.says("error: hipGraphicsMapResources") &&
         ending.says("error: hipDestroyExternalMemory"));
}

TEST_ALONE(an_exit_handler_can_call) {
  OK(hipFree(device_zeros<int>(1)));
  EXPECT(std::atexit(launch_and_copy_late) == 0);
}

TEST(a_thread_local_destructor_can_use_the_threads_stream) {
  struct Last {
    ~Last() {
      append<<<1, 1, 0, hipStreamPerThread>>>(digits, 2);
      OK(hipGetLastError());
      OK(hipStreamSynchronize(hipStreamPerThread));
    }
    int *digits;
  };
  int *digits = pinned_zeros<int>(1);
  std::thread([=] {
    thread_local Last last{digits};
    append<<<1, 1, 0, hipStreamPerThread>>>(digits, 1);
  }).join();
  EXPECT(*digits == 12);
}
