// The texture fetches, from objects and from references.
#pragma once
#include <hip/detail/sampler.h>

#define __ROSEHIP_LIST(...) __VA_ARGS__

// Defines a fetch from an object, the same through a pointer, and the same from a reference.
#define __ROSEHIP_FETCH(__name, __shape, __parameters, __arguments, ...)                           \
  template <class _Type>                                                                           \
  __ROSEHIP_DEVICE _Type __name(hipTextureObject_t __object, __ROSEHIP_LIST __parameters) {        \
    const __rosehip_image::_Descriptor &__image = __rosehip_image::__descriptor(__object);         \
    return __rosehip_image::__VA_ARGS__;                                                           \
  }                                                                                                \
  template <class _Type>                                                                           \
  __ROSEHIP_DEVICE void __name(_Type *__result, hipTextureObject_t __object,                       \
                               __ROSEHIP_LIST __parameters) {                                      \
    *__result = __name<_Type>(__object, __ROSEHIP_LIST __arguments);                               \
  }                                                                                                \
  template <class _Type, hipTextureReadMode __mode,                                                \
            class _Result = typename __rosehip_image::_Fetched<_Type, __mode>::__type>             \
  __ROSEHIP_DEVICE _Result __name(const texture<_Type, __shape, __mode> &__reference,              \
                                  __ROSEHIP_LIST __parameters) {                                   \
    return __name<_Result>(__reference.textureObject, __ROSEHIP_LIST __arguments);                 \
  }

// Defines the plain, `Lod` and `Grad` fetches of one shape. `__steps` are the gradients, in three
// dimensions.
#define __ROSEHIP_SHAPE(__name, __shape, __dimensions, __parameters, __arguments, __place,         \
                        _Gradient, __steps)                                                        \
  __ROSEHIP_FETCH(__name, __shape, __parameters, __arguments,                                      \
                  __sample<_Type, __dimensions>(__image, __ROSEHIP_LIST __place))                  \
  __ROSEHIP_FETCH(__name##Lod, __shape, (__ROSEHIP_LIST __parameters, float __lod),                \
                  (__ROSEHIP_LIST __arguments, __lod),                                             \
                  __sample_lod<_Type, __dimensions>(__image, __ROSEHIP_LIST __place, __lod))       \
  __ROSEHIP_FETCH(__name##Grad, __shape,                                                           \
                  (__ROSEHIP_LIST __parameters, _Gradient __dx, _Gradient __dy),                   \
                  (__ROSEHIP_LIST __arguments, __dx, __dy),                                        \
                  __sample_lod<_Type, __dimensions>(                                               \
                      __image, __ROSEHIP_LIST __place,                                             \
                      __rosehip_image::__gradient_lod(__image, __ROSEHIP_LIST __steps)))

__ROSEHIP_FETCH(tex1Dfetch, hipTextureType1D, (int x), (x), __fetch<_Type>(__image, x))

__ROSEHIP_SHAPE(tex1D, hipTextureType1D, 1, (float x), (x), ({x, 0, 0, 0}), float,
                ({__dx, 0, 0}, {__dy, 0, 0}))
__ROSEHIP_SHAPE(tex2D, hipTextureType2D, 2, (float x, float y), (x, y), ({x, y, 0, 0}), float2,
                ({__dx.x, __dx.y, 0}, {__dy.x, __dy.y, 0}))
__ROSEHIP_SHAPE(tex3D, hipTextureType3D, 3, (float x, float y, float z), (x, y, z), ({x, y, z, 0}),
                float4, ({__dx.x, __dx.y, __dx.z}, {__dy.x, __dy.y, __dy.z}))
__ROSEHIP_SHAPE(tex1DLayered, hipTextureType1DLayered, 1, (float x, int __layer), (x, __layer),
                (__rosehip_image::__on_layer(__image, x, 0, __layer)), float,
                ({__dx, 0, 0}, {__dy, 0, 0}))
__ROSEHIP_SHAPE(tex2DLayered, hipTextureType2DLayered, 2, (float x, float y, int __layer),
                (x, y, __layer), (__rosehip_image::__on_layer(__image, x, y, __layer)), float2,
                ({__dx.x, __dx.y, 0}, {__dy.x, __dy.y, 0}))
__ROSEHIP_SHAPE(texCubemap, hipTextureTypeCubemap, 2, (float x, float y, float z), (x, y, z),
                (__rosehip_image::__on_cube(__image, {x, y, z}, 0)), float4,
                (__rosehip_image::__cube_step({x, y, z}, __dx),
                 __rosehip_image::__cube_step({x, y, z}, __dy)))
__ROSEHIP_SHAPE(texCubemapLayered, hipTextureTypeCubemapLayered, 2,
                (float x, float y, float z, int __layer), (x, y, z, __layer),
                (__rosehip_image::__on_cube(__image, {x, y, z}, __layer)), float4,
                (__rosehip_image::__cube_step({x, y, z}, __dx),
                 __rosehip_image::__cube_step({x, y, z}, __dy)))

#undef __ROSEHIP_FETCH
#undef __ROSEHIP_LIST
#undef __ROSEHIP_SHAPE

template <class _Type>
__ROSEHIP_DEVICE _Type tex2Dgather(hipTextureObject_t __object, float x, float y,
                                   int __channel = 0) {
  return __rosehip_image::__gather<_Type>(__rosehip_image::__descriptor(__object), x, y, __channel);
}

template <class _Type>
__ROSEHIP_DEVICE void tex2Dgather(_Type *__result, hipTextureObject_t __object, float x, float y,
                                  int __channel = 0) {
  *__result = tex2Dgather<_Type>(__object, x, y, __channel);
}

template <
    class _Type, hipTextureReadMode __mode,
    class _Fetched = typename __rosehip_image::_Fetched<_Type, __mode>::__type,
    class _Result = HIP_vector_type<typename __rosehip_image::_Channels<_Fetched>::_Element, 4>>
__ROSEHIP_DEVICE _Result tex2Dgather(const texture<_Type, hipTextureType2D, __mode> &__reference,
                                     float x, float y, int __channel = 0) {
  return tex2Dgather<_Result>(__reference.textureObject, x, y, __channel);
}
