// Cooperative groups: the grid, blocks, tiles of a warp and coalesced lanes.
#pragma once

#include <hip/hip_runtime.h>

#if defined(__HIP__) && defined(__cplusplus)

#include <hip/detail/groups.h>
#include <hip/detail/lane_groups.h>

#endif
