// Arc sine, cosine and tangent.

#include "../common/wide.h"

namespace maths {

// head + tail is asin |x| near zero, and otherwise asin sqrt((1 - |x|) / 2), or half of acos |x|.
template <class T>
struct Arc {
  bool near_zero;
  T head;
  T tail;
};

template <class T>
INLINE Arc<T> reduce_arc(T x) {
  bool near_zero = abs(x) <= T(0.5);
  T z = select(near_zero, x * x, mad(abs(x), T(-0.5), T(0.5)));
  T s = select(near_zero, abs(x), sqrt(z));
  // (asin s - s) / s^3, in z = s^2, for |s| <= 1/2.
  return {near_zero, s,
          s * z *
              polynomial(z, {0.16666754f, 0.07495253f, 0.045475908f, 0.024152853f, 0.042210422f},
                         {0.16666666666665383, 0.07500000000342905, 0.04464285682359461,
                          0.030381959326727728, 0.022371753629790023, 0.017359769531525668,
                          0.013884613705592309, 0.012173181588708865, 0.0065112657318828,
                          0.019572805216244573, -0.01629238783811955, 0.03195783753080608})};
}

// half_turns * pi + factor * arc, for factors that are powers of two.
template <class T>
INLINE T offset_arc(T half_turns, T factor, Arc<T> arc) {
  return mad(factor, arc.head, half_turns * pi<T>().high) +
         mad(factor, arc.tail, half_turns * pi<T>().low);
}

template <class T>
INLINE T asin(T x) {
  Arc<T> arc = reduce_arc(x);
  return copysign(select(arc.near_zero, arc.head + arc.tail, offset_arc(T(0.5), T(-2), arc)), x);
}

template <class T>
INLINE T acos(T x) {
  Arc<T> arc = reduce_arc(x);
  T half_turns = select(arc.near_zero, T(0.5), select(x < 0, T(1), T(0)));
  return offset_arc(half_turns, flip_sign(select(arc.near_zero, T(-1), T(2)), to_bits(x)), arc);
}

// The angle in the first quadrant whose tangent is t, or 1 / t if steep, for t in [0, 1].
template <class T>
INLINE T first_quadrant_angle(T t, bool steep) {
  T z = t * t;
  // (atan t - t) / t^3, in z = t^2, for |t| <= 1.
  T series = polynomial(
      z,
      {-0.33333153f, 0.19993767f, -0.14211005f, 0.106657974f, -0.07551761f, 0.043206424f,
       -0.016364552f, 0.002919844f},
      {-0.33333333333331855, 0.19999999999754559, -0.1428571427131481, 0.11111110678294853,
       -0.09090901229105253, 0.07692212872611626, -0.06665859988159434, 0.05877306002016854,
       -0.052392267639900736, 0.04673932905011889, -0.04092603924107334, 0.03406726913813579,
       -0.025826140423616896, 0.016977432101147463, -0.009184145529708965, 0.003855770665555816,
       -0.001164003198019679, 0.0002230084141069624, -2.0257246962429937e-05});
  T angle = mad(t * z, series, t);
  return select(steep, (pi<T>().high / 2 - angle) + pi<T>().low / 2, angle);
}

template <class T>
INLINE T atan(T x) {
  bool steep = abs(x) > 1;
  return copysign(first_quadrant_angle(select(steep, 1 / abs(x), abs(x)), steep), x);
}

template <class T>
INLINE T atan2(T y, T x) {
  T rise = abs(y), run = abs(x);
  bool steep = rise > run;
  T t = select(steep, run, rise) / select(steep, rise, run);
  // Two zeros or two infinities have no quotient.
  t = select(rise == run, select(rise == 0, T(0), T(1)), t);
  T angle = first_quadrant_angle(t, steep);
  return copysign(select(has_sign(x), pi<T>().high - angle, angle), y);
}

FOR_EACH_REAL(STANDARD_UNARY, asin, asin)
FOR_EACH_REAL(STANDARD_UNARY, acos, acos)
FOR_EACH_REAL(STANDARD_UNARY, atan, atan)
FOR_EACH_REAL(STANDARD_BINARY, atan2, atan2)

}  // namespace maths
