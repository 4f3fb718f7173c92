// The gamma function and its logarithm, both from one logarithm with extra precision.

#include "logarithm.h"

namespace maths {

EXPORT float __ocml_sinpi_f32(float);
EXPORT double __ocml_sinpi_f64(double);
INLINE float sinpi(float x) { return __ocml_sinpi_f32(x); }
INLINE double sinpi(double x) { return __ocml_sinpi_f64(x); }

// ln |x|.
template <class T>
INLINE Wide<T> log_wide(Wide<T> x) {
  Wide<T> logarithm = log_wide(abs(x.high));
  return {logarithm.high, logarithm.low + x.low / x.high};
}

// Steps from x to 2 + t, with |t| <= 1/2, by gamma(x + 1) = x gamma(x).
template <class T>
INLINE Wide<T> log_gamma_by_steps(T x) {
  T n = rint(x);
  T t = x - n;
  T first = select(n < 2, x, t + 2);
  Wide<T> product = {1, 0};
  for (T step = 0; step < abs(n - 2); ++step) product = product * exact_sum(first, step);
  // (ln gamma(2 + t) - (1 - euler) t) / t^2 on [-1/2, 1/2].
  T series = polynomial(t,
                        {0.32246703f, -0.06735225f, 0.020581366f, -0.0073868865f, 0.0028806196f,
                         -0.0011811941f, 0.0005666532f, -0.00026317462f},
                        {0.32246703342411326, -0.06735230105319806, 0.020580808427777493,
                         -0.007385551028675226, 0.0028905103311602943, -0.0011927539117562848,
                         0.0005096695127343697, -0.00022315475510076649, 9.945770512181683e-05,
                         -4.492630655645798e-05, 2.0505373507853157e-05, -9.438731214706426e-06,
                         4.385572725431877e-06, -2.0439347980340565e-06, 9.181855676679347e-07,
                         -4.322991199052098e-07, 2.8041117503129616e-07, -1.3251666394331523e-07});
  Wide<T> base = (wide_constant<T>(0.42278433509846713, 4.942915152430645e-18) + t * series) * t;
  Wide<T> steps = log_wide(product);
  return base + select(n < 2, -steps, steps);
}

template <class T>
INLINE Wide<T> log_gamma_by_stirling(T x) {
  T r = 1 / x;
  // x (ln gamma(x) - (x - 1/2) ln x + x - ln(2 pi) / 2), in 1 / x^2, for x >= 8.
  T series = polynomial(r * r, {0.083333276f, -0.0027626534f},
                        {0.0833333333333331, -0.0027777777773629725, 0.0007936505777580789,
                         -0.0005951898480324253, 0.0008364682136453276, -0.0016336406858068018});
  Wide<T> leading = (log_wide(x) + T(-1)) * exact_sum(x, T(-0.5));
  return leading + (wide_constant<T>(0.4189385332046727, 1.6728209650585413e-17) + r * series);
}

// ln |gamma x|, infinite at the poles.
template <class T>
INLINE Wide<T> log_gamma(T x) {
  if (!is_finite(x)) return {abs(x), 0};
  if (x <= 0 && x == rint(x)) return {infinity<T>, 0};
  if (abs(x) < 8) return normalize(log_gamma_by_steps(x));
  Wide<T> result = log_gamma_by_stirling(abs(x));
  if (x < 0) {
    // gamma(x) gamma(-x) = -pi / (x sin(pi x)).
    result = wide_constant<T>(1.1447298858494002, 1.0265951162707826e-17) +
             -(result + log_wide(exact_product(x, sinpi(x))));
  }
  return select(is_finite(result.high), normalize(result), Wide<T>{result.high, 0});
}

template <class T>
INLINE T lgamma(T x) {
  return log_gamma(x).high;
}

template <class T>
INLINE T tgamma(T x) {
  T size = exp(log_gamma(x));
  T whole = floor(x);
  bool negative = has_sign(x) & ((x == 0) | (floor(whole * T(0.5)) != whole * T(0.5)));
  return select((x < 0) & (x == whole), not_a_number<T>, select(negative, -size, size));
}

FOR_EACH_REAL(OCML_UNARY, lgamma, lgamma)
FOR_EACH_REAL(OCML_UNARY, tgamma, tgamma)

}  // namespace maths
