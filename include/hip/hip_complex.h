// Complex numbers as float2 and double2, for C and C++.
#pragma once

#include <hip/hip_vector_types.h>

typedef float2 hipFloatComplex;
typedef float2 hipComplex;
typedef double2 hipDoubleComplex;

#define __ROSEHIP_COMPLEX_FUNCTION static inline __host__ __device__

// The textbook formulas, as on AMD hardware: nothing is rescaled against overflow.
#define __ROSEHIP_COMPLEX(Complex, Real, f)                                                      \
  __ROSEHIP_COMPLEX_FUNCTION Complex make_##Complex(Real real, Real imaginary) {                 \
    return make_##Real##2(real, imaginary);                                                      \
  }                                                                                              \
  __ROSEHIP_COMPLEX_FUNCTION Real hipCreal##f(Complex a) { return a.x; }                         \
  __ROSEHIP_COMPLEX_FUNCTION Real hipCimag##f(Complex a) { return a.y; }                         \
  __ROSEHIP_COMPLEX_FUNCTION Real hipCsqabs##f(Complex a) { return a.x * a.x + a.y * a.y; }      \
  __ROSEHIP_COMPLEX_FUNCTION Real hipCabs##f(Complex a) {                                        \
    return __builtin_sqrt##f(hipCsqabs##f(a));                                                   \
  }                                                                                              \
  __ROSEHIP_COMPLEX_FUNCTION Complex hipConj##f(Complex a) { return make_##Complex(a.x, -a.y); } \
  __ROSEHIP_COMPLEX_FUNCTION Complex hipCadd##f(Complex a, Complex b) {                          \
    return make_##Complex(a.x + b.x, a.y + b.y);                                                 \
  }                                                                                              \
  __ROSEHIP_COMPLEX_FUNCTION Complex hipCsub##f(Complex a, Complex b) {                          \
    return make_##Complex(a.x - b.x, a.y - b.y);                                                 \
  }                                                                                              \
  __ROSEHIP_COMPLEX_FUNCTION Complex hipCmul##f(Complex a, Complex b) {                          \
    return make_##Complex(a.x * b.x - a.y * b.y, a.y * b.x + a.x * b.y);                         \
  }                                                                                              \
  __ROSEHIP_COMPLEX_FUNCTION Complex hipCdiv##f(Complex a, Complex b) {                          \
    const Complex product = hipCmul##f(a, hipConj##f(b));                                        \
    const Real scale = hipCsqabs##f(b);                                                          \
    return make_##Complex(product.x / scale, product.y / scale);                                 \
  }                                                                                              \
  __ROSEHIP_COMPLEX_FUNCTION Complex hipCfma##f(Complex a, Complex b, Complex c) {               \
    return make_##Complex(a.x * b.x + c.x - a.y * b.y, a.y * b.x + c.y + a.x * b.y);             \
  }
__ROSEHIP_COMPLEX(hipFloatComplex, float, f)
__ROSEHIP_COMPLEX(hipDoubleComplex, double, )

__ROSEHIP_COMPLEX_FUNCTION hipComplex make_hipComplex(float real, float imaginary) {
  return make_float2(real, imaginary);
}
__ROSEHIP_COMPLEX_FUNCTION hipFloatComplex hipComplexDoubleToFloat(hipDoubleComplex a) {
  return make_float2((float)a.x, (float)a.y);
}
__ROSEHIP_COMPLEX_FUNCTION hipDoubleComplex hipComplexFloatToDouble(hipFloatComplex a) {
  return make_double2(a.x, a.y);
}

#undef __ROSEHIP_COMPLEX
#undef __ROSEHIP_COMPLEX_FUNCTION
