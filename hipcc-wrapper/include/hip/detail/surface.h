// Reading and writing surfaces. `x` counts bytes.
#pragma once
#include <hip/detail/image.h>
#include <hip/surface_types.h>

namespace __rosehip_image {

// Null for a place outside the surface, unless `__mode` clamps it or traps.
template <class _Type>
__ROSEHIP_DEVICE _Type *__surface_element(hipSurfaceObject_t __surface, int x, int y, int z,
                                          int __mode) {
  const _Descriptor &__image = *reinterpret_cast<const _Descriptor *>(__surface);
  const _Level &__pixels = __level(__image, 0);
  int __starts =
      __pixels.__width * int(__image.__channel_bytes * __image.__channels) - int(sizeof(_Type)) + 1;
  if (__starts > 0 && __mode == hipBoundaryModeClamp)
    return (_Type *)__locate(__pixels, __clamp_index(x, __starts),
                             __clamp_index(y, __pixels.__height),
                             __clamp_index(z, __pixels.__slices));
  if (x >= 0 && x < __starts && __lies_within(y, __pixels.__height) &&
      __lies_within(z, __pixels.__slices))
    return (_Type *)__locate(__pixels, x, y, z);
  if (__mode == hipBoundaryModeTrap)
    __builtin_trap();
  return nullptr;
}

} // namespace __rosehip_image

#define __ROSEHIP_SURFACE(__name, __row, __slice, ...)                                             \
  template <class _Type>                                                                           \
  __ROSEHIP_DEVICE void __name##read(_Type *__result, hipSurfaceObject_t __surface, __VA_ARGS__,   \
                                     int __mode = hipBoundaryModeZero) {                           \
    const _Type *__element =                                                                       \
        __rosehip_image::__surface_element<_Type>(__surface, x, __row, __slice, __mode);           \
    *__result = __element ? *__element : _Type();                                                  \
  }                                                                                                \
  template <class _Type>                                                                           \
  __ROSEHIP_DEVICE _Type __name##read(hipSurfaceObject_t __surface, __VA_ARGS__,                   \
                                      int __mode = hipBoundaryModeZero) {                          \
    const _Type *__element =                                                                       \
        __rosehip_image::__surface_element<_Type>(__surface, x, __row, __slice, __mode);           \
    return __element ? *__element : _Type();                                                       \
  }                                                                                                \
  template <class _Type>                                                                           \
  __ROSEHIP_DEVICE void __name##write(_Type __value, hipSurfaceObject_t __surface, __VA_ARGS__,    \
                                      int __mode = hipBoundaryModeZero) {                          \
    if (_Type *__element =                                                                         \
            __rosehip_image::__surface_element<_Type>(__surface, x, __row, __slice, __mode))       \
      *__element = __value;                                                                        \
  }

__ROSEHIP_SURFACE(surf1D, 0, 0, int x)
__ROSEHIP_SURFACE(surf2D, y, 0, int x, int y)
__ROSEHIP_SURFACE(surf3D, y, z, int x, int y, int z)
__ROSEHIP_SURFACE(surf1DLayered, 0, __layer, int x, int __layer)
__ROSEHIP_SURFACE(surf2DLayered, y, __layer, int x, int y, int __layer)
__ROSEHIP_SURFACE(surfCubemap, y, __face, int x, int y, int __face)
__ROSEHIP_SURFACE(surfCubemapLayered, y, 6 * __layer + __face, int x, int y, int __face,
                  int __layer)

#undef __ROSEHIP_SURFACE

// ROCm's form of this one takes the value through a pointer.
template <class _Type>
__ROSEHIP_DEVICE void surfCubemapLayeredwrite(_Type *__value, hipSurfaceObject_t __surface, int x,
                                              int y, int __face, int __layer) {
  surfCubemapLayeredwrite(*__value, __surface, x, y, __face, __layer, hipBoundaryModeZero);
}
