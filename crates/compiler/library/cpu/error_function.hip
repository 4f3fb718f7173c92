// The error function, its relatives and their inverses.

#include "logarithm.h"

namespace maths {

template <class T>
INLINE T erf(T x) {
  T size = abs(x);
  // erf(x) / x - 1, in x^2, for |x| <= 1.
  T near =
      mad(size,
          polynomial(x * x,
                     {0.12837917f, -0.37612626f, 0.11283583f, -0.026853692f, 0.005188074f,
                      -0.0008007878f, 7.846108e-05f},
                     {0.12837916709551256, -0.3761263890318346, 0.11283791670942665,
                      -0.026866170642932573, 0.005223977604943972, -0.0008548325882087689,
                      0.00012055292355149107, -1.4924691555255855e-05, 1.6446901618835118e-06,
                      -1.6204711936934078e-07, 1.3704615314040189e-08, -7.768464449233159e-10}),
          size);
  // log2 erfc(1 + t), up to where erf rounds to 1, weighted by erfc.
  T exponent = polynomial(at_most(size, pick<T>(3.93, 5.93)) - 1,
                          {-2.6684167f, -3.8072233f, -1.2163709f, -0.059846133f, 0.0142306145f,
                           -0.002609022f, 0.0002616212f},
                          {-2.6684166967815997, -3.807225345853586, -1.2163466576872342,
                           -0.05995999001439564, 0.01447574982387103, -0.0028535082564575603,
                           0.00034237517469899037, 3.7937745601804973e-05, -3.9240096305940135e-05,
                           1.3953168285618986e-05, -3.0760097672457033e-06, 2.9564638850137643e-07,
                           8.362053892660753e-08, -4.815091811121131e-08, 1.2285226388101465e-08,
                           -1.9024158389114864e-09, 1.721010398152044e-10, -7.017151896548603e-12});
  return copysign(select(size < 1, near, 1 - exp2_moderate(exponent)), x);
}

// e^(x^2) erfc x, for x >= 0.
template <class T>
INLINE T scaled_tail(T x) {
  T bounded = at_most(x, T(0x1p60));
  T q = mad(bounded / (bounded + pick<T>(2, 3)), T(2), T(-1));
  // (1 + 2 x) e^(x^2) erfc x - 1, in q = (x - k) / (x + k), where k is 2 in float and 3 in double.
  T series = polynomial(
      q,
      {0.2769784f, -0.09276373f, -0.1660313f, 0.16404879f, -0.05421096f, -0.008015223f,
       0.008687153f, 0.0012087859f, -0.0013939206f, -0.0003492241f, 0.0001602194f, 6.018394e-05f},
      {0.25300805826972966,     -0.13562110612458117,    -0.0475622943534507,
       0.12964515870276114,     -0.11927366341534675,    0.068308027343954,
       -0.02377051491764123,    0.0025293918164526873,   0.0018886903479910576,
       -0.0007798322751781203,  -0.00010515973063506498, 0.00012509936657893075,
       4.949220452147123e-06,   -2.010060913953326e-05,  -7.308544901648169e-07,
       3.4724915077254744e-06,  3.55763133454925e-07,    -6.167420310464309e-07,
       -1.4044375607839523e-07, 1.0193910427686167e-07,  4.1021926546015435e-08,
       -1.3355598792005622e-08, -8.194676125931307e-09,  9.939262011525407e-10,
       8.345195247643137e-10});
  Wide<T> divisor = exact_sum(x, T(0.5));
  T quotient = T(0.5) / divisor.high;
  T residue = mad(-quotient, divisor.low, fma(-quotient, divisor.high, T(0.5)));
  return select(x == infinity<T>, T(0), mad(quotient, mad(residue, T(2), series), quotient));
}

template <class T>
INLINE T erfc(T x) {
  T tail = scaled_tail(abs(x)) * exp(exact_product(x, -x));
  return select(x < 0, 2 - tail, tail);
}

template <class T>
INLINE T erfcx(T x) {
  T tail = scaled_tail(abs(x));
  return select(x < 0, mad(exp(exact_product(x, x)), T(2), -tail), tail);
}

template <class T>
INLINE T normal_distribution(T x) {
  T tail =
      T(0.5) * scaled_tail(abs(x) * T(0.7071067811865476)) * exp(exact_product(x, T(-0.5) * x));
  return select(x > 0, 1 - tail, tail);
}

// |erfinv x|, where w = -ln(1 - x^2) is over 6.25.
template <class T>
COLD T inverse_tail(T w) {
  if (w == infinity<T>) return w;
  T s = sqrt(w);
  // erfinv(x) / s - 1, in 1 / sqrt(s) - 0.4, up to the smallest complement.
  return mad(s,
             polynomial(1 / sqrt(s) - T(0.4),
                        {-0.02203451f, -0.15698268f, -0.27401242f, 0.31392393f, 1.0659645f,
                         -0.09111063f, -1.2108601f, 7.3994846f, -35.63153f, 19.124533f},
                        {-0.022034515105748744,   -0.1569820948722746,     -0.2739960447209059,
                         0.313441074736653,       1.0617101212228062,      0.02321398404146659,
                         -1.1925994521811543,     -0.7859669878146555,     0.5651467521720046,
                         2.5632404258391306,      0.27531742309119783,     -3.912964121070221,
                         -114.03529030470904,     -2421.6391173862494,     -17215.185256319244,
                         -81588.48594678994,      -2391883.716569792,      -27852083.516453717,
                         69678966.20586503,       2822122299.26549,        6065504414.169317,
                         -138253988041.27844,     -564000066427.047,       4640791646250.026,
                         24697765562922.965,      -119972716311810.23,     -723839519553066.4,
                         2512584893579204.5,      1.538958156925359e+16,   -4.323157232401674e+16,
                         -2.4101548977296582e+17, 6.013618668604042e+17,   2.7296347638481234e+18,
                         -6.472820269725412e+18,  -2.123447445746103e+19,  5.006204666444515e+19,
                         1.0170704114485266e+20,  -2.4495246986003582e+20, -2.2629309583425562e+20,
                         5.648961488798967e+20}),
             s);
}

// erfinv x, given also 1 - x^2, which near the ends is known better than x is.
template <class T>
INLINE T inverse(T x, T complement) {
  T w = -log(complement);
  T series;
  if constexpr (is_float<T>) {
    // erfinv(x) / x - 1, in w, on [0, 6.25].
    series = polynomial(w, {-0.11377307f, 0.23201343f, 0.011551276f, -0.0023412392f,
                            -0.00011817077f, 3.7420054e-05f, 7.3083447e-06f, -2.9306252e-06f,
                            3.859387e-07f, -2.4523823e-08f, 6.362863e-10f});
  } else {
    // erfinv(x) / x - 1, in w - 1, for w in [0, 6.25].
    series =
        polynomial(w - 1, {0.12737439368922773,    0.24783287028621073,     0.004250709244823926,
                           -0.002376369955575154,  0.00010012177623644913,  3.820187246455563e-05,
                           -4.275585722217135e-06, -5.652251680523846e-07,  1.223171266664728e-07,
                           6.040066830974076e-09,  -3.0241119884570056e-09, 1.659660340028652e-11,
                           6.753639953173556e-11,  -3.698504882444203e-12,  -1.359772636320463e-12,
                           1.3951851328828507e-13, 3.1373439139705647e-14,  -6.571045893252799e-15,
                           -2.838063271643535e-16, 2.5098691070303134e-16,  -4.115871254561492e-17,
                           3.5348514915871545e-18, -1.6551440931928098e-19, 3.366396332760141e-21});
  }
  T result = mad(x, series, x);
  if (unlikely(w > T(6.25))) result = inverse_tail(w);
  return copysign(result, x);
}

template <class T>
INLINE T erfinv(T x) {
  return inverse(x, fma(-x, x, T(1)));
}

template <class T>
INLINE T erfcinv(T y) {
  return inverse(1 - y, y * (2 - y));
}

template <class T>
INLINE T normal_quantile(T p) {
  return T(1.4142135623730951) * inverse(mad(p, T(2), T(-1)), 4 * p * (1 - p));
}

FOR_EACH_REAL(OCML_UNARY, erf, erf)
FOR_EACH_REAL(OCML_UNARY, erfc, erfc)
FOR_EACH_REAL(OCML_UNARY, erfcx, erfcx)
FOR_EACH_REAL(OCML_UNARY, erfinv, erfinv)
FOR_EACH_REAL(OCML_UNARY, erfcinv, erfcinv)
FOR_EACH_REAL(OCML_UNARY, ncdf, normal_distribution)
FOR_EACH_REAL(OCML_UNARY, ncdfinv, normal_quantile)

}  // namespace maths
