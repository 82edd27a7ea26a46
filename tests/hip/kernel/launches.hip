// What a launch hands to a kernel: its place in the grid, arguments, and dynamic shared memory.
#include "suite.h"

using Ints = std::vector<int>;

__global__ void __launch_bounds__(64) locate(int *out) {
  int block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  int thread = hipThreadIdx_x + hipBlockDim_x * (hipThreadIdx_y + hipBlockDim_y * hipThreadIdx_z);
  int index = block * (blockDim.x * blockDim.y * blockDim.z) + thread;
  out[index] += index + 1;
}

static bool counts_up(const int *memory, int count) {
  Ints expected(count + 1);
  for (int index = 0; index < count; ++index)
    expected[index] = index + 1;
  return download(memory, count + 1) == expected;
}

TEST(each_thread_of_a_grid_in_three_dimensions_runs_once) {
  int *out = device_zeros<int>(721);
  locate<<<dim3(2, 3, 4), dim3(5, 3, 2)>>>(out);
  EXPECT(counts_up(out, 720));
}

TEST(the_macro_takes_numbers_and_expressions_for_its_shape) {
  int *out = device_zeros<int>(22), blocks = 2;
  hipLaunchKernelGGL(locate, ++blocks, blocks > 0 ? 7 : 1, 0, 0, out);
  EXPECT(blocks == 3 && counts_up(out, 21));
}

TEST(a_kernel_launches_through_a_pointer) {
  int *out = device_zeros<int>(5);
  void (*volatile kernel)(int *) = locate;
  kernel<<<2, 2>>>(out);
  EXPECT(counts_up(out, 4));
}

TEST(a_block_may_reach_its_launch_bound_and_not_pass_it) {
  int *out = device_zeros<int>(66);
  locate<<<1, 65>>>(out);
  EXPECT(hipGetLastError() != hipSuccess);
  locate<<<1, 64>>>(out);
  EXPECT(counts_up(out, 64));
}

enum class Sign : char { minus = -1, plus = 1 };
struct Nothing {};
struct Base {
  short offset;
};
struct alignas(32) Affine : Base {
  unsigned low : 3, high : 9;
  double factors[3];
  __device__ int operator()(int x) const { return int(x * factors[2]) + offset + low * high; }
};

template <class Function, int bias>
__global__ void apply(bool is_doubled, Function function, Nothing, Sign sign, int *value) {
  *value = int(sign) * function(*value) * (is_doubled ? 2 : 1) + bias;
}

static Affine affine() {
  Affine function = {};
  function.offset = -4;
  function.low = 5;
  function.high = 300;
  function.factors[2] = 2.5;
  return function;
}

TEST(a_functor_keeps_its_base_bit_fields_and_alignment_among_small_arguments) {
  int *value = upload(Ints{10});
  apply<Affine, 7><<<1, 1>>>(true, affine(), {}, Sign::minus, value);
  EXPECT(download(value, 1)[0] == -2 * (25 - 4 + 1500) + 7);
}

TEST(the_macro_takes_a_template_name_with_commas) {
  int *value = upload(Ints{2});
  hipLaunchKernelGGL(HIP_KERNEL_NAME(apply<Affine, 7>), 1, 1, 0, 0, false, affine(), Nothing(),
                     Sign::plus, value);
  EXPECT(download(value, 1)[0] == 5 - 4 + 1500 + 7);
}

TEST(arguments_are_converted_to_the_parameters_types) {
  int *value = upload(Ints{0});
  apply<Affine, 7><<<1, 1>>>(256, affine(), {}, Sign::plus, value);
  EXPECT(download(value, 1)[0] == 2 * 1496 + 7);
}

__constant__ int weight = 1;

__device__ int *dynamic_shared() {
  HIP_DYNAMIC_SHARED(int, words)
  return words;
}

// Each block sums its part of the values, through shared memory of both kinds.
__global__ void sum(const int *values, int count, int *sums) {
  extern __shared__ int staged[];
  __shared__ int total;
  total = 0;
  for (int index = threadIdx.x; index < count; index += blockDim.x)
    staged[index] = values[blockIdx.x * count + index];
  __syncthreads();
  for (int index = threadIdx.x; index < count; index += blockDim.x)
    atomicAdd(&total, weight * dynamic_shared()[count - 1 - index]);
  __syncthreads();
  sums[blockIdx.x] = total;
}

static Ints sums_of(const Ints &values, int blocks) {
  int count = values.size() / blocks, *sums = device_zeros<int>(blocks);
  sum<<<blocks, 32, count * sizeof(int)>>>(upload(values), count, sums);
  return download(sums, blocks);
}

TEST(each_block_has_dynamic_shared_memory_of_its_own) {
  EXPECT(sums_of({1, 2, 3, 4, 5, 6}, 3) == Ints{3, 7, 11});
}

TEST(dynamic_shared_memory_changes_size_between_launches) {
  for (int count : {1, 8000, 33})
    EXPECT(sums_of(Ints(count, 3), 1)[0] == 3 * count);
}

TEST(a_constant_has_its_initial_value_until_the_host_changes_it) {
  EXPECT(sums_of({4}, 1)[0] == 4);
  for (int value : {5, 1}) {
    OK(hipMemcpyToSymbol(HIP_SYMBOL(weight), &value, sizeof value));
    EXPECT(sums_of({4}, 1)[0] == 4 * value);
  }
}
