// The few type traits that these headers need. Run-time compilation has no standard library.
#pragma once

#include <hip/host_defines.h>

namespace __rosehip {

template <bool Condition, class T>
struct only_if {};
template <class T>
struct only_if<true, T> {
  using type = T;
};
template <bool Condition, class T = int>
using enable_if = typename only_if<Condition, T>::type;

// Keeps a parameter out of template argument deduction.
template <class T>
using exactly = enable_if<sizeof(T) != 0, T>;

template <class T>
__host__ __device__ T&& any_value() noexcept;

template <class From, class To>
struct is_convertible {
  __host__ __device__ static void accept(To);
  template <class U, class = decltype(accept(any_value<U>()))>
  __host__ __device__ static char test(int);
  template <class>
  __host__ __device__ static long test(...);
  static constexpr bool value = sizeof(test<From>(0)) == 1;
};

template <class T>
struct number {
  static constexpr bool is_integer = false;
  static constexpr bool is_float = false;
};
#define __ROSEHIP_NUMBER(T, integer)            \
  template <>                                   \
  struct number<T> {                            \
    static constexpr bool is_integer = integer; \
    static constexpr bool is_float = !integer;  \
  };
__ROSEHIP_NUMBER(bool, true)
__ROSEHIP_NUMBER(char, true)
__ROSEHIP_NUMBER(signed char, true)
__ROSEHIP_NUMBER(unsigned char, true)
__ROSEHIP_NUMBER(short, true)
__ROSEHIP_NUMBER(unsigned short, true)
__ROSEHIP_NUMBER(int, true)
__ROSEHIP_NUMBER(unsigned, true)
__ROSEHIP_NUMBER(long, true)
__ROSEHIP_NUMBER(unsigned long, true)
__ROSEHIP_NUMBER(long long, true)
__ROSEHIP_NUMBER(unsigned long long, true)
__ROSEHIP_NUMBER(float, false)
__ROSEHIP_NUMBER(double, false)
__ROSEHIP_NUMBER(long double, false)
#undef __ROSEHIP_NUMBER

template <class T>
using if_integer = enable_if<number<T>::is_integer>;
template <class T>
using if_float = enable_if<number<T>::is_float>;

template <unsigned Bytes>
struct unsigned_of_size;
template <>
struct unsigned_of_size<1> {
  using type = unsigned char;
};
template <>
struct unsigned_of_size<2> {
  using type = unsigned short;
};
template <>
struct unsigned_of_size<4> {
  using type = unsigned;
};
template <>
struct unsigned_of_size<8> {
  using type = unsigned long long;
};
template <class T>
using bits_type = typename unsigned_of_size<sizeof(T)>::type;

template <class To, class From>
__ROSEHIP_ANYWHERE constexpr To bit_cast(const From& value) noexcept {
  return __builtin_bit_cast(To, value);
}

template <class T>
__ROSEHIP_ANYWHERE constexpr bits_type<T> bits_of(const T& value) noexcept {
  return __builtin_bit_cast(bits_type<T>, value);
}

}  // namespace __rosehip
