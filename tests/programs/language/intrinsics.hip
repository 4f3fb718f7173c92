// Integer intrinsics and directed conversions, against plain host arithmetic.
// FLAGS: -Xarch_host -frounding-math
#include <cfenv>

#include "threads.h"

using u64 = unsigned long long;
constexpr int samples = 4096;

// Operands of every length, with the extremes among them.
__host__ __device__ u64 operand(int sample, int which) {
  const u64 choice = scramble(sample * 8 + which + 1'000'000);
  const u64 bits = choice % 7 == 0 ? 0 : scramble(sample * 8 + which) >> (choice >> 8) % 64;
  return choice & 64 ? ~bits : bits;
}

template <class Test>
u64 count_bits(int bits, Test test) {
  int count = 0;
  while (count < bits && test(count)) ++count;
  return count;
}

TEST(bit_counts_match_a_walk_over_the_bits) {
  const auto found = per_thread<Masks<7>>(samples / 64, 64, [](int t) -> Masks<7> {
    const u64 x = operand(t, 0);
    return {__popcll(x),
            u64(__clzll(x)),
            u64(__clz(x)),
            u64(__ffsll(x)),
            u64(__ffs(unsigned(x))),
            __brevll(x),
            u64(__fns64(x, t % 64, t / 64 % 9 - 4))};
  });
  check_each(found, [](int t) -> Masks<7> {
    const u64 x = operand(t, 0), trailing = count_bits(64, [=](int i) { return !(x >> i & 1); });
    u64 ones = 0, reversed = 0;
    for (int i = 0; i < 64; ++i) ones += x >> i & 1, reversed |= (x >> i & 1) << (63 - i);
    const int offset = t / 64 % 9 - 4;
    int position = t % 64;
    for (int left = abs(offset); offset != 0 && position >= 0 && position < 64;
         position += offset > 0 ? 1 : -1) {
      if (x >> position & 1 && --left == 0) break;
    }
    if (position > 63 || (offset == 0 && !(x >> position & 1))) position = -1;
    return {ones,
            count_bits(64, [=](int i) { return !(x >> (63 - i) & 1); }),
            count_bits(32, [=](int i) { return !(x >> (31 - i) & 1); }),
            x ? trailing + 1 : 0,
            trailing < 32 ? trailing + 1 : 0,
            reversed,
            u64(position)};
  });
}

TEST(products_and_averages_match_wider_arithmetic) {
  const auto found = per_thread<Masks<9>>(samples / 64, 64, [](int t) -> Masks<9> {
    const u64 x = operand(t, 0), y = operand(t, 1);
    return {__umul64hi(x, y),   u64(__mul64hi(x, y)), __umulhi(x, y),
            u64(__mulhi(x, y)), u64(__mul24(x, y)),   u64(__hadd(int(x), int(y))),
            u64(__rhadd(x, y)), __urhadd(x, y),       __sad(x, y, 5)};
  });
  check_each(found, [](int t) -> Masks<9> {
    const u64 x = operand(t, 0), y = operand(t, 1), low_x = unsigned(x), low_y = unsigned(y);
    const long long a = int(x), b = int(y), a24 = int(x << 8) >> 8, b24 = int(y << 8) >> 8;
    return {u64(static_cast<unsigned __int128>(x) * y >> 64),
            u64(__int128(long(x)) * long(y) >> 64),
            low_x * low_y >> 32,
            u64(a * b >> 32),
            u64(int(a24 * b24)),
            u64((a + b) >> 1),
            u64((a + b + 1) >> 1),
            (low_x + low_y + 1) >> 1,
            unsigned(llabs(a - b) + 5)};
  });
}

TEST(shifts_and_fields_match_wider_arithmetic) {
  const auto found = per_thread<Masks<8>>(samples / 64, 64, [](int t) -> Masks<8> {
    const unsigned low = operand(t, 0), high = operand(t, 1), count = t % 40, width = t / 64 % 32;
    return {__funnelshift_l(low, high, count),
            __funnelshift_lc(low, high, count),
            __funnelshift_r(low, high, count),
            __funnelshift_rc(low, high, count),
            __bitextract_u32(low, count, min(width, 32 - count % 32)),
            __builtin_amdgcn_ubfe(low, count, width),
            __bitinsert_u32(0, low, count, width),
            __builtin_amdgcn_alignbyte(high, low, count)};
  });
  check_each(found, [](int t) -> Masks<8> {
    const u64 low = unsigned(operand(t, 0)), both = operand(t, 1) << 32 | low;
    const u64 wrapped = t % 40 % 32, clamped = std::min(t % 40, 32),
              field = (1ull << t / 64 % 32) - 1;
    return {both << wrapped >> 32,
            both << clamped >> 32,
            unsigned(both >> wrapped),
            unsigned(both >> clamped),
            low >> wrapped & field,
            low >> wrapped & field,
            unsigned((low & field) << wrapped),
            unsigned(both >> wrapped % 4 * 8)};
  });
}

TEST(packed_operations_treat_each_element_apart) {
  const Shared<unsigned> in({0x80ff017f, 0x04fe0302, 0x7ffffff0});
  const auto found = per_thread<Masks<10>>(1, 1, [in = in.get()](int) -> Masks<10> {
    const unsigned a = in[0], b = in[1], nearly_full = in[2];
    const auto bytes = [](unsigned x) { return __builtin_bit_cast(char4, x); };
    return {__byte_perm(a, b, 0x7403),
            __builtin_amdgcn_perm(b, a, 0x0c0d0905),
            u64(__builtin_amdgcn_sdot4(a, b, 1000, false)),
            __builtin_amdgcn_udot4(a, b, 0, false),
            u64(amd_mixed_dot(bytes(a), bytes(a), nearly_full, true)),
            amd_mixed_dot(a, b, ~0u, true),
            __builtin_amdgcn_sad_u8(a, b, 1),
            __builtin_amdgcn_lerp(a, b, 0x00000001),
            __builtin_amdgcn_sbfe(a, 20, 8),
            __builtin_amdgcn_sbfe(a, 28, 8)};
  });
  check_each(found, [](int) -> Masks<10> {
    return {0x04027f80, 0x00ffff03, 1000 - 512 + 2 + 3 + 254, 512 + 255 * 254 + 3 + 254,
            INT_MAX,    UINT_MAX,   1 + 124 + 1 + 2 + 125,    0x42fe0241,
            0x0f,       0xfffffff8};
  });
}

TEST(the_assembly_for_a_wide_multiply_add_is_understood) {
  const auto found = per_thread<u64>(1, 64, [] __device__(int t) {
    u64 sum = 0;
#ifdef __HIP_DEVICE_COMPILE__
    unsigned carries;
    asm volatile("v_mad_u64_u32 %0, %1, %2, %3, %4"
                 : "=v"(sum), "=s"(carries)
                 : "r"(~0u - t), "v"(~0u), "v"(scramble(t)));
#endif
    return sum + t;
  });
  for (int t = 0; t < 64; ++t) CHECK_EQ(found[t], u64(~0u - t) * ~0u + scramble(t) + t);
}

#define IN_EACH_MODE(name, x) name##_rn(x), name##_rz(x), name##_ru(x), name##_rd(x)

// What the processor gives for `convert()` in HIP's four modes, from `results` on.
template <class T, class Convert>
void convert_in_each_mode(T* results, Convert convert) {
  for (int mode : {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD}) {
    fesetround(mode);
    const volatile T result = convert();
    fesetround(FE_TONEAREST);
    *results++ = result;
  }
}

__host__ __device__ double real_operand(int t) {
  return ldexp(static_cast<double>(static_cast<long long>(operand(t, 0)) >> 11), t % 340 - 210);
}

TEST(conversions_to_floating_point_round_as_named) {
  using Results = std::array<double, 20>;
  const auto found = per_thread<Results>(samples / 64, 64, [](int t) -> Results {
    const u64 x = operand(t, 0);
    return {IN_EACH_MODE(__int2float, x), IN_EACH_MODE(__uint2float, x),
            IN_EACH_MODE(__ll2float, x), IN_EACH_MODE(__ull2double, x),
            IN_EACH_MODE(__double2float, real_operand(t))};
  });
  check_each(found, [](int t) {
    const volatile u64 x = operand(t, 0);
    const volatile double real = real_operand(t);
    Results wanted;
    convert_in_each_mode(&wanted[0], [&] { return float(int(x)); });
    convert_in_each_mode(&wanted[4], [&] { return float(unsigned(x)); });
    convert_in_each_mode(&wanted[8], [&] { return float(long(x)); });
    convert_in_each_mode(&wanted[12], [&] { return double(x); });
    convert_in_each_mode(&wanted[16], [&] { return float(real); });
    return wanted;
  });
}

TEST(conversions_to_integers_round_as_named_and_saturate) {
  const std::vector<float> in = {2.5f, -2.5f, 3.5f, -0.25f, 3e9f, -3e9f, 1e30f, NAN};
  const Shared<float> shared(in);
  using Results = std::array<long long, 7>;
  const auto found = per_thread<Results>(1, in.size(), [in = shared.get()](int t) -> Results {
    return {IN_EACH_MODE(__float2int, in[t]), __float2uint_ru(in[t]), __double2ll_rd(in[t]),
            static_cast<long long>(__float2ull_rn(in[t]))};
  });
  const Results wanted[] = {
      {2, 2, 3, 2, 3, 2, 2},
      {-2, -2, -2, -3, 0, -3, 0},
      {4, 3, 4, 3, 4, 3, 4},
      {0, 0, 0, -1, 0, -1, 0},
      {INT_MAX, INT_MAX, INT_MAX, INT_MAX, 3'000'000'000, 3'000'000'000, 3'000'000'000},
      {INT_MIN, INT_MIN, INT_MIN, INT_MIN, 0, -3'000'000'000, 0},
      {INT_MAX, INT_MAX, INT_MAX, INT_MAX, UINT_MAX, LLONG_MAX, -1},
      {}};
  check_each(found, [&](int t) { return wanted[t]; });
}
