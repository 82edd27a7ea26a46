// Cooperative groups: the grid, blocks, tiles of a warp and coalesced lanes.
#pragma once
#define HIP_INCLUDE_HIP_HIP_COOPERATIVE_GROUP_H

#include <hip/hip_runtime.h>

#if defined(__HIP__) && defined(__cplusplus)

#include <hip/detail/groups.h>
#include <hip/detail/lane_groups.h>

using lane_mask = __rosehip::__lane_set;

#endif
