// The device functions that CUDA has and HIP lacks.
#pragma once

__attribute__((noreturn)) __ROSEHIP_DEVICE void __trap() { __builtin_trap(); }

__ROSEHIP_DEVICE void cudaGridDependencySynchronize() { __rosehip_await_earlier_launch(); }
__ROSEHIP_DEVICE void cudaTriggerProgrammaticLaunchCompletion() { __rosehip_admit_next_launch(); }

// The driver's compiler picks the cache.
template <class _Type> __ROSEHIP_DEVICE _Type __ldlu(const _Type *__address) { return *__address; }
template <class _Type> __ROSEHIP_DEVICE _Type __ldcv(const _Type *__address) {
  return ::__ldcg(__address);
}
#define __CUDA_STORE(_Name)                                                                        \
  template <class _Type>                                                                           \
  __ROSEHIP_DEVICE void _Name(_Type *__address, __rosehip::__when<true, _Type> __value) {          \
    *__address = __value;                                                                          \
  }
__CUDA_STORE(__stwb)
__CUDA_STORE(__stcg)
__CUDA_STORE(__stcs)
__CUDA_STORE(__stwt)
#undef __CUDA_STORE

#define __CUDA_EXTREMES(_Prefix, _Type)                                                            \
  template <class = void> __ROSEHIP_ANYWHERE _Type _Prefix##min(_Type __a, _Type __b) {            \
    return __rosehip::__minimum(__a, __b);                                                         \
  }                                                                                                \
  template <class = void> __ROSEHIP_ANYWHERE _Type _Prefix##max(_Type __a, _Type __b) {            \
    return __rosehip::__maximum(__a, __b);                                                         \
  }
__CUDA_EXTREMES(u, unsigned)
__CUDA_EXTREMES(ll, long long)
__CUDA_EXTREMES(ull, unsigned long long)
#undef __CUDA_EXTREMES

// Dot products of four bytes with four, and of two 16-bit numbers with two of four bytes.
#define __CUDA_DOTS(_Sum, _Bytes, _Shorts, _Dot)                                                   \
  __ROSEHIP_DEVICE _Sum __dp4a(_Sum __a, _Sum __b, _Sum __sum) {                                   \
    return ::__builtin_amdgcn_##_Dot(__a, __b, __sum, false);                                      \
  }                                                                                                \
  __ROSEHIP_DEVICE _Sum __dp4a(_Bytes __a, _Bytes __b, _Sum __sum) {                               \
    return ::__dp4a(__builtin_bit_cast(_Sum, __a), __builtin_bit_cast(_Sum, __b), __sum);          \
  }                                                                                                \
  __CUDA_DOT(__dp2a_lo, x, y, _Sum, _Bytes, _Shorts)                                               \
  __CUDA_DOT(__dp2a_hi, z, w, _Sum, _Bytes, _Shorts)
#define __CUDA_DOT(_Name, _First, _Second, _Sum, _Bytes, _Shorts)                                  \
  __ROSEHIP_DEVICE _Sum _Name(_Shorts __a, _Bytes __b, _Sum __sum) {                               \
    return _Sum(unsigned(__sum) + unsigned(__a.x * __b._First + __a.y * __b._Second));             \
  }                                                                                                \
  __ROSEHIP_DEVICE _Sum _Name(_Sum __a, _Sum __b, _Sum __sum) {                                    \
    return _Name(__builtin_bit_cast(_Shorts, __a), __builtin_bit_cast(_Bytes, __b), __sum);        \
  }
__CUDA_DOTS(int, char4, short2, sdot4)
__CUDA_DOTS(unsigned, uchar4, ushort2, udot4)
#undef __CUDA_DOT
#undef __CUDA_DOTS
