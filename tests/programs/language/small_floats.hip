// Half, bfloat16 and the tiny floats: each format against its definition, and the device against
// the host.
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp4.h>
#include <hip/hip_fp6.h>
#include <hip/hip_fp8.h>

#include "threads.h"

static_assert(std::is_trivial_v<__half> && std::is_trivial_v<__hip_bfloat162>);
static_assert(std::is_assignable_v<__half, volatile __half_raw&>);
static_assert(sizeof(__half) == 2 && alignof(__half2) == 4 && alignof(__hip_bfloat162) == 4);
static_assert(sizeof(__hip_fp8_e4m3) == 1 && sizeof(__hip_fp8x4_e5m2_fnuz) == 4);

// The value of a non-negative code, by the definition of a binary format.
double value_of(unsigned code, int fraction_bits, int bias) {
  const int exponent = code >> fraction_bits, fraction = code & ((1 << fraction_bits) - 1);
  return ldexp(fraction + (exponent ? 1 << fraction_bits : 0),
               std::max(exponent, 1) - bias - fraction_bits);
}

// Every code below `end` decodes exactly, and rounding turns at each midpoint, to even.
template <class Decode, class Encode>
void check_format(unsigned end, int fraction_bits, int bias, Decode decode, Encode encode) {
  for (unsigned code = 0; code < end; ++code) {
    const double value = value_of(code, fraction_bits, bias);
    const double middle = (value + value_of(code + 1, fraction_bits, bias)) / 2;
    CHECK_EQ(decode(code), value);
    CHECK_EQ(encode(value), code);
    CHECK_EQ(encode(nextafter(middle, 0)), code);
    CHECK_EQ(encode(middle), code + code % 2);
    CHECK_EQ(encode(nextafter(middle, INFINITY)), code + 1);
  }
}

TEST(sixteen_bit_formats_round_to_nearest_even) {
  check_format(
      0x7c00, 10, 15, [](unsigned code) { return float(__ushort_as_half(code)); },
      [](double x) { return __half_as_ushort(x); });
  check_format(
      0x7f80, 7, 127, [](unsigned code) { return float(__ushort_as_bfloat16(code)); },
      [](double x) { return __bfloat16_as_ushort(x); });
}

template <class Tiny>
float tiny_value(unsigned code) {
  return __builtin_bit_cast(Tiny, static_cast<unsigned char>(code));
}

template <class Fp8>
void check_fp8(unsigned largest, int bias, float largest_value) {
  check_format(largest, Fp8::__wm, bias, tiny_value<Fp8>, [](double x) { return Fp8(x).__x; });
  CHECK_EQ(float(Fp8(-1e9f)), -largest_value);
  CHECK(std::isnan(float(Fp8(NAN))));
  CHECK(!std::isfinite(
      tiny_value<Fp8>(__hip_cvt_float_to_fp8(1e9f, __HIP_NOSAT, Fp8::__default_interpret))));
}

TEST(fp8_formats_round_to_nearest_even_and_saturate) {
  check_fp8<__hip_fp8_e4m3>(0x7e, 7, 448);
  check_fp8<__hip_fp8_e5m2>(0x7b, 15, 57344);
  check_fp8<__hip_fp8_e4m3_fnuz>(0x7f, 8, 240);
  check_fp8<__hip_fp8_e5m2_fnuz>(0x7f, 16, 57344);
  CHECK_EQ(__hip_fp8_e4m3(-0.0f).__x, 0x80);
  CHECK_EQ(__hip_fp8_e4m3_fnuz(-1e-9f).__x, 0);
  CHECK(float4(__hip_fp8x4_e5m2(make_float4(1, -2, 0.5f, 6))) == make_float4(1, -2, 0.5f, 6));
  CHECK_EQ(__hip_fp8x2_e4m3(__half2(1, 2)).__x, 0x4038);
}

template <class Tiny>
void check_finite(unsigned largest, int fraction_bits, int bias, float largest_value) {
  check_format(largest, fraction_bits, bias, tiny_value<Tiny>,
               [](double x) { return Tiny(x).__x; });
  CHECK_EQ(float(Tiny(-INFINITY)), -largest_value);
}

TEST(fp4_and_fp6_round_to_nearest_even_and_saturate) {
  check_finite<__hip_fp4_e2m1>(7, 1, 1, 6);
  check_finite<__hip_fp6_e2m3>(31, 3, 1, 7.5f);
  check_finite<__hip_fp6_e3m2>(31, 2, 3, 28);
  CHECK_EQ(__hip_fp4x4_e2m1(make_float4(0.5f, -1, 6, 2)).__x, 0x47a1);
  CHECK_EQ(__hip_cvt_float2_to_fp6x2({1, -28}, __HIP_E3M2, hipRoundNearest), 0x3f0c);
  CHECK(__half2(__hip_cvt_fp4x2_to_halfraw2(0xa1, __HIP_E2M1)) == __half2(0.5f, -1));
}

// NaNs may differ in sign and payload.
__host__ __device__ int canonical(float x) { return x != x ? -1 : __builtin_bit_cast(int, x); }

template <class Body>
void check_device_against_host(Body body) {
  check_each(per_thread<decltype(body(0))>(256, 256, body), body);
}

// A float around the range of the 16-bit formats, often exactly between two of their values.
__host__ __device__ float any_float(int t) {
  return __builtin_bit_cast(float, t << 16 | (unsigned(scramble(t)) & (t % 3 ? 0xffff : 0xf000)));
}

TEST(the_device_converts_as_the_host_does) {
  check_device_against_host([](int t) -> Ints<10> {
    const float x = any_float(t);
    return {canonical(__ushort_as_half(t)),     canonical(__float2half(x)),
            canonical(__float2half_rz(x)),      canonical(__float2bfloat16(x)),
            canonical(hip_bfloat16(x)),         canonical(__half(x * 1.0000001)),
            canonical(__hip_fp8_e4m3(x)),       canonical(__hip_fp8_e5m2_fnuz(x)),
            __half2int_rz(__ushort_as_half(t)), canonical(__hip_bfloat16(t * 32771))};
  });
}

template <class Pair>
__host__ __device__ Ints<11> arithmetic_results(int t) {
  const auto operand = [t](int which) {
    return __builtin_bit_cast(Pair, unsigned(scramble(3 * t + which)));
  };
  const Pair a = operand(0), b = operand(1), c = operand(2);
  // Fusing may round twice, as on AMD hardware, unless the operands are of like size.
  const auto near_one = [](Pair x) {
    return __builtin_bit_cast(Pair, (__builtin_bit_cast(unsigned, x) & 0x80ff80ff) | 0x3f003f00);
  };
  const Pair p = near_one(a), q = near_one(b), r = near_one(c);
  return {canonical(a.x + b.x),
          canonical(a.x * b.x),
          canonical(a.x / b.x),
          canonical(__hfma(p.x, q.x, r.x)),
          canonical((a - b).y),
          canonical(__hfma2(p, q, r).y),
          canonical(__hadd2_sat(a, b).y),
          canonical(__hmax(a.x, b.x)),
          canonical(__habs2(-a).y),
          canonical(__hgeu2(a, b).y),
          a.x < b.x};
}

TEST(half_arithmetic_matches_the_host) {
  check_device_against_host([](int t) { return arithmetic_results<__half2>(t); });
}

TEST(half_results_are_rounded_once) {
  check_device_against_host([](int t) -> Ints<2> {
    const auto any_half = [t](int which) { return __ushort_as_half(scramble(3 * t + which)); };
    const double just_past_a_tie = 1 + (t % 1024 + 0.5) / 1024 + 0x1p-40;
    return {canonical(__hfma(any_half(0), any_half(1), any_half(2))),
            canonical(static_cast<_Float16>(just_past_a_tie))};
  });
}

TEST(bfloat16_arithmetic_matches_the_host) {
  check_device_against_host([](int t) { return arithmetic_results<__hip_bfloat162>(t); });
}

TEST(number_classes_convert_to_each_other) {
  CHECK(static_cast<__half>(hip_bfloat16(1.5f)) == __half(1.5f));
  CHECK(static_cast<__half>(__hip_fp8_e4m3(-3)) == __half(-3));
  CHECK(static_cast<__hip_bfloat16>(__half(0.25f)) == __hip_bfloat16(0.25f));
  __half2 pair(1, 2);
  pair.data.y = 5;
  CHECK(pair == __half2(1, 5));
}

TEST(directed_rounding_to_half_brackets_the_value) {
  const float third = 1.0f / 3;
  CHECK_EQ(__half_as_ushort(__float2half_rd(third)), 0x3555);
  CHECK_EQ(__half_as_ushort(__float2half_ru(third)), 0x3556);
  CHECK_EQ(__half_as_ushort(__float2half_rd(-third)), 0xb556);
  CHECK_EQ(__half_as_ushort(__float2half_rz(1e9f)), 0x7bff);
  CHECK_EQ(__half_as_ushort(__float2half_ru(1e-20f)), 0x0001);
  CHECK_EQ(__half_as_ushort(__float2half_ru(-1e-20f)), 0x8000);
}

TEST(only_unordered_comparisons_hold_for_nan) {
  const __half nan = HIPRT_NAN_FP16, one = 1;
  CHECK(!__heq(nan, nan) && !__hne(nan, one) && !__hle(nan, one) && !(nan >= one));
  CHECK(__hequ(nan, one) && __hneu(nan, nan) && __hgtu(nan, one) && nan != nan);
  CHECK(__hmin(nan, one) == one && __hisnan(__hmin_nan(nan, one)));
}

TEST(pairs_compare_as_in_amds_headers) {
  CHECK(__half2(5, 8) >= __half2(2, 10) && !(__half2(5, 8) > __half2(2, 10)));
  CHECK(!(__hip_bfloat162(5, 8) >= __hip_bfloat162(2, 10)));
  CHECK(operator<(hip_bfloat16(1), hip_bfloat16(2)));
}

TEST(sixteen_bit_numbers_have_maths_and_shuffles) {
  const auto found = per_thread<Ints<4>>(1, 16, [](int t) -> Ints<4> {
    const __half2 pair(t * t, t);
    return {hsqrt(pair.x), h2exp2(pair).y, __shfl_xor(pair, 1).x,
            hfloor(__shfl(__hip_bfloat16(t + 0.5f), 3))};
  });
  check_each(found, [](int t) -> Ints<4> { return {t, 1 << t, (t ^ 1) * (t ^ 1), 3}; });
}
