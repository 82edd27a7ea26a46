// cuda: no, it tests Rosehip's settings, and what its drivers do to a process
// The settings, the kernel cache, exit, signals and fork. Most cases run this program again.
#include "order.h"

#include <csignal>
#include <filesystem>
#include <pthread.h>
#include <string>
#include <sys/wait.h>

namespace fs = std::filesystem;

static int appended(int digit) {
  int *digits = pinned_zeros<int>(1);
  append<<<1, 1>>>(digits, digit);
  OK(hipGetLastError());
  OK(hipDeviceSynchronize());
  return *digits;
}

// With QUERY set, the program only names its device, from a static constructor.
static struct Early {
  Early() {
    if (!std::getenv("QUERY"))
      return;
    hipDeviceProp_t properties;
    hipError_t status = hipGetDeviceProperties(&properties, 0);
    std::printf("%s on %s\n", hipGetErrorName(status), status ? "nothing" : properties.name);
    EXPECT(status != hipSuccess || download(upload(std::vector<int>{3}), 1)[0] == 3);
    std::exit(0);
  }
} early;

// Other cases run this one under other settings.
TEST(a_kernel_runs) { EXPECT(appended(7) == 7); }

static std::string output_of(const std::string &settings, bool succeeds = true) {
  OK(setenv("SELF", fs::read_symlink("/proc/self/exe").c_str(), 1));
  FILE *pipe = popen(("ROSEHIP_DUMP= " + settings + " \"$SELF\" a_kernel_runs 2>&1").c_str(), "r");
  std::string text;
  for (int letter; (letter = std::fgetc(pipe)) != EOF;)
    text +=
        letter == '@' ? ' ' : char(letter); // The runner must not take the child's cases for ours.
  std::printf("%s: %s", settings.c_str(), text.c_str());
  EXPECT((pclose(pipe) == 0) == succeeds);
  return text;
}

static bool says(const std::string &text, std::initializer_list<std::string> parts) {
  for (const std::string &part : parts)
    if (text.find(part) == std::string::npos)
      return false;
  return true;
}

static std::vector<fs::path> files_in(const char *folder, const std::string &ending) {
  std::vector<fs::path> found;
  for (const auto &entry : fs::recursive_directory_iterator(folder))
    if (entry.path().extension() == ending)
      found.push_back(entry.path());
  return found;
}

// The settings act above the drivers, and each child costs a driver's start.
static void only_on_the_quick_drivers() {
  std::string configuration = suite::configuration();
  if (configuration != "intel-spirv" && configuration != "gpu" && configuration != "")
    SKIP("the settings are tested on one CPU driver and on the GPU");
}

TEST(settings_choose_the_device_or_list_what_is_known) {
  only_on_the_quick_drivers();
  hipDeviceProp_t properties;
  OK(hipGetDeviceProperties(&properties, 0));
  std::string name = properties.name, shouted = name.substr(0, 8);
  for (char &letter : shouted)
    letter = char(std::toupper(letter));
  auto query = [](const std::string &setting) { return output_of("QUERY=1 " + setting); };
  EXPECT(says(query("ROSEHIP_DEVICE=' " + shouted +
                    "' HIP_VISIBLE_DEVICES='0, 9' "
                    "ROSEHIP_BACKEND=OpenCL ROSEHIP_LOG=loud"),
              {"hipSuccess on " + name, "`loud`", "warn, info, debug"}));
  EXPECT(says(query("ROSEHIP_DEVICE=abacus"), {"hipErrorNoDevice", "`abacus`", name}));
  EXPECT(says(query("HIP_VISIBLE_DEVICES=-1"), {"hipErrorNoDevice", "HIP_VISIBLE_DEVICES"}));
  EXPECT(says(query("ROSEHIP_BACKEND=metal"), {"hipErrorNotInitialized", "opencl and level-zero"}));
  EXPECT(says(query("OCL_ICD_FILENAMES= OCL_ICD_VENDORS=\"$PWD/none\" ROSEHIP_BACKEND=opencl"),
              {"hipErrorNoDevice", "install"}));
}

TEST(the_cache_serves_only_what_was_built_the_same_way) {
  only_on_the_quick_drivers();
  auto is_compiled = [](const std::string &settings) {
    std::string text = output_of("ROSEHIP_LOG=debug ROSEHIP_CACHE_DIR='caché dir' " + settings);
    return says(text, {"is being compiled"});
  };
  EXPECT(is_compiled("") && !is_compiled(""));
  for (const fs::path &entry : files_in("caché dir", ".rosehip-kernel"))
    fs::resize_file(entry, fs::file_size(entry) / 2);
  EXPECT(is_compiled(""));
  EXPECT(is_compiled("ROSEHIP_MATH=contract=off"));
  EXPECT(is_compiled("ROSEHIP_CACHE_SIZE=0"));
  EXPECT(is_compiled("ROSEHIP_JIT_FLAGS=-w"));
}

TEST(a_dump_shows_the_forced_route_and_the_compilers_flags) {
  only_on_the_quick_drivers();
  std::string text = output_of("ROSEHIP_DUMP='a dump' ROSEHIP_LOWERING=opencl-c "
                               "ROSEHIP_BACKEND=opencl ROSEHIP_JIT_FLAGS=-no-such-flag",
                               false);
  EXPECT(says(text, {"kernel append(int*, int)", "compiler failed"}));
  EXPECT(!files_in("a dump", ".cl").empty() && files_in("a dump", ".spv").empty());
  EXPECT(files_in("a dump", ".ir").size() > 3);
}

static int *late_memory;
static struct Late {
  ~Late() {
    if (!late_memory)
      return;
    int value = 0;
    OK(hipMemcpy(&value, late_memory, 4, hipMemcpyDeviceToHost));
    OK(hipMemset(late_memory, 0, 4));
    // A CPU driver can no longer launch, and must say so rather than crash.
    append<<<1, 1, 0, hipStreamPerThread>>>(late_memory, 1);
    hipError_t status = hipGetLastError();
    EXPECT(value == 5 && (status == hipSuccess || status == hipErrorDeinitialized));
    OK(hipFree(late_memory));
  }
} late;

TEST_ALONE(exit_finishes_a_pending_first_launch_and_destructors_can_call) {
  late_memory = device_zeros<int>(1);
  hipStream_t stream;
  OK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  append<<<1, 1, 0, stream>>>(late_memory, 5);
  OK(hipGetLastError());
}

TEST_ALONE(signal_handlers_stay_and_a_forked_child_gets_errors) {
  static volatile sig_atomic_t caught;
  auto handler = +[](int) { caught = 1; };
  const int signals[] = {SIGUSR1, SIGUSR2, SIGINT, SIGTERM, SIGSEGV, SIGABRT};
  for (int number : signals)
    std::signal(number, handler);
  EXPECT(appended(1) == 1);
  std::raise(SIGUSR1);
  for (int number : signals)
    EXPECT(std::signal(number, SIG_DFL) == handler && caught);

  pid_t forked = fork();
  if (forked == 0)
    std::_Exit(hipDeviceSynchronize());
  int status;
  EXPECT(waitpid(forked, &status, 0) == forked && WIFEXITED(status));
  EXPECT(WEXITSTATUS(status) == hipErrorNotInitialized && appended(2) == 2);
}

// A block's private memory, 16 MiB here, exceeds the stack of an ordinary thread.
__global__ void roomy(int *out, int stride) {
  int values[16384];
  for (int i = 0; i < 16384; ++i)
    values[i * stride % 16384] = i + threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = values[stride];
}

TEST(large_private_arrays_run_from_a_thread_with_a_small_stack) {
  int *out = pinned_zeros<int>(256);
  auto work = [](void *out) -> void * {
    roomy<<<1, 256>>>(static_cast<int *>(out), 3);
    OK(hipGetLastError());
    OK(hipDeviceSynchronize());
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 512 << 10);
  OK(pthread_create(&thread, &attributes, work, out));
  OK(pthread_join(thread, nullptr));
  EXPECT(out[0] == 1 && out[255] == 256);
}
