// The element-wise operators of the vector types.
//
// The operators are free templates, so a program's own `operator+(float4, float4)` wins over them.
#pragma once
#include <hip/api/vector_class.h>

#if __cplusplus >= 201402L
#define __HIP_MUTATOR __HIP_VECTOR_FN constexpr
#else
#define __HIP_MUTATOR __HIP_VECTOR_FN
#endif

extern "C++" {

#define __HIP_VECTOR(rank) HIP_vector_type<T, rank>

#define __HIP_OF_RANK(op, rank, ...)                                                               \
  template <class T>                                                                               \
  __HIP_VECTOR_FN constexpr __HIP_VECTOR(rank) operator op(                                        \
      const __HIP_VECTOR(rank) & a, const __HIP_VECTOR(rank) & b) noexcept {                       \
    return __HIP_VECTOR(rank)(__VA_ARGS__);                                                        \
  }

// A scalar operand takes the element type first, and then stands for every element.
#define __HIP_WITH_SCALAR(op, Result)                                                              \
  template <class T, unsigned int n, class _S, class = hip_impl::if_scalar<_S, T>>                 \
  __HIP_VECTOR_FN constexpr Result operator op(const __HIP_VECTOR(n) & a, const _S &b) noexcept {  \
    return a op __HIP_VECTOR(n)(b);                                                                \
  }                                                                                                \
  template <class T, unsigned int n, class _S, class = hip_impl::if_scalar<_S, T>>                 \
  __HIP_VECTOR_FN constexpr Result operator op(const _S &a, const __HIP_VECTOR(n) & b) noexcept {  \
    return __HIP_VECTOR(n)(a) op b;                                                                \
  }

// The assignments call the templates by name: a program may define `+` by means of `+=`.
// The empty comments keep `<<` and `<` apart in preprocessed text, where `<<<` starts a launch.
#define __HIP_VECTOR_BINARY(op, assign)                                                            \
  __HIP_OF_RANK(op, 1, a.x op b.x)                                                                 \
  __HIP_OF_RANK(op, 2, a.x op b.x, a.y op b.y)                                                     \
  __HIP_OF_RANK(op, 3, a.x op b.x, a.y op b.y, a.z op b.z)                                         \
  __HIP_OF_RANK(op, 4, a.x op b.x, a.y op b.y, a.z op b.z, a.w op b.w)                             \
  __HIP_WITH_SCALAR(op, __HIP_VECTOR(n))                                                           \
  template <class T, unsigned int n>                                                               \
  __HIP_MUTATOR __HIP_VECTOR(n) &operator assign(__HIP_VECTOR(n) & a,                              \
                                                 const __HIP_VECTOR(n) & b) noexcept {             \
    return a = operator op /**/<T>(a, b);                                                          \
  }                                                                                                \
  template <class T, unsigned int n, class _S, class = hip_impl::if_scalar<_S, T>>                 \
  __HIP_MUTATOR __HIP_VECTOR(n) &operator assign(__HIP_VECTOR(n) & a, const _S &b) noexcept {      \
    return a = operator op /**/<T>(a, __HIP_VECTOR(n)(b));                                         \
  }

__HIP_VECTOR_BINARY(+, +=)
__HIP_VECTOR_BINARY(-, -=)
__HIP_VECTOR_BINARY(*, *=)
__HIP_VECTOR_BINARY(/, /=)
__HIP_VECTOR_BINARY(%, %=)
__HIP_VECTOR_BINARY(&, &=)
__HIP_VECTOR_BINARY(|, |=)
__HIP_VECTOR_BINARY(^, ^=)
__HIP_VECTOR_BINARY(<<, <<=)
__HIP_VECTOR_BINARY(>>, >>=)

#define __HIP_VECTOR_UNARY_OF_RANK(op, rank, ...)                                                  \
  template <class T>                                                                               \
  __HIP_VECTOR_FN constexpr __HIP_VECTOR(rank) operator op(const __HIP_VECTOR(rank) &              \
                                                           a) noexcept {                           \
    return __HIP_VECTOR(rank)(__VA_ARGS__);                                                        \
  }
#define __HIP_VECTOR_UNARY(op)                                                                     \
  __HIP_VECTOR_UNARY_OF_RANK(op, 1, op a.x)                                                        \
  __HIP_VECTOR_UNARY_OF_RANK(op, 2, op a.x, op a.y)                                                \
  __HIP_VECTOR_UNARY_OF_RANK(op, 3, op a.x, op a.y, op a.z)                                        \
  __HIP_VECTOR_UNARY_OF_RANK(op, 4, op a.x, op a.y, op a.z, op a.w)

__HIP_VECTOR_UNARY(-)
__HIP_VECTOR_UNARY(~)

#define __HIP_STEP(op, assign)                                                                     \
  template <class T, unsigned int n>                                                               \
  __HIP_MUTATOR __HIP_VECTOR(n) &operator op(__HIP_VECTOR(n) & a) noexcept {                       \
    return a assign 1;                                                                             \
  }                                                                                                \
  template <class T, unsigned int n>                                                               \
  __HIP_MUTATOR __HIP_VECTOR(n) operator op(__HIP_VECTOR(n) & a, int) noexcept {                   \
    __HIP_VECTOR(n) before = a;                                                                    \
    a assign 1;                                                                                    \
    return before;                                                                                 \
  }

__HIP_STEP(++, +=)
__HIP_STEP(--, -=)

#define __HIP_EQUAL(rank, condition)                                                               \
  template <class T>                                                                               \
  __HIP_VECTOR_FN constexpr bool operator==(const __HIP_VECTOR(rank) & a,                          \
                                            const __HIP_VECTOR(rank) & b) noexcept {               \
    return condition;                                                                              \
  }

__HIP_EQUAL(1, a.x == b.x)
__HIP_EQUAL(2, a.x == b.x && a.y == b.y)
__HIP_EQUAL(3, a.x == b.x && a.y == b.y && a.z == b.z)
__HIP_EQUAL(4, a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w)

template <class T, unsigned int n>
__HIP_VECTOR_FN constexpr bool operator!=(const __HIP_VECTOR(n) & a,
                                          const __HIP_VECTOR(n) & b) noexcept {
  return !(a == b);
}

__HIP_WITH_SCALAR(==, bool)
__HIP_WITH_SCALAR(!=, bool)

} // extern "C++"

#undef __HIP_VECTOR_BINARY
#undef __HIP_EQUAL
#undef __HIP_VECTOR_FN
#undef __HIP_MUTATOR
#undef __HIP_OF_RANK
#undef __HIP_STEP
#undef __HIP_VECTOR_UNARY
#undef __HIP_VECTOR_UNARY_OF_RANK
#undef __HIP_VECTOR
#undef __HIP_WITH_SCALAR
