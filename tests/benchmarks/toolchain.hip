// What hipcc and large modules cost. These rows need the hipcc beside the runtime; a kit has none.
// only: intel-spirv, the compiler is the same on every driver
// cuda: no, it measures hipcc
#include "bench.h"

#include <dlfcn.h>
#include <filesystem>
#include <fstream>
#include <string>
using namespace bench;
namespace fs = std::filesystem;

// Empty if there is none.
static fs::path find_hipcc() {
  Dl_info library;
  CHECK(dladdr(dlsym(RTLD_DEFAULT, "hipInit"), &library));
  fs::path hipcc = fs::canonical(library.dli_fname).parent_path() / "../bin/hipcc";
  return fs::exists(hipcc) ? hipcc : "";
}

// Kept between runs, beside the program.
static fs::path work_folder() {
  fs::path folder = fs::canonical("/proc/self/exe") += "-files";
  fs::create_directories(folder);
  return folder;
}

static void run(std::vector<std::string> words) {
  std::vector<char *> arguments;
  for (std::string &word : words)
    arguments.push_back(word.data());
  arguments.push_back(nullptr);
  std::fflush(stdout);
  pid_t child;
  int status;
  CHECK(posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ) == 0);
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

// The time of hipcc on the vector add sample, over that of clang on a host file.
BENCHMARK(toolchain, hipcc_over_clang) {
  fs::path hipcc = find_hipcc(), folder = work_folder();
  if (hipcc.empty())
    return;
  std::ofstream(folder / "host.cpp") << R"(
    #include <cmath>
    #include <cstdio>
    #include <vector>
    int main(int count, char **) {
      std::vector<float> values(count, 2);
      std::printf("%f\n", std::sqrt(values[0]));
    })";
  auto time = [&](fs::path compiler, fs::path source) {
    return microseconds([&] { run({compiler, "-O2", source, "-o", folder / "compiled"}); });
  };
  // The suite runs this in a scratch folder, and hipcc is in target/stage/bin.
  fs::path source = hipcc.parent_path() / "../../../samples/vector_add.hip";
  for (int round = 0; round < size(1, 5, 5); ++round)
    sample(row, "x", time(hipcc, source) / time("clang++-22", folder / "host.cpp"));
}

// It writes how long its kernels took to register, and one of them to run, with the device open.
constexpr char module_main[] = R"(
  #include <cstdio>
  #include <ctime>
  static double now() {
    timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
  }
  static double loaded;
  __attribute__((constructor(101))) static void note_start() { loaded = now(); }
  int main(int, char **argv) {
    double registering = now() - loaded;
    int *value, result = 0;
    if (hipMalloc(&value, sizeof result) || hipMemset(value, 0, sizeof result) || hipDeviceSynchronize())
      return 1;
    double start = now();
    kernel1<<<1, 1>>>(value);
    if (hipMemcpy(&result, value, sizeof result, hipMemcpyDeviceToHost) || result != 1)
      return 1;
    std::fprintf(std::fopen(argv[1], "w"), "%f", registering + now() - start);
  })";

static fs::path build_module(const fs::path &hipcc, int kernels) {
  fs::path program = work_folder() / ("module" + std::to_string(kernels));
  if (fs::exists(program) && fs::last_write_time(program) > fs::last_write_time("/proc/self/exe"))
    return program;
  fs::path path = fs::path(program) += ".hip";
  std::ofstream source(path);
  source << "#include <hip/hip_runtime.h>\n";
  for (int i = 0; i < kernels; ++i)
    source << "__global__ void kernel" << i << "(int *value) { *value = *value * 3 + " << i
           << "; }\n";
  source << module_main << std::flush;
  run({hipcc, "-O0", path, "-o", program});
  return program;
}

// The first launch of one kernel among 10,000, over that of one among 1,000. Every cache is empty.
BENCHMARK(toolchain, tenfold_kernels) {
  fs::path hipcc = find_hipcc(), cache = work_folder() / "cache", output = work_folder() / "time";
  if (hipcc.empty())
    return;
  setenv("ROSEHIP_CACHE_DIR", cache.c_str(), 1);
  setenv("POCL_CACHE_DIR", cache.c_str(), 1);
  setenv("CUDA_CACHE_DISABLE", "1", 1);
  auto time = [&](const fs::path &program) {
    fs::remove_all(cache);
    run({program, output});
    double milliseconds = 0;
    CHECK(std::ifstream(output) >> milliseconds);
    return milliseconds;
  };
  int kernels = size(2, 1000, 1000);
  fs::path small = build_module(hipcc, kernels), large = build_module(hipcc, 10 * kernels);
  for (int round = 0; round < size(1, 3, 3); ++round)
    sample(row, "x", time(large) / time(small));
}
