// Surface objects.
#pragma once
#define HIP_INCLUDE_HIP_SURFACE_TYPES_H
#include <hip/driver_types.h>

typedef struct __hip_surface *hipSurfaceObject_t;

typedef struct surfaceReference {
  hipSurfaceObject_t surfaceObject;
} surfaceReference;

typedef enum hipSurfaceBoundaryMode {
  hipBoundaryModeZero,
  hipBoundaryModeTrap,
  hipBoundaryModeClamp,
} hipSurfaceBoundaryMode;
