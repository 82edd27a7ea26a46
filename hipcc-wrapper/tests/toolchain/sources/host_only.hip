// The device pass parses host code too, so it must accept what only the host can run.
#include <algorithm>
#include <complex>
#include <cstdio>

#include "launch.h"

#include <omp.h>
#include <random>
#ifdef __x86_64__
#include <immintrin.h>

__float128 halve(__float128 value) { return value / 2; }
float first_lane(float value) { return _mm_cvtss_f32(_mm_sqrt_ps(_mm_set1_ps(value))); }
#endif

#if !defined(__HIP_PLATFORM_AMD__) || !defined(__ROSEHIP__) || !defined(__AMDGCN__)
#error "the identity macros are wrong"
#endif

unsigned __int128 square(unsigned long value) { return (unsigned __int128)value * value; }

long double draw() {
  thread_local std::mt19937_64 engine;
  return std::abs(std::complex<long double>(std::uniform_int_distribution<long>()(engine), 1));
}

// An ordinary name, though clang has a macro of that name for this target.
enum Format { SPIRV };

struct Mixed {
  long double for_the_host;
  int member;
};

__global__ void side(int *result) { *result = SIDE; }
__global__ void member(int *result, Mixed mixed) { *result = std::max(mixed.member, 0); }

int main() {
  int threads = 0;
#pragma omp parallel num_threads(2) reduction(+ : threads)
  threads += 1;
  std::printf("device %d, host %d, threads %d, member %d\n", result_of(side), SIDE, threads,
              result_of(member, Mixed{draw(), 7}));
}
