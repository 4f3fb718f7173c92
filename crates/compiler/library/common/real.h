// What the maths library knows about float and double, and the small operations it is made of.
#pragma once

#define INLINE __attribute__((device, always_inline)) static inline
// For a rare case, so that the common one stays short and free of tables and loops.
#define COLD __attribute__((device, noinline, cold, const)) static
#define EXPORT extern "C" __attribute__((device))
#define PRIVATE __attribute__((opencl_private))

// Defines a function that the compiler puts in place of an LLVM intrinsic.
#define REPLACE(intrinsic, Result, name, ...)                    \
  EXPORT Result name(__VA_ARGS__) __asm__("rosehip." intrinsic); \
  EXPORT Result name(__VA_ARGS__)

#define FOR_EACH_REAL(DEFINE, ...) DEFINE(float, f32, __VA_ARGS__) DEFINE(double, f64, __VA_ARGS__)

#define OCML_UNARY(T, suffix, name, function) \
  EXPORT T __ocml_##name##_##suffix(T x) { return function(x); }
#define OCML_BINARY(T, suffix, name, function) \
  EXPORT T __ocml_##name##_##suffix(T x, T y) { return function(x, y); }

// For the functions that reach us both by their OCML name and as an LLVM intrinsic.
#define STANDARD_UNARY(T, suffix, name, function) \
  OCML_UNARY(T, suffix, name, function)           \
  REPLACE("llvm." #name "." #suffix, T, llvm_##name##_##suffix, T x) { return function(x); }
#define STANDARD_BINARY(T, suffix, name, function) \
  OCML_BINARY(T, suffix, name, function)           \
  REPLACE("llvm." #name "." #suffix, T, llvm_##name##_##suffix, T x, T y) { return function(x, y); }

namespace maths {

template <class T>
struct Format;
template <>
struct Format<float> {
  using Bits = unsigned;
  static constexpr int fraction_bits = 23;
  static constexpr int bias = 127;
};
template <>
struct Format<double> {
  using Bits = unsigned long long;
  static constexpr int fraction_bits = 52;
  static constexpr int bias = 1023;
};

template <class T>
using Bits = typename Format<T>::Bits;
template <class T>
constexpr bool is_float = sizeof(T) == 4;
template <class T>
constexpr int fraction_bits = Format<T>::fraction_bits;
template <class T>
constexpr int bias = Format<T>::bias;
template <class T>
constexpr Bits<T> sign_mask = Bits<T>(1) << (8 * sizeof(T) - 1);
template <class T>
constexpr Bits<T> fraction_mask = (Bits<T>(1) << fraction_bits<T>)-1;
template <class T>
constexpr T infinity = __builtin_inff();
template <class T>
constexpr T not_a_number = __builtin_nanf("");
// Adding this rounds a small value to an integer, which is left in the low bits of the sum.
template <class T>
constexpr T rounder = T(Bits<T>(3) << (fraction_bits<T> - 1));

template <class T>
INLINE constexpr T pick(double for_float, double for_double) {
  return T(is_float<T> ? for_float : for_double);
}

template <class T>
INLINE Bits<T> to_bits(T x) {
  return __builtin_bit_cast(Bits<T>, x);
}
template <class T>
INLINE T from_bits(Bits<T> bits) {
  return __builtin_bit_cast(T, bits);
}

// Evaluates both sides, where `?:` might become a branch.
template <class T>
INLINE T select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}
INLINE bool unlikely(bool condition) { return __builtin_expect(condition, false); }

template <class T>
INLINE T abs(T x) {
  return __builtin_elementwise_abs(x);
}
template <class T>
INLINE T sqrt(T x) {
  return __builtin_elementwise_sqrt(x);
}
template <class T>
INLINE T rint(T x) {
  return __builtin_elementwise_rint(x);
}
template <class T>
INLINE T floor(T x) {
  return __builtin_elementwise_floor(x);
}
template <class T>
INLINE T trunc(T x) {
  return __builtin_elementwise_trunc(x);
}
template <class T>
INLINE T copysign(T magnitude, T sign) {
  return __builtin_elementwise_copysign(magnitude, sign);
}
template <class T>
INLINE bool is_nan(T x) {
  return x != x;
}
template <class T>
INLINE bool is_finite(T x) {
  return abs(x) < infinity<T>;
}
template <class T>
INLINE bool has_sign(T x) {
  return to_bits(x) & sign_mask<T>;
}

// Negates x if the top bit of `sign` is set.
template <class T>
INLINE T flip_sign(T x, Bits<T> sign) {
  return from_bits<T>(to_bits(x) ^ (sign & sign_mask<T>));
}

// These keep a NaN in x, and are one instruction each.
template <class T>
INLINE T at_most(T x, T limit) {
  return select(x > limit, limit, x);
}
template <class T>
INLINE T at_least(T x, T limit) {
  return select(x < limit, limit, x);
}
template <class T>
INLINE T clamp(T x, T low, T high) {
  return at_most(at_least(x, low), high);
}

// a * b + c with one rounding. A slow call on processors that lack the instruction.
template <class T>
INLINE T fma(T a, T b, T c) {
  return __builtin_elementwise_fma(a, b, c);
}

// a * b + c with one rounding or two, whichever is faster.
template <class T>
INLINE T mad(T a, T b, T c) {
#pragma clang fp contract(on)
  return a * b + c;
}

// For n in the range of normal numbers.
template <class T>
INLINE T power_of_two(int n) {
  return from_bits<T>(Bits<T>(n + bias<T>) << fraction_bits<T>);
}

// 2^(n + offset), where `rounded` is n + rounder.
template <class T>
INLINE T power_of_two_rounded(T rounded, int offset = 0) {
  return from_bits<T>((to_bits(rounded) + (bias<T> + offset)) << fraction_bits<T>);
}

template <class T>
INLINE T smallest_normal() {
  return power_of_two<T>(1 - bias<T>);
}

template <int First, int Step, class T, int Count>
INLINE T horner(T x, const T (&coefficients)[Count]) {
  if constexpr (First + Step < Count) {
    return mad(horner<First + Step, Step>(x, coefficients), x, coefficients[First]);
  } else {
    return coefficients[First];
  }
}

// Coefficients run from the constant term up. The high terms of a long polynomial are summed as
// two chains, even and odd, to halve the latency.
template <class T, int Count>
INLINE T polynomial(T x, const T (&coefficients)[Count]) {
  if constexpr (Count < 9) {
    return horner<0, 1>(x, coefficients);
  } else {
    T high = mad(horner<3, 2>(x * x, coefficients), x, horner<2, 2>(x * x, coefficients));
    return mad(mad(high, x, coefficients[1]), x, coefficients[0]);
  }
}

template <class T, int FloatCount, int DoubleCount>
INLINE T polynomial(T x, const float (&for_float)[FloatCount],
                    const double (&for_double)[DoubleCount]) {
  if constexpr (is_float<T>) {
    return polynomial(x, for_float);
  } else {
    return polynomial(x, for_double);
  }
}

// Rounds once: a first step that is inexact leaves a value that the last step takes to zero.
template <class T>
INLINE T ldexp(T x, int n) {
  int last = clamp(n, 1 - bias<T>, bias<T>);
  int middle = clamp(n - last, 1 - bias<T>, bias<T>);
  int first = clamp(n - last - middle, 1 - bias<T>, bias<T>);
  return x * power_of_two<T>(first) * power_of_two<T>(middle) * power_of_two<T>(last);
}

template <class T>
struct Fraction {
  T fraction;
  int exponent;
};

// The fraction is in [1/2, 1). Zeros, infinities and NaNs are kept, with an exponent of zero.
template <class T>
INLINE Fraction<T> frexp(T x) {
  bool subnormal = abs(x) < smallest_normal<T>();
  Bits<T> bits = to_bits(select(subnormal, x * power_of_two<T>(fraction_bits<T>), x));
  int exponent = int((bits & ~sign_mask<T>) >> fraction_bits<T>) - (bias<T> - 1) -
                 select(subnormal, fraction_bits<T>, 0);
  T fraction = from_bits<T>((bits & (sign_mask<T> | fraction_mask<T>)) | to_bits(T(0.5)));
  bool ordinary = is_finite(x) & (x != 0);
  return {select(ordinary, fraction, x), select(ordinary, exponent, 0)};
}

template <class T>
INLINE T nextafter(T x, T toward) {
  T next = from_bits<T>(select((x < toward) == (x > 0), to_bits(x) + 1, to_bits(x) - 1));
  next = select(x == 0, copysign(from_bits<T>(1), toward), next);
  return select(is_nan(x) | is_nan(toward), x + toward, select(x == toward, toward, next));
}

}  // namespace maths
