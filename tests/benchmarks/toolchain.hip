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

// It runs each of `kernels` once, and writes how many MiB that has added to its resident memory.
constexpr char launching_main[] = R"(
  #include <cstdio>
  static double resident_mib() {
    long pages = 0;
    return std::fscanf(std::fopen("/proc/self/statm", "r"), "%*d %ld", &pages) == 1 ? pages / 256.0 : 0;
  }
  int main(int, char **argv) {
    int *value, result, index = 0;
    double before = 0;
    if (hipMalloc(&value, sizeof result))
      return 1;
    for (auto kernel : kernels) {
      if (hipMemset(value, 0, sizeof result))
        return 1;
      kernel<<<1, 1>>>(value);
      if (hipMemcpy(&result, value, sizeof result, hipMemcpyDeviceToHost) || result != index++)
        return 1;
      if (index == 1)
        before = resident_mib();
    }
    std::fprintf(std::fopen(argv[1], "w"), "%f", resident_mib() - before);
  })";

static fs::path build_module(const fs::path &hipcc, int kernels, const char *main = module_main) {
  std::string name = main == module_main ? "module" : "launching";
  fs::path program = work_folder() / (name + std::to_string(kernels));
  if (fs::exists(program) && fs::last_write_time(program) > fs::last_write_time("/proc/self/exe"))
    return program;
  fs::path path = fs::path(program) += ".hip";
  std::ofstream source(path);
  source << "#include <hip/hip_runtime.h>\n";
  for (int i = 0; i < kernels; ++i)
    source << "__global__ void kernel" << i << "(int *value) { *value = *value * 3 + " << i
           << "; }\n";
  source << "void (*kernels[])(int *) = {";
  for (int i = 0; i < kernels; ++i)
    source << "kernel" << i << ", ";
  source << "};\n" << main << std::flush;
  run({hipcc, "-O0", path, "-o", program});
  return program;
}

// Gives the number that the program writes. Every cache is empty.
static double run_cold(const fs::path &program) {
  fs::path cache = work_folder() / "cache", output = work_folder() / "result";
  setenv("ROSEHIP_CACHE_DIR", cache.c_str(), 1);
  setenv("POCL_CACHE_DIR", cache.c_str(), 1);
  setenv("CUDA_CACHE_DISABLE", "1", 1);
  fs::remove_all(cache);
  run({program, output});
  double result = 0;
  CHECK(std::ifstream(output) >> result);
  return result;
}

// The first launch of one kernel among 10,000, over that of one among 1,000.
BENCHMARK(toolchain, tenfold_kernels) {
  fs::path hipcc = find_hipcc();
  if (hipcc.empty())
    return;
  int kernels = size(2, 1000, 1000);
  fs::path small = build_module(hipcc, kernels), large = build_module(hipcc, 10 * kernels);
  for (int round = 0; round < size(1, 3, 3); ++round)
    sample(row, "x", run_cold(large) / run_cold(small));
}

// How far the process grows as it launches 1,000 small kernels, once each.
BENCHMARK(toolchain, growth_in_kernels) {
  fs::path hipcc = find_hipcc();
  if (!hipcc.empty())
    sample(row, "MiB", run_cold(build_module(hipcc, size(3, 1000, 1000), launching_main)));
}
