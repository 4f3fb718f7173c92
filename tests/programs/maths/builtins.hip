// AMD's floating-point builtins, LLVM's maths intrinsics and the half-precision OCML functions.

#include "../test.h"

// Hides a value from the optimiser, so that the device does the work.
template <class T>
__device__ T given(T value) {
  volatile T copy = value;
  return copy;
}

static void check_on_device(void (*kernel)(int*)) {
  int* failed_line;
  CHECK_HIP(hipMallocManaged(&failed_line, sizeof(int)));
  *failed_line = 0;
  kernel<<<1, 1>>>(failed_line);
  CHECK_HIP(hipGetLastError());
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_EQ(*failed_line, 0);
  CHECK_HIP(hipFree(failed_line));
}

#define DEVICE_TEST(name, need)                     \
  __global__ void name(int* failed_line);           \
  TEST_NEEDS(name, need) { check_on_device(name); } \
  __global__ void name(int* failed_line)

#define HOLDS(...) \
  if (!(__VA_ARGS__)) *failed_line = __LINE__
#define NEAR(found, expected, error) HOLDS(fabs(double(found) - (expected)) <= error)

DEVICE_TEST(amd_builtins_work, nothing) {
  NEAR(__builtin_amdgcn_rcpf(given(4.0f)), 0.25, 0);
  NEAR(__builtin_amdgcn_rcp(given(4.0)), 0.25, 1e-7);
  NEAR(__builtin_amdgcn_rsqf(given(16.0f)), 0.25, 1e-7);
  NEAR(__builtin_amdgcn_rsq(given(16.0)), 0.25, 1e-7);
  NEAR(__builtin_amdgcn_sqrtf(given(9.0f)), 3, 1e-6);
  NEAR(__builtin_amdgcn_sinf(given(1.125f)), 0.70710678, 1e-6);
  NEAR(__builtin_amdgcn_cosf(given(-0.5f)), -1, 1e-6);
  HOLDS(__builtin_amdgcn_fractf(given(-1.25f)) == 0.75f);
  HOLDS(__builtin_amdgcn_fract(given(-1e-300)) < 1);
  HOLDS(__builtin_amdgcn_frexp_mantf(given(-12.0f)) == -0.75f);
  HOLDS(__builtin_amdgcn_frexp_exp(given(0x1p-1070)) == -1069);
  HOLDS(__builtin_amdgcn_ldexpf(given(3.0f), given(4)) == 48);
  HOLDS(__builtin_amdgcn_fmed3f(given(5.0f), given(1.0f), given(3.0f)) == 3);
  const float by_class[] = {
      __builtin_nansf(""), NAN, -INFINITY, -1, -1e-40f, -0.0f, 0, 1e-40f, 1, INFINITY};
  for (int bit = 0; bit < 10; ++bit) {
    HOLDS(__builtin_amdgcn_classf(given(by_class[bit]), given(1 << bit)));
    HOLDS(!__builtin_amdgcn_classf(given(by_class[bit]), given(1023 ^ 1 << bit)));
  }
}

DEVICE_TEST(llvm_intrinsics_work, nothing) {
  float first, second;
  __builtin_sincosf(given(0.5f), &first, &second);
  NEAR(first, 0.47942554, 1e-6);
  NEAR(second, 0.87758256, 1e-6);
  HOLDS(__builtin_modff(given(-2.25f), &first) == -0.25f && first == -2);
  NEAR(__builtin_tanf(given(0.5f)), 0.54630249, 1e-6);
  NEAR(__builtin_tanh(given(0.5)), 0.46211716, 1e-8);
  NEAR(__builtin_atan2f(given(1.0f), given(-1.0f)), 2.35619449, 1e-6);
  NEAR(__builtin_powf(given(-2.0f), given(5.0f)), -32, 1e-5);
  NEAR(__builtin_powi(given(2.0), given(-3)), 0.125, 1e-16);
  HOLDS(__builtin_lroundf(given(-2.5f)) == -3 && __builtin_llrint(given(2.5)) == 2);
}

DEVICE_TEST(half_precision_functions_work, nothing) {
  const _Float16 two = given<_Float16>(2);
  const __2f16 pair = {two, given<_Float16>(4)};
  NEAR(__ocml_exp_f16(two), 7.389056, 4e-3);
  NEAR(__builtin_sinf16(two), 0.909297, 5e-4);
  HOLDS(__ocml_log2_2f16(pair).y == 2 && __ocml_rsqrt_2f16(pair).y == 0.5f);
  HOLDS(__ocml_pown_2f16(pair, __2i16{3, -1}).x == 8 && __ocml_fma_2f16(pair, pair, pair).y == 20);
  HOLDS(__ockl_fdot2(pair, pair, 1, false) == 21 && __ockl_fdot2(pair, pair, 1, true) == 21);
  HOLDS(__ocml_cvtrtn_f16_f32(given(-2049.0f)) == -2050 &&
        __ocml_cvtrtp_f16_f32(given(-2049.0f)) == -2048);
  HOLDS(__ocml_cvtrtz_f16_f32(given(1e9f)) == 65504 && __ocml_cvtrtp_f16_f32(given(1e-20f)) > 0);
  HOLDS(__builtin_amdgcn_cvt_pkrtz(given(1.0f), given(2051.0f)).y == 2050);
}

// Programs rely on these, though an error of one unit would be within the bounds.
DEVICE_TEST(whole_results_are_exact, cpu) {
  HOLDS(expf(given(0.0f)) == 1 && exp(given(0.0)) == 1 && logf(given(1.0f)) == 0);
  HOLDS(cosf(given(1e-5f)) == 1 && sinf(given(1.57079637f)) == 1 && tanhf(given(30.0f)) == 1);
  for (int n = -100; n <= 100; ++n) {
    const float power = ldexpf(1, given(n));
    HOLDS(exp2f(n) == power && log2f(power) == n && log2(double(power)) == n);
    HOLDS(powf(2, n) == power && pow(2.0, double(n)) == power);
  }
  double power = 1;
  for (int n = 0; n < 10; ++n, power *= 10) {
    HOLDS(log10(given(power)) == n && log10f(given(power)) == n);
    HOLDS(cbrt(given(double(n * n * n))) == n && cbrtf(given(n * n * n)) == n);
  }
}

// NVIDIA's library does not promise these.
DEVICE_TEST(whole_powers_are_exact, cpu) {
  for (int base = 1; base < 100; ++base) {
    double power = 1;
    for (int n = 0; power < 0x1p53 && n < 53; ++n, power *= base) {
      HOLDS(pow(given<double>(base), double(n)) == power && pow(given<double>(base), n) == power);
      HOLDS(power >= 0x1p24 || powf(given(base), n) == power);
    }
  }
}
