// AVX-512 instructions that each stand for several portable ones. The compiler widens these calls
// (see src/cpu/avx512.rs), and removes the code that `has_avx512` rules out.
#pragma once

#include "../common/real.h"

namespace maths {

#define PROVIDED __attribute__((device, const, noconvergent, nothrow))

PROVIDED bool has_avx512() __asm__("__rosehip_has_avx512");

namespace avx512 {

#define DECLARE(T, suffix, ...)                                                       \
  /* x * 2^floor(n). */                                                               \
  PROVIDED T scale(T x, T n) __asm__("llvm.avx512.scalef." #suffix);                  \
  /* floor(log2 |x|), which is infinite for a zero or an infinity. */                 \
  PROVIDED T exponent(T x) __asm__("llvm.avx512.getexp." #suffix);                    \
  /* In [1, 2). It is 1 for a zero or +infinity, and NaN for any other negative x. */ \
  PROVIDED T significand(T x) __asm__("llvm.avx512.getmant." #suffix);                \
  /* 1 / sqrt(x), to 14 bits. */                                                      \
  PROVIDED T rough_rsqrt(T x) __asm__("llvm.avx512.rsqrt14." #suffix);
FOR_EACH_REAL(DECLARE)
#undef DECLARE

}  // namespace avx512
}  // namespace maths
