// Kernels that read through texture objects.
#include "bench.h"
using namespace bench;

static hipTextureObject_t create_texture(const hipResourceDesc &resource,
                                         hipTextureFilterMode filter) {
  hipTextureDesc sampling = {};
  sampling.addressMode[0] = sampling.addressMode[1] = hipAddressModeClamp;
  sampling.filterMode = filter;
  hipTextureObject_t texture;
  OK(hipCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return texture;
}

__global__ void smooth(hipTextureObject_t signal, float *smoothed) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  smoothed[i] = tex1Dfetch<float>(signal, i) + 2 * tex1Dfetch<float>(signal, i + 1) +
                tex1Dfetch<float>(signal, i + 2);
}

BENCHMARK(kernel, texture_fetch) {
  int count = size(1024, 1 << 20, 1 << 26);
  Array<float> signal(count + 2, random_float), smoothed(count);
  hipResourceDesc resource = {};
  resource.resType = hipResourceTypeLinear;
  resource.res.linear = {signal.device, hipCreateChannelDesc<float>(), (count + 2) * sizeof(float)};
  hipTextureObject_t texture = create_texture(resource, hipFilterModePoint);
  auto launch = [&] { smooth<<<count / 256, 256>>>(texture, smoothed.device); };
  time_kernel(row, launch, smoothed, [&] {
    spot_check(count, [&](int i) {
      CHECK(near(smoothed[i], signal[i] + 2 * signal[i + 1] + signal[i + 2]));
    });
  });
  OK(hipDestroyTextureObject(texture));
}

// A small turn and a shrink, which keep every place inside the image.
__host__ __device__ float2 turned(int x, int y, int side) {
  return make_float2(0.75f * x + 0.125f * y + 1, 0.75f * y + 0.125f * (side - x) + 1);
}

__global__ void turn(hipTextureObject_t image, float *result, int side) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float2 place = turned(x, y, side);
  result[y * side + x] = tex2D<float>(image, place.x, place.y);
}

BENCHMARK(kernel, texture_bilinear) {
  int side = size(32, 1024, 8192);
  Array<float> image(side * side, random_float), result(side * side);
  hipResourceDesc resource = {};
  resource.resType = hipResourceTypePitch2D;
  resource.res.pitch2D = {image.device, hipCreateChannelDesc<float>(), size_t(side), size_t(side),
                          side * sizeof(float)};
  hipTextureObject_t texture = create_texture(resource, hipFilterModeLinear);
  auto launch = [&] {
    turn<<<dim3(side / 32, side / 8), dim3(32, 8)>>>(texture, result.device, side);
  };
  time_kernel(row, launch, result, [&] {
    spot_check(side * side, [&](int i) {
      float2 place = turned(i % side, i / side, side);
      int x = place.x - 0.5f, y = place.y - 0.5f;
      float right = place.x - 0.5f - x, down = place.y - 0.5f - y;
      auto blend = [&](int at) { return (1 - right) * image[at] + right * image[at + 1]; };
      CHECK(near(result[i], (1 - down) * blend(y * side + x) + down * blend((y + 1) * side + x),
                 1e-2));
    });
  });
  OK(hipDestroyTextureObject(texture));
}
