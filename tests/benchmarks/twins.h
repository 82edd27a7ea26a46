// Times a kernel beside its twin in twins.cl, on a CPU driver. The twin runs in Rosehip's own
// context and on the same arrays, and must pass the same check.
#pragma once
#include "bench.h"

namespace bench {

// A local-memory argument of a twin.
struct Local {
  size_t bytes;
};

} // namespace bench

#ifdef __NVCC__
namespace bench {

template <class... Arguments> int twin(const char *, dim3, dim3, Arguments...) { return 0; }

template <class Launch, class T, class Check>
void time_kernel(const char *row, Launch launch, int, Array<T> &output, Check check) {
  time_kernel(row, launch, output, check);
}

} // namespace bench
#else
#include <dlfcn.h>
#include <hip/rosehip_native.h>

namespace bench {

#pragma clang diagnostic ignored "-Wc23-extensions"
inline const char twins_source[] = {
#embed "twins.cl"
    , 0};

// Calls the OpenCL loader, which the runtime has opened.
template <class Result = int, class... Values> Result opencl(const char *name, Values... values) {
  static void *loader = dlopen("libOpenCL.so.1", RTLD_NOW);
  return reinterpret_cast<Result (*)(Values...)>(dlsym(loader, name))(values...);
}

struct Twins {
  Twins() {
    hipStream_t stream;
    OK(hipStreamCreate(&stream));
    OK(rosehipStreamGetNativeHandles(stream, &driver));
    if (driver.backend != rosehipBackendOpenCL)
      return;
    const char *source = twins_source;
    program =
        opencl<void *>("clCreateProgramWithSource", driver.context, 1, &source, nullptr, nullptr);
    // HIP's default maths has exact division and square roots.
    const char *options = "-cl-std=CL3.0 -w -cl-fp32-correctly-rounded-divide-sqrt";
    CHECK(!opencl("clBuildProgram", program, 1, &driver.device, options, nullptr, nullptr));
    set_pointer = opencl<decltype(set_pointer)>("clGetExtensionFunctionAddressForPlatform",
                                                driver.platform, "clSetKernelArgMemPointerINTEL");
  }

  template <class T> void set(void *kernel, int index, T value) const {
    CHECK(!opencl("clSetKernelArg", kernel, index, sizeof value, &value));
  }
  void set(void *kernel, int index, Local local) const {
    CHECK(!opencl("clSetKernelArg", kernel, index, local.bytes, nullptr));
  }
  template <class T> void set(void *kernel, int index, T *pointer) const {
    CHECK(!(set_pointer ? set_pointer(kernel, index, pointer)
                        : opencl("clSetKernelArgSVMPointer", kernel, index, pointer)));
  }

  rosehipNativeHandles driver;
  void *program = nullptr;
  int (*set_pointer)(void *kernel, int index, const void *pointer) = nullptr;
};

struct Twin {
  const Twins *twins;
  // Null where there is nothing to compare with.
  void *kernel;
  size_t items[3], group[3];
};

template <class... Arguments>
Twin twin(const char *name, dim3 grid, dim3 block, Arguments... arguments) {
  if (scale != Scale::Cpu)
    return {};
  static const Twins twins;
  if (!twins.program)
    return {};
  void *kernel = opencl<void *>("clCreateKernel", twins.program, name, nullptr);
  int index = 0;
  (twins.set(kernel, index++, arguments), ...);
  return {&twins,
          kernel,
          {grid.x * block.x, grid.y * block.y, grid.z * block.z},
          {block.x, block.y, block.z}};
}

template <class Launch, class T, class Check>
void time_kernel(const char *row, Launch launch, const Twin &twin, Array<T> &output, Check check) {
  time_kernel(row, launch, output, check);
  if (!twin.kernel)
    return;
  OK(hipMemset(output.device, 0, output.host.size() * sizeof(T)));
  wait();
  void *queue = twin.twins->driver.queue;
  auto launch_twin = [&] {
    CHECK(!opencl("clEnqueueNDRangeKernel", queue, twin.kernel, 3, nullptr, twin.items, twin.group,
                  0, nullptr, nullptr));
  };
  auto wait_for_twin = [&] { CHECK(!opencl("clFinish", queue)); };
  is_baseline = true;
  time_kernel(row, launch_twin, output, check, wait_for_twin);
}

} // namespace bench
#endif
