// The launch rows in plain OpenCL, with no event and no flush: the least that any runtime can pay.
// It declares the few calls that it makes, so that it builds without OpenCL's headers.
// cuda: no, it is the OpenCL baseline
// flags: -l:libOpenCL.so.1
#include "measure.h"

using Handle = void *;
extern "C" {
int clGetPlatformIDs(unsigned capacity, Handle *platforms, unsigned *count);
int clGetDeviceIDs(Handle platform, unsigned long kinds, unsigned capacity, Handle *, unsigned *);
int clGetDeviceInfo(Handle device, unsigned what, size_t capacity, void *value, size_t *);
Handle clCreateContext(const void *, unsigned count, const Handle *devices, void *, void *, int *);
Handle clCreateCommandQueue(Handle context, Handle device, unsigned long properties, int *);
Handle clCreateProgramWithSource(Handle context, unsigned count, const char **, size_t *, int *);
int clBuildProgram(Handle program, unsigned, const Handle *, const char *options, void *, void *);
Handle clCreateKernel(Handle program, const char *name, int *);
int clEnqueueNDRangeKernel(Handle queue, Handle kernel, unsigned dimensions, const size_t *offset,
                           const size_t *global, const size_t *local, unsigned, void *, void *);
int clFinish(Handle queue);
}
constexpr unsigned long device_type_cpu = 2, device_type_gpu = 4;
constexpr unsigned device_name = 0x102B;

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
  require(clGetPlatformIDs(16, platforms, &count) == 0, "list its drivers");
  for (unsigned long kind : {device_type_gpu, device_type_cpu})
    for (unsigned i = 0; i < std::min(count, 16u); ++i)
      if (clGetDeviceIDs(platforms[i], kind, 1, &device, nullptr) == 0)
        return device;
  return nullptr;
}

int main(int argc, char **argv) {
  bench::read_arguments(argc, argv);
  Handle device = find_device();
  char name[1024];
  require(device && !clGetDeviceInfo(device, device_name, sizeof name, name, nullptr),
          "find a device");
  std::printf("@@ device %s\n", name);

  const char *source = "kernel void empty() {}";
  Handle context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  Handle queue = clCreateCommandQueue(context, device, 0, nullptr);
  Handle program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  require(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr) == 0, "build");
  Handle kernel = clCreateKernel(program, "empty", nullptr);

  const size_t one = 1;
  auto launch = [&] {
    require(!clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, 0, nullptr, nullptr),
            "launch");
  };
  auto launch_chain = [&] {
    for (int i = 0; i < bench::chain_length; ++i)
      launch();
  };
  auto wait = [&] { require(clFinish(queue) == 0, "wait"); };
  bench::time_launches(launch, wait);
  bench::time_chain(launch_chain, wait);
}
