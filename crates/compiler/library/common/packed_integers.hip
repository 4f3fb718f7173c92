// AMD's instructions on bit fields and on integers packed into 32 bits.
#include "amdgcn.h"

namespace {

// Element `index` of `bits` bits, extended by sign or by zero.
__ROSEHIP_DEVICE int element(unsigned packed, unsigned index, unsigned bits, bool is_signed) {
  const unsigned on_top = packed << (32 - bits * (index + 1));
  return is_signed ? static_cast<int>(on_top) >> (32 - bits) : on_top >> (32 - bits);
}

__ROSEHIP_DEVICE int dot(unsigned a, bool a_signed, unsigned b, bool b_signed, int sum,
                         unsigned bits, bool saturate) {
  const bool is_signed = a_signed || b_signed;
  long long total = is_signed ? static_cast<long long>(sum) : static_cast<unsigned>(sum);
  for (unsigned index = 0; index < 32 / bits; ++index) {
    total += static_cast<long long>(element(a, index, bits, a_signed)) *
             element(b, index, bits, b_signed);
  }
  if (!saturate) return static_cast<int>(total);
  const long long highest = is_signed ? __INT_MAX__ : ~0u, lowest = ~highest;
  return static_cast<int>(total > highest ? highest : total < lowest ? lowest : total);
}

// With `masked`, elements of `b` that are zero do not count.
__ROSEHIP_DEVICE unsigned distance(unsigned a, unsigned b, unsigned bits, bool masked) {
  unsigned total = 0;
  for (unsigned index = 0; index < 32 / bits; ++index) {
    const int reference = element(b, index, bits, false);
    total +=
        masked && reference == 0 ? 0 : __builtin_abs(element(a, index, bits, false) - reference);
  }
  return total;
}

// Selectors 0 to 7 pick a byte, 8 to 11 spread the sign of an odd byte, 12 is zero, and the rest
// are all ones.
__ROSEHIP_DEVICE unsigned select_byte(unsigned high, unsigned low, unsigned selector) {
  const unsigned index = selector < 8 ? selector : 2 * selector + 1;
  const unsigned byte = element(index & 4 ? high : low, index & 3, 8, false);
  return selector < 8 ? byte : (selector < 12 ? byte >= 0x80 : selector > 12) ? 0xff : 0;
}

}  // namespace

EXPORT int __rosehip_dot(unsigned a, unsigned b, int sum, unsigned bits, bool is_signed,
                         bool saturate) {
  return dot(a, is_signed, b, is_signed, sum, bits, saturate);
}

typedef short short_pair __attribute__((ext_vector_type(2)));

#define DOT(name, Packed, bits, is_signed)                                        \
  AMDGCN(#name, int, name, (Packed a, Packed b, int sum, bool saturate)) {        \
    return __rosehip_dot(bits_of(a), bits_of(b), sum, bits, is_signed, saturate); \
  }
DOT(sdot2, short_pair, 16, true)
DOT(udot2, short_pair, 16, false)
DOT(sdot4, unsigned, 8, true)
DOT(udot4, unsigned, 8, false)
DOT(sdot8, unsigned, 4, true)
DOT(udot8, unsigned, 4, false)

#define MIXED_DOT(name, bits)                                                              \
  AMDGCN(#name, int, name,                                                                 \
         (bool a_signed, unsigned a, bool b_signed, unsigned b, int sum, bool saturate)) { \
    return dot(a, a_signed, b, b_signed, sum, bits, saturate);                             \
  }
MIXED_DOT(sudot4, 8)
MIXED_DOT(sudot8, 4)

AMDGCN("sad.u8", unsigned, sad_u8, (unsigned a, unsigned b, unsigned sum)) {
  return distance(a, b, 8, false) + sum;
}
AMDGCN("sad.hi.u8", unsigned, sad_hi_u8, (unsigned a, unsigned b, unsigned sum)) {
  return (distance(a, b, 8, false) << 16) + sum;
}
AMDGCN("sad.u16", unsigned, sad_u16, (unsigned a, unsigned b, unsigned sum)) {
  return distance(a, b, 16, false) + sum;
}
AMDGCN("msad.u8", unsigned, masked_sad_u8, (unsigned a, unsigned b, unsigned sum)) {
  return distance(a, b, 8, true) + sum;
}

// The average of each pair of bytes, rounded up where the byte of `round_up` is odd.
AMDGCN("lerp", unsigned, average_bytes, (unsigned a, unsigned b, unsigned round_up)) {
  return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f) + ((a ^ b) & round_up & 0x01010101);
}

AMDGCN("perm", unsigned, permute_bytes, (unsigned high, unsigned low, unsigned selectors)) {
  unsigned result = 0;
  for (unsigned index = 0; index < 4; ++index) {
    result |= select_byte(high, low, element(selectors, index, 8, false)) << 8 * index;
  }
  return result;
}

AMDGCN("alignbyte", unsigned, align_bytes, (unsigned high, unsigned low, unsigned bytes)) {
  return __builtin_elementwise_fshr(high, low, 8 * bytes);
}

#define BIT_FIELD(name, T)                                                                        \
  AMDGCN(#name ".i32", T, name, (T from, unsigned offset, unsigned width)) {                      \
    const unsigned spare = -width % 32;                                                           \
    const T field = static_cast<T>(static_cast<unsigned>(from >> offset % 32) << spare) >> spare; \
    return width % 32 == 0 ? 0 : field;                                                           \
  }
BIT_FIELD(ubfe, unsigned)
BIT_FIELD(sbfe, int)
