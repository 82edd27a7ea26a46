// The start and launch rows in plain OpenCL, with no event or flush that it does not require: the
// least that any runtime can pay.
// It declares the few calls that it makes, so that it builds without OpenCL's headers.
// cuda: no, it is the OpenCL baseline
// flags: -l:libOpenCL.so.1
#include "measure.h"
#include <string>

using Handle = void *;
extern "C" {
int clGetPlatformIDs(unsigned capacity, Handle *platforms, unsigned *count);
int clGetDeviceIDs(Handle platform, unsigned long kinds, unsigned capacity, Handle *, unsigned *);
int clGetDeviceInfo(Handle device, unsigned what, size_t capacity, void *value, size_t *);
Handle clCreateContext(const void *, unsigned count, const Handle *devices, void *, void *, int *);
Handle clCreateCommandQueue(Handle context, Handle device, unsigned long properties, int *);
Handle clCreateProgramWithSource(Handle context, unsigned count, const char **, size_t *, int *);
Handle clCreateProgramWithBinary(Handle context, unsigned count, const Handle *devices,
                                 const size_t *, char *const *binaries, int *, int *);
int clGetProgramInfo(Handle program, unsigned what, size_t capacity, void *value, size_t *);
int clBuildProgram(Handle program, unsigned, const Handle *, const char *options, void *, void *);
Handle clCreateKernel(Handle program, const char *name, int *);
int clEnqueueNDRangeKernel(Handle queue, Handle kernel, unsigned dimensions, const size_t *offset,
                           const size_t *global, const size_t *local, unsigned, const Handle *after,
                           Handle *event);
int clFlush(Handle queue);
int clFinish(Handle queue);
int clReleaseEvent(Handle event);
}
constexpr unsigned long device_type_cpu = 2, device_type_gpu = 4;
constexpr unsigned device_name = 0x102B, binary_sizes = 0x1165, binaries = 0x1166;

static void require(bool success, const char *what) {
  if (!success) {
    std::printf("OpenCL could not %s\n", what);
    std::exit(1);
  }
}

// The first GPU, or else the first CPU.
static Handle find_device() {
  Handle platforms[16], device = nullptr;
  unsigned count = 0;
  // The Khronos loader cuts this list in place, and the timed copies need it whole.
  const char *drivers = std::getenv("OCL_ICD_FILENAMES");
  const std::string whole = drivers ? drivers : "";
  require(clGetPlatformIDs(16, platforms, &count) == 0, "list its drivers");
  if (drivers)
    setenv("OCL_ICD_FILENAMES", whole.c_str(), 1);
  for (unsigned long kind : {device_type_gpu, device_type_cpu})
    for (unsigned i = 0; i < std::min(count, 16u); ++i)
      if (clGetDeviceIDs(platforms[i], kind, 1, &device, nullptr) == 0)
        return device;
  return nullptr;
}

// The timed copies of the program inherit the binary as their standard input.
static void store_binary(Handle program) {
  size_t bytes = 0;
  require(!clGetProgramInfo(program, binary_sizes, sizeof bytes, &bytes, nullptr), "size a binary");
  std::vector<char> binary(bytes);
  char *start = binary.data();
  FILE *file = std::tmpfile();
  require(!clGetProgramInfo(program, binaries, sizeof start, &start, nullptr) && file &&
              write(fileno(file), start, bytes) == ssize_t(bytes) && dup2(fileno(file), 0) == 0,
          "store a binary");
}

static Handle load_binary(Handle context, Handle device) {
  size_t bytes = lseek(0, 0, SEEK_END);
  std::vector<char> binary(bytes);
  char *start = binary.data();
  require(pread(0, start, bytes, 0) == ssize_t(bytes), "read a binary");
  return clCreateProgramWithBinary(context, 1, &device, &bytes, &start, nullptr, nullptr);
}

int main(int argc, char **argv) {
  bench::read_arguments(argc, argv);
  Handle device = find_device();
  char name[1024];
  require(device && !clGetDeviceInfo(device, device_name, sizeof name, name, nullptr),
          "find a device");
  std::printf("@@ device %s\n", name);

  Handle context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  Handle queue = clCreateCommandQueue(context, device, 0, nullptr);
  const char *source = "kernel void empty() {}";
  Handle program = bench::is_timed_start()
                       ? load_binary(context, device)
                       : clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  require(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr) == 0, "build");
  Handle kernel = clCreateKernel(program, "empty", nullptr);

  auto launch_on = [&](Handle on, Handle after, Handle *event) {
    const size_t one = 1;
    require(!clEnqueueNDRangeKernel(on, kernel, 1, nullptr, &one, &one, after ? 1 : 0,
                                    after ? &after : nullptr, event),
            "launch");
  };
  auto launch = [&] { launch_on(queue, nullptr, nullptr); };
  auto wait = [&] { require(clFinish(queue) == 0, "wait"); };
  launch();
  wait();
  if (bench::is_timed_start()) {
    bench::report_start();
    return 0;
  }
  if (bench::wanted(bench::start_row)) {
    store_binary(program);
    require(bench::time_starts(), "start again");
  }
  bench::time_launches(launch, wait);

  Handle queues[] = {queue, clCreateCommandQueue(context, device, 0, nullptr)};
  Handle last_launch = nullptr;
  auto launch_after_other = [&](int side) {
    Handle before = last_launch;
    launch_on(queues[side], before, &last_launch);
    require(!clFlush(queues[side]) && !(before && clReleaseEvent(before)), "flush");
  };
  auto wait_for_both = [&] { require(!clFinish(queues[0]) && !clFinish(queues[1]), "wait"); };
  bench::time_crossings(launch_after_other, wait_for_both);

  auto launch_chain = [&] {
    for (int i = 0; i < bench::chain_length; ++i)
      launch();
  };
  bench::time_chain(launch_chain, wait);
}
