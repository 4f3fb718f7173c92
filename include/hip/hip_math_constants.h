// Mathematical constants: float with the suffix _F, and double without.
//
// A _LO constant is what its _HI leaves out of the exact value.
#pragma once

#define HIP_INF __builtin_inf()
#define HIP_NAN __builtin_bit_cast(double, 0xfff8000000000000ull)
#define HIP_ZERO 0.0
#define HIP_NEG_ZERO (-0.0)
#define HIP_MIN_DENORM 4.9406564584124654e-324
#define HIP_ONE 1.0
#define HIP_THIRD (1.0 / 3.0)
#define HIP_TWOTHIRD (2.0 / 3.0)

#define HIP_SQRT_TWO 1.4142135623730951
#define HIP_SQRT_HALF (HIP_SQRT_TWO / 2)
#define HIP_SQRT_HALF_HI HIP_SQRT_HALF
#define HIP_SQRT_HALF_LO (-4.8336466567264567e-17)

#define HIP_PI 3.1415926535897931
#define HIP_PI_HI HIP_PI
#define HIP_PI_LO 1.2246467991473532e-16
#define HIP_PIO2 (HIP_PI / 2)
#define HIP_PIO2_HI HIP_PIO2
#define HIP_PIO2_LO (HIP_PI_LO / 2)
#define HIP_PIO4 (HIP_PI / 4)
#define HIP_PIO4_HI HIP_PIO4
#define HIP_PIO4_LO (HIP_PI_LO / 4)
#define HIP_3PIO4 2.3561944901923448
#define HIP_2_OVER_PI 0.63661977236758138
#define HIP_SQRT_2PI 2.5066282746310007
#define HIP_SQRT_2PI_HI HIP_SQRT_2PI
#define HIP_SQRT_2PI_LO (-1.8328579980459167e-16)
#define HIP_SQRT_PIO2 (HIP_SQRT_2PI / 2)
#define HIP_SQRT_PIO2_HI HIP_SQRT_PIO2
#define HIP_SQRT_PIO2_LO (HIP_SQRT_2PI_LO / 2)
#define HIP_SQRT_2OPI 0.79788456080286536

// L2, LG and LN are the logarithms to the bases 2, 10 and e; T is ten.
#define HIP_L2E 1.4426950408889634
#define HIP_L2E_HI HIP_L2E
#define HIP_L2E_LO 2.0355273740931033e-17
#define HIP_L2T 3.3219280948873622
#define HIP_LG2 0.30102999566398120
#define HIP_LG2_HI HIP_LG2
#define HIP_LG2_LO (-2.8037281277851704e-18)
#define HIP_LGE 0.43429448190325182
#define HIP_LGE_HI HIP_LGE
#define HIP_LGE_LO 1.0983196502167651e-17
#define HIP_LN2 0.69314718055994529
#define HIP_LN2_HI HIP_LN2
#define HIP_LN2_LO 2.3190468138462996e-17
#define HIP_LNT 2.3025850929940459
#define HIP_LNT_HI HIP_LNT
#define HIP_LNT_LO (-2.1707562233822494e-16)
#define HIP_LNPI 1.1447298858494002
#define HIP_LN2_X_1024 (HIP_LN2 * 1024)
#define HIP_LN2_X_1025 710.47586007394398
#define HIP_LN2_X_1075 745.13321910194122
#define HIP_LG2_X_1024 (HIP_LG2 * 1024)
#define HIP_LG2_X_1075 323.60724533877976

#define HIP_TWO_TO_23 8388608.0
#define HIP_TWO_TO_52 4503599627370496.0
#define HIP_TWO_TO_53 (HIP_TWO_TO_52 * 2)
#define HIP_TWO_TO_54 (HIP_TWO_TO_52 * 4)
#define HIP_TWO_TO_M54 (1 / HIP_TWO_TO_54)
#define HIP_TWO_TO_M1022 2.2250738585072014e-308
#define HIP_TRIG_PLOSS 2147483648.0
#define HIP_DBL2INT_CVT (HIP_TWO_TO_52 * 1.5)

#define HIP_INF_F __builtin_inff()
#define HIP_NAN_F __builtin_bit_cast(float, 0x7fffffffu)
#define HIP_ZERO_F 0.0f
#define HIP_NEG_ZERO_F (-0.0f)
#define HIP_MIN_DENORM_F __FLT_DENORM_MIN__
#define HIP_MAX_NORMAL_F __FLT_MAX__
#define HIP_NORM_HUGE_F __FLT_MAX__
#define HIP_ONE_F 1.0f
#define HIP_THIRD_F ((float)HIP_THIRD)

#define HIP_SQRT_TWO_F ((float)HIP_SQRT_TWO)
#define HIP_SQRT_HALF_F ((float)HIP_SQRT_HALF)
#define HIP_SQRT_HALF_HI_F HIP_SQRT_HALF_F
#define HIP_SQRT_HALF_LO_F 1.210161749e-08f

#define HIP_PI_F ((float)HIP_PI)
#define HIP_PIO2_F ((float)HIP_PIO2)
#define HIP_PIO4_F ((float)HIP_PIO4)
#define HIP_3PIO4_F ((float)HIP_3PIO4)
#define HIP_2_OVER_PI_F ((float)HIP_2_OVER_PI)
#define HIP_SQRT_2_OVER_PI_F ((float)HIP_SQRT_2OPI)

#define HIP_L2E_F ((float)HIP_L2E)
#define HIP_L2T_F ((float)HIP_L2T)
#define HIP_LG2_F ((float)HIP_LG2)
#define HIP_LGE_F ((float)HIP_LGE)
#define HIP_LN2_F ((float)HIP_LN2)
#define HIP_LNT_F ((float)HIP_LNT)
#define HIP_LNPI_F ((float)HIP_LNPI)

#define HIP_TWO_TO_23_F ((float)HIP_TWO_TO_23)
#define HIP_TWO_TO_24_F (HIP_TWO_TO_23_F * 2)
#define HIP_TWO_TO_31_F (HIP_TWO_TO_23_F * 256)
#define HIP_TWO_TO_32_F (HIP_TWO_TO_23_F * 512)
#define HIP_TWO_TO_M126_F __FLT_MIN__
#define HIP_TWO_TO_126_F (1 / __FLT_MIN__)
#define HIP_TRIG_PLOSS_F 105615.0f
#define HIP_REMQUO_BITS_F 3u
#define HIP_REMQUO_MASK_F ((1u << HIP_REMQUO_BITS_F) - 1)
