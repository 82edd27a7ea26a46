// Kernels that are bound by memory and caches.
#include "twins.h"
using namespace bench;

__global__ void scale_and_add(const float4 *__restrict__ a, const float4 *__restrict__ b,
                              float4 *__restrict__ sum, float scale) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 x = a[i], y = b[i];
  sum[i] = make_float4(x.x + scale * y.x, x.y + scale * y.y, x.z + scale * y.z, x.w + scale * y.w);
}

BENCHMARK(kernel, triad_float4) {
  int count = size(1024, 1 << 20, 1 << 24);
  auto make = [](size_t i) { return make_float4(random_float(), i % 7, i % 11, i % 13); };
  Array<float4> a(count, make), b(count, make), sum(count);
  auto launch = [&] { scale_and_add<<<count / 256, 256>>>(a.device, b.device, sum.device, 3); };
  auto in_opencl = twin("scale_and_add", count / 256, 256, a.device, b.device, sum.device, 3.0f);
  time_kernel(row, launch, in_opencl, sum, [&] {
    for (int i = 0; i < count; ++i)
      CHECK(near(sum[i].x, a[i].x + 3 * b[i].x) && sum[i].y == 4 * a[i].y &&
            sum[i].z == 4 * a[i].z && sum[i].w == 4 * a[i].w);
  });
}

__host__ __device__ float diffused(const float *in, int x, int y, int z, int n) {
  int i = (z * n + y) * n + x;
  if (x == 0 || y == 0 || z == 0 || x == n - 1 || y == n - 1 || z == n - 1)
    return in[i];
  return 0.4f * in[i] +
         0.1f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
}

__global__ void diffuse(const float *in, float *out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  out[(z * n + y) * n + x] = diffused(in, x, y, z, n);
}

BENCHMARK(kernel, stencil_3d) {
  int n = size(32, 160, 384), count = n * n * n;
  Array<float> in(count, random_float), out(count);
  auto launch = [&] {
    diffuse<<<dim3(n / 32, n / 4, n / 2), dim3(32, 4, 2)>>>(in.device, out.device, n);
  };
  auto in_opencl =
      twin("diffuse", dim3(n / 32, n / 4, n / 2), dim3(32, 4, 2), in.device, out.device, n);
  time_kernel(row, launch, in_opencl, out, [&] {
    for (int i = 0; i < count; ++i)
      CHECK(near(out[i], diffused(in.host.data(), i % n, i / n % n, i / n / n, n)));
  });
}

__global__ void transpose_tiles(const float *in, float *out, int n) {
  __shared__ float tile[32][33];
  int left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (int y = 0; y < 32; y += 8)
    tile[threadIdx.y + y][threadIdx.x] = in[(top + threadIdx.y + y) * n + left + threadIdx.x];
  __syncthreads();
  for (int y = 0; y < 32; y += 8)
    out[(left + threadIdx.y + y) * n + top + threadIdx.x] = tile[threadIdx.x][threadIdx.y + y];
}

BENCHMARK(kernel, transpose) {
  int n = size(64, 2048, 8192);
  Array<float> in(n * n, random_float), out(n * n);
  auto launch = [&] {
    transpose_tiles<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(in.device, out.device, n);
  };
  auto in_opencl =
      twin("transpose_tiles", dim3(n / 32, n / 32), dim3(32, 8), in.device, out.device, n);
  time_kernel(row, launch, in_opencl, out,
              [&] { spot_check(n * n, [&](int i) { CHECK(out[i] == in[i % n * n + i / n]); }); });
}

constexpr int taps = 7;
__constant__ float filter[taps * taps];

// The input has a margin of `taps - 1` to its right and below.
__global__ void convolve(const float *__restrict__ in, float *__restrict__ out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int dy = 0; dy < taps; ++dy)
    for (int dx = 0; dx < taps; ++dx)
      sum += filter[dy * taps + dx] * in[(y + dy) * (n + taps - 1) + x + dx];
  out[y * n + x] = sum;
}

BENCHMARK(kernel, convolution_constant) {
  int n = size(64, 1024, 4096), pitch = n + taps - 1;
  float weights[taps * taps];
  for (float &weight : weights)
    weight = random_float();
  OK(hipMemcpyToSymbol(HIP_SYMBOL(filter), weights, sizeof weights));
  Array<float> in(pitch * pitch, random_float), out(n * n);
  auto launch = [&] { convolve<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(in.device, out.device, n); };
  Array<float> table(taps * taps, [&](size_t i) { return weights[i]; });
  auto in_opencl =
      twin("convolve", dim3(n / 32, n / 8), dim3(32, 8), in.device, out.device, n, table.device);
  time_kernel(row, launch, in_opencl, out, [&] {
    spot_check(n * n, [&](int i) {
      double sum = 0;
      for (int tap = 0; tap < taps * taps; ++tap)
        sum += weights[tap] * in[(i / n + tap / taps) * pitch + i % n + tap % taps];
      CHECK(near(out[i], sum));
    });
  });
}

struct SparseMatrix {
  int rows;
  const int *row_starts, *columns;
  const float *values;

  __host__ __device__ float row_times(int row, const float *vector) const {
    float sum = 0;
    for (int i = row_starts[row]; i < row_starts[row + 1]; ++i)
      sum += values[i] * vector[columns[i]];
    return sum;
  }
};

__global__ void multiply_sparse(SparseMatrix matrix, const float *in, float *out) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < matrix.rows)
    out[row] = matrix.row_times(row, in);
}

BENCHMARK(kernel, sparse_in_struct) {
  int rows = size(1000, 200'000, 2'000'000), entries = 0;
  Array<int> starts(rows + 1, [&](size_t i) { return entries += i ? random_bits() % 24 : 0; });
  Array<int> columns(entries, [&](size_t i) { return (i / 12 + random_bits() % 4096) % rows; });
  Array<float> values(entries, random_float), in(rows, random_float), out(rows);
  SparseMatrix matrix{rows, starts.device, columns.device, values.device};
  auto launch = [&] {
    multiply_sparse<<<(rows + 255) / 256, 256>>>(matrix, in.device, out.device);
  };
  auto in_opencl = twin("multiply_sparse", (rows + 255) / 256, 256, rows, starts.device,
                        columns.device, values.device, in.device, out.device);
  time_kernel(row, launch, in_opencl, out, [&] {
    SparseMatrix on_host{rows, starts.host.data(), columns.host.data(), values.host.data()};
    for (int i = 0; i < rows; ++i)
      CHECK(near(out[i], on_host.row_times(i, in.host.data())));
  });
}
