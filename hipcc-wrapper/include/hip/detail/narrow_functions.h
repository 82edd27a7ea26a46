// All the functions of one 16-bit type. It takes the macros that narrow_conversions.h describes,
// and __ROSEHIP_OPERATORS, and removes them.

#include <hip/detail/narrow_conversions.h>

// Each defines the scalar function by an expression in the floats `__x` and `__y`, and the
// pair's function by the scalar's.
#define __ROSEHIP_NARROW_1(_Declare, _Name, _PairName, ...)                                        \
  _Declare __ROSEHIP_ONE _Name(__ROSEHIP_ONE __a) {                                                \
    float __x = __ROSEHIP_WIDEN(__a);                                                              \
    return __ROSEHIP_ROUND(rn, __VA_ARGS__);                                                       \
  }                                                                                                \
  _Declare __ROSEHIP_TWO _PairName(__ROSEHIP_TWO __a) { return {_Name(__a.x), _Name(__a.y)}; }
#define __ROSEHIP_NARROW_2(_Declare, _Name, _PairName, ...)                                        \
  _Declare __ROSEHIP_ONE _Name(__ROSEHIP_ONE __a, __ROSEHIP_ONE __b) {                             \
    float __x = __ROSEHIP_WIDEN(__a), __y = __ROSEHIP_WIDEN(__b);                                  \
    return __ROSEHIP_ROUND(rn, __VA_ARGS__);                                                       \
  }                                                                                                \
  _Declare __ROSEHIP_TWO _PairName(__ROSEHIP_TWO __a, __ROSEHIP_TWO __b) {                         \
    return {_Name(__a.x, __b.x), _Name(__a.y, __b.y)};                                             \
  }

#define __ROSEHIP_PACKED_ONE(_Name, ...)                                                           \
  __ROSEHIP_FROM_BITS(__rosehip::__packed_##_Name(__ROSEHIP_FORMAT(), __VA_ARGS__))
#define __ROSEHIP_PACKED_TWO(_Name, ...)                                                           \
  __rosehip::__bit_cast<__ROSEHIP_TWO>(__rosehip::__packed_##_Name(__ROSEHIP_FORMAT(), __VA_ARGS__))
#define __ROSEHIP_PACK(_Pair) __rosehip::__bit_cast<unsigned>(_Pair)
#define __ROSEHIP_BASIC(_Declare, _Name, _Suffix)                                                  \
  _Declare __ROSEHIP_ONE __h##_Name##_Suffix(__ROSEHIP_ONE __a, __ROSEHIP_ONE __b) {               \
    return __ROSEHIP_PACKED_ONE(_Name, __a.__x, __b.__x);                                          \
  }                                                                                                \
  _Declare __ROSEHIP_TWO __h##_Name##2##_Suffix(__ROSEHIP_TWO __a, __ROSEHIP_TWO __b) {            \
    return __ROSEHIP_PACKED_TWO(_Name, __ROSEHIP_PACK(__a), __ROSEHIP_PACK(__b));                  \
  }
#define __ROSEHIP_ARITHMETIC(_Name, _Operator)                                                     \
  __ROSEHIP_BASIC(__ROSEHIP_ANYWHERE, _Name, )                                                     \
  __ROSEHIP_BASIC(__ROSEHIP_NARROW_EXTRA, _Name, _rn)                                              \
  __ROSEHIP_NARROW_2(__ROSEHIP_NARROW_EXTRA, __h##_Name##_sat, __h##_Name##2_sat,                  \
                     __rosehip::__clamp_to_unit(__x _Operator __y))
__ROSEHIP_ARITHMETIC(add, +)
__ROSEHIP_ARITHMETIC(sub, -)
__ROSEHIP_ARITHMETIC(mul, *)
__ROSEHIP_NARROW_2(__ROSEHIP_ANYWHERE, __hdiv, __h2div, __x / __y)

__ROSEHIP_ANYWHERE __ROSEHIP_ONE __hfma(__ROSEHIP_ONE __a, __ROSEHIP_ONE __b, __ROSEHIP_ONE __c) {
  return __ROSEHIP_PACKED_ONE(fma, __a.__x, __b.__x, __c.__x);
}
__ROSEHIP_ANYWHERE __ROSEHIP_TWO __hfma2(__ROSEHIP_TWO __a, __ROSEHIP_TWO __b, __ROSEHIP_TWO __c) {
  return __ROSEHIP_PACKED_TWO(fma, __ROSEHIP_PACK(__a), __ROSEHIP_PACK(__b), __ROSEHIP_PACK(__c));
}
#define __ROSEHIP_CLAMPED(_Suffix, ...)                                                            \
  __ROSEHIP_NARROW_EXTRA __ROSEHIP_ONE __hfma##_Suffix(__ROSEHIP_ONE __a, __ROSEHIP_ONE __b,       \
                                                       __ROSEHIP_ONE __c) {                        \
    float __x = __ROSEHIP_WIDEN(__hfma(__a, __b, __c));                                            \
    return __ROSEHIP_ROUND(rn, __VA_ARGS__);                                                       \
  }                                                                                                \
  __ROSEHIP_NARROW_EXTRA __ROSEHIP_TWO __hfma2##_Suffix(__ROSEHIP_TWO __a, __ROSEHIP_TWO __b,      \
                                                        __ROSEHIP_TWO __c) {                       \
    return {__hfma##_Suffix(__a.x, __b.x, __c.x), __hfma##_Suffix(__a.y, __b.y, __c.y)};           \
  }
__ROSEHIP_CLAMPED(_sat, __rosehip::__clamp_to_unit(__x))
__ROSEHIP_CLAMPED(_relu, __x <= 0 ? 0.0f : __x)
#undef __ROSEHIP_CLAMPED
#undef __ROSEHIP_ARITHMETIC
#undef __ROSEHIP_BASIC
#undef __ROSEHIP_PACK
#undef __ROSEHIP_PACKED_TWO
#undef __ROSEHIP_PACKED_ONE

#define __ROSEHIP_SIGN(_Name, _Change)                                                             \
  __ROSEHIP_ANYWHERE __ROSEHIP_ONE _Name(__ROSEHIP_ONE __a) {                                      \
    return __ROSEHIP_FROM_BITS(__a.__x _Change);                                                   \
  }                                                                                                \
  __ROSEHIP_ANYWHERE __ROSEHIP_TWO _Name##2(__ROSEHIP_TWO __a) {                                   \
    return {_Name(__a.x), _Name(__a.y)};                                                           \
  }
__ROSEHIP_SIGN(__hneg, ^0x8000)
__ROSEHIP_SIGN(__habs, &0x7fff)
#undef __ROSEHIP_SIGN

#define __ROSEHIP_EXTREME(_Name, _Direction)                                                       \
  __ROSEHIP_NARROW_2(__ROSEHIP_NARROW_EXTRA, _Name, _Name##2,                                      \
                     __rosehip::__prefers_first<_Direction>(__x, __y) ? __x : __y)                 \
  __ROSEHIP_NARROW_2(__ROSEHIP_NARROW_EXTRA, _Name##_nan, _Name##2_nan,                            \
                     __x != __x || __y != __y ? __x + __y : __ROSEHIP_WIDEN(_Name(__a, __b)))
__ROSEHIP_EXTREME(__hmax, 1)
__ROSEHIP_EXTREME(__hmin, -1)
#undef __ROSEHIP_EXTREME

#define __ROSEHIP_TEST(_Name, ...)                                                                 \
  __ROSEHIP_ANYWHERE bool __h##_Name(__ROSEHIP_ONE __a, __ROSEHIP_ONE __b) {                       \
    float __x = __ROSEHIP_WIDEN(__a), __y = __ROSEHIP_WIDEN(__b);                                  \
    return __VA_ARGS__;                                                                            \
  }                                                                                                \
  __ROSEHIP_ANYWHERE bool __hb##_Name##2(__ROSEHIP_TWO __a, __ROSEHIP_TWO __b) {                   \
    return __h##_Name(__a.x, __b.x) && __h##_Name(__a.y, __b.y);                                   \
  }                                                                                                \
  __ROSEHIP_NARROW_EXTRA __ROSEHIP_TWO __h##_Name##2(__ROSEHIP_TWO __a, __ROSEHIP_TWO __b) {       \
    return {__ROSEHIP_ROUND(rn, float(__h##_Name(__a.x, __b.x))),                                  \
            __ROSEHIP_ROUND(rn, float(__h##_Name(__a.y, __b.y)))};                                 \
  }
// The `u` forms are also true for a NaN.
#define __ROSEHIP_TESTS(_Name, ...)                                                                \
  __ROSEHIP_TEST(_Name, __VA_ARGS__)                                                               \
  __ROSEHIP_TEST(_Name##u, __builtin_isunordered(__x, __y) || (__VA_ARGS__))
__ROSEHIP_TESTS(eq, __x == __y)
__ROSEHIP_TESTS(ne, __x<__y || __x> __y)
__ROSEHIP_TESTS(lt, __x < __y)
__ROSEHIP_TESTS(le, __x <= __y)
__ROSEHIP_TESTS(gt, __x > __y)
__ROSEHIP_TESTS(ge, __x >= __y)
#undef __ROSEHIP_TESTS
#undef __ROSEHIP_TEST

#define __ROSEHIP_CLASS(_Name, _Test)                                                              \
  __ROSEHIP_ANYWHERE bool _Name(__ROSEHIP_ONE __a) {                                               \
    return (__a.__x & 0x7fffu) _Test __ROSEHIP_FORMAT::__infinity;                                 \
  }                                                                                                \
  __ROSEHIP_NARROW_EXTRA __ROSEHIP_TWO _Name##2(__ROSEHIP_TWO __a) {                               \
    return {__ROSEHIP_ROUND(rn, float(_Name(__a.x))), __ROSEHIP_ROUND(rn, float(_Name(__a.y)))};   \
  }
__ROSEHIP_CLASS(__hisinf, ==)
__ROSEHIP_CLASS(__hisnan, >)
#undef __ROSEHIP_CLASS

#if __ROSEHIP_OPERATORS
// With an ordinary number the narrow value is widened, as a float would be.
#define __ROSEHIP_OPERATOR(_Operator, _Result, _PairResult, _Name, _PairName)                      \
  __ROSEHIP_ANYWHERE _Result operator _Operator(const __ROSEHIP_ONE &__a,                          \
                                                const __ROSEHIP_ONE &__b) {                        \
    return _Name(__a, __b);                                                                        \
  }                                                                                                \
  __ROSEHIP_ANYWHERE _PairResult operator _Operator(const __ROSEHIP_TWO &__a,                      \
                                                    const __ROSEHIP_TWO &__b) {                    \
    return _PairName(__a, __b);                                                                    \
  }                                                                                                \
  template <                                                                                       \
      class _A, class _B,                                                                          \
      __rosehip::__when<__is_same(_A, __ROSEHIP_ONE) && __rosehip::__number<_B>::__any, int> = 0>  \
  __ROSEHIP_ANYWHERE auto operator _Operator(_A __a, _B __b)->decltype(0.0f _Operator __b) {       \
    return __ROSEHIP_WIDEN(__a) _Operator __b;                                                     \
  }                                                                                                \
  template <                                                                                       \
      class _A, class _B,                                                                          \
      __rosehip::__when<__is_same(_B, __ROSEHIP_ONE) && __rosehip::__number<_A>::__any, int> = 0>  \
  __ROSEHIP_ANYWHERE auto operator _Operator(_A __a, _B __b)->decltype(__a _Operator 0.0f) {       \
    return __a _Operator __ROSEHIP_WIDEN(__b);                                                     \
  }
__ROSEHIP_OPERATOR(+, __ROSEHIP_ONE, __ROSEHIP_TWO, __hadd, __hadd2)
__ROSEHIP_OPERATOR(-, __ROSEHIP_ONE, __ROSEHIP_TWO, __hsub, __hsub2)
__ROSEHIP_OPERATOR(*, __ROSEHIP_ONE, __ROSEHIP_TWO, __hmul, __hmul2)
__ROSEHIP_OPERATOR(/, __ROSEHIP_ONE, __ROSEHIP_TWO, __hdiv, __h2div)
__ROSEHIP_OPERATOR(==, bool, bool, __heq, __hbeq2)
__ROSEHIP_OPERATOR(!=, bool, bool, __hneu, !__hbeq2)
__ROSEHIP_OPERATOR(<, bool, bool, __hlt, __hblt2)
__ROSEHIP_OPERATOR(<=, bool, bool, __hle, __hble2)
__ROSEHIP_OPERATOR(>, bool, bool, __hgt, __hbgt2)
__ROSEHIP_OPERATOR(>=, bool, bool, __hge, __hbge2)
#undef __ROSEHIP_OPERATOR

#define __ROSEHIP_ASSIGN(_Type, _Operator)                                                         \
  __ROSEHIP_ANYWHERE _Type &operator _Operator## = (_Type & __a, const _Type &__b) {               \
    return __a = __a _Operator __b;                                                                \
  }
#define __ROSEHIP_STEP(_Type, _Operator, ...)                                                      \
  __ROSEHIP_ANYWHERE _Type &operator _Operator##_Operator(_Type &__a) {                            \
    return __a = __a _Operator __VA_ARGS__;                                                        \
  }                                                                                                \
  __ROSEHIP_ANYWHERE _Type operator _Operator##_Operator(_Type &__a, int) {                        \
    _Type __old = __a;                                                                             \
    _Operator##_Operator __a;                                                                      \
    return __old;                                                                                  \
  }
#define __ROSEHIP_UPDATES(_Type, _Negate, ...)                                                     \
  __ROSEHIP_ASSIGN(_Type, +)                                                                       \
  __ROSEHIP_ASSIGN(_Type, -)                                                                       \
  __ROSEHIP_ASSIGN(_Type, *)                                                                       \
  __ROSEHIP_ASSIGN(_Type, /)                                                                       \
  __ROSEHIP_STEP(_Type, +, __VA_ARGS__)                                                            \
  __ROSEHIP_STEP(_Type, -, __VA_ARGS__)                                                            \
  __ROSEHIP_ANYWHERE _Type operator+(const _Type &__a) { return __a; }                             \
  __ROSEHIP_ANYWHERE _Type operator-(const _Type &__a) { return _Negate(__a); }
__ROSEHIP_UPDATES(__ROSEHIP_ONE, __hneg, __ROSEHIP_ROUND(rn, 1.0f))
__ROSEHIP_UPDATES(__ROSEHIP_TWO, __hneg2, __ROSEHIP_NAMED(__float2, 2_rn)(1))
#undef __ROSEHIP_UPDATES
#undef __ROSEHIP_STEP
#undef __ROSEHIP_ASSIGN
#endif

#ifdef __HIP__
#define __ROSEHIP_LIBRARY(_Name)                                                                   \
  __ROSEHIP_NARROW_1(__ROSEHIP_DEVICE, h##_Name, h2##_Name, ::_Name##f(__x))
__ROSEHIP_LIBRARY(ceil)
__ROSEHIP_LIBRARY(cos)
__ROSEHIP_LIBRARY(exp)
__ROSEHIP_LIBRARY(exp10)
__ROSEHIP_LIBRARY(exp2)
__ROSEHIP_LIBRARY(floor)
__ROSEHIP_LIBRARY(log)
__ROSEHIP_LIBRARY(log10)
__ROSEHIP_LIBRARY(log2)
__ROSEHIP_LIBRARY(rint)
__ROSEHIP_LIBRARY(rsqrt)
__ROSEHIP_LIBRARY(sin)
__ROSEHIP_LIBRARY(sqrt)
__ROSEHIP_LIBRARY(trunc)
#undef __ROSEHIP_LIBRARY
__ROSEHIP_NARROW_1(__ROSEHIP_DEVICE, hrcp, h2rcp, 1 / __x)
__ROSEHIP_NARROW_1(__ROSEHIP_OPTIONAL, htanh, h2tanh, ::tanhf(__x))

__ROSEHIP_SHUFFLES(__ROSEHIP_ONE)
__ROSEHIP_SHUFFLES(__ROSEHIP_TWO)

#define __ROSEHIP_ADD(_Name)                                                                       \
  __ROSEHIP_OPTIONAL __ROSEHIP_ONE _Name(__ROSEHIP_ONE *__address, __ROSEHIP_ONE __value) {        \
    return __ROSEHIP_FROM_BITS(                                                                    \
        __rosehip::__update_half<__HIP_MEMORY_SCOPE_AGENT>(__address, [=](unsigned short __seen) { \
          return __hadd(__ROSEHIP_FROM_BITS(__seen), __value).__x;                                 \
        }));                                                                                       \
  }                                                                                                \
  __ROSEHIP_OPTIONAL __ROSEHIP_TWO _Name(__ROSEHIP_TWO *__address, __ROSEHIP_TWO __value) {        \
    return __builtin_bit_cast(                                                                     \
        __ROSEHIP_TWO, __rosehip::__update<__HIP_MEMORY_SCOPE_AGENT>(                              \
                           reinterpret_cast<unsigned *>(__address), [=](unsigned __seen) {         \
                             return __builtin_bit_cast(                                            \
                                 unsigned,                                                         \
                                 __hadd2(__builtin_bit_cast(__ROSEHIP_TWO, __seen), __value));     \
                           }));                                                                    \
  }
__ROSEHIP_ADD(atomicAdd)
__ROSEHIP_ADD(unsafeAtomicAdd)
#undef __ROSEHIP_ADD
#endif

#undef __ROSEHIP_NARROW_1
#undef __ROSEHIP_NARROW_2
#undef __ROSEHIP_WIDEN
#undef __ROSEHIP_ROUND
#undef __ROSEHIP_FROM_BITS
#undef __ROSEHIP_NAMED
#undef __ROSEHIP_ONE
#undef __ROSEHIP_TWO
#undef __ROSEHIP_FORMAT
#undef __ROSEHIP_WORD
#undef __ROSEHIP_OPERATORS
