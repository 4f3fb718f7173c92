// Maths functions whose results are exact, and so are the same on every device.

#include "real.h"

namespace maths {

template <class T>
INLINE int ilogb(T x) {
  int special = select(abs(x) == infinity<T>, __INT_MAX__, -__INT_MAX__ - 1);
  return select(is_finite(x) & (x != 0), frexp(x).exponent - 1, special);
}

template <class T>
INLINE T logb(T x) {
  T special = select(x == 0, -infinity<T>, abs(x));
  return select(is_finite(x) & (x != 0), T(frexp(x).exponent - 1), special);
}

template <class T>
INLINE T fdim(T x, T y) {
  return select(x <= y, T(0), x - y);
}

template <class T>
struct Parts {
  T fractional;
  T whole;
};

template <class T>
INLINE Parts<T> modf(T x) {
  return {copysign(select(abs(x) == infinity<T>, T(0), x - trunc(x)), x), trunc(x)};
}

template <class T>
INLINE T scalb(T x, T exponent) {
  if (!is_finite(exponent)) return exponent < 0 ? x / -exponent : x * exponent;
  return ldexp(x, int(clamp(exponent, T(-4096), T(4096))));
}

// Stays below one even for a tiny negative x.
template <class T>
INLINE T fract(T x) {
  return at_most(x - floor(x), from_bits<T>(to_bits(T(1)) - 1));
}

// The bits of `classes` are those of llvm.is.fpclass, which needs them to be constant.
template <class T>
INLINE bool is_in_class(T x, int classes) {
  T size = abs(x);
  int rank = (size > 0) + (size >= smallest_normal<T>()) + (size == infinity<T>);
  int quiet = int(to_bits(x) >> (fraction_bits<T> - 1)) & 1;
  return classes >> select(is_nan(x), quiet, select(has_sign(x), 5 - rank, 6 + rank)) & 1;
}

FOR_EACH_REAL(OCML_UNARY, ceil, __builtin_elementwise_ceil)
FOR_EACH_REAL(OCML_UNARY, fabs, abs)
FOR_EACH_REAL(OCML_UNARY, floor, floor)
FOR_EACH_REAL(OCML_UNARY, logb, logb)
FOR_EACH_REAL(OCML_UNARY, nearbyint, rint)
FOR_EACH_REAL(OCML_UNARY, rint, rint)
FOR_EACH_REAL(OCML_UNARY, round, __builtin_elementwise_round)
FOR_EACH_REAL(OCML_UNARY, sqrt, sqrt)
FOR_EACH_REAL(OCML_UNARY, trunc, trunc)
FOR_EACH_REAL(OCML_BINARY, copysign, copysign)
FOR_EACH_REAL(OCML_BINARY, fdim, fdim)
FOR_EACH_REAL(OCML_BINARY, fmax, __builtin_elementwise_maxnum)
FOR_EACH_REAL(OCML_BINARY, fmin, __builtin_elementwise_minnum)
FOR_EACH_REAL(OCML_BINARY, nextafter, nextafter)
FOR_EACH_REAL(OCML_BINARY, scalb, scalb)

#define TO_INTEGER(T, suffix, name, function)                                      \
  REPLACE("llvm." #name ".i64." #suffix, long long, llvm_##name##_##suffix, T x) { \
    return function(x);                                                            \
  }
FOR_EACH_REAL(TO_INTEGER, lrint, rint)
FOR_EACH_REAL(TO_INTEGER, llrint, rint)
FOR_EACH_REAL(TO_INTEGER, lround, __builtin_elementwise_round)
FOR_EACH_REAL(TO_INTEGER, llround, __builtin_elementwise_round)

#define DEFINE(T, suffix, ...)                                                              \
  EXPORT T __ocml_fma_##suffix(T a, T b, T c) { return fma(a, b, c); }                      \
  EXPORT int __ocml_ilogb_##suffix(T x) { return ilogb(x); }                                \
  EXPORT int __ocml_isfinite_##suffix(T x) { return is_finite(x); }                         \
  EXPORT int __ocml_isinf_##suffix(T x) { return abs(x) == infinity<T>; }                   \
  EXPORT int __ocml_isnan_##suffix(T x) { return is_nan(x); }                               \
  EXPORT int __ocml_signbit_##suffix(T x) { return has_sign(x); }                           \
  EXPORT T __ocml_ldexp_##suffix(T x, int n) { return ldexp(x, n); }                        \
  EXPORT T __ocml_scalbn_##suffix(T x, int n) { return ldexp(x, n); }                       \
  EXPORT T __ocml_frexp_##suffix(T x, PRIVATE int* exponent) {                              \
    *exponent = frexp(x).exponent;                                                          \
    return frexp(x).fraction;                                                               \
  }                                                                                         \
  EXPORT T __ocml_modf_##suffix(T x, PRIVATE T* whole) {                                    \
    *whole = modf(x).whole;                                                                 \
    return modf(x).fractional;                                                              \
  }                                                                                         \
  REPLACE("llvm.modf." #suffix, Parts<T>, llvm_modf_##suffix, T x) { return modf(x); }      \
  REPLACE("llvm.ldexp." #suffix ".i32", T, llvm_ldexp_##suffix, T x, int n) {               \
    return ldexp(x, n);                                                                     \
  }                                                                                         \
  REPLACE("llvm.frexp." #suffix ".i32", Fraction<T>, llvm_frexp_##suffix, T x) {            \
    return frexp(x);                                                                        \
  }                                                                                         \
  REPLACE("llvm.amdgcn.frexp.mant." #suffix, T, amdgcn_frexp_mant_##suffix, T x) {          \
    return frexp(x).fraction;                                                               \
  }                                                                                         \
  REPLACE("llvm.amdgcn.frexp.exp.i32." #suffix, int, amdgcn_frexp_exp_##suffix, T x) {      \
    return frexp(x).exponent;                                                               \
  }                                                                                         \
  REPLACE("llvm.amdgcn.fract." #suffix, T, amdgcn_fract_##suffix, T x) { return fract(x); } \
  REPLACE("llvm.amdgcn.class." #suffix, bool, amdgcn_class_##suffix, T x, int classes) {    \
    return is_in_class(x, classes);                                                         \
  }
FOR_EACH_REAL(DEFINE)

REPLACE("llvm.amdgcn.fmed3.f32", float, amdgcn_fmed3_f32, float a, float b, float c) {
  float low = __builtin_fminf(a, b);
  float median = __builtin_fmaxf(low, __builtin_fminf(__builtin_fmaxf(a, b), c));
  return select(is_nan(a) | is_nan(b) | is_nan(c), __builtin_fminf(low, c), median);
}

}  // namespace maths
