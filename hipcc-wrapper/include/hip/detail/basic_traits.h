// The type traits that ROCm defines for itself. This is included inside each namespace that has
// them.

template <class _Type, _Type _Value> struct integral_constant {
  using value_type = _Type;
  using type = integral_constant;
  static constexpr _Type value = _Value;
  constexpr operator _Type() const { return _Value; }
  constexpr _Type operator()() const { return _Value; }
};
#if __cplusplus < 201703L
template <class _Type, _Type _Value> constexpr _Type integral_constant<_Type, _Value>::value;
#endif

template <bool _Value> using bool_constant = integral_constant<bool, _Value>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;
template <bool _Value> struct true_or_false_type : bool_constant<_Value> {};

template <bool, class = void> struct enable_if {};
template <class _Type> struct enable_if<true, _Type> {
  using type = _Type;
};

template <class _Type> struct is_integral : bool_constant<__is_integral(_Type)> {};
template <class _Type> struct is_floating_point : bool_constant<__is_floating_point(_Type)> {};
template <class _Type> struct is_arithmetic : bool_constant<__is_arithmetic(_Type)> {};
template <class _Type> struct is_signed : bool_constant<__is_signed(_Type)> {};
template <class _First, class _Second>
struct is_same : bool_constant<__is_same(_First, _Second)> {};

template <class _Char> struct char_traits;
template <class _Char, class = char_traits<_Char>> class basic_istream;
template <class _Char, class = char_traits<_Char>> class basic_ostream;
using istream = basic_istream<char>;
using ostream = basic_ostream<char>;
