// The elementary functions keep to HIP's error bounds, zeros, subnormals and infinities included.

#include "accuracy.h"

UNARY(exp, 2, 1, -110, 90)
UNARY(exp2, 2, 1, -160, 130)
UNARY(exp10, 2, 1, -50, 40)
UNARY(expm1, 1, 1, -20, 20)
UNARY(log, 1, 1, 0, 4)
UNARY(log2, 1, 1, 0, 4)
UNARY(log10, 2, 1, 0, 4)
UNARY(log1p, 1, 1, -1, 4)
BINARY(pow, 4, 2, 0, 2, 300)

template <class T>
__host__ __device__ int small_integer(T y) {
  return y > -1e9 && y < 1e9 ? int(y) : 0;
}
ACCURACY_OF(powi, powif(x, small_integer(y)), powi(x, small_integer(y)), powl(x, small_integer(y)),
            4, 2, -2, 2, 40)

UNARY(sin, 2, 2, -1e4, 1e4)
UNARY(cos, 2, 2, -1e4, 1e4)
UNARY(tan, 4, 2, -1e4, 1e4)
UNARY(asin, 2, 2, -1, 1)
UNARY(acos, 2, 2, -1, 1)
UNARY(atan, 2, 2, -4, 4)
BINARY(atan2, 3, 2, -2, 2, 2)

template <class T, void Both(T, T*, T*)>
__device__ T one_of(T x, bool first) {
  T sine, cosine;
  Both(x, &sine, &cosine);
  return first ? sine : cosine;
}
ACCURACY_OF(sincos, (one_of<float, sincosf>(x, y > 0)), (one_of<double, sincos>(x, y > 0)),
            y > 0 ? sinl(x) : cosl(x), 2, 2, -1e4, 1e4, 1)

static accuracy::Exact exact_sinpi(accuracy::Exact x) {
  const accuracy::Exact turn = fmodl(fabsl(x), 2), half = fmodl(turn, 1);
  const accuracy::Exact sine = sinl(accuracy::pi * fminl(half, 1 - half));
  return (turn > 1 ? -sine : sine) * copysignl(1, x);
}
static accuracy::Exact exact_cospi(accuracy::Exact x) {
  return exact_sinpi(0.5L - fmodl(fabsl(x), 2)) + 0;
}
UNARY_AGAINST(sinpi, exact_sinpi(x), 2, 2, -8, 8)
UNARY_AGAINST(cospi, exact_cospi(x), 2, 2, -8, 8)
ACCURACY_OF(sincospi, (one_of<float, sincospif>(x, y > 0)), (one_of<double, sincospi>(x, y > 0)),
            y > 0 ? exact_sinpi(x) : exact_cospi(x), 2, 2, -8, 8, 1)

UNARY(sinh, 3, 2, -20, 20)
UNARY(cosh, 2, 1, -20, 20)
UNARY(tanh, 2, 1, -5, 5)
UNARY(asinh, 3, 2, -4, 4)
UNARY(acosh, 4, 2, 1, 4)
UNARY(atanh, 3, 2, -1, 1)

UNARY_AGAINST(rsqrt, 1 / sqrtl(x), 2, 1, 0, 4)
UNARY(cbrt, 1, 1, -8, 8)
UNARY_AGAINST(rcbrt, 1 / cbrtl(x), 1, 1, -8, 8)
BINARY(hypot, 3, 2, -2, 2, 2)
ACCURACY_OF(rhypot, rhypotf(x, y), rhypot(x, y), 1 / hypotl(x, y), 2, 1, -2, 2, 2)
ACCURACY_OF(norm3d, norm3df(x, y, x), norm3d(x, y, x), hypotl(hypotl(x, y), x), 3, 2, -2, 2, 2)
ACCURACY_OF(rnorm3d, rnorm3df(x, y, x), rnorm3d(x, y, x), 1 / hypotl(hypotl(x, y), x), 2, 1, -2, 2,
            2)
ACCURACY_OF(norm4d, norm4df(x, y, x, 1), norm4d(x, y, x, 1), hypotl(hypotl(x, y), hypotl(x, 1)), 3,
            2, -2, 2, 2)
ACCURACY_OF(rnorm4d, rnorm4df(x, y, x, 1), rnorm4d(x, y, x, 1),
            1 / hypotl(hypotl(x, y), hypotl(x, 1)), 2, 1, -2, 2, 2)

// The fast forms are float only. The double side checks the LLVM intrinsic of the same function.
ACCURACY_OF(fast_exp, __expf(x), __builtin_exp(x), expl(x), 6, 1, -4, 4, 0, false)
ACCURACY_OF(fast_log2, __log2f(x), __builtin_log2(x), log2l(x), 2, 1, 0.01, 100, 0, false, 0x1p-22)
ACCURACY_OF(fast_sin, __sinf(x), __builtin_sin(x), sinl(x), 0, 2, -3.14, 3.14, 0, false, 3.6e-7)
ACCURACY_OF(fast_cos, __cosf(x), __builtin_cos(x), cosl(x), 0, 2, -3.14, 3.14, 0, false, 4.2e-7)
