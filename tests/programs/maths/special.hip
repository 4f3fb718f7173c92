// The error, gamma and Bessel functions keep to HIP's error bounds.

#include "accuracy.h"

using accuracy::Exact;

static const Exact root_pi = sqrtl(accuracy::pi);

static Exact exact_erfcx(Exact x) {
  if (x < -50) return INFINITY;
  if (!(x > 50)) return expl(x * x) * (1 + fmal(x, x, -x * x)) * erfcl(x);
  Exact term = 1, sum = 1;
  for (int k = 1; k < 12; ++k) sum += term *= (1 - 2 * k) / (2 * x * x);
  return sum / (x * root_pi);
}

// The root of erf r = x, where the complement is 1 - |x|, by Newton's method.
static Exact exact_inverse(Exact x, Exact complement) {
  if (!(complement > 0)) return complement == 0 ? x * INFINITY : NAN;
  const bool in_tail = complement < 0.5;
  Exact root = in_tail ? sqrtl(-logl(complement)) : fabsl(x);
  for (int step = 0; step < 6; ++step) {
    const Exact excess = in_tail ? logl(erfcl(root) / complement) * exact_erfcx(root)
                                 : (fabsl(x) - erfl(root)) * expl(root * root);
    root += excess * root_pi / 2;
  }
  return copysignl(root, x);
}

UNARY(erf, 2, 2, -6, 6)
UNARY(erfc, 4, 5, -4, 28)
UNARY_AGAINST(erfcx, exact_erfcx(x), 4, 4, -9, 30)
UNARY_AGAINST(normcdf, erfcl(-x / sqrtl(2)) / 2, 5, 5, -15, 5, 0, false)
UNARY_AGAINST(erfinv, exact_inverse(x, 1 - fabsl(x)), 2, 5, -1, 1)
UNARY_AGAINST(erfcinv, exact_inverse(1 - x, fminl(x, 2 - x)), 4, 6, 0, 2)
UNARY_AGAINST(normcdfinv, sqrtl(2) * exact_inverse(2 * x - 1, 2 * fminl(x, 1 - x)), 5, 5, 1e-6, 1,
              0, false)

UNARY(tgamma, 5, 10, -30, 35)
// The bound does not hold beside the negative zeros.
template <class T>
__host__ __device__ T away_from_zeros(T x) {
  return x > -11 && x < -2.25 ? -x : x;
}
ACCURACY_OF(lgamma, lgammaf(away_from_zeros(x)), lgamma(away_from_zeros(x)),
            lgammal(away_from_zeros(x)), 6, 4, -20, 20)

#define BESSEL(name) UNARY(name, 9, 7, 0, 30, 0, true, 2.2e-6, 5e-12)
BESSEL(j0)
BESSEL(j1)
BESSEL(y0)
BESSEL(y1)
ACCURACY_OF(jn, jnf(3, x), jn(3, x), jnl(3, x), 0, 0, 5, 100, 0, false, 2.2e-6, 5e-12)
ACCURACY_OF(yn, ynf(3, x), yn(3, x), ynl(3, x), 0, 0, 5, 100, 0, false, 2.2e-6, 5e-12)

static Exact exact_modified(int order, Exact x) {
  if (fabsl(x) > 800) return order ? x * INFINITY : INFINITY;
  Exact term = order ? x / 2 : 1 + 0 * x, sum = term;
  for (int k = 1; fabsl(term) > fabsl(sum) * 1e-22; ++k)
    sum += term *= x * x / (4 * k * (k + order));
  return sum;
}
UNARY_AGAINST(cyl_bessel_i0, exact_modified(0, x), 6, 6, -30, 30)
UNARY_AGAINST(cyl_bessel_i1, exact_modified(1, x), 6, 6, -30, 30)
