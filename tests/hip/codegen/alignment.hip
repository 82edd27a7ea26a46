// Every kind of variable has its declared alignment, however the kernel's threads are run.
#include "suite.h"

template <int Align, int Bytes = Align> struct alignas(Align) Aligned {
  unsigned char bytes[Bytes];
};

// What the threads do between writing and reading, which decides how a CPU runs them.
enum Meeting { barrier, shuffle, waiting };

// The compiler trusts a declared alignment, so only the host may judge an address.
struct Report {
  const void *addresses[3];
  int wrong;
};

template <Meeting meeting> __device__ void meet(int *flag) {
  if (meeting == shuffle && __shfl_xor(int(threadIdx.x), 1) == -1)
    *flag = 1;
  if (meeting == waiting && threadIdx.x == 0)
    while (atomicAdd(flag + blockIdx.x, 0) == 0) {
    }
  else if (meeting == waiting && threadIdx.x == blockDim.x - 1)
    atomicAdd(flag + blockIdx.x, 1);
  __syncthreads();
}

constexpr int threads = 64, blocks = 3;

// Each variable is filled to its last byte, so padding that overlaps a neighbour shows.
template <int Align, int Pad, Meeting meeting>
__global__ void variables(Report *reports, int *flag, int dynamic_bytes) {
  __shared__ unsigned char before[Pad];
  __shared__ __align__(Align) unsigned char tile[Pad];
  extern __shared__ __align__(2048) unsigned char dynamic[];
  alignas(Align) unsigned char local[8];
  Report &report = reports[blockIdx.x * threads + threadIdx.x];
  report.addresses[0] = tile, report.addresses[1] = local, report.addresses[2] = dynamic;
  for (int i = threadIdx.x; i < Pad; i += threads)
    before[i] = 1 + i, tile[i] = 2 + i;
  for (int i = threadIdx.x; i < dynamic_bytes; i += threads)
    dynamic[i] = 3 + i;
  for (int i = 0; i < 8; ++i)
    local[i] = threadIdx.x + i;
  meet<meeting>(flag);
  int wrong = local[dynamic_bytes % 8] != threadIdx.x + dynamic_bytes % 8;
  for (int i = threads - 1 - threadIdx.x; i < Pad; i += threads)
    wrong += before[i] != (1 + i & 255) || tile[i] != (2 + i & 255);
  for (int i = threads - 1 - threadIdx.x; i < dynamic_bytes; i += threads)
    wrong += dynamic[i] != (3 + i & 255);
  report.wrong = wrong;
}

static bool is_aligned(const void *address, size_t align) {
  return address && reinterpret_cast<size_t>(address) % align == 0;
}

template <int Align, int Pad, Meeting meeting> static void check_variables() {
  auto *kernel = variables<Align, Pad, meeting>;
  hipFuncAttributes attributes;
  OK(hipFuncGetAttributes(&attributes, reinterpret_cast<const void *>(kernel)));
  for (int bytes : {1001, attributes.maxDynamicSharedSizeBytes}) {
    Report *reports = device_zeros<Report>(blocks * threads);
    kernel<<<blocks, threads, bytes>>>(reports, device_zeros<int>(blocks), bytes);
    OK(hipGetLastError());
    for (const Report &report : download(reports, blocks * threads)) {
      EXPECT(is_aligned(report.addresses[0], Align));
      EXPECT(is_aligned(report.addresses[1], Align));
      EXPECT(is_aligned(report.addresses[2], 2048));
      EXPECT(report.wrong == 0);
    }
  }
}

TEST(shared_dynamic_and_local_variables) {
  check_variables<32, 7, barrier>();
  check_variables<128, 100, barrier>();
  check_variables<4096, 700, barrier>();
  check_variables<1024, 300, shuffle>();
  check_variables<512, 1500, waiting>();
}

__device__ char odd;
__device__ Aligned<8192> in_device;
__constant__ Aligned<512> in_constant;
__managed__ Aligned<8192> in_managed;

__device__ __noinline__ void by_value(Aligned<256> copy, const void **address) {
  *address = &copy;
  address[1] = reinterpret_cast<const void *>(size_t(copy.bytes[255]));
}

__device__ void recurse(const void **addresses, int depth) {
  alignas(512) char frame[4];
  addresses[depth] = frame;
  if (depth > 0)
    recurse(addresses, depth - 1);
  frame[depth] = odd;
}

__global__ void others(char, Aligned<256> argument, const void **addresses, int depth) {
  addresses[0] = &argument;
  by_value(argument, addresses + 1);
  addresses[3] = &in_device, addresses[4] = &in_constant, addresses[5] = &in_managed;
  recurse(addresses + 6, depth);
}

TEST(arguments_device_variables_and_recursive_frames) {
  const void **addresses = device_zeros<const void *>(9);
  Aligned<256> argument = {};
  argument.bytes[255] = 77;
  others<<<1, 1>>>(0, argument, addresses, 2);
  auto found = download(addresses, 9);
  EXPECT(is_aligned(found[0], 256) && is_aligned(found[1], 256) && size_t(found[2]) == 77);
  EXPECT(is_aligned(found[3], 8192) && is_aligned(found[4], 512) && is_aligned(found[5], 8192));
  for (int depth = 0; depth <= 2; ++depth)
    EXPECT(is_aligned(found[6 + depth], 512));
}

__global__ void dynamic_only(const void **address) {
  extern __shared__ __align__(2048) unsigned char dynamic[];
  *address = dynamic;
}
__global__ void local_only(const void **address) {
  alignas(1024) char local[4];
  *address = local;
}

TEST(a_chain_in_a_graph) {
  const void **addresses = device_zeros<const void *>(16);
  hipStream_t stream;
  hipGraph_t graph;
  hipGraphExec_t executable;
  OK(hipStreamCreate(&stream));
  OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  for (int i = 0; i < 16; ++i)
    (i < 8 ? dynamic_only : local_only)<<<1, 1, 16, stream>>>(addresses + i);
  OK(hipStreamEndCapture(stream, &graph));
  OK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  OK(hipGraphLaunch(executable, stream));
  OK(hipStreamSynchronize(stream));
  auto found = download(addresses, 16);
  for (int i = 0; i < 16; ++i)
    EXPECT(is_aligned(found[i], i < 8 ? 2048 : 1024));
  OK(hipGraphExecDestroy(executable));
  OK(hipGraphDestroy(graph));
  OK(hipStreamDestroy(stream));
}
