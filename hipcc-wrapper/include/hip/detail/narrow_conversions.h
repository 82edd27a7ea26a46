// Conversions and data movement for one 16-bit type. Each type's header includes this, having set
//   __ROSEHIP_ONE, __ROSEHIP_TWO   the scalar and the pair
//   __ROSEHIP_FORMAT               the scalar's format
//   __ROSEHIP_WORD                 how function names spell it

#define __ROSEHIP_NAMED(_Before, _After) __ROSEHIP_JOIN(_Before, __ROSEHIP_WORD, _After)

__ROSEHIP_ANYWHERE __ROSEHIP_ONE __ROSEHIP_NAMED(__ushort_as_, )(unsigned short __bits) {
  __ROSEHIP_ONE __result;
  __result.__x = __bits;
  return __result;
}
#define __ROSEHIP_FROM_BITS(...)                                                                   \
  __ROSEHIP_NAMED(__ushort_as_, )(static_cast<unsigned short>(__VA_ARGS__))
#define __ROSEHIP_ROUND(_Mode, ...)                                                                \
  __ROSEHIP_FROM_BITS(                                                                             \
      __rosehip::__narrow(__ROSEHIP_FORMAT(), __VA_ARGS__, __rosehip::__rounding::__##_Mode))
#define __ROSEHIP_WIDEN(_Value) __rosehip::__widen(__ROSEHIP_FORMAT(), (_Value).__x)

#define __ROSEHIP_DEFINE_EXTRA(...) template <class = void> __ROSEHIP_DEFINE(__VA_ARGS__)
#define __ROSEHIP_DEFINE(_Result, _Before, _After, _Parameters, ...)                               \
  __ROSEHIP_ANYWHERE _Result __ROSEHIP_NAMED(_Before, _After) _Parameters { return __VA_ARGS__; }
__ROSEHIP_DEFINE(__ROSEHIP_ONE, __short_as_, , (short __bits), __ROSEHIP_FROM_BITS(__bits))
__ROSEHIP_DEFINE(unsigned short, __, _as_ushort, (__ROSEHIP_ONE __a), __a.__x)
__ROSEHIP_DEFINE(short, __, _as_short, (__ROSEHIP_ONE __a), static_cast<short>(__a.__x))
__ROSEHIP_DEFINE(float, __, 2float, (__ROSEHIP_ONE __a), __ROSEHIP_WIDEN(__a))
__ROSEHIP_DEFINE(__ROSEHIP_ONE, __float2, , (float __a), __ROSEHIP_ROUND(rn, __a))
__ROSEHIP_DEFINE_EXTRA(__ROSEHIP_ONE, __double2, , (double __a), __ROSEHIP_ROUND(rn, __a))

#define __ROSEHIP_FROM(_Mode, _Name, _Type)                                                        \
  __ROSEHIP_DEFINE_EXTRA(__ROSEHIP_ONE, __##_Name##2, _##_Mode, (_Type __a),                       \
                         __ROSEHIP_ROUND(_Mode, __a))
#define __ROSEHIP_BOTH_WAYS(_Mode, _Name, _Type)                                                   \
  __ROSEHIP_FROM(_Mode, _Name, _Type)                                                              \
  __ROSEHIP_DEFINE_EXTRA(                                                                          \
      _Type, __, 2##_Name##_##_Mode, (__ROSEHIP_ONE __a),                                          \
      __rosehip::__to_integer<_Type>(__ROSEHIP_WIDEN(__a), __rosehip::__rounding::__##_Mode))
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_FROM, float, float)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_BOTH_WAYS, short, short)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_BOTH_WAYS, ushort, unsigned short)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_BOTH_WAYS, int, int)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_BOTH_WAYS, uint, unsigned)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_BOTH_WAYS, ll, long long)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_BOTH_WAYS, ull, unsigned long long)
#undef __ROSEHIP_BOTH_WAYS
#undef __ROSEHIP_FROM

__ROSEHIP_DEFINE(__ROSEHIP_ONE, __low2, , (__ROSEHIP_TWO __a), __a.x)
__ROSEHIP_DEFINE(__ROSEHIP_ONE, __high2, , (__ROSEHIP_TWO __a), __a.y)
__ROSEHIP_DEFINE(float2, __, 22float2, (__ROSEHIP_TWO __a),
                 make_float2(__ROSEHIP_WIDEN(__a.x), __ROSEHIP_WIDEN(__a.y)))

#define __ROSEHIP_PAIR_EXTRA(...) template <class = void> __ROSEHIP_PAIR(__VA_ARGS__)
#define __ROSEHIP_PAIR(_Before, _After, _Parameters, ...)                                          \
  __ROSEHIP_DEFINE(__ROSEHIP_TWO, _Before, _After, _Parameters, __ROSEHIP_TWO(__VA_ARGS__))
__ROSEHIP_PAIR(__halves2, 2, (__ROSEHIP_ONE __a, __ROSEHIP_ONE __b), __a, __b)
__ROSEHIP_PAIR(__ROSEHIP_NAMED(__, 2), 2, (__ROSEHIP_ONE __a), __a, __a)
__ROSEHIP_PAIR(__low2, 2, (__ROSEHIP_TWO __a), __a.x, __a.x)
__ROSEHIP_PAIR(__high2, 2, (__ROSEHIP_TWO __a), __a.y, __a.y)
__ROSEHIP_PAIR(__lows2, 2, (__ROSEHIP_TWO __a, __ROSEHIP_TWO __b), __a.x, __b.x)
__ROSEHIP_PAIR(__highs2, 2, (__ROSEHIP_TWO __a, __ROSEHIP_TWO __b), __a.y, __b.y)
__ROSEHIP_PAIR(__float22, 2_rn, (float2 __a), __ROSEHIP_ROUND(rn, __a.x),
               __ROSEHIP_ROUND(rn, __a.y))
__ROSEHIP_PAIR_EXTRA(make_, 2, (__ROSEHIP_ONE __a, __ROSEHIP_ONE __b), __a, __b)
__ROSEHIP_PAIR_EXTRA(__float2, 2_rn, (float __a), __ROSEHIP_ROUND(rn, __a),
                     __ROSEHIP_ROUND(rn, __a))
__ROSEHIP_PAIR_EXTRA(__floats2, 2_rn, (float __a, float __b), __ROSEHIP_ROUND(rn, __a),
                     __ROSEHIP_ROUND(rn, __b))
#undef __ROSEHIP_PAIR
#undef __ROSEHIP_PAIR_EXTRA
#undef __ROSEHIP_DEFINE_EXTRA
#undef __ROSEHIP_DEFINE

__ROSEHIP_ANYWHERE float __low2float(__ROSEHIP_TWO __a) { return __ROSEHIP_WIDEN(__a.x); }
__ROSEHIP_ANYWHERE float __high2float(__ROSEHIP_TWO __a) { return __ROSEHIP_WIDEN(__a.y); }
__ROSEHIP_ANYWHERE __ROSEHIP_TWO __lowhigh2highlow(__ROSEHIP_TWO __a) { return {__a.y, __a.x}; }
