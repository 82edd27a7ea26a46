// The C++ overloads, which take typed pointers, variables, kernels and textures.
#pragma once
#include <hip/hip_runtime_api.h>

// Some programs include the API inside `extern "C"`.
extern "C++" {

#ifndef __HIP_DISABLE_CPP_FUNCTIONS__
template <class T> inline hipError_t hipMalloc(T **ptr, size_t size) {
  return hipMalloc((void **)ptr, size);
}
template <class T>
inline hipError_t hipMallocPitch(T **ptr, size_t *pitch, size_t width, size_t height) {
  return hipMallocPitch((void **)ptr, pitch, width, height);
}
template <class T> inline hipError_t hipMallocHost(T **ptr, size_t size) {
  return hipMallocHost((void **)ptr, size);
}
template <class T>
inline hipError_t hipHostMalloc(T **ptr, size_t size, unsigned int flags = hipHostMallocDefault) {
  return hipHostMalloc((void **)ptr, size, flags);
}
template <class T>
inline hipError_t hipHostAlloc(T **ptr, size_t size, unsigned int flags = hipHostAllocDefault) {
  return hipHostAlloc((void **)ptr, size, flags);
}
template <class T>
inline hipError_t hipMallocManaged(T **ptr, size_t size, unsigned int flags = hipMemAttachGlobal) {
  return hipMallocManaged((void **)ptr, size, flags);
}
template <class T>
inline hipError_t hipHostGetDevicePointer(T **devPtr, void *hostPtr, unsigned int flags) {
  return hipHostGetDevicePointer((void **)devPtr, hostPtr, flags);
}
#endif

template <class T> inline hipError_t hipMallocAsync(T **ptr, size_t size, hipStream_t stream) {
  return hipMallocAsync((void **)ptr, size, stream);
}
template <class T>
inline hipError_t hipMallocAsync(T **ptr, size_t size, hipMemPool_t pool, hipStream_t stream) {
  return hipMallocFromPoolAsync((void **)ptr, size, pool, stream);
}
template <class T>
inline hipError_t hipMallocFromPoolAsync(T **ptr, size_t size, hipMemPool_t pool,
                                         hipStream_t stream) {
  return hipMallocFromPoolAsync((void **)ptr, size, pool, stream);
}

// Device variables.

template <class T> inline hipError_t hipGetSymbolAddress(void **devPtr, const T &symbol) {
  return hipGetSymbolAddress(devPtr, (const void *)__builtin_addressof(symbol));
}
template <class T> inline hipError_t hipGetSymbolSize(size_t *size, const T &symbol) {
  return hipGetSymbolSize(size, (const void *)__builtin_addressof(symbol));
}
template <class T>
inline hipError_t hipMemcpyToSymbol(const T &symbol, const void *src, size_t size,
                                    size_t offset = 0, hipMemcpyKind kind = hipMemcpyHostToDevice) {
  return hipMemcpyToSymbol((const void *)__builtin_addressof(symbol), src, size, offset, kind);
}
template <class T>
inline hipError_t
hipMemcpyToSymbolAsync(const T &symbol, const void *src, size_t size, size_t offset = 0,
                       hipMemcpyKind kind = hipMemcpyHostToDevice, hipStream_t stream = 0) {
  return hipMemcpyToSymbolAsync((const void *)__builtin_addressof(symbol), src, size, offset, kind,
                                stream);
}
template <class T>
inline hipError_t hipMemcpyFromSymbol(void *dst, const T &symbol, size_t size, size_t offset = 0,
                                      hipMemcpyKind kind = hipMemcpyDeviceToHost) {
  return hipMemcpyFromSymbol(dst, (const void *)__builtin_addressof(symbol), size, offset, kind);
}
template <class T>
inline hipError_t
hipMemcpyFromSymbolAsync(void *dst, const T &symbol, size_t size, size_t offset = 0,
                         hipMemcpyKind kind = hipMemcpyDeviceToHost, hipStream_t stream = 0) {
  return hipMemcpyFromSymbolAsync(dst, (const void *)__builtin_addressof(symbol), size, offset,
                                  kind, stream);
}

// Kernels.

template <class _F>
inline hipError_t hipLaunchKernel(_F *kernel, dim3 grid, dim3 block, void **args,
                                  size_t sharedBytes = 0, hipStream_t stream = 0) {
  return hipLaunchKernel((const void *)kernel, grid, block, args, sharedBytes, stream);
}
template <class _F>
inline hipError_t hipLaunchCooperativeKernel(_F kernel, dim3 grid, dim3 block, void **args,
                                             unsigned int sharedBytes = 0, hipStream_t stream = 0) {
  return hipLaunchCooperativeKernel((const void *)kernel, grid, block, args, sharedBytes, stream);
}
template <class _F>
inline hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, _F *kernel) {
  return hipFuncGetAttributes(attributes, (const void *)kernel);
}
template <class _F>
inline hipError_t hipFuncSetAttribute(_F *kernel, hipFuncAttribute attribute, int value) {
  return hipFuncSetAttribute((const void *)kernel, attribute, value);
}
template <class _F> inline hipError_t hipFuncSetCacheConfig(_F *kernel, hipFuncCache_t config) {
  return hipFuncSetCacheConfig((const void *)kernel, config);
}

template <class _F>
inline hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, _F kernel,
                                                               int blockSize, size_t sharedBytes) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, blockSize,
                                                      sharedBytes);
}
template <class _F>
inline hipError_t
hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, _F kernel, int blockSize,
                                                      size_t sharedBytes, unsigned int flags) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel,
                                                               blockSize, sharedBytes, flags);
}
template <class _F>
inline hipError_t hipOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize, _F kernel,
                                                    size_t sharedBytes = 0,
                                                    int blockSizeLimit = 0) {
  return hipOccupancyMaxPotentialBlockSize(gridSize, blockSize, (const void *)kernel, sharedBytes,
                                           blockSizeLimit);
}
template <class _F>
inline hipError_t hipOccupancyMaxPotentialBlockSizeWithFlags(int *gridSize, int *blockSize,
                                                             _F kernel, size_t sharedBytes = 0,
                                                             int blockSizeLimit = 0,
                                                             unsigned int = 0) {
  return hipOccupancyMaxPotentialBlockSize(gridSize, blockSize, (const void *)kernel, sharedBytes,
                                           blockSizeLimit);
}

// Finds the block size that keeps the most threads resident, where `sharedBytesFor(blockSize)` is
// the dynamic shared memory that a block needs. The largest size wins a tie.
template <class SharedBytesFor, class _F>
inline hipError_t hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
    int *gridSize, int *blockSize, _F kernel, SharedBytesFor sharedBytesFor, int blockSizeLimit = 0,
    unsigned int flags = 0) {
  const void *function = (const void *)kernel;
  if (!gridSize || !blockSize || !function)
    return hipErrorInvalidValue;
  int device = 0, processors = 0, warp = 0;
  hipFuncAttributes attributes;
  hipError_t status = hipGetDevice(&device);
  if (status == hipSuccess)
    status = hipDeviceGetAttribute(&processors, hipDeviceAttributeMultiprocessorCount, device);
  if (status == hipSuccess)
    status = hipDeviceGetAttribute(&warp, hipDeviceAttributeWarpSize, device);
  if (status == hipSuccess)
    status = hipFuncGetAttributes(&attributes, function);
  if (status != hipSuccess)
    return status;

  int size = attributes.maxThreadsPerBlock;
  if (blockSizeLimit > 0 && blockSizeLimit < size)
    size = blockSizeLimit;
  int bestBlocks = 0, bestSize = 0;
  for (; size > 0; size = (size - 1) / warp * warp) {
    int blocks = 0;
    status = hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, function, size,
                                                                   sharedBytesFor(size), flags);
    if (status != hipSuccess)
      return status;
    if (blocks * size > bestBlocks * bestSize) {
      bestBlocks = blocks;
      bestSize = size;
    }
  }
  *gridSize = bestBlocks * processors;
  *blockSize = bestSize;
  return hipSuccess;
}
template <class SharedBytesFor, class _F>
inline hipError_t hipOccupancyMaxPotentialBlockSizeVariableSMem(int *gridSize, int *blockSize,
                                                                _F kernel,
                                                                SharedBytesFor sharedBytesFor,
                                                                int blockSizeLimit = 0) {
  return hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(gridSize, blockSize, kernel,
                                                                sharedBytesFor, blockSizeLimit);
}

// Texture references.

template <class T, int shape, hipTextureReadMode mode>
inline hipError_t hipBindTexture(size_t *offset, const texture<T, shape, mode> &tex,
                                 const void *devPtr, size_t size = UINT_MAX) {
  return hipBindTexture(offset, &tex, devPtr, &tex.channelDesc, size);
}
template <class T, int shape, hipTextureReadMode mode>
inline hipError_t hipBindTexture(size_t *offset, const texture<T, shape, mode> &tex,
                                 const void *devPtr, const hipChannelFormatDesc &desc,
                                 size_t size = UINT_MAX) {
  return hipBindTexture(offset, &tex, devPtr, &desc, size);
}
template <class T, int shape, hipTextureReadMode mode>
inline hipError_t hipBindTexture2D(size_t *offset, const texture<T, shape, mode> &tex,
                                   const void *devPtr, size_t width, size_t height, size_t pitch) {
  return hipBindTexture2D(offset, &tex, devPtr, &tex.channelDesc, width, height, pitch);
}
template <class T, int shape, hipTextureReadMode mode>
inline hipError_t hipBindTexture2D(size_t *offset, const texture<T, shape, mode> &tex,
                                   const void *devPtr, const hipChannelFormatDesc &desc,
                                   size_t width, size_t height, size_t pitch) {
  return hipBindTexture2D(offset, &tex, devPtr, &desc, width, height, pitch);
}
template <class T, int shape, hipTextureReadMode mode>
inline hipError_t hipBindTextureToArray(const texture<T, shape, mode> &tex, hipArray_const_t array,
                                        const hipChannelFormatDesc &desc) {
  return hipBindTextureToArray(&tex, array, &desc);
}
template <class T, int shape, hipTextureReadMode mode>
inline hipError_t hipBindTextureToArray(const texture<T, shape, mode> &tex,
                                        hipArray_const_t array) {
  hipChannelFormatDesc desc;
  hipError_t status = hipGetChannelDesc(&desc, array);
  return status == hipSuccess ? hipBindTextureToArray(&tex, array, &desc) : status;
}
template <class T, int shape, hipTextureReadMode mode>
inline hipError_t hipBindTextureToMipmappedArray(const texture<T, shape, mode> &tex,
                                                 hipMipmappedArray_const_t array,
                                                 const hipChannelFormatDesc &desc) {
  return hipBindTextureToMipmappedArray(&tex, array, &desc);
}
template <class T, int shape, hipTextureReadMode mode>
inline hipError_t hipBindTextureToMipmappedArray(const texture<T, shape, mode> &tex,
                                                 hipMipmappedArray_const_t array) {
  hipArray_t first;
  hipChannelFormatDesc desc;
  hipError_t status = hipGetMipmappedArrayLevel(&first, array, 0);
  if (status == hipSuccess)
    status = hipGetChannelDesc(&desc, first);
  return status == hipSuccess ? hipBindTextureToMipmappedArray(&tex, array, &desc) : status;
}
template <class T, int shape, hipTextureReadMode mode>
inline hipError_t hipUnbindTexture(const texture<T, shape, mode> &tex) {
  return hipUnbindTexture(&tex);
}

} // extern "C++"
