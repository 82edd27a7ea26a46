// Runs one function on the host and on the device, with the same inputs, and compares every value
// that it notes.
#pragma once
#include "suite.h"

#include <cstdint>

#define BOTH __host__ __device__
#define OUT_OF_LINE __attribute__((noinline))

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = unsigned long long;
using i8 = int8_t;
using i16 = int16_t;
using i32 = int32_t;
using i64 = long long;

template <class To, class From> BOTH To bits_as(const From &from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

struct Inputs {
  u64 a, b, c;
};

struct Notes {
  static constexpr int most = 512;
  u64 *values;
  // Only the host keeps the line of each note.
  int *lines;
  int count;

  template <class T> BOTH void add(T value, int line) {
    if (lines)
      lines[count] = line;
    values[count++] = encode(value);
  }

private:
  template <class T> BOTH static u64 encode(T value) { return static_cast<u64>(value); }
  // Which NaN comes out is the hardware's choice.
  BOTH static u64 encode(float value) { return value != value ? 1 : bits_as<u32>(value); }
  BOTH static u64 encode(double value) { return value != value ? 1 : bits_as<u64>(value); }
};

#define NOTE(...) notes.add((__VA_ARGS__), __LINE__)

// Every pair of the values at which integers change their behaviour, then random ones of all sizes.
inline std::vector<Inputs> make_inputs() {
  std::vector<u64> edges{0, 1, ~0ull, 0x7f, 0x8000, 0x800000, 0xffffffff, 0x80000000, 1ull << 39};
  edges.insert(edges.end(), {1ull << 63, ~0ull >> 1, 0x7ff0000000000000, 0x7f800000, 0x7c00});
  u64 state = 1;
  auto random = [&] {
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    return (state ^ state >> 29) * 0xbf58476d1ce4e5b9ull;
  };
  auto any_size = [&] {
    u64 value = random(), choice = random() >> 32;
    return choice & 64 ? value : static_cast<u64>(static_cast<i64>(value) >> choice % 64);
  };
  std::vector<Inputs> inputs;
  for (u64 a : edges)
    for (u64 b : edges)
      inputs.push_back({a, b, any_size()});
  while (inputs.size() < 1024)
    inputs.push_back({any_size(), any_size(), any_size()});
  return inputs;
}

template <class Function> __global__ void run_on_device(const Inputs *inputs, u64 *values) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  Notes notes{values + thread * Notes::most, nullptr, 0};
  Function::run(inputs[thread].a, inputs[thread].b, inputs[thread].c, notes);
}

template <class Function> void expect_same_as_host() {
  static const std::vector<Inputs> inputs = make_inputs();
#ifdef __NVCC__ // CUDA's default stack is too small for the recursion here.
  OK(hipDeviceSetLimit(hipLimitStackSize, 8192));
#endif
  Inputs *device_inputs = upload(inputs);
  u64 *device_values = device_zeros<u64>(inputs.size() * Notes::most);
  run_on_device<Function><<<inputs.size() / 32, 32>>>(device_inputs, device_values);
  OK(hipGetLastError());
  std::vector<u64> actual = download(device_values, inputs.size() * Notes::most);
  OK(hipFree(device_inputs));
  OK(hipFree(device_values));

  for (size_t thread = 0; thread < inputs.size(); ++thread) {
    u64 expected[Notes::most] = {};
    int lines[Notes::most] = {};
    Notes notes{expected, lines, 0};
    auto [a, b, c] = inputs[thread];
    Function::run(a, b, c, notes);
    EXPECT(notes.count > 0 && notes.count <= Notes::most);
    for (int note = 0; note < Notes::most; ++note) {
      u64 value = actual[thread * Notes::most + note];
      if (value != expected[note])
        std::fprintf(stderr, "note %d, line %d, inputs %#llx %#llx %#llx: %#llx, not %#llx\n", note,
                     lines[note], a, b, c, value, expected[note]);
      EXPECT(value == expected[note]);
    }
  }
}

// A case whose body runs on both sides, with the inputs a, b and c.
#define SAME_AS_HOST(name)                                                                         \
  struct same_##name {                                                                             \
    BOTH static void run(u64 a, u64 b, u64 c, Notes &notes);                                       \
  };                                                                                               \
  TEST(name) { expect_same_as_host<same_##name>(); }                                               \
  BOTH void same_##name::run(u64 a, u64 b, u64 c, Notes &notes)
