// Memory that is written as one type can be read as another, as with nvcc.
#include "suite.h"

__global__ void through_global(float *real, int *whole, float *out) {
  *real = 1;
  *whole = 0x40000000;
  *out = *real;
}

TEST(a_store_of_another_type_is_seen) {
  float *memory = device_zeros<float>(2);
  through_global<<<1, 1>>>(memory, reinterpret_cast<int *>(memory), memory + 1);
  EXPECT(download(memory, 2) == std::vector<float>({2, 2}));
}

// As rocPRIM's histogram loads its samples.
__global__ void through_local(const unsigned *pairs, int count, unsigned *sum) {
  alignas(unsigned) unsigned short halves[16];
  for (int index = 0; index < 8; ++index)
    reinterpret_cast<unsigned *>(halves)[index] = pairs[index];
  unsigned total = 0;
  for (int index = 0; index < count; ++index)
    total += halves[index];
  *sum = total;
}

TEST(a_local_array_is_filled_by_wider_stores) {
  unsigned *sum = device_zeros<unsigned>(1);
  through_local<<<1, 1>>>(upload(std::vector<unsigned>(8, 0x00030004)), 16, sum);
  EXPECT(download(sum, 1)[0] == 8 * 7);
}
