// Directed arithmetic and conversions, bit for bit against the host's rounding modes.
// Fast maths must change none of them.
// env: ROSEHIP_MATH=approximate,contract,exact-divide-sqrt=off
#include "checks.h"

#include <cfenv>

// clang-format off
#define OPERATIONS(F, mode)                                                                        \
  F(__fadd_##mode(a, b), a + b)                                                                    \
  F(__fsub_##mode(a, b), a - b)                                                                    \
  F(__fmul_##mode(a, b), a * b)                                                                    \
  F(__fadd_##mode(__fmul_##mode(a, b), c), unfused(a * b) + c)                                     \
  F(__fdiv_##mode(a, b), a / b)                                                                    \
  F(__frcp_##mode(a), 1 / a)                                                                       \
  F(__fsqrt_##mode(a), sqrtf(a))                                                                   \
  F(__fmaf_##mode(a, b, c), fmaf(a, b, c))                                                         \
  F(__dadd_##mode(x, y), x + y)                                                                    \
  F(__dsub_##mode(x, y), x - y)                                                                    \
  F(__dmul_##mode(x, y), x * y)                                                                    \
  F(__ddiv_##mode(x, y), x / y)                                                                    \
  F(__drcp_##mode(x), 1 / x)                                                                       \
  F(__dsqrt_##mode(x), sqrt(x))                                                                    \
  F(__fma_##mode(x, y, z), fma(x, y, z))                                                           \
  F(__double2float_##mode(x), float(x))                                                            \
  F(__int2float_##mode(int(n)), float(int(n)))                                                     \
  F(__uint2float_##mode(unsigned(n)), from_unsigned<float>(unsigned(n)))                           \
  F(__ll2float_##mode(n), float(n))                                                                \
  F(__ull2float_##mode(n), from_unsigned<float>(n))                                                \
  F(__ll2double_##mode(n), double(n))                                                              \
  F(__ull2double_##mode(n), from_unsigned<double>(n))                                              \
  F(__float2int_##mode(a), saturated<int>(a))                                                      \
  F(__float2uint_##mode(a), saturated<unsigned>(a))                                                \
  F(__float2ll_##mode(a), saturated<long long>(a))                                                 \
  F(__float2ull_##mode(a), saturated<unsigned long long>(a))                                       \
  F(__double2int_##mode(x), saturated<int>(x))                                                     \
  F(__double2uint_##mode(x), saturated<unsigned>(x))                                               \
  F(__double2ll_##mode(x), saturated<long long>(x))                                                \
  F(__double2ull_##mode(x), saturated<unsigned long long>(x))
// clang-format on

#define COUNT(...) +1
constexpr int operations = 0 OPERATIONS(COUNT, rn), samples = 16384;

struct Input {
  float a, b, c;
  double x, y, z;
  long long n;
};

template <class Integer> __host__ __device__ uint64_t encoded(Integer value) { return value; }
__host__ __device__ uint64_t encoded(float value) {
  return value != value ? 1ull << 40 : bits_as<unsigned>(value);
}
__host__ __device__ uint64_t encoded(double value) {
  return value != value ? ~0ull : bits_as<uint64_t>(value);
}

__global__ void evaluate(const Input *inputs, uint64_t *results) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  auto [a, b, c, x, y, z, n] = inputs[at];
  results += at * 4 * operations;
#define EVALUATE(expression, expected) *results++ = encoded(expression);
  OPERATIONS(EVALUATE, rn)
  OPERATIONS(EVALUATE, rz)
  OPERATIONS(EVALUATE, ru)
  OPERATIONS(EVALUATE, rd)
}

float unfused(volatile float value) { return value; }

// The compiler's own sequence assumes rounding to nearest, and gives -0 when rounding down.
template <class Real> Real from_unsigned(uint64_t value) {
  volatile long double exact = value;
  exact = fabsl(exact);
  return exact;
}

template <class Integer> Integer saturated(long double value) {
  using Limits = std::numeric_limits<Integer>;
  return std::isnan(value) ? 0
                           : Integer(fminl(fmaxl(nearbyintl(value), (long double)Limits::min()),
                                           (long double)Limits::max()));
}

// Volatile operands keep the work after the change of mode.
__attribute__((noinline)) void compute(const volatile Input &input, uint64_t *results) {
  auto &[a, b, c, x, y, z, n] = input;
#define EXPECTED(expression, expected) *results++ = encoded(expected);
  OPERATIONS(EXPECTED, rn)
}

template <class Real> void draw(Random &random, Real &x, Real &y, Real &z) {
  int kind = random.next() % 6;
  for (Real *value : {&x, &y, &z}) {
    Real scaled = std::ldexp(random.between(-1, 1), int(random.between(-30, 70)));
    Real small_integer = int(random.between(-64, 64));
    *value = kind == 0   ? random.special<Real>()
             : kind == 1 ? random.any_bits<Real>()
             : kind == 2 ? small_integer / 2
                         : scaled;
  }
  // Results among the denormals, and sums that cancel.
  if (kind == 3)
    x *= std::numeric_limits<Real>::denorm_min(), z *= std::numeric_limits<Real>::denorm_min();
  if (random.next() % 4 == 0)
    z = -x * y;
}

TEST(every_direction_matches_the_host) {
  Random random{7};
  std::vector<Input> inputs(samples);
  for (Input &input : inputs) {
    draw(random, input.a, input.b, input.c);
    draw(random, input.x, input.y, input.z);
#ifdef __NVCC__ // CUDA turns some NaNs into the least integer, where HIP gives 0.
    input.a = std::isnan(input.a) ? 0 : input.a;
    input.x = std::isnan(input.x) ? 0 : input.x;
#endif
    input.n = static_cast<long long>(random.next()) >> random.next() % 64;
  }
  uint64_t *device_results = device_zeros<uint64_t>(samples * 4 * operations);
  evaluate<<<samples / 64, 64>>>(upload(inputs), device_results);
  OK(hipGetLastError());
  std::vector<uint64_t> results = download(device_results, samples * 4 * operations);

#define NAME(expression, expected) #expression,
  const char *names[] = {OPERATIONS(NAME, rn) OPERATIONS(NAME, rz) OPERATIONS(NAME, ru)
                             OPERATIONS(NAME, rd)};
  const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  bool reported[4 * operations] = {}, all_match = true;
  for (int at = 0; at < samples; ++at) {
    uint64_t expected[4 * operations];
    for (int mode = 0; mode < 4; ++mode) {
      std::fesetround(modes[mode]);
      compute(inputs[at], expected + mode * operations);
    }
    std::fesetround(FE_TONEAREST);
    for (int index = 0; index < 4 * operations; ++index) {
      uint64_t result = results[at * 4 * operations + index];
      if (result == expected[index] || reported[index])
        continue;
      auto [a, b, c, x, y, z, n] = inputs[at];
      std::printf("%s gave %lx, not %lx, for %a %a %a, %a %a %a, %llx\n", names[index], result,
                  expected[index], a, b, c, x, y, z, n);
      reported[index] = true;
      all_match = false;
    }
  }
  EXPECT(all_match);
}
