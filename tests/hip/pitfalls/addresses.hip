// Addresses and shifts that C++ forbids and AMD's GPUs forgive, and indices that trip up drivers.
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

// The offsets are negative `int`s, and the sums with `threadIdx.x` are unsigned.
__global__ void blur(int *out, int radius) {
  extern __shared__ int padded[];
  for (int index = threadIdx.x; index < 128 + 2 * radius; index += 128)
    padded[index] = index;
  __syncthreads();
  for (int offset = -radius; offset <= radius; ++offset)
    out[threadIdx.x] += (padded + radius)[threadIdx.x + offset];
}

TEST(a_negative_offset_wraps_in_shared_memory) {
  int *out = device_zeros<int>(128);
  blur<<<1, 128, 134 * sizeof(int)>>>(out, 3);
  std::vector<int> sums = download(out, 128);
  for (int thread = 0; thread < 128; ++thread)
    EXPECT(sums[thread] == 7 * (thread + 3));
}

__global__ void copy_vectors(int4 *to, const int4 *from) { to[threadIdx.x] = from[threadIdx.x]; }

TEST(a_vector_needs_only_the_alignment_of_its_elements) {
  if (std::getenv("ROSEHIP_CHECK"))
    SKIP("the memory checker reports it");
  if (!std::strcmp(suite::configuration(), "gpu") ||
      !std::strcmp(suite::configuration(), "level-zero"))
    SKIP("a GPU's own rules hold there");
  std::vector<int> values(257);
  for (int index = 1; index < 257; ++index)
    values[index] = index;
  int *from = upload(values), *to = device_zeros<int>(257);
  copy_vectors<<<1, 64>>>(reinterpret_cast<int4 *>(to + 1), reinterpret_cast<int4 *>(from + 1));
  EXPECT(download(to, 257) == values);
}

__global__ void reverse(const int *in, int *out, bool is_enabled) {
  __shared__ int table[256];
  unsigned x = threadIdx.x, thread = x + threadIdx.y * blockDim.x;
  table[thread] = in[thread];
  __syncthreads();
  out[thread] = is_enabled ? table[31 - x % 32] + in[x & 15] : 0;
}

TEST(a_reversed_or_masked_index_is_right_in_a_block_of_rows) {
  std::vector<int> values(256);
  for (int index = 0; index < 256; ++index)
    values[index] = index + 100;
  int *out = device_zeros<int>(256);
  reverse<<<1, dim3(64, 4)>>>(upload(values), out, true);
  std::vector<int> got = download(out, 256);
  for (int thread = 0; thread < 256; ++thread)
    EXPECT(got[thread] == values[31 - thread % 32] + values[thread % 16]);
}

template <class Word> __device__ Word rotate(Word value, int count) {
  return value << count | value >> (8 * sizeof(Word) - count);
}

__global__ void shift(unsigned long long (*out)[6], unsigned long long value) {
  unsigned count = threadIdx.x, word = value;
  unsigned long long results[] = {word << count,
                                  unsigned(int(word) >> count),
                                  value >> count,
                                  rotate(word, count % 32),
                                  rotate(value, count % 64),
                                  rotate(word, 0)};
  for (int index = 0; index < 6; ++index)
    out[count][index] = results[index];
}

TEST(a_shift_takes_its_count_modulo_the_width) {
  unsigned long long value = 0x9e3779b9f4a7c155, *out = device_zeros<unsigned long long>(130 * 6);
  shift<<<1, 130>>>(reinterpret_cast<unsigned long long (*)[6]>(out), value);
  std::vector<unsigned long long> got = download(out, 130 * 6);
  for (unsigned count = 0, word = value; count < 130; ++count) {
    std::vector<unsigned long long> expected = {word << count % 32,
                                                unsigned(int(word) >> count % 32),
                                                value >> count % 64,
                                                __builtin_rotateleft32(word, count),
                                                __builtin_rotateleft64(value, count),
                                                word};
    EXPECT(std::vector(&got[6 * count], &got[6 * count] + 6) == expected);
  }
}
