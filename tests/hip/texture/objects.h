// Short ways to make arrays and texture objects.
#pragma once
#include "suite.h"

template <class T> inline void write(hipArray_t array, const std::vector<T> &texels) {
  hipExtent size;
  OK(hipArrayGetInfo(nullptr, &size, nullptr, array));
  hipMemcpy3DParms copy = {};
  copy.dstArray = array;
  copy.extent =
      make_hipExtent(size.width, size.height ? size.height : 1, size.depth ? size.depth : 1);
  copy.srcPtr = make_hipPitchedPtr((void *)texels.data(), size.width * sizeof(T), size.width,
                                   copy.extent.height);
  copy.kind = hipMemcpyHostToDevice;
  OK(hipMemcpy3D(&copy));
}

template <class T>
inline hipResourceDesc array_of(const std::vector<T> &texels, hipExtent size, unsigned flags = 0,
                                hipChannelFormatDesc format = hipCreateChannelDesc<T>()) {
  hipResourceDesc resource = {};
  resource.resType = hipResourceTypeArray;
  OK(hipMalloc3DArray(&resource.res.array.array, &format, size, flags));
  write(resource.res.array.array, texels);
  return resource;
}

inline std::vector<float> ramp(int count) {
  std::vector<float> values(count);
  for (int i = 0; i < count; ++i)
    values[i] = i + 1;
  return values;
}

inline hipTextureDesc sampling(hipTextureFilterMode filter = hipFilterModePoint,
                               hipTextureAddressMode address = hipAddressModeClamp,
                               bool normalized = false) {
  hipTextureDesc how = {};
  how.filterMode = filter;
  how.addressMode[0] = how.addressMode[1] = how.addressMode[2] = address;
  how.normalizedCoords = normalized;
  return how;
}

inline hipTextureObject_t texture_of(hipResourceDesc resource, hipTextureDesc how = sampling()) {
  hipTextureObject_t object;
  OK(hipCreateTextureObject(&object, &resource, &how, nullptr));
  return object;
}
