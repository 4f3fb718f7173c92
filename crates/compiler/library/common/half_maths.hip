// Maths in half precision, rounded from each device's float functions.

#include "real.h"

namespace maths {

using Half = _Float16;
using Half2 = Half __attribute__((ext_vector_type(2)));
using Short2 = short __attribute__((ext_vector_type(2)));

#define PAIRED(name)                                             \
  EXPORT Half2 __ocml_##name##_2f16(Half2 x) {                   \
    return {__ocml_##name##_f16(x.x), __ocml_##name##_f16(x.y)}; \
  }

#define THROUGH_FLOAT(name)                        \
  EXPORT float __ocml_##name##_f32(float);         \
  OCML_UNARY(Half, f16, name, __ocml_##name##_f32) \
  PAIRED(name)

#define INTRINSIC_THROUGH_FLOAT(name)                                    \
  THROUGH_FLOAT(name)                                                    \
  REPLACE("llvm." #name ".f16", Half, llvm_##name##_f16, Half x) {       \
    return __ocml_##name##_f16(x);                                       \
  }                                                                      \
  REPLACE("llvm." #name ".v2f16", Half2, llvm_##name##_v2f16, Half2 x) { \
    return __ocml_##name##_2f16(x);                                      \
  }

THROUGH_FLOAT(ceil)
THROUGH_FLOAT(fabs)
THROUGH_FLOAT(floor)
THROUGH_FLOAT(rint)
THROUGH_FLOAT(rsqrt)
THROUGH_FLOAT(sqrt)
THROUGH_FLOAT(trunc)
INTRINSIC_THROUGH_FLOAT(cos)
INTRINSIC_THROUGH_FLOAT(exp)
INTRINSIC_THROUGH_FLOAT(exp10)
INTRINSIC_THROUGH_FLOAT(exp2)
INTRINSIC_THROUGH_FLOAT(log)
INTRINSIC_THROUGH_FLOAT(log10)
INTRINSIC_THROUGH_FLOAT(log2)
INTRINSIC_THROUGH_FLOAT(sin)
INTRINSIC_THROUGH_FLOAT(tan)
INTRINSIC_THROUGH_FLOAT(tanh)

EXPORT float __ocml_pow_f32(float, float);
EXPORT float __ocml_pown_f32(float, int);
STANDARD_BINARY(Half, f16, pow, __ocml_pow_f32)
OCML_BINARY(Half, f16, fmax, __builtin_fmaxf16)
OCML_BINARY(Half, f16, fmin, __builtin_fminf16)

EXPORT Half __ocml_pown_f16(Half x, int n) { return __ocml_pown_f32(x, n); }
EXPORT Half2 __ocml_pown_2f16(Half2 x, Short2 n) {
  return {__ocml_pown_f16(x.x, n.x), __ocml_pown_f16(x.y, n.y)};
}
EXPORT Half __ocml_fma_f16(Half a, Half b, Half c) { return fma(a, b, c); }
EXPORT Half2 __ocml_fma_2f16(Half2 a, Half2 b, Half2 c) { return fma(a, b, c); }
EXPORT int __ocml_isinf_f16(Half x) { return __builtin_isinf(x); }
EXPORT int __ocml_isnan_f16(Half x) { return __builtin_isnan(x); }
EXPORT Short2 __ocml_isinf_2f16(Half2 x) {
  return {short(-__ocml_isinf_f16(x.x)), short(-__ocml_isinf_f16(x.y))};
}
EXPORT Short2 __ocml_isnan_2f16(Half2 x) {
  return {short(-__ocml_isnan_f16(x.x)), short(-__ocml_isnan_f16(x.y))};
}

REPLACE("llvm.ldexp.f16.i32", Half, llvm_ldexp_f16, Half x, int n) { return ldexp(float(x), n); }
REPLACE("llvm.ldexp.f16.i16", Half, llvm_ldexp_f16_i16, Half x, short n) {
  return ldexp(float(x), n);
}
REPLACE("llvm.amdgcn.rcp.f16", Half, amdgcn_rcp_f16, Half x) { return 1 / float(x); }
REPLACE("llvm.amdgcn.rsq.f16", Half, amdgcn_rsq_f16, Half x) { return __ocml_rsqrt_f16(x); }
REPLACE("llvm.amdgcn.sqrt.f16", Half, amdgcn_sqrt_f16, Half x) { return __ocml_sqrt_f16(x); }

// AMD's own tests expect the last argument, which asks for saturation, to have no effect.
EXPORT float __ockl_fdot2(Half2 a, Half2 b, float c, bool) {
  return mad(float(a.x), float(b.x), mad(float(a.y), float(b.y), c));
}
REPLACE("llvm.amdgcn.fdot2", float, amdgcn_fdot2, Half2 a, Half2 b, float c, bool saturate) {
  return __ockl_fdot2(a, b, c, saturate);
}

}  // namespace maths
