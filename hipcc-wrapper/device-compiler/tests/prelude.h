// The least that makes HIP source compile without the real headers, which take far longer.
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))
#define KERNEL extern "C" __global__ void
#define THREAD __rosehip_thread_index(0)

extern "C" __device__ int __rosehip_thread_index(int axis);
extern "C" __device__ void __rosehip_barrier();
