// C++ in kernels: the heap, indirect calls, recursion, the standard library and launch bounds.
// cuda: no, it uses HIP's std::complex and overloads in device code
#include "checks.h"

#include <complex>
#include <hip/hip_complex.h>
#include <hip/hip_math_constants.h>

struct Block {
  unsigned char *start;
  unsigned bytes;
};

// Frees each thread's block, having checked it, and makes another of a random size.
__global__ void churn(Verdict *verdict, Block *blocks, int round, unsigned least, unsigned spread,
                      int rounds) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  Block &block = blocks[thread];
  Random random{uint64_t(thread) << 20 | round};
  for (int step = 0; step < rounds; ++step) {
    for (unsigned at = 0; at < block.bytes; at += 13)
      CHECK(block.start[at] == static_cast<unsigned char>(thread + at));
    free(block.start);
    unsigned bytes = least + random.next() % spread;
    block.start = bytes ? static_cast<unsigned char *>(malloc(bytes)) : nullptr;
    block.bytes = block.start ? bytes : 0;
    CHECK(reinterpret_cast<uintptr_t>(block.start) % 16 == 0);
    for (unsigned at = 0; at < block.bytes; at += 13)
      block.start[at] = thread + at;
  }
}

TEST_ALONE(the_heap_is_reused_in_any_sizes_and_fails_with_null) {
  constexpr unsigned heap = 1 << 20, threads = 512;
  OK(hipDeviceSetLimit(hipLimitMallocHeapSize, heap));
  Block *blocks = device_zeros<Block>(threads);
  auto held = [&] {
    unsigned count = 0;
    for (Block block : download(blocks, threads))
      count += block.start != nullptr;
    return count;
  };
  // Ten times the heap passes through, and blocks outlive their kernels.
  for (int round = 0; round < 4; ++round) {
    RUN_CHECKS(churn, threads / 64, 64, blocks, round, 1, 1000, 10);
    EXPECT(held() == threads);
  }
  RUN_CHECKS(churn, threads / 64, 64, blocks, 0, 0, 1, 1);
  RUN_CHECKS(churn, threads / 64, 64, blocks, 0, 4000, 1, 1);
  EXPECT(held() > heap / 4000 / 2 && held() <= heap / 4000);
  RUN_CHECKS(churn, threads / 64, 64, blocks, 0, 0, 1, 1);
  RUN_CHECKS(churn, 1, 1, blocks, 0, heap / 100 * 98, 1, 2);
  EXPECT(held() == 1);
  RUN_CHECKS(churn, 1, 1, blocks, 0, heap, 1, 1);
  EXPECT(held() == 0);
}

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() const = 0;
};
struct Square : Shape {
  int side, *destroyed;
  __device__ Square(int side, int *destroyed) : side(side), destroyed(destroyed) {}
  __device__ ~Square() override { atomicAdd(destroyed, 1); }
  __device__ int area() const override { return side * side; }
};
struct alignas(256) Dot : Shape {
  __device__ int area() const override { return reinterpret_cast<uintptr_t>(this) % 256; }
};

__global__ void create(Shape **shapes, int *destroyed) {
  int thread = threadIdx.x;
  shapes[thread] = thread % 2 ? static_cast<Shape *>(new Square(thread, destroyed)) : new Dot;
}

__device__ int twice(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
__device__ int (*operations[])(int) = {twice, negated};

__global__ void use(Verdict *verdict, Shape **shapes) {
  int thread = threadIdx.x;
  CHECK(shapes[thread]->area() == (thread % 2 ? thread * thread : 0));
  delete shapes[thread];
  CHECK(operations[thread % 2](thread) == (thread % 2 ? -thread : 2 * thread));
  int *zeros = new (std::nothrow_t{}) int[thread + 1]();
  CHECK(zeros[thread] == 0);
  delete[] zeros;
}

__global__ void vector_data(float4 four, uchar3 three, int index, float *out) {
  four.data += float4(10).data;
  four.data[index] = four.data[index + 1];
  three.data[index] = 7;
  three.data = three.data * three.data;
  int1 one(5);
  one.data[0] += 1;
  auto [x, y, z, w] = four;
  out[0] = x, out[1] = y, out[2] = z + w, out[3] = three.x + three.y + three.z, out[4] = one.x;
}

TEST(a_vectors_data_is_its_elements) {
  float *out = device_zeros<float>(5);
  vector_data<<<1, 1>>>(make_float4(1, 2, 3, 4), make_uchar3(2, 0, 3), 1, out);
  EXPECT(download(out, 5) == std::vector<float>({11, 13, 27, 62, 6}));
  EXPECT(make_uint2(8, 9).data[1] == 9);
}

__global__ void rocm_helpers(int *out) {
  extern __shared__ uchar bytes[];
  __hip_assert(__get_dynamicgroupbaseptr() == bytes);
  if (__hip_get_thread_idx_x() == 1)
    __hip_hc_memset(bytes, 3, 4);
  __work_group_barrier(__CLK_LOCAL_MEM_FENCE);
  if (threadIdx.x == 0)
    __hip_hc_memcpy(out, bytes, 4);
  if (__hip_get_block_dim_x() != 2 || __ffs(blockIdx.x) - 1 >= 0)
    __assertfail();
}

TEST(rocms_helpers_and_types_come_with_the_runtime_header) {
  static_assert(HIP_R_16F == hipDataType(2) && sizeof(ullong) == sizeof(__hip_uint64_t));
  int *out = device_zeros<int>(1);
  rocm_helpers<<<1, 2, 4>>>(out);
  EXPECT(download(out, 1)[0] == 0x03030303);
}

TEST(objects_with_virtual_functions_pass_between_kernels) {
  Shape **shapes = device_zeros<Shape *>(64);
  int *destroyed = device_zeros<int>(1);
  create<<<1, 64>>>(shapes, destroyed);
  RUN_CHECKS(use, 1, 64, shapes);
  EXPECT(download(destroyed, 1)[0] == 32);
}

__device__ int ackermann(int m, int n) {
  return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}
__global__ void recurse(Verdict *verdict, int m, int n) {
  n += threadIdx.x;
  CHECK(ackermann(m, n) == 2 * n + 3);
}

TEST(recursion) { RUN_CHECKS(recurse, 2, 20, 2, 0); }
TEST_ALONE(recursion_past_the_stack_is_an_error) {
  recurse<<<1, 1>>>(device_zeros<Verdict>(1), 2, 1000000);
  EXPECT_ERROR(hipErrorLaunchFailure, hipDeviceSynchronize());
}

// A program may define what ROCm leaves out, and the library does not call it.
__device__ float rsqrt(float) { return -1; }
__device__ int atomicAdd_block(int *, int) { return -2; }

template <class A, class B> __device__ bool near(A a, B b) { return abs(a - b) < 1e-5f; }

template <int Threads, class Function>
__global__ void __launch_bounds__(Threads, 2)
    library(Verdict *verdict, const int4 *global, Function function, int one) {
  HIP_DYNAMIC_SHARED(char, dynamic)
  __shared__ int shared;
  CHECK(function(one) == 42 && rsqrt(1.0f * one) == -1 && atomicAdd_block(&shared, 1) == -2);
  CHECK(rhypot(0.0f, 4.0f * one) == 0.25f);
  dim3 size = blockDim;
  uint3 index = threadIdx;
  CHECK(size.x == Threads && index.x == hipThreadIdx_x && hipGridDim_z == 1);

  char local[24];
  memset(local, 7, 22 + one);
  memcpy(local + one, global, 15 + one);
  CHECK(local[0] == 7 && local[1] == 1 && local[13] == 4 && local[22] == 7);
  CHECK(__ldg(global).w == 4 && __ldca(&global->x) == 1 && __ldcs(&global->y) == 2 &&
        __ldcg(global).z == 3);
  const void *pointers[] = {local, global, &shared, dynamic};
  for (int at = 0; at < 3 + one; ++at)
    CHECK(__isLocal(pointers[at]) == (at == 0) && __isGlobal(pointers[at]) == (at == 1) &&
          __isShared(pointers[at]) == (at >= 2));

  static_assert(std::is_same<decltype(std::sqrt(1.0f)), float>() &&
                std::is_same<decltype(sqrt(one)), double>());
  static_assert(std::is_same<decltype(std::fmax(1.0f, one)), double>() &&
                std::is_same<decltype(min(1, 1ul)), unsigned long>());
  CHECK(std::sqrt(4 * one) == 2 && std::pow(2 * one, 3u) == 8 && std::abs(-one) == 1 &&
        std::fma(one, 2.0f, 3) == 5);
  CHECK(min(-one, 2) == -1 && max(one, 2.5f) == 2.5f && min(3ul << 32, 5 * one) == 5 &&
        max(HIP_NAN_F, 1.0f * one) == 1);
  CHECK(std::isnan(nanf("")) && std::isinf(HIP_INF * one) && !isfinite(HIP_INF_F) &&
        std::signbit(-0.0f * one) && !std::isnan(one));
  CHECK(fpclassify(HIP_MIN_DENORM_F * one) == FP_SUBNORMAL && isnormal(1.0 * one) &&
        isunordered(HIP_NAN, one) && isless(one, 2.0f));
  CHECK(__double_as_longlong(nan("0x1f")) == 0x7ff800000000001f && std::clamp(5 * one, 0, 3) == 3);
  float parts[] = {2.0f * one, 3, 6};
  CHECK(normf(3, parts) == 7 && rnormf(1, parts) == 0.5f);

  std::complex<float> z(3 * one, 4);
  std::complex<double> i(0, one);
  CHECK(near(z * z / z, z) && near(std::abs(z), 5) &&
        near(std::sqrt(z), std::complex<float>(2, 1)));
  CHECK(near(std::exp(i * HIP_PI), -1.0) && near(std::pow(i, 2.0), -1.0) &&
        near(1.0 / i, std::conj(i)));
  hipFloatComplex p = make_hipComplex(3e30f * one, 4e30f), q = hipCdivf(p, hipConjf(p));
  CHECK(near(hipCabsf(p) / 1e30f, 5) && near(hipCrealf(q), -0.28f) && near(hipCimagf(q), 0.96f));
  hipDoubleComplex r = make_hipDoubleComplex(one, 2);
  CHECK(hipCfma(r, r, r) == make_double2(-2, 6) &&
        hipCsub(hipCadd(r, r), hipCmul(r, r)) == make_double2(5, 0));
}

TEST(lambdas_the_standard_library_and_launch_bounds) {
  int4 *global = upload(std::vector<int4>{{1, 2, 3, 4}});
  auto function = [offset = 41] __device__(int x) { return x + offset; };
  Verdict *verdict = device_zeros<Verdict>(1);
  hipLaunchKernelGGL(HIP_KERNEL_NAME(library<32, decltype(function)>), 1, 32, 8, 0, verdict, global,
                     function, 1);
  expect_passed(verdict, __FILE__);
  library<32><<<1, 64>>>(nullptr, global, function, 1);
  EXPECT(hipGetLastError() != hipSuccess);
}

__global__ void timed(Verdict *verdict) {
  long long cycles = clock64(), wall = wall_clock64();
  while (wall_clock64() - wall < 1000 || clock() - cycles < 1000) {
  }
  CHECK(clock64() > cycles && __clock() > cycles && __clock64() > cycles);
}

TEST(the_clocks_advance) { RUN_CHECKS(timed, 1, 1); }

__global__ void wait_out(long long ticks, long long *starts, long long *ends) {
  long long start = wall_clock64(), now = start;
  while (now - start < ticks)
    now = wall_clock64();
  starts[threadIdx.x] = start;
  ends[threadIdx.x] = now;
}

TEST(the_threads_of_a_block_wait_out_a_time_together) {
  int ticks_per_ms = 0;
  OK(hipDeviceGetAttribute(&ticks_per_ms, hipDeviceAttributeWallClockRate, 0));
  long long *starts = device_zeros<long long>(256), *ends = device_zeros<long long>(256);
  wait_out<<<1, 256>>>(200ll * ticks_per_ms, starts, ends);
  auto began = download(starts, 256), ended = download(ends, 256);
  long long taken =
      *std::max_element(ended.begin(), ended.end()) - *std::min_element(began.begin(), began.end());
  // One after the other, even whole warps would take 1600 ms.
  EXPECT(taken >= 200ll * ticks_per_ms && taken < 1400ll * ticks_per_ms);
}

__global__ void more_overloads(Verdict *verdict, float one) {
  // The product is 1 + 2^-9 + 2^-20, and only a fused sum keeps its last term.
  _Float16 near_one = _Float16(one + 0x1p-10f), rest = _Float16(-one - 0x1p-9f);
  static_assert(sizeof fma(rest, rest, rest) == 2 && sizeof fma(rest, rest, 3) == 8);
  CHECK(fma(near_one, near_one, rest) == _Float16(0x1p-20f));
  CHECK(fma(near_one, near_one, -1) == 0x1p-9 + 0x1p-20);
  CHECK(pow(_Float16(3 * one), 4) == _Float16(81));
  CHECK(std::floorf(2.5f * one) == 2 && std::sqrtf(9 * one) == 3);
}

TEST(maths_takes_native_halves_and_has_float_names_in_std) {
  RUN_CHECKS(more_overloads, 1, 1, 1);
  EXPECT(std::ceilf(2.5f) == 3);
}
