// Sharing with OpenGL. Every function here returns hipErrorNotSupported.
#pragma once
#define HIP_GL_INTEROP_H
#include <hip/hip_runtime_api.h>

typedef unsigned int GLenum;
typedef unsigned int GLuint;

typedef enum hipGLDeviceList {
  hipGLDeviceListAll = 1,
  hipGLDeviceListCurrentFrame = 2,
  hipGLDeviceListNextFrame = 3,
} hipGLDeviceList;

__HIP_BEGIN_C

hipError_t hipGLGetDevices(unsigned int *count, int *devices, unsigned int capacity,
                           hipGLDeviceList list);
hipError_t hipGraphicsGLRegisterBuffer(hipGraphicsResource **resource, GLuint buffer,
                                       unsigned int flags);
hipError_t hipGraphicsGLRegisterImage(hipGraphicsResource **resource, GLuint image, GLenum target,
                                      unsigned int flags);

__HIP_END_C
