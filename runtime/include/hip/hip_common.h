// The platform, and what its devices can do.
#pragma once
#define HIP_INCLUDE_HIP_HIP_COMMON_H

#ifndef __ROSEHIP__
#define __ROSEHIP__ 1
#endif

#if defined(__HIP_PLATFORM_NVIDIA__) || defined(__NVCC__)
#error "Rosehip's headers do not wrap CUDA: compile with Rosehip's hipcc, for NVIDIA GPUs too"
#endif
#if !defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_PLATFORM_SPIRV__)
#define __HIP_PLATFORM_AMD__ 1
#endif

#define HIP_PUBLIC_API __attribute__((visibility("default")))
#define HIP_INTERNAL_EXPORTED_API HIP_PUBLIC_API
#define HIP_DEPRECATED(message) __attribute__((deprecated(message)))
#define HIP_DEPRECATED_MSG "HIP has deprecated this, and a later release may remove it"
#define USE_PEER_NON_UNIFIED 1
#if defined(__clang__) && defined(__HIP__)
#define __HIP_CLANG_ONLY__ 1
#else
#define __HIP_CLANG_ONLY__ 0
#endif

// The feature macros are 0 in host code.
#ifdef __HIP_DEVICE_COMPILE__
#define __HIP_ON_DEVICE 1
#else
#define __HIP_ON_DEVICE 0
#endif
#define __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__ __HIP_ON_DEVICE
#define __HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH__ __HIP_ON_DEVICE
#define __HIP_ARCH_HAS_SHARED_INT32_ATOMICS__ __HIP_ON_DEVICE
#define __HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH__ __HIP_ON_DEVICE
#define __HIP_ARCH_HAS_FLOAT_ATOMIC_ADD__ __HIP_ON_DEVICE
#define __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__ __HIP_ON_DEVICE
#define __HIP_ARCH_HAS_SHARED_INT64_ATOMICS__ __HIP_ON_DEVICE
#define __HIP_ARCH_HAS_DOUBLES__ __HIP_ON_DEVICE
#define __HIP_ARCH_HAS_WARP_VOTE__ __HIP_ON_DEVICE
#define __HIP_ARCH_HAS_WARP_BALLOT__ __HIP_ON_DEVICE
#define __HIP_ARCH_HAS_WARP_SHUFFLE__ __HIP_ON_DEVICE
#define __HIP_ARCH_HAS_WARP_FUNNEL_SHIFT__ __HIP_ON_DEVICE
#define __HIP_ARCH_HAS_THREAD_FENCE_SYSTEM__ __HIP_ON_DEVICE
#define __HIP_ARCH_HAS_SYNC_THREAD_EXT__ __HIP_ON_DEVICE
#define __HIP_ARCH_HAS_SURFACE_FUNCS__ __HIP_ON_DEVICE
#define __HIP_ARCH_HAS_3DGRID__ __HIP_ON_DEVICE
#define __HIP_ARCH_HAS_DYNAMIC_PARALLEL__ 0
