// Functions whose results are exact, or are rounded in a stated direction.
// FLAGS: -DOCML_BASIC_ROUNDED_OPERATIONS

#include <cfenv>

#include "accuracy.h"

BINARY(fmod, 0, 0, -1e4, 1e4, 4)
BINARY(remainder, 0, 0, -1e4, 1e4, 4)
ACCURACY_OF(frem, __builtin_fmodf(x, y), __builtin_fmod(x, y), fmodl(x, y), 0, 0, -1e4, 1e4, 4)
UNARY(logb, 0, 0, -8, 8)
UNARY(round, 0, 0, -8, 8)

using accuracy::Sample;

template <class Function, class T>
static void check_same(Sample<T>* samples, int count, int rounding) {
  for (Sample<T>* sample = samples; sample < samples + count; ++sample) {
    // Volatile, so that the arithmetic stays between the changes of mode.
    volatile T x = sample->x, y = sample->y;
    fesetround(rounding);
    volatile T expected = Function::on_host(x, y);
    fesetround(FE_TONEAREST);
    if (accuracy::ulps_between<T>(sample->result, expected) == 0) continue;
    fprintf(stderr, "at %a, %a\n", double(x), double(y));
    CHECK_EQ(sample->result, T(expected));
    CHECK_EQ(std::signbit(sample->result), std::signbit(expected));
  }
}

template <class Function>
static void check_exact(int rounding) {
  accuracy::Results results({"", 0, 0, -300, 300, 300}, accuracy::evaluate<Function>);
  check_same<Function>(results.floats, results.count, rounding);
  check_same<Function>(results.doubles, results.count, rounding);
}

#define SAME_AS_HOST(name, rounding, in_float, in_double, expected)                        \
  struct Exact_##name {                                                                    \
    static __device__ float at(float x, [[maybe_unused]] float y) { return in_float; }     \
    static __device__ double at(double x, [[maybe_unused]] double y) { return in_double; } \
    template <class T>                                                                     \
    static T on_host(T x, [[maybe_unused]] T y) {                                          \
      return expected;                                                                     \
    }                                                                                      \
  };                                                                                       \
  TEST(name##_is_exact) { check_exact<Exact_##name>(rounding); }

#define ANYWHERE(name, expression) \
  SAME_AS_HOST(name, FE_TONEAREST, expression, expression, expression)

template <class T>
__host__ __device__ int exponent_from(T y) {
  return y > -1e8 && y < 1e8 ? int(y) * (sizeof y == 4 ? 1 : 7) : INT_MIN;
}

template <class T>
__host__ __device__ T frexp_part(T x, bool fraction) {
  int exponent;
  const T part = std::frexp(x, &exponent);
  return fraction || !std::isfinite(x) ? part : exponent;
}

template <class T>
__host__ __device__ T modf_part(T x, bool fraction) {
  T whole;
  const T part = std::modf(x, &whole);
  return fraction ? part : whole;
}

// C promises three bits of the quotient.
template <class T>
__host__ __device__ T quotient_bits(T x, T y) {
  int quotient = 0;
  return std::isnan(std::remquo(x, y, &quotient)) ? 9 : quotient % 8;
}

ANYWHERE(ldexp, std::ldexp(x, exponent_from(y)))
ANYWHERE(frexp, frexp_part(x, y > 0))
ANYWHERE(modf, modf_part(x, y > 0))
ANYWHERE(remquo, quotient_bits(x, y))
ANYWHERE(nextafter, std::nextafter(x, y))
ANYWHERE(fdim, std::fdim(x, y))
ANYWHERE(ilogb, std::isfinite(x) && x != 0 ? std::ilogb(x) : 0)

// Between them these cover each operation, and each direction for fma, on which add and mul rest.
SAME_AS_HOST(add_down, FE_DOWNWARD, __fadd_rd(x, y), __dadd_rd(x, y), x + y)
SAME_AS_HOST(sub_zero, FE_TOWARDZERO, __fsub_rz(x, y), __dsub_rz(x, y), x - y)
SAME_AS_HOST(mul_up, FE_UPWARD, __fmul_ru(x, y), __dmul_ru(x, y), x* y)
SAME_AS_HOST(div_down, FE_DOWNWARD, __fdiv_rd(x, y), __ddiv_rd(x, y), x / y)
SAME_AS_HOST(div_zero, FE_TOWARDZERO, __fdiv_rz(x, y), __ddiv_rz(x, y), x / y)
SAME_AS_HOST(sqrt_up, FE_UPWARD, __fsqrt_ru(x), __dsqrt_ru(x), std::sqrt(x))
SAME_AS_HOST(fma_down, FE_DOWNWARD, __fmaf_rd(x, y, x), __fma_rd(x, y, x), std::fma(x, y, x))
SAME_AS_HOST(fma_up, FE_UPWARD, __fmaf_ru(x, x, y), __fma_ru(x, x, y), std::fma(x, x, y))
