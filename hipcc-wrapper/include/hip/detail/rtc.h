// What a program of hiprtc's has with no `#include`, as in ROCm.
#pragma once

#include <hip/hip_runtime.h>

#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hip/hip_math_constants.h>
#include <hip/math_functions.h>

// hiprtc defines this macro where the source, or <type_traits>, defines one of these too.
#ifndef __ROSEHIP_RTC_OWN_TRAITS__
namespace std {
#include <hip/detail/basic_traits.h>

template <class _Type> struct is_scalar : bool_constant<__is_scalar(_Type)> {};
template <class _From, class _To>
struct is_convertible : bool_constant<__is_convertible(_From, _To)> {};
} // namespace std
#endif
