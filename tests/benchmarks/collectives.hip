// Kernels whose threads work together, through shared memory, shuffles and atomics.
#include "twins.h"
using namespace bench;

constexpr int block = 256;

static int random_digit(size_t) { return random_bits() % 10; }

__global__ void sum_in_shared(const int *in, int *sums) {
  __shared__ int partial[block];
  int thread = threadIdx.x, i = blockIdx.x * 2 * block + thread;
  partial[thread] = in[i] + in[i + block];
  __syncthreads();
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (thread < stride)
      partial[thread] += partial[thread + stride];
    __syncthreads();
  }
  if (thread == 0)
    sums[blockIdx.x] = partial[0];
}

__device__ int warp_sum(int value) {
  for (int offset = 16; offset > 0; offset /= 2)
    value += __shfl_down_sync(0xffffffffull, value, offset);
  return value;
}

__global__ void sum_by_shuffles(const int *in, int *sums) {
  __shared__ int warp_sums[block / 32];
  int thread = threadIdx.x, i = blockIdx.x * 2 * block + thread;
  int sum = warp_sum(in[i] + in[i + block]);
  if (thread % 32 == 0)
    warp_sums[thread / 32] = sum;
  __syncthreads();
  if (thread < 32) {
    sum = warp_sum(thread < block / 32 ? warp_sums[thread] : 0);
    if (thread == 0)
      sums[blockIdx.x] = sum;
  }
}

static void reduction(const char *row, void (*kernel)(const int *, int *), const char *name) {
  int count = size(2048, 1 << 20, 1 << 26), blocks = count / (2 * block);
  Array<int> in(count, random_digit), sums(blocks);
  auto launch = [&] { kernel<<<blocks, block>>>(in.device, sums.device); };
  auto in_opencl = twin(name, blocks, block, in.device, sums.device);
  time_kernel(row, launch, in_opencl, sums, [&] {
    std::vector<int> expected(blocks);
    for (int i = 0; i < count; ++i)
      expected[i / (2 * block)] += in[i];
    CHECK(sums.host == expected);
  });
}

BENCHMARK(kernel, reduction_shared) { reduction(row, sum_in_shared, "sum_in_shared"); }
BENCHMARK(kernel, reduction_shuffle) { reduction(row, sum_by_shuffles, "sum_by_shuffles"); }

__global__ void count_bytes(const unsigned char *bytes, int count, unsigned *totals) {
  __shared__ unsigned counts[block];
  counts[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * block + threadIdx.x; i < count; i += gridDim.x * block)
    atomicAdd(&counts[bytes[i]], 1u);
  __syncthreads();
  atomicAdd(&totals[threadIdx.x], counts[threadIdx.x]);
}

BENCHMARK(kernel, histogram) {
  int count = size(5000, 1 << 22, 1 << 27), blocks = size(4, 64, 2048);
  Array<unsigned char> bytes(count, [](size_t) { return random_bits(); });
  Array<unsigned> totals(block);
  auto launch = [&] { count_bytes<<<blocks, block>>>(bytes.device, count, totals.device); };
  auto in_opencl = twin("count_bytes", blocks, block, bytes.device, count, totals.device);
  time_kernel(row, launch, in_opencl, totals, [&] {
    std::vector<unsigned> expected(block);
    for (unsigned char byte : bytes.host)
      ++expected[byte];
    CHECK(totals.host == expected);
  });
}

__global__ void deposit(const int *cells, float *grid) {
  atomicAdd(&grid[cells[blockIdx.x * block + threadIdx.x]], 0.25f);
}

BENCHMARK(kernel, scatter_float_atomics) {
  int count = size(1024, 1 << 20, 1 << 24), cell_count = count / 64;
  Array<int> cells(count, [&](size_t) { return random_bits() % cell_count; });
  Array<float> grid(cell_count);
  auto launch = [&] { deposit<<<count / block, block>>>(cells.device, grid.device); };
  auto in_opencl = twin("deposit", count / block, block, cells.device, grid.device);
  time_kernel(row, launch, in_opencl, grid, [&] {
    std::vector<float> expected(cell_count);
    for (int cell : cells.host)
      expected[cell] += 0.25f;
    CHECK(grid.host == expected);
  });
}

// An inclusive scan of each block's values.
__global__ void scan_blocks(const int *in, int *out) {
  __shared__ int values[2][block];
  int thread = threadIdx.x, i = blockIdx.x * block + thread, side = 0;
  values[0][thread] = in[i];
  __syncthreads();
  for (int offset = 1; offset < block; offset *= 2, side ^= 1) {
    values[side ^ 1][thread] =
        values[side][thread] + (thread >= offset ? values[side][thread - offset] : 0);
    __syncthreads();
  }
  out[i] = values[side][thread];
}

BENCHMARK(kernel, scan) {
  int count = size(1024, 1 << 20, 1 << 25);
  Array<int> in(count, random_digit), out(count);
  auto launch = [&] { scan_blocks<<<count / block, block>>>(in.device, out.device); };
  auto in_opencl = twin("scan_blocks", count / block, block, in.device, out.device);
  time_kernel(row, launch, in_opencl, out, [&] {
    for (int i = 0; i < count; ++i)
      CHECK(out[i] == in[i] + (i % block ? out[i - 1] : 0));
  });
}
