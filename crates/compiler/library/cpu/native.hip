// AMD's hardware approximations, which programs choose for speed: __expf, __sinf and the like.

#include "logarithm.h"

namespace maths {

EXPORT float __ocml_exp2_f32(float);

INLINE float native_log2(float x) {
  auto [e, f] = split_octave(x);
  // log2(1 + f) / f on [sqrt(1/2) - 1, sqrt 2 - 1].
  float series = polynomial(f, {1.442695f, -0.72134733f, 0.48090908f, -0.36070397f, 0.287952f,
                                -0.23895463f, 0.21544117f, -0.20712703f, 0.12632306f});
  return finish_log(mad(series, f, e), x);
}

// sin(2 pi t) for |t| <= 1/4.
INLINE float sine_of_quarter_turn(float t) {
  // sin(2 pi t) / t, in t^2.
  return t * polynomial(t * t, {6.2831855f, -41.34172f, 81.604645f, -76.62533f, 40.062466f});
}

INLINE float sine_of_turns(float turns) {
  float t = turns - rint(turns);
  return sine_of_quarter_turn(copysign(at_most(abs(t), 0.5f - abs(t)), t));
}

INLINE float cosine_of_turns(float turns) {
  return sine_of_quarter_turn(0.25f - abs(turns - rint(turns)));
}

constexpr float turns_per_radian = 0.15915494309189535;

EXPORT float __ocml_native_sin_f32(float x) { return sine_of_turns(x * turns_per_radian); }
EXPORT float __ocml_native_cos_f32(float x) { return cosine_of_turns(x * turns_per_radian); }
EXPORT float __ocml_native_exp_f32(float x) {
  return __ocml_exp2_f32(x * float(1.4426950408889634));
}
EXPORT float __ocml_native_exp2_f32(float x) { return __ocml_exp2_f32(x); }
EXPORT float __ocml_native_exp10_f32(float x) {
  return __ocml_exp2_f32(x * float(3.321928094887362));
}
EXPORT float __ocml_native_log_f32(float x) { return log(x); }
EXPORT float __ocml_native_log2_f32(float x) { return native_log2(x); }
EXPORT float __ocml_native_log10_f32(float x) { return log(x) * float(0.4342944819032518); }
EXPORT float __ocml_native_sqrt_f32(float x) { return sqrt(x); }

REPLACE("llvm.amdgcn.exp2.f32", float, amdgcn_exp2_f32, float x) { return __ocml_exp2_f32(x); }
REPLACE("llvm.amdgcn.log.f32", float, amdgcn_log_f32, float x) { return native_log2(x); }
REPLACE("llvm.amdgcn.sin.f32", float, amdgcn_sin_f32, float turns) { return sine_of_turns(turns); }
REPLACE("llvm.amdgcn.cos.f32", float, amdgcn_cos_f32, float turns) {
  return cosine_of_turns(turns);
}

#define DEFINE(T, suffix, ...)                                                       \
  EXPORT T __ocml_rsqrt_##suffix(T);                                                 \
  REPLACE("llvm.amdgcn.rcp." #suffix, T, amdgcn_rcp_##suffix, T x) { return 1 / x; } \
  REPLACE("llvm.amdgcn.rsq." #suffix, T, amdgcn_rsq_##suffix, T x) {                 \
    return __ocml_rsqrt_##suffix(x);                                                 \
  }                                                                                  \
  REPLACE("llvm.amdgcn.sqrt." #suffix, T, amdgcn_sqrt_##suffix, T x) { return sqrt(x); }
FOR_EACH_REAL(DEFINE)

}  // namespace maths
