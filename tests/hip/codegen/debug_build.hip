// A debug build gives the same answers.
// flags: -O0 -g
// cuda: no, it repeats codegen/structure
#include "structure.h"

// Unoptimised, a loop over an array keeps its pointer, and a shuffle keeps its loop.
__global__ void carry_over(int *out) {
  int own[1] = {int(threadIdx.y)};
  for (int &word : own) {
    int before = word;
    __syncthreads();
    word = 2 * before;
  }
  out[threadIdx.y] = own[0];
}

__global__ void swap_neighbours(int *values) {
  values[threadIdx.y] = __shfl_xor(values[threadIdx.y], 1);
}

TEST(a_column_of_threads_keeps_its_private_arrays_apart) {
  if (!std::strcmp(suite::configuration(), "level-zero"))
    SKIP("the test driver gives a GPU's code to Intel's CPU runtime, which has this fault");
  int *values = device_zeros<int>(4);
  carry_over<<<1, dim3(1, 4)>>>(values);
  EXPECT(download(values, 4) == std::vector<int>{0, 2, 4, 6});
  swap_neighbours<<<1, dim3(1, 4)>>>(values);
  EXPECT(download(values, 4) == std::vector<int>{2, 0, 6, 4});
}
