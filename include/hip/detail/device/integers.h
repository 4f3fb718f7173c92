// Integer intrinsics: bit counts, bit fields, funnel shifts, wide products and dot products.
#pragma once

#include <hip/detail/device/lanes.h>
#include <hip/hip_vector_types.h>

__ROSEHIP_DEVICE unsigned __popc(unsigned x) { return __builtin_popcount(x); }
__ROSEHIP_DEVICE unsigned __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__ROSEHIP_DEVICE int __clz(int x) { return __builtin_clzg(static_cast<unsigned>(x), 32); }
__ROSEHIP_DEVICE int __clzll(long long x) {
  return __builtin_clzg(static_cast<unsigned long long>(x), 64);
}
__ROSEHIP_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__ROSEHIP_DEVICE unsigned long long __brevll(unsigned long long x) {
  return __builtin_bitreverse64(x);
}

// The position of the lowest set bit, counted from one; zero if there is none.
__ROSEHIP_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
__ROSEHIP_DEVICE int __ffs(unsigned x) { return __ffs(static_cast<int>(x)); }
template <class T, __rosehip::enable_if<__rosehip::is_convertible<T, long long>::value> = 0>
__ROSEHIP_DEVICE int __ffsll(T x) {
  return __builtin_ffsll(static_cast<long long>(x));
}
__ROSEHIP_DEVICE unsigned __lastbit_u32_u64(__UINT64_TYPE__ x) { return __builtin_ctzg(x, -1); }

// The position of the offset-th set bit from `base`, upwards or downwards; -1 if there is none.
__ROSEHIP_DEVICE int __fns64(__UINT64_TYPE__ mask, unsigned base, int offset) {
  const int at_base = static_cast<int>(mask >> (base & 63) & 1);
  const int below = static_cast<int>(__popcll(mask & __rosehip::lanes_below(base & 63)));
  const int rank = offset > 0 ? below + offset - 1 : offset < 0 ? below + at_base + offset : below;
  const bool found = offset == 0 ? at_base : static_cast<unsigned>(rank) < __popcll(mask);
  return found ? static_cast<int>(__rosehip::lane_of_rank(mask, rank)) : -1;
}
__ROSEHIP_DEVICE int __fns32(__UINT64_TYPE__ mask, unsigned base, int offset) {
  return __fns64(static_cast<unsigned>(mask), base, offset);
}
__ROSEHIP_DEVICE int __fns(unsigned mask, unsigned base, int offset) {
  return __fns32(mask, base, offset);
}

#define __ROSEHIP_BIT_FIELDS(bits, T)                                                        \
  __ROSEHIP_DEVICE T __bitextract_u##bits(T from, unsigned offset, unsigned width) {         \
    const T on_top = from << -(offset + width) % bits;                                       \
    return width % bits == 0 ? 0 : on_top >> -width % bits;                                  \
  }                                                                                          \
  __ROSEHIP_DEVICE T __bitinsert_u##bits(T into, T field, unsigned offset, unsigned width) { \
    const T mask = ((static_cast<T>(1) << width % bits) - 1) << offset % bits;               \
    return (into & ~mask) | (field << offset % bits & mask);                                 \
  }
__ROSEHIP_BIT_FIELDS(32, unsigned)
__ROSEHIP_BIT_FIELDS(64, __UINT64_TYPE__)
#undef __ROSEHIP_BIT_FIELDS

// These shift the 64 bits high:low. The plain forms wrap the count; the `c` forms clamp it.
__ROSEHIP_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned count) {
  return __builtin_elementwise_fshl(high, low, count);
}
__ROSEHIP_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned count) {
  return __builtin_elementwise_fshr(high, low, count);
}
__ROSEHIP_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned count) {
  return count < 32 ? __funnelshift_l(low, high, count) : low;
}
__ROSEHIP_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned count) {
  return count < 32 ? __funnelshift_r(low, high, count) : high;
}

// Each of the selector's four low nibbles picks one of the eight bytes of high:low.
__ROSEHIP_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
#pragma unroll
  for (unsigned byte = 0; byte < 4; ++byte) {
    const unsigned choice = selector >> 4 * byte;
    result |= ((choice & 4 ? high : low) >> 8 * (choice & 3) & 0xff) << 8 * byte;
  }
  return result;
}

// Averages that cannot overflow, rounded down and (the `r` forms) up.
__ROSEHIP_DEVICE int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
__ROSEHIP_DEVICE int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
__ROSEHIP_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
__ROSEHIP_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }

__ROSEHIP_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned sum) {
  return (x > y ? x - y : y - x) + sum;
}
__ROSEHIP_DEVICE unsigned __sad(int x, int y, unsigned sum) {
  return __usad(x ^ 0x80000000u, y ^ 0x80000000u, sum);
}

__ROSEHIP_DEVICE int __mul24(int x, int y) {
  return static_cast<int>(static_cast<long long>(static_cast<_BitInt(24)>(x)) *
                          static_cast<_BitInt(24)>(y));
}
__ROSEHIP_DEVICE int __umul24(unsigned x, unsigned y) {
  return static_cast<int>((x & 0xffffff) * (y & 0xffffff));
}
__ROSEHIP_DEVICE int __mulhi(int x, int y) {
  return static_cast<int>(static_cast<long long>(x) * y >> 32);
}
__ROSEHIP_DEVICE unsigned __umulhi(unsigned x, unsigned y) {
  return static_cast<unsigned>(static_cast<unsigned long long>(x) * y >> 32);
}

// From 32-bit halves, which vector units can multiply.
__ROSEHIP_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  const unsigned long long x_low = x & 0xffffffff, y_low = y & 0xffffffff;
  const unsigned long long middle = (x >> 32) * y_low + (x_low * y_low >> 32);
  const unsigned long long carried = x_low * (y >> 32) + (middle & 0xffffffff);
  return (x >> 32) * (y >> 32) + (middle >> 32) + (carried >> 32);
}
__ROSEHIP_DEVICE long long __mul64hi(long long x, long long y) {
  return static_cast<long long>(__umul64hi(x, y) - (x < 0 ? y : 0) - (y < 0 ? x : 0));
}

// Dot products of packed small integers, added to `sum`. An int holds eight 4-bit elements.
extern "C" {
__device__ __attribute__((const)) int __rosehip_dot(unsigned a, unsigned b, int sum,
                                                    unsigned element_bits, bool is_signed,
                                                    bool saturate);
}
#define __ROSEHIP_MIXED_DOT(Packed, Sum, element_bits)                                      \
  __ROSEHIP_DEVICE Sum amd_mixed_dot(Packed a, Packed b, Sum sum, bool saturate) {          \
    return static_cast<Sum>(__rosehip_dot(__rosehip::bits_of(a), __rosehip::bits_of(b),     \
                                          static_cast<int>(sum), element_bits, Sum(-1) < 1, \
                                          saturate));                                       \
  }
__ROSEHIP_MIXED_DOT(short2, int, 16)
__ROSEHIP_MIXED_DOT(ushort2, unsigned, 16)
__ROSEHIP_MIXED_DOT(char4, int, 8)
__ROSEHIP_MIXED_DOT(uchar4, unsigned, 8)
__ROSEHIP_MIXED_DOT(int, int, 4)
__ROSEHIP_MIXED_DOT(unsigned, unsigned, 4)
#undef __ROSEHIP_MIXED_DOT

__ROSEHIP_DEVICE char4 __hip_hc_add8pk(char4 a, char4 b) { return a + b; }
__ROSEHIP_DEVICE char4 __hip_hc_sub8pk(char4 a, char4 b) { return a - b; }
__ROSEHIP_DEVICE char4 __hip_hc_mul8pk(char4 a, char4 b) { return a * b; }
