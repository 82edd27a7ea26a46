// A box of bytes on the host, as the model of what pitched copies and fills must do.
#pragma once
#include "suite.h"

struct Volume {
  size_t width, height, depth;
  std::vector<unsigned char> bytes;

  // Neighbouring bytes differ along every axis. The seed 0 gives zeros.
  Volume(size_t width, size_t height, size_t depth, unsigned seed = 0)
      : width(width), height(height), depth(depth), bytes(width * height * depth) {
    for (size_t i = 0; seed && i < bytes.size(); ++i)
      bytes[i] = (i * 7 + seed) % 251;
  }

  unsigned char *at(size_t x = 0, size_t y = 0, size_t z = 0) {
    return &bytes[(z * height + y) * width + x];
  }
  hipPitchedPtr pitched() { return make_hipPitchedPtr(at(), width, width, height); }
  hipExtent extent() const { return make_hipExtent(width, height, depth); }
  bool operator==(const Volume &other) const { return bytes == other.bytes; }

  void copy(hipPos to, Volume source, hipPos from, hipExtent box) {
    for (size_t z = 0; z < box.depth; ++z)
      for (size_t y = 0; y < box.height; ++y)
        std::memcpy(at(to.x, to.y + y, to.z + z), source.at(from.x, from.y + y, from.z + z),
                    box.width);
  }

  void fill(hipPos to, int value, hipExtent box) {
    for (size_t z = 0; z < box.depth; ++z)
      for (size_t y = 0; y < box.height; ++y)
        std::memset(at(to.x, to.y + y, to.z + z), value, box.width);
  }
};

inline hipMemcpy3DParms copy_3d(hipPitchedPtr to, hipPitchedPtr from, hipExtent extent) {
  hipMemcpy3DParms copy = {};
  copy.dstPtr = to;
  copy.srcPtr = from;
  copy.extent = extent;
  copy.kind = hipMemcpyDefault;
  return copy;
}
