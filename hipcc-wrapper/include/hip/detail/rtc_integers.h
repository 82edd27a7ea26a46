// The sized integers that a source of hiprtc's has with no `#include`.
#pragma once

typedef int int32_t;
typedef unsigned int uint32_t;
// hiprtc defines this macro where the source, or <stdint.h>, disagrees with ROCm's choice.
#ifdef __ROSEHIP_RTC_OWN_INTEGERS__
typedef long int64_t;
typedef unsigned long uint64_t;
#else
typedef long long int64_t;
typedef unsigned long long uint64_t;
#endif

namespace std {
using ::int32_t;
using ::int64_t;
using ::size_t;
using ::uint32_t;
using ::uint64_t;
} // namespace std
