// Channel formats for the element types of arrays and textures.
#pragma once
#define HIP_INCLUDE_HIP_CHANNEL_DESCRIPTOR_H
#include <hip/driver_types.h>
#include <hip/hip_vector_types.h>

__HIP_BEGIN_C
hipChannelFormatDesc hipCreateChannelDesc(int x, int y, int z, int w, hipChannelFormatKind f);
__HIP_END_C

#ifdef __cplusplus
extern "C++" {

namespace hip_impl {
constexpr hipChannelFormatDesc channels(int bits, unsigned int count, hipChannelFormatKind kind) {
  return {count > 0 ? bits : 0, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0,
          kind};
}

template <class T> struct channel_format {
  static constexpr hipChannelFormatDesc of(unsigned int) {
    return channels(0, 0, hipChannelFormatKindNone);
  }
};

template <class T, unsigned int rank> struct channel_format<HIP_vector_type<T, rank>> {
  static constexpr hipChannelFormatDesc of(unsigned int) { return channel_format<T>::of(rank); }
};

#define __HIP_CHANNEL(T, kind)                                                                     \
  template <> struct channel_format<T> {                                                           \
    static constexpr hipChannelFormatDesc of(unsigned int count) {                                 \
      return channels(8 * sizeof(T), count, hipChannelFormatKind##kind);                           \
    }                                                                                              \
  };
__HIP_CHANNEL(char, Signed)
__HIP_CHANNEL(signed char, Signed)
__HIP_CHANNEL(short, Signed)
__HIP_CHANNEL(int, Signed)
__HIP_CHANNEL(unsigned char, Unsigned)
__HIP_CHANNEL(unsigned short, Unsigned)
__HIP_CHANNEL(unsigned int, Unsigned)
__HIP_CHANNEL(float, Float)
#undef __HIP_CHANNEL
} // namespace hip_impl

// A type that no texture can hold gets hipChannelFormatKindNone.
template <class T> inline hipChannelFormatDesc hipCreateChannelDesc() {
  return hip_impl::channel_format<T>::of(1);
}

inline hipChannelFormatDesc hipCreateChannelDescHalf() {
  return hip_impl::channels(16, 1, hipChannelFormatKindFloat);
}
inline hipChannelFormatDesc hipCreateChannelDescHalf1() { return hipCreateChannelDescHalf(); }
inline hipChannelFormatDesc hipCreateChannelDescHalf2() {
  return hip_impl::channels(16, 2, hipChannelFormatKindFloat);
}
inline hipChannelFormatDesc hipCreateChannelDescHalf4() {
  return hip_impl::channels(16, 4, hipChannelFormatKindFloat);
}

} // extern "C++"
#endif
