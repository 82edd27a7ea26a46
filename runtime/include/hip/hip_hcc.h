// An old name of hip_ext.h.
#pragma once
#define HIP_INCLUDE_HIP_HIP_HCC_H
#include <hip/hip_ext.h>
