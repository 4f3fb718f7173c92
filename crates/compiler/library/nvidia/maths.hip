// The maths library, over the special function unit and NVIDIA's libdevice.
#include "ptx.h"

#define PRIVATE __attribute__((opencl_private))

// Each shape is defined for float and double, whose libdevice names differ by a final `f`.
#define BOTH(SHAPE, name, nv) SHAPE(float, name##_f32, nv##f) SHAPE(double, name##_f64, nv)

#define UNARY(T, name, nv) \
  DEVICE T __nv_##nv(T);   \
  DEVICE T __ocml_##name(T x) { return __nv_##nv(x); }
#define BINARY(T, name, nv) \
  DEVICE T __nv_##nv(T, T); \
  DEVICE T __ocml_##name(T x, T y) { return __nv_##nv(x, y); }
#define TERNARY(T, name, nv)   \
  DEVICE T __nv_##nv(T, T, T); \
  DEVICE T __ocml_##name(T x, T y, T z) { return __nv_##nv(x, y, z); }
#define QUATERNARY(T, name, nv)   \
  DEVICE T __nv_##nv(T, T, T, T); \
  DEVICE T __ocml_##name(T x, T y, T z, T w) { return __nv_##nv(x, y, z, w); }
#define TO_EXPONENT(T, name, nv) \
  DEVICE int __nv_##nv(T);       \
  DEVICE int __ocml_##name(T x) { return __nv_##nv(x); }
#define SINE_AND_COSINE(T, name, nv)               \
  DEVICE void __nv_##nv(T, T*, T*);                \
  DEVICE T __ocml_##name(T x, PRIVATE T* cosine) { \
    T sine;                                        \
    __nv_##nv(x, &sine, (T*)cosine);               \
    return sine;                                   \
  }
#define WITH_WHOLE_PART(T, name, nv) \
  DEVICE T __nv_##nv(T, T*);         \
  DEVICE T __ocml_##name(T x, PRIVATE T* whole) { return __nv_##nv(x, (T*)whole); }
#define WITH_QUOTIENT(T, name, nv)                          \
  DEVICE T __nv_##nv(T, T, int*);                           \
  DEVICE T __ocml_##name(T x, T y, PRIVATE int* quotient) { \
    return __nv_##nv(x, y, (int*)quotient);                 \
  }

// Functions that also arrive as LLVM intrinsics, for which PTX has no instruction.
#define UNARY_INTRINSIC(name)                                                                    \
  BOTH(UNARY, name, name)                                                                        \
  REPLACE("llvm." #name ".f32", float, name##_f32, (float x)) { return __ocml_##name##_f32(x); } \
  REPLACE("llvm." #name ".f64", double, name##_f64, (double x)) { return __ocml_##name##_f64(x); }
#define BINARY_INTRINSIC(name)                                              \
  BOTH(BINARY, name, name)                                                  \
  REPLACE("llvm." #name ".f32", float, name##_f32, (float x, float y)) {    \
    return __ocml_##name##_f32(x, y);                                       \
  }                                                                         \
  REPLACE("llvm." #name ".f64", double, name##_f64, (double x, double y)) { \
    return __ocml_##name##_f64(x, y);                                       \
  }

#define ROUNDED(SHAPE, name, nv_f32, nv_f64)           \
  IN_MODE(SHAPE, name##_rte, nv_f32##_rn, nv_f64##_rn) \
  IN_MODE(SHAPE, name##_rtn, nv_f32##_rd, nv_f64##_rd) \
  IN_MODE(SHAPE, name##_rtp, nv_f32##_ru, nv_f64##_ru) \
  IN_MODE(SHAPE, name##_rtz, nv_f32##_rz, nv_f64##_rz)
#define IN_MODE(SHAPE, name, nv_f32, nv_f64) \
  SHAPE(float, name##_f32, nv_f32) SHAPE(double, name##_f64, nv_f64)

UNARY_INTRINSIC(acos)
UNARY_INTRINSIC(asin)
UNARY_INTRINSIC(atan)
UNARY_INTRINSIC(cos)
UNARY_INTRINSIC(cosh)
UNARY_INTRINSIC(exp)
UNARY_INTRINSIC(exp10)
UNARY_INTRINSIC(exp2)
UNARY_INTRINSIC(log)
UNARY_INTRINSIC(log10)
UNARY_INTRINSIC(log2)
UNARY_INTRINSIC(sin)
UNARY_INTRINSIC(sinh)
UNARY_INTRINSIC(tan)
UNARY_INTRINSIC(tanh)
BINARY_INTRINSIC(atan2)
BINARY_INTRINSIC(pow)

BOTH(UNARY, acosh, acosh)
BOTH(UNARY, asinh, asinh)
BOTH(UNARY, atanh, atanh)
BOTH(UNARY, cbrt, cbrt)
BOTH(UNARY, cospi, cospi)
BOTH(UNARY, erf, erf)
BOTH(UNARY, erfc, erfc)
BOTH(UNARY, erfcinv, erfcinv)
BOTH(UNARY, erfcx, erfcx)
BOTH(UNARY, erfinv, erfinv)
BOTH(UNARY, expm1, expm1)
BOTH(UNARY, j0, j0)
BOTH(UNARY, j1, j1)
BOTH(UNARY, lgamma, lgamma)
BOTH(UNARY, log1p, log1p)
BOTH(UNARY, logb, logb)
BOTH(UNARY, rcbrt, rcbrt)
BOTH(UNARY, sinpi, sinpi)
BOTH(UNARY, tgamma, tgamma)
BOTH(UNARY, y0, y0)
BOTH(UNARY, y1, y1)
BOTH(BINARY, fdim, fdim)
BOTH(BINARY, fmod, fmod)
BOTH(BINARY, hypot, hypot)
BOTH(BINARY, nextafter, nextafter)
BOTH(BINARY, remainder, remainder)
BOTH(BINARY, rhypot, rhypot)
BOTH(UNARY, i0, cyl_bessel_i0)
BOTH(UNARY, i1, cyl_bessel_i1)
BOTH(UNARY, ncdf, normcdf)
BOTH(UNARY, ncdfinv, normcdfinv)
BOTH(TERNARY, len3, norm3d)
BOTH(TERNARY, rlen3, rnorm3d)
BOTH(QUATERNARY, len4, norm4d)
BOTH(QUATERNARY, rlen4, rnorm4d)
BOTH(TO_EXPONENT, ilogb, ilogb)
BOTH(SINE_AND_COSINE, sincos, sincos)
BOTH(SINE_AND_COSINE, sincospi, sincospi)
BOTH(WITH_WHOLE_PART, modf, modf)
BOTH(WITH_QUOTIENT, remquo, remquo)

ROUNDED(BINARY, add, fadd, dadd)
ROUNDED(BINARY, sub, fsub, dsub)
ROUNDED(BINARY, mul, fmul, dmul)
ROUNDED(BINARY, div, fdiv, ddiv)
ROUNDED(UNARY, sqrt, fsqrt, dsqrt)
ROUNDED(TERNARY, fma, fmaf, fma)

// libdevice's own multiplies repeatedly, and its error grows with the exponent.
DEVICE double __ocml_pown_f64(double x, int n) { return n == 2 ? x * x : __nv_pow(x, n); }
DEVICE float __ocml_pown_f32(float x, int n) {
  const bool is_exact_as_float = n >= -(1 << 24) && n <= 1 << 24;
  return n == 2 ? x * x : is_exact_as_float ? __nv_powf(x, n) : __nv_pow(x, n);
}

#define SINCOS_INTRINSIC(T, suffix, nv)                                    \
  struct Pair_##suffix {                                                   \
    T sine, cosine;                                                        \
  };                                                                       \
  REPLACE("llvm.sincos." #suffix, Pair_##suffix, sincos_##suffix, (T x)) { \
    Pair_##suffix result;                                                  \
    __nv_##nv(x, &result.sine, &result.cosine);                            \
    return result;                                                         \
  }
SINCOS_INTRINSIC(float, f32, sincosf)
SINCOS_INTRINSIC(double, f64, sincos)

REPLACE("frem.f32", float, remainder_f32, (float x, float y)) { return __nv_fmodf(x, y); }
REPLACE("frem.f64", double, remainder_f64, (double x, double y)) { return __nv_fmod(x, y); }
REPLACE("llvm.powi.f32.i32", float, powi_f32, (float x, int n)) { return __ocml_pown_f32(x, n); }
REPLACE("llvm.powi.f64.i32", double, powi_f64, (double x, int n)) { return __ocml_pown_f64(x, n); }

// What follows needs no libdevice.
constexpr float two_pi = 0x1.921fb6p+2f, log2_of_e = 0x1.715476p+0f, log2_of_ten = 0x1.a934f0p+1f;

DEVICE float __ocml_rsqrt_f32(float x) { return ptx::rsqrt_approx(x); }
DEVICE double __ocml_rsqrt_f64(double x) { return ptx::rsqrt_approx_f64(x); }
DEVICE float __ocml_native_sin_f32(float x) { return ptx::sin_approx(x); }
DEVICE float __ocml_native_cos_f32(float x) { return ptx::cos_approx(x); }
DEVICE float __ocml_native_sqrt_f32(float x) { return ptx::sqrt_approx(x); }
DEVICE float __ocml_native_exp_f32(float x) { return ptx::exp2_approx(x * log2_of_e); }
DEVICE float __ocml_native_exp10_f32(float x) { return ptx::exp2_approx(x * log2_of_ten); }
DEVICE float __ocml_native_log2_f32(float x) { return ptx::log2_approx(x); }
DEVICE float __ocml_native_log_f32(float x) { return ptx::log2_approx(x) * (1 / log2_of_e); }
DEVICE float __ocml_native_log10_f32(float x) { return ptx::log2_approx(x) * (1 / log2_of_ten); }

REPLACE("llvm.amdgcn.exp2.f32", float, amd_exp2, (float x)) { return ptx::exp2_approx(x); }
REPLACE("llvm.amdgcn.log.f32", float, amd_log2, (float x)) { return ptx::log2_approx(x); }
REPLACE("llvm.amdgcn.sqrt.f32", float, amd_sqrt, (float x)) { return ptx::sqrt_approx(x); }
REPLACE("llvm.amdgcn.sqrt.f64", double, amd_sqrt_f64, (double x)) { return __builtin_sqrt(x); }
REPLACE("llvm.amdgcn.rsq.f32", float, amd_rsqrt, (float x)) { return ptx::rsqrt_approx(x); }
REPLACE("llvm.amdgcn.rsq.f64", double, amd_rsqrt_f64, (double x)) { return __ocml_rsqrt_f64(x); }
REPLACE("llvm.amdgcn.rcp.f32", float, amd_rcp, (float x)) { return ptx::reciprocal_approx(x); }
REPLACE("llvm.amdgcn.rcp.f64", double, amd_rcp_f64, (double x)) { return 1 / x; }

// These two take their angle in turns.
REPLACE("llvm.amdgcn.sin.f32", float, amd_sin, (float x)) { return ptx::sin_approx(x * two_pi); }
REPLACE("llvm.amdgcn.cos.f32", float, amd_cos, (float x)) { return ptx::cos_approx(x * two_pi); }
