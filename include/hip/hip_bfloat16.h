// The older bfloat16 type of AMD's libraries: hip_bfloat16, which computes in float.
#pragma once

#ifndef __cplusplus

typedef struct {
  unsigned short data;
} hip_bfloat16;

#else

#include <hip/detail/floats/encoding.h>
#include <hip/hip_runtime.h>

#ifndef __HIPCC_RTC__
#include <ostream>
#endif

struct hip_bfloat16 {
  unsigned short data;

  enum truncate_t { truncate };

  hip_bfloat16() = default;
  __ROSEHIP_ANYWHERE explicit hip_bfloat16(float x) : data(__rosehip::bfloat16::encode(x)) {}
  __ROSEHIP_ANYWHERE explicit hip_bfloat16(float x, truncate_t)
      : data(__rosehip::bfloat16::truncate(x)) {}
  __ROSEHIP_ANYWHERE hip_bfloat16& operator=(float x) { return *this = hip_bfloat16(x); }
  __ROSEHIP_ANYWHERE operator float() const { return __rosehip::bfloat16::decode(data); }

  __ROSEHIP_ANYWHERE static hip_bfloat16 round_to_bfloat16(float x) { return hip_bfloat16(x); }
  __ROSEHIP_ANYWHERE static hip_bfloat16 round_to_bfloat16(float x, truncate_t) {
    return hip_bfloat16(x, truncate);
  }
};

#define __ROSEHIP_COMPARISON(op)                                        \
  __ROSEHIP_ANYWHERE bool operator op(hip_bfloat16 a, hip_bfloat16 b) { \
    return static_cast<float>(a) op static_cast<float>(b);              \
  }
__ROSEHIP_COMPARISON(==)
__ROSEHIP_COMPARISON(!=)
__ROSEHIP_COMPARISON(<)
__ROSEHIP_COMPARISON(<=)
__ROSEHIP_COMPARISON(>)
__ROSEHIP_COMPARISON(>=)
#undef __ROSEHIP_COMPARISON

#define __ROSEHIP_ARITHMETIC(op)                                                        \
  __ROSEHIP_ANYWHERE hip_bfloat16 operator op(hip_bfloat16 a, hip_bfloat16 b) {         \
    return hip_bfloat16(static_cast<float>(a) op static_cast<float>(b));                \
  }                                                                                     \
  __ROSEHIP_ANYWHERE hip_bfloat16& operator op## = (hip_bfloat16 & a, hip_bfloat16 b) { \
    return a = a op b;                                                                  \
  }
#define __ROSEHIP_ADDITIVE(op)                                             \
  __ROSEHIP_ARITHMETIC(op)                                                 \
  __ROSEHIP_ANYWHERE hip_bfloat16 operator op(hip_bfloat16 a) {            \
    return hip_bfloat16(op static_cast<float>(a), hip_bfloat16::truncate); \
  }                                                                        \
  __ROSEHIP_ANYWHERE hip_bfloat16& operator op##op(hip_bfloat16& a) {      \
    return a = a op hip_bfloat16(1);                                       \
  }                                                                        \
  __ROSEHIP_ANYWHERE hip_bfloat16 operator op##op(hip_bfloat16& a, int) {  \
    const hip_bfloat16 before = a;                                         \
    op##op a;                                                              \
    return before;                                                         \
  }
__ROSEHIP_ADDITIVE(+)
__ROSEHIP_ADDITIVE(-)
__ROSEHIP_ARITHMETIC(*)
__ROSEHIP_ARITHMETIC(/)
#undef __ROSEHIP_ADDITIVE
#undef __ROSEHIP_ARITHMETIC

#ifndef __HIPCC_RTC__
inline std::ostream& operator<<(std::ostream& out, const hip_bfloat16& x) {
  return out << static_cast<float>(x);
}
#endif

namespace std {
__ROSEHIP_ANYWHERE constexpr bool isinf(hip_bfloat16 x) { return (x.data & 0x7fff) == 0x7f80; }
__ROSEHIP_ANYWHERE constexpr bool isnan(hip_bfloat16 x) { return (x.data & 0x7fff) > 0x7f80; }
__ROSEHIP_ANYWHERE constexpr bool iszero(hip_bfloat16 x) { return (x.data & 0x7fff) == 0; }
}  // namespace std

#endif
