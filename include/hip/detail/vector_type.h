// The class behind the short vector types, and its element-wise operators.
//
// Elements are plain members, not a native vector: kernels are vectorised across threads. Every
// operator is a template, so that a program's own overloads, which are common, win over ours.
#pragma once

#include <hip/detail/traits.h>

template <class T, unsigned Rank>
struct HIP_vector_base;

template <class T>
struct HIP_vector_base<T, 1> {
  T x;
  HIP_vector_base() = default;
  __host__ __device__ constexpr explicit HIP_vector_base(T all) noexcept : x(all) {}
};

template <class T>
struct alignas(2 * sizeof(T)) HIP_vector_base<T, 2> {
  T x, y;
  HIP_vector_base() = default;
  __host__ __device__ constexpr explicit HIP_vector_base(T all) noexcept : x(all), y(all) {}
  __host__ __device__ constexpr HIP_vector_base(T a, T b) noexcept : x(a), y(b) {}
};

template <class T>
struct HIP_vector_base<T, 3> {
  T x, y, z;
  HIP_vector_base() = default;
  __host__ __device__ constexpr explicit HIP_vector_base(T all) noexcept : x(all), y(all), z(all) {}
  __host__ __device__ constexpr HIP_vector_base(T a, T b, T c) noexcept : x(a), y(b), z(c) {}
};

template <class T>
struct alignas(4 * sizeof(T)) HIP_vector_base<T, 4> {
  T x, y, z, w;
  HIP_vector_base() = default;
  __host__ __device__ constexpr explicit HIP_vector_base(T all) noexcept
      : x(all), y(all), z(all), w(all) {}
  __host__ __device__ constexpr HIP_vector_base(T a, T b, T c, T d) noexcept
      : x(a), y(b), z(c), w(d) {}
};

namespace __rosehip {
template <class U, class T>
using if_scalar = enable_if<is_convertible<U, T>::value>;
}

// Programs read arrays of any type through these, to get wide loads.
template <class T, unsigned Rank>
struct __attribute__((may_alias)) HIP_vector_type : HIP_vector_base<T, Rank> {
  using value_type = T;

  HIP_vector_type() = default;

  template <class U, __rosehip::if_scalar<U, T> = 0>
  __host__ __device__ constexpr explicit HIP_vector_type(U all) noexcept
      : HIP_vector_base<T, Rank>(static_cast<T>(all)) {}

  template <class First, class... Rest,
            __rosehip::enable_if<(Rank > 1 && 1 + sizeof...(Rest) == Rank)> = 0>
  __host__ __device__ constexpr HIP_vector_type(First first, Rest... rest) noexcept
      : HIP_vector_base<T, Rank>(static_cast<T>(first), static_cast<T>(rest)...) {}

  __host__ __device__ T& operator[](__SIZE_TYPE__ index) noexcept {
    return reinterpret_cast<T*>(this)[index];
  }
  __host__ __device__ const T& operator[](__SIZE_TYPE__ index) const noexcept {
    return reinterpret_cast<const T*>(this)[index];
  }

#if __HIP_CLANG_ONLY__
  // Libraries written before HIP 7 reach an element as `data[index]`.
  __host__ __device__ HIP_vector_type& __get_data() noexcept { return *this; }
  __host__ __device__ const HIP_vector_type& __get_data() const noexcept { return *this; }
  __declspec(property(get = __get_data)) HIP_vector_type& data;
#endif
};

namespace __rosehip {

template <class T, unsigned Rank>
using vector = HIP_vector_type<T, Rank>;

// Applies `Operation` to each pair of elements, giving a vector of `Result`.
template <class Operation, class Result, class T>
__ROSEHIP_ANYWHERE constexpr vector<Result, 1> zip(const vector<T, 1>& a, const vector<T, 1>& b) {
  return vector<Result, 1>(Operation::apply(a.x, b.x));
}
template <class Operation, class Result, class T>
__ROSEHIP_ANYWHERE constexpr vector<Result, 2> zip(const vector<T, 2>& a, const vector<T, 2>& b) {
  return {Operation::apply(a.x, b.x), Operation::apply(a.y, b.y)};
}
template <class Operation, class Result, class T>
__ROSEHIP_ANYWHERE constexpr vector<Result, 3> zip(const vector<T, 3>& a, const vector<T, 3>& b) {
  return {Operation::apply(a.x, b.x), Operation::apply(a.y, b.y), Operation::apply(a.z, b.z)};
}
template <class Operation, class Result, class T>
__ROSEHIP_ANYWHERE constexpr vector<Result, 4> zip(const vector<T, 4>& a, const vector<T, 4>& b) {
  return {Operation::apply(a.x, b.x), Operation::apply(a.y, b.y), Operation::apply(a.z, b.z),
          Operation::apply(a.w, b.w)};
}

__ROSEHIP_ANYWHERE constexpr bool all(vector<bool, 1> v) { return v.x; }
__ROSEHIP_ANYWHERE constexpr bool all(vector<bool, 2> v) { return v.x && v.y; }
__ROSEHIP_ANYWHERE constexpr bool all(vector<bool, 3> v) { return v.x && v.y && v.z; }
__ROSEHIP_ANYWHERE constexpr bool all(vector<bool, 4> v) { return v.x && v.y && v.z && v.w; }

}  // namespace __rosehip

#define __ROSEHIP_ELEMENT_OPERATION(name, expression)                                \
  namespace __rosehip {                                                              \
  struct name {                                                                      \
    template <class T>                                                               \
    __ROSEHIP_ANYWHERE static constexpr auto apply(T a, __attribute__((unused)) T b) \
        -> decltype(+(expression)) {                                                 \
      return expression;                                                             \
    }                                                                                \
  };                                                                                 \
  }

// The forms of a binary operator that take a scalar on one side.
#define __ROSEHIP_WITH_SCALAR(Result, op)                                                       \
  template <class T, unsigned Rank, class U, __rosehip::if_scalar<U, T> = 0>                    \
  __ROSEHIP_ANYWHERE constexpr Result operator op(const HIP_vector_type<T, Rank>& a,            \
                                                  U b) noexcept {                               \
    return a op HIP_vector_type<T, Rank>(b);                                                    \
  }                                                                                             \
  template <class T, unsigned Rank, class U, __rosehip::if_scalar<U, T> = 0>                    \
  __ROSEHIP_ANYWHERE constexpr Result operator op(U a,                                          \
                                                  const HIP_vector_type<T, Rank>& b) noexcept { \
    return HIP_vector_type<T, Rank>(a) op b;                                                    \
  }

#define __ROSEHIP_SAME_VECTOR HIP_vector_type<T, Rank>

#define __ROSEHIP_BINARY(name, op)                                                     \
  __ROSEHIP_ELEMENT_OPERATION(name, a op b)                                            \
  template <class T, unsigned Rank, class = decltype(T() op T(1))>                     \
  __ROSEHIP_ANYWHERE constexpr HIP_vector_type<T, Rank> operator op(                   \
      const HIP_vector_type<T, Rank>& a, const HIP_vector_type<T, Rank>& b) noexcept { \
    return __rosehip::zip<__rosehip::name, T>(a, b);                                   \
  }                                                                                    \
  __ROSEHIP_WITH_SCALAR(__ROSEHIP_SAME_VECTOR, op)                                     \
  template <class T, unsigned Rank>                                                    \
  __ROSEHIP_ANYWHERE HIP_vector_type<T, Rank>& operator op## =                         \
      (HIP_vector_type<T, Rank> & a, const HIP_vector_type<T, Rank>& b) noexcept {     \
    return a = __rosehip::zip<__rosehip::name, T>(a, b);                               \
  }                                                                                    \
  template <class T, unsigned Rank, class U, __rosehip::if_scalar<U, T> = 0>           \
  __ROSEHIP_ANYWHERE HIP_vector_type<T, Rank>& operator op## =                         \
      (HIP_vector_type<T, Rank> & a, U b) noexcept {                                   \
    return a = __rosehip::zip<__rosehip::name, T>(a, HIP_vector_type<T, Rank>(b));     \
  }

#define __ROSEHIP_UNARY(name, op)                                    \
  __ROSEHIP_ELEMENT_OPERATION(name, op a)                            \
  template <class T, unsigned Rank, class = decltype(op T())>        \
  __ROSEHIP_ANYWHERE constexpr HIP_vector_type<T, Rank> operator op( \
      const HIP_vector_type<T, Rank>& a) noexcept {                  \
    return __rosehip::zip<__rosehip::name, T>(a, a);                 \
  }

#define __ROSEHIP_STEP(op, assign)                                                                 \
  template <class T, unsigned Rank>                                                                \
  __ROSEHIP_ANYWHERE HIP_vector_type<T, Rank>& operator op(HIP_vector_type<T, Rank>& a) noexcept { \
    return a assign 1;                                                                             \
  }                                                                                                \
  template <class T, unsigned Rank>                                                                \
  __ROSEHIP_ANYWHERE HIP_vector_type<T, Rank> operator op(HIP_vector_type<T, Rank>& a,             \
                                                          int) noexcept {                          \
    const HIP_vector_type<T, Rank> before = a;                                                     \
    a assign 1;                                                                                    \
    return before;                                                                                 \
  }

__ROSEHIP_BINARY(add, +)
__ROSEHIP_BINARY(subtract, -)
__ROSEHIP_BINARY(multiply, *)
__ROSEHIP_BINARY(divide, /)
__ROSEHIP_BINARY(modulo, %)
__ROSEHIP_BINARY(bit_and, &)
__ROSEHIP_BINARY(bit_or, |)
__ROSEHIP_BINARY(bit_xor, ^)
__ROSEHIP_BINARY(shift_left, <<)
__ROSEHIP_BINARY(shift_right, >>)
__ROSEHIP_UNARY(negate, -)
__ROSEHIP_UNARY(complement, ~)
__ROSEHIP_STEP(++, +=)
__ROSEHIP_STEP(--, -=)

__ROSEHIP_ELEMENT_OPERATION(equal, a == b)
template <class T, unsigned Rank>
__ROSEHIP_ANYWHERE constexpr bool operator==(const HIP_vector_type<T, Rank>& a,
                                             const HIP_vector_type<T, Rank>& b) noexcept {
  return __rosehip::all(__rosehip::zip<__rosehip::equal, bool>(a, b));
}
template <class T, unsigned Rank>
__ROSEHIP_ANYWHERE constexpr bool operator!=(const HIP_vector_type<T, Rank>& a,
                                             const HIP_vector_type<T, Rank>& b) noexcept {
  return !(a == b);
}
__ROSEHIP_WITH_SCALAR(bool, ==)
__ROSEHIP_WITH_SCALAR(bool, !=)

#undef __ROSEHIP_STEP
#undef __ROSEHIP_UNARY
#undef __ROSEHIP_BINARY
#undef __ROSEHIP_SAME_VECTOR
#undef __ROSEHIP_WITH_SCALAR
#undef __ROSEHIP_ELEMENT_OPERATION
