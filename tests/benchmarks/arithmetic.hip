// Kernels that are bound by arithmetic.
#include "twins.h"
#include <hip/hip_fp16.h>
using namespace bench;

constexpr int tile = 16;

__global__ void multiply_naive(const float *a, const float *b, float *c, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

__global__ void multiply_tiled(const float *__restrict__ a, const float *__restrict__ b,
                               float *__restrict__ c, int n) {
  __shared__ float a_tile[tile][tile], b_tile[tile][tile];
  int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * tile + tx, y = blockIdx.y * tile + ty;
  float sum = 0;
  for (int start = 0; start < n; start += tile) {
    a_tile[ty][tx] = a[y * n + start + tx];
    b_tile[ty][tx] = b[(start + ty) * n + x];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < tile; ++k)
      sum += a_tile[ty][k] * b_tile[k][tx];
    __syncthreads();
  }
  c[y * n + x] = sum;
}

// Each thread keeps 4 by 4 sums in registers, and a block covers 64 by 64.
__global__ void __launch_bounds__(tile *tile)
    multiply_blocked(const float *__restrict__ a, const float *__restrict__ b,
                     float *__restrict__ c, int n) {
  __shared__ float a_tile[4 * tile][tile], b_tile[tile][4 * tile];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * 4 * tile + tx, y = blockIdx.y * 4 * tile + ty;
  float sums[4][4] = {};
  for (int start = 0; start < n; start += tile) {
    for (int i = 0; i < 4; ++i) {
      a_tile[ty + i * tile][tx] = a[(y + i * tile) * n + start + tx];
      b_tile[ty][tx + i * tile] = b[(start + ty) * n + x + i * tile];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < tile; ++k)
      for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j)
          sums[i][j] += a_tile[ty + i * tile][k] * b_tile[k][tx + j * tile];
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 4; ++j)
      c[(y + i * tile) * n + x + j * tile] = sums[i][j];
}

using Multiply = void (*)(const float *, const float *, float *, int);

static void matrix_product(const char *row, Multiply kernel, const char *name, int block_span) {
  int n = size(64, 384, 2048);
  Array<float> a(n * n, random_float), b(n * n, random_float), c(n * n);
  dim3 grid(n / block_span, n / block_span), block(tile, tile);
  auto launch = [&] { kernel<<<grid, block>>>(a.device, b.device, c.device, n); };
  auto in_opencl = twin(name, grid, block, a.device, b.device, c.device, n);
  time_kernel(row, launch, in_opencl, c, [&] {
    spot_check(n * n, [&](int i) {
      double sum = 0;
      for (int k = 0; k < n; ++k)
        sum += double(a[i / n * n + k]) * b[k * n + i % n];
      CHECK(near(c[i], sum));
    });
  });
}

BENCHMARK(kernel, matrix_naive) { matrix_product(row, multiply_naive, "multiply_naive", tile); }
BENCHMARK(kernel, matrix_tiled) { matrix_product(row, multiply_tiled, "multiply_tiled", tile); }
BENCHMARK(kernel, matrix_blocked) {
  matrix_product(row, multiply_blocked, "multiply_blocked", 4 * tile);
}

constexpr float softening = 0.01f;

__global__ void attract(const float4 *bodies, float3 *forces, int count) {
  extern __shared__ float4 others[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 self = bodies[i];
  float3 force = make_float3(0, 0, 0);
  for (int start = 0; start < count; start += blockDim.x) {
    others[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < blockDim.x; ++j) {
      float4 other = others[j];
      float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
      float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
      float pull = other.w * inverse * inverse * inverse;
      force.x += dx * pull;
      force.y += dy * pull;
      force.z += dz * pull;
    }
    __syncthreads();
  }
  forces[i] = force;
}

BENCHMARK(kernel, n_body) {
  int count = size(256, 4096, 65536), block = 128;
  Array<float4> bodies(count, [&](size_t) {
    return make_float4(random_float(), random_float(), random_float(), random_float() / count);
  });
  Array<float3> forces(count);
  auto launch = [&] {
    attract<<<count / block, block, block * sizeof(float4)>>>(bodies.device, forces.device, count);
  };
  auto in_opencl = twin("attract", count / block, block, bodies.device, forces.device, count,
                        Local{block * sizeof(float4)});
  time_kernel(row, launch, in_opencl, forces, [&] {
    spot_check(count, [&](int i) {
      double x = 0, y = 0, z = 0;
      for (const float4 &other : bodies.host) {
        double dx = other.x - bodies[i].x, dy = other.y - bodies[i].y, dz = other.z - bodies[i].z;
        double square = dx * dx + dy * dy + dz * dz + softening;
        double pull = other.w / (square * std::sqrt(square));
        x += dx * pull, y += dy * pull, z += dz * pull;
      }
      CHECK(near(forces[i].x, x) && near(forces[i].y, y) && near(forces[i].z, z));
    });
  });
}

template <class Real> __host__ __device__ Real call_price(Real stock, Real strike, Real years) {
  const Real rate = 0.02, volatility = 0.3, half = 0.5, root_half = 0.70710678118654752;
  Real spread = volatility * std::sqrt(years);
  Real d = (std::log(stock / strike) + (rate + half * volatility * volatility) * years) / spread;
  Real discounted = strike * std::exp(-rate * years);
  return half *
         (stock * std::erfc(-d * root_half) - discounted * std::erfc((spread - d) * root_half));
}

__global__ void price(const float *stock, const float *strike, const float *years, float *prices) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  prices[i] = call_price(stock[i], strike[i], years[i]);
}

BENCHMARK(kernel, black_scholes) {
  int count = size(1024, 1 << 20, 1 << 25);
  auto positive = [](size_t) { return 1 + 9 * random_float(); };
  Array<float> stock(count, positive), strike(count, positive), years(count, positive), out(count);
  auto launch = [&] {
    price<<<count / 256, 256>>>(stock.device, strike.device, years.device, out.device);
  };
  auto in_opencl =
      twin("price", count / 256, 256, stock.device, strike.device, years.device, out.device);
  time_kernel(row, launch, in_opencl, out, [&] {
    spot_check(count, [&](int i) {
      CHECK(near(out[i], call_price<double>(stock[i], strike[i], years[i])));
    });
  });
}

__host__ __device__ int escape_time(int x, int y, int side) {
  double real = 2.5 * x / side - 2, imaginary = 2.5 * y / side - 1.25, a = 0, b = 0;
  int steps = 0;
  for (; steps < 200 && a * a + b * b <= 4; ++steps) {
    double next = a * a - b * b + real;
    b = 2 * a * b + imaginary;
    a = next;
  }
  return steps;
}

__global__ void draw(int *image, int side) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  image[y * side + x] = escape_time(x, y, side);
}

BENCHMARK(kernel, mandelbrot_double) {
  int side = size(32, 512, 4096);
  Array<int> image(side * side);
  auto launch = [&] {
    draw<<<dim3(side / tile, side / tile), dim3(tile, tile)>>>(image.device, side);
  };
  auto in_opencl =
      twin("draw", dim3(side / tile, side / tile), dim3(tile, tile), image.device, side);
  time_kernel(row, launch, in_opencl, image, [&] {
    // Fused multiply-adds may move a rare point on the set's edge.
    int differing = 0;
    spot_check(side * side,
               [&](int i) { differing += image[i] != escape_time(i % side, i / side, side); });
    CHECK(differing <= 2);
  });
}

__host__ __device__ unsigned long long hash_chain(unsigned long long value) {
  for (unsigned round = 0; round < 64; ++round) {
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9ull + round;
    unsigned low = value;
    value += (low << 7 | low >> 25) % 1000003u;
  }
  return value;
}

__global__ void hash_all(unsigned long long *hashes) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  hashes[i] = hash_chain(i);
}

BENCHMARK(kernel, integer_hash) {
  int count = size(1024, 1 << 18, 1 << 23);
  Array<unsigned long long> hashes(count);
  auto launch = [&] { hash_all<<<count / 256, 256>>>(hashes.device); };
  auto in_opencl = twin("hash_all", count / 256, 256, hashes.device);
  time_kernel(row, launch, in_opencl, hashes,
              [&] { spot_check(count, [&](int i) { CHECK(hashes[i] == hash_chain(i)); }); });
}

// Sums a geometric series in each half of a pair, by Horner's rule.
__global__ void series(const float2 *ratios, float2 *sums, int terms) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  __half2 ratio = __float22half2_rn(ratios[i]), one = __float2half2_rn(1), sum = one;
  for (int term = 1; term < terms; ++term)
    sum = __hfma2(sum, ratio, one);
  sums[i] = __half22float2(sum);
}

BENCHMARK(kernel, half_series) {
  int count = size(1024, 1 << 14, 1 << 24);
  Array<float2> sums(count),
      ratios(count, [](size_t) { return make_float2(random_float() / 2, -random_float() / 2); });
  auto launch = [&] { series<<<count / 256, 256>>>(ratios.device, sums.device, 256); };
  auto in_opencl = twin("series", count / 256, 256, ratios.device, sums.device, 256);
  time_kernel(row, launch, in_opencl, sums, [&] {
    spot_check(count, [&](int i) {
      CHECK(near(sums[i].x, 1 / (1 - ratios[i].x), 2e-3));
      CHECK(near(sums[i].y, 1 / (1 - ratios[i].y), 2e-3));
    });
  });
}
