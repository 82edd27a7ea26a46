// Addresses that C++ forbids and AMD's GPUs forgive work on a CPU too.
// only: intel pocl7 pocl3, a GPU's own rules hold there
// cuda: no, a misaligned access faults there
#include "suite.h"

// Each thread reads its left neighbour's value, and thread 0 the halo before the row.
__global__ void read_left(int *out, int halo, unsigned distance) {
  __shared__ int tile[64];
  int *row = tile + halo;
  tile[threadIdx.x] = tile[threadIdx.x + 32] = 100 + threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = row[threadIdx.x - 1];
  out[threadIdx.x + 32] = row[threadIdx.x - distance];
}

TEST(an_unsigned_index_wraps_in_shared_memory) {
  int *out = device_zeros<int>(64);
  read_left<<<1, 32>>>(out, 4, 3);
  std::vector<int> left = download(out, 64);
  for (int thread = 0; thread < 32; ++thread)
    EXPECT(left[thread] == 100 + (thread + 3) % 32 && left[thread + 32] == 100 + (thread + 1) % 32);
}

__global__ void copy_vectors(int4 *to, const int4 *from) { to[threadIdx.x] = from[threadIdx.x]; }

TEST(a_vector_needs_only_the_alignment_of_its_elements) {
  if (std::getenv("ROSEHIP_CHECK"))
    SKIP("the memory checker reports it");
  std::vector<int> values(257);
  for (int index = 1; index < 257; ++index)
    values[index] = index;
  int *from = upload(values), *to = device_zeros<int>(257);
  copy_vectors<<<1, 64>>>(reinterpret_cast<int4 *>(to + 1), reinterpret_cast<int4 *>(from + 1));
  EXPECT(download(to, 257) == values);
}
