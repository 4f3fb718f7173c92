// Vector types and complex numbers.
#include <hip/hip_complex.h>
#include <hip/hip_math_constants.h>

#include <complex>

#include "threads.h"

static_assert(sizeof(float3) == 12 && alignof(float3) == 4 && alignof(char2) == 2);
static_assert(alignof(float4) == 16 && alignof(double2) == 16 && alignof(ulong4) == 32);
static_assert(std::is_trivial_v<int4> && std::is_standard_layout_v<int4>);
static_assert(make_int2(1, 2) * 3 + 1 == int2{4, 7});
static_assert(HIP_PI == M_PI && HIP_LN2_F == float(M_LN2) && HIP_TWO_TO_126_F == 0x1p126f);

// Programs written for CUDA bring their own operators.
__host__ __device__ float2 operator+(float2 a, float2 b) { return {a.x + b.x, -1}; }

TEST(a_programs_own_operator_wins) {
  CHECK(make_float2(1, 2) + make_float2(3, 4) == float2(4, -1));
}

TEST(operators_work_on_each_element) {
  const auto found = per_thread<Ints<6>>(1, 50, [](int t) -> Ints<6> {
    int4 v = make_int4(t, -t, 2 * t, 7);
    v += {1, 2, 3, 4};
    const int4 before = v++;
    const uchar3 wrapped = uchar3(t) * 10 ^ 1;
    return {before.x, (100 - v).y, (v << 1).z, (-v % 5).w, wrapped.z, v[t % 2]};
  });
  check_each(found, [](int t) -> Ints<6> {
    return {t + 1, 97 + t, 4 * t + 8, -2, t * 10 % 256 ^ 1, t % 2 ? 3 - t : t + 2};
  });
}

template <class Triple>
void check_sums_of_triples() {
  const Shared<Triple> cells(2 * 64);
  for (int t = 0; t < 64; ++t) cells[t] = Triple(t, 1, -t);
  per_thread<int>(1, dim3(8, 8), [cells = cells.get(), end = 61](int t) {
    if (t < end) cells[64 + t] = cells[t] + cells[t];
    return 0;
  });
  for (int t = 0; t < 64; ++t)
    CHECK(cells[64 + t] == (t < 61 ? Triple(2 * t, 2, -2 * t) : Triple(0)));
}

TEST(vectors_of_three_and_six_bytes_are_stored_without_padding) {
  check_sums_of_triples<char3>();
  check_sums_of_triples<short3>();
}

TEST(an_array_can_be_read_through_another_vector_type) {
  const Shared<float> cells(4 * 64);
  const auto found = per_thread<int>(1, 64, [cells = cells.get()](int t) {
    cells[4 * t + 2] = 1;
    const int4 bits = reinterpret_cast<const int4*>(cells)[t];
    cells[4 * t + 2] = 2;
    return bits.z;
  });
  for (int bits : found) CHECK_EQ(bits, 0x3f800000);
}

TEST(complex_arithmetic_agrees_with_the_standard_library) {
  using Results = std::array<double, 7>;
  const auto found = per_thread<Results>(1, 40, [](int t) -> Results {
    const hipDoubleComplex a = make_hipDoubleComplex(t, 3), b = make_hipDoubleComplex(2, -2);
    const std::complex<float> standard = std::complex<float>(t, 3) * std::complex<float>(2, -2);
    return {hipCmul(a, b).y, hipCdiv(a, b).x,
            hipCdiv(a, b).y, hipCfma(a, b, hipConj(a)).y,
            hipCsqabs(a),    hipCabsf(make_hipComplex(3 * t, -4 * t)),
            standard.real()};
  });
  check_each(found, [](int t) -> Results {
    const std::complex<double> a(t, 3), b(2, -2);
    return {(a * b).imag(), (a / b).real(), (a / b).imag(), (a * b + conj(a)).imag(),
            norm(a),        5.0 * t,        (a * b).real()};
  });
}
