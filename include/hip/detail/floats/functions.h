// The named functions of one 16-bit format.
//
// Read once for each format, after classes.h and with its macros, and with __HALF_NAME(before,
// after), which spells a function's name around the format's: __float2half, __float2bfloat16.
// Leaves all those macros undefined.

// Bits.
__ROSEHIP_OVERRIDABLE short __HALF_NAME(__, _as_short)(__HALF a) {
  return __builtin_bit_cast(short, a);
}
__ROSEHIP_OVERRIDABLE unsigned short __HALF_NAME(__, _as_ushort)(__HALF a) {
  return __rosehip::bits_of(a);
}
__ROSEHIP_OVERRIDABLE __HALF __HALF_NAME(__short_as_, )(short bits) {
  return __builtin_bit_cast(__HALF, bits);
}
__ROSEHIP_OVERRIDABLE __HALF __HALF_NAME(__ushort_as_, )(unsigned short bits) {
  return __builtin_bit_cast(__HALF, bits);
}

// Packing and unpacking.
__ROSEHIP_OVERRIDABLE __PAIR __HALF_NAME(make_, 2)(__HALF low, __HALF high) { return {low, high}; }
__ROSEHIP_OVERRIDABLE __PAIR __HALF_NAME(__halves2, 2)(__HALF low, __HALF high) {
  return {low, high};
}
__ROSEHIP_OVERRIDABLE __HALF __HALF_NAME(__low2, )(__PAIR a) { return a.x; }
__ROSEHIP_OVERRIDABLE __HALF __HALF_NAME(__high2, )(__PAIR a) { return a.y; }
__ROSEHIP_OVERRIDABLE __PAIR __HALF_NAME(__low2, 2)(__PAIR a) { return {a.x, a.x}; }
__ROSEHIP_OVERRIDABLE __PAIR __HALF_NAME(__high2, 2)(__PAIR a) { return {a.y, a.y}; }
__ROSEHIP_OVERRIDABLE __PAIR __HALF_NAME(__lows2, 2)(__PAIR a, __PAIR b) { return {a.x, b.x}; }
__ROSEHIP_OVERRIDABLE __PAIR __HALF_NAME(__highs2, 2)(__PAIR a, __PAIR b) { return {a.y, b.y}; }
__ROSEHIP_OVERRIDABLE __PAIR __lowhigh2highlow(__PAIR a) { return {a.y, a.x}; }

// To and from float.
__ROSEHIP_OVERRIDABLE float __HALF_NAME(__, 2float)(__HALF a) { return a.__float(); }
__ROSEHIP_OVERRIDABLE float __low2float(__PAIR a) { return a.x.__float(); }
__ROSEHIP_OVERRIDABLE float __high2float(__PAIR a) { return a.y.__float(); }
__ROSEHIP_OVERRIDABLE float2 __HALF_NAME(__, 22float2)(__PAIR a) {
  return {a.x.__float(), a.y.__float()};
}
__ROSEHIP_OVERRIDABLE __HALF __HALF_NAME(__float2, )(float a) { return __HALF::__from_float(a); }
__ROSEHIP_OVERRIDABLE __HALF __HALF_NAME(__double2, )(double a) {
  return __HALF::__from_float(__rosehip::stand_in(a));
}
__ROSEHIP_OVERRIDABLE __PAIR __HALF_NAME(__floats2, 2_rn)(float low, float high) {
  return {__HALF::__from_float(low), __HALF::__from_float(high)};
}
__ROSEHIP_OVERRIDABLE __PAIR __HALF_NAME(__float2, 2_rn)(float a) {
  return __HALF_NAME(__floats2, 2_rn)(a, a);
}
__ROSEHIP_OVERRIDABLE __PAIR __HALF_NAME(__float22, 2_rn)(float2 a) {
  return __HALF_NAME(__floats2, 2_rn)(a.x, a.y);
}

#define __ROSEHIP_FROM_FLOAT(mode, Float)                                              \
  __ROSEHIP_OVERRIDABLE __HALF __HALF_NAME(__float2, _##mode)(Float a) {               \
    const __HALF nearest = __HALF::__from_float(a);                                    \
    return __rosehip::bit_cast<__HALF>(__rosehip::redirect<__rosehip::rounding::mode>( \
        __rosehip::bits_of(nearest), nearest.__float() > a, nearest.__float() < a));   \
  }
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_FROM_FLOAT, float)
#undef __ROSEHIP_FROM_FLOAT

// Arithmetic, on scalars and then with the suffix 2 on pairs.
#define __ROSEHIP_ARITHMETIC(Self, size, divide)                                               \
  __ROSEHIP_BINARY(Self, __hadd##size, +)                                                      \
  __ROSEHIP_BINARY(Self, __hsub##size, -)                                                      \
  __ROSEHIP_BINARY(Self, __hmul##size, *)                                                      \
  __ROSEHIP_OVERRIDABLE Self divide(Self a, Self b) {                                          \
    return Self::__from_value(a.__value() / b.__value());                                      \
  }                                                                                            \
  __ROSEHIP_OVERRIDABLE Self __hneg##size(Self a) { return Self::__from_value(-a.__value()); } \
  __ROSEHIP_OVERRIDABLE Self __habs##size(Self a) {                                            \
    return __rosehip::bit_cast<Self, __rosehip::bits_type<Self>>(__rosehip::bits_of(a) &       \
                                                                 0x7fff7fff);                  \
  }                                                                                            \
  __ROSEHIP_OVERRIDABLE Self __hfma##size(Self a, Self b, Self c) {                            \
    return Self::__from_value(__HALF_MATH::fma(a.__value(), b.__value(), c.__value()));        \
  }                                                                                            \
  __ROSEHIP_OVERRIDABLE Self __hfma##size##_sat(Self a, Self b, Self c) {                      \
    return __clamp_01(__hfma##size(a, b, c));                                                  \
  }

#ifdef __clang__
#define __ROSEHIP_UNFUSED _Pragma("clang fp contract(off)")
#else
#define __ROSEHIP_UNFUSED
#endif

// The _rn form is never fused with its neighbours.
#define __ROSEHIP_BINARY(Self, name, op)                                     \
  __ROSEHIP_OVERRIDABLE Self name(Self a, Self b) {                          \
    return Self::__from_value(a.__value() op b.__value());                   \
  }                                                                          \
  __ROSEHIP_OVERRIDABLE Self name##_rn(Self a, Self b) {                     \
    __ROSEHIP_UNFUSED return Self::__from_value(a.__value() op b.__value()); \
  }                                                                          \
  __ROSEHIP_OVERRIDABLE Self name##_sat(Self a, Self b) { return __clamp_01(name(a, b)); }

// As on AMD hardware, a NaN stays a NaN.
__ROSEHIP_OVERRIDABLE __HALF __clamp_01(__HALF a) {
  return a.__float() < 0 ? __HALF::__from_float(0) : a.__float() > 1 ? __HALF::__one() : a;
}
__ROSEHIP_OVERRIDABLE __PAIR __clamp_01(__PAIR a) { return {__clamp_01(a.x), __clamp_01(a.y)}; }

__ROSEHIP_ARITHMETIC(__HALF, , __hdiv)
__ROSEHIP_ARITHMETIC(__PAIR, 2, __h2div)
#undef __ROSEHIP_BINARY
#undef __ROSEHIP_UNFUSED
#undef __ROSEHIP_ARITHMETIC

// Tests. On pairs, each element of the result is one or zero.
#define __ROSEHIP_TRUTH(test) __HALF::__from_float((test) ? 1 : 0)

#define __ROSEHIP_CLASSIFY(name, test)                               \
  __ROSEHIP_OVERRIDABLE bool name(__HALF a) { return test; }         \
  __ROSEHIP_OVERRIDABLE __PAIR name##2(__PAIR a) {                   \
    return {__ROSEHIP_TRUTH(name(a.x)), __ROSEHIP_TRUTH(name(a.y))}; \
  }
__ROSEHIP_CLASSIFY(__hisnan, __rosehip::is_nan(a.__float()))
__ROSEHIP_CLASSIFY(__hisinf, __rosehip::bits_of(__habs(a).__float()) == 0x7f800000)
#undef __ROSEHIP_CLASSIFY

#define __ROSEHIP_COMPARE(name, test)                                                    \
  __ROSEHIP_OVERRIDABLE bool __h##name(__HALF left, __HALF right) {                      \
    const __HALF_MATH::scalar a = left.__value(), b = right.__value();                   \
    return test;                                                                         \
  }                                                                                      \
  __ROSEHIP_OVERRIDABLE __PAIR __h##name##2(__PAIR a, __PAIR b) {                        \
    return {__ROSEHIP_TRUTH(__h##name(a.x, b.x)), __ROSEHIP_TRUTH(__h##name(a.y, b.y))}; \
  }                                                                                      \
  __ROSEHIP_OVERRIDABLE bool __hb##name##2(__PAIR a, __PAIR b) {                         \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                   \
  }
// A `u` form is also true when either side is a NaN.
__ROSEHIP_COMPARE(eq, a == b)
__ROSEHIP_COMPARE(ne, a<b || a> b)
__ROSEHIP_COMPARE(lt, a < b)
__ROSEHIP_COMPARE(le, a <= b)
__ROSEHIP_COMPARE(gt, a > b)
__ROSEHIP_COMPARE(ge, a >= b)
__ROSEHIP_COMPARE(equ, !(a < b || a > b))
__ROSEHIP_COMPARE(neu, a != b)
__ROSEHIP_COMPARE(ltu, !(a >= b))
__ROSEHIP_COMPARE(leu, !(a > b))
__ROSEHIP_COMPARE(gtu, !(a <= b))
__ROSEHIP_COMPARE(geu, !(a < b))
#undef __ROSEHIP_COMPARE
#undef __ROSEHIP_TRUTH

// A NaN loses to a number, except in the _nan forms.
#define __ROSEHIP_EXTREME(name, builtin)                            \
  __ROSEHIP_OVERRIDABLE __HALF name(__HALF a, __HALF b) {           \
    return __HALF::__from_float(builtin(a.__float(), b.__float())); \
  }                                                                 \
  __ROSEHIP_OVERRIDABLE __HALF name##_nan(__HALF a, __HALF b) {     \
    return __hisnan(a) ? a : __hisnan(b) ? b : name(a, b);          \
  }                                                                 \
  __ROSEHIP_OVERRIDABLE __PAIR name##2(__PAIR a, __PAIR b) {        \
    return {name(a.x, b.x), name(a.y, b.y)};                        \
  }                                                                 \
  __ROSEHIP_OVERRIDABLE __PAIR name##2_nan(__PAIR a, __PAIR b) {    \
    return {name##_nan(a.x, b.x), name##_nan(a.y, b.y)};            \
  }
__ROSEHIP_EXTREME(__hmax, __builtin_fmaxf)
__ROSEHIP_EXTREME(__hmin, __builtin_fminf)
#undef __ROSEHIP_EXTREME

#if __HIP_CLANG_ONLY__

#define __ROSEHIP_MATHS(name, in_float)                   \
  __ROSEHIP_OVERRIDABLE_DEVICE __HALF h##name(__HALF a) { \
    return __HALF::__from_float(in_float(a.__float()));   \
  }                                                       \
  __ROSEHIP_OVERRIDABLE_DEVICE __PAIR h2##name(__PAIR a) { return {h##name(a.x), h##name(a.y)}; }
__ROSEHIP_MATHS(ceil, ::ceilf)
__ROSEHIP_MATHS(floor, ::floorf)
__ROSEHIP_MATHS(trunc, ::truncf)
__ROSEHIP_MATHS(rint, ::rintf)
__ROSEHIP_MATHS(rcp, 1.0f /)
__ROSEHIP_MATHS(sqrt, ::sqrtf)
__ROSEHIP_MATHS(rsqrt, ::rsqrtf)
__ROSEHIP_MATHS(sin, ::sinf)
__ROSEHIP_MATHS(cos, ::cosf)
__ROSEHIP_MATHS(tanh, ::tanhf)
__ROSEHIP_MATHS(exp, ::expf)
__ROSEHIP_MATHS(exp2, ::exp2f)
__ROSEHIP_MATHS(exp10, ::exp10f)
__ROSEHIP_MATHS(log, ::logf)
__ROSEHIP_MATHS(log2, ::log2f)
__ROSEHIP_MATHS(log10, ::log10f)
#undef __ROSEHIP_MATHS

__ROSEHIP_SHUFFLES(__HALF)
__ROSEHIP_SHUFFLES(__PAIR)

// Each element of a pair is updated atomically, but not the two together.
#define __ROSEHIP_ATOMIC_ADD(name)                                                               \
  __ROSEHIP_OVERRIDABLE_DEVICE __HALF name(__HALF* address, __HALF value) {                      \
    return __HALF::__from_value(                                                                 \
        __hip_atomic_fetch_add(reinterpret_cast<__HALF_MATH::scalar*>(address), value.__value(), \
                               __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT));                     \
  }                                                                                              \
  __ROSEHIP_OVERRIDABLE_DEVICE __PAIR name(__PAIR* address, __PAIR value) {                      \
    return {name(&address->x, value.x), name(&address->y, value.y)};                             \
  }
__ROSEHIP_ATOMIC_ADD(atomicAdd)
__ROSEHIP_ATOMIC_ADD(unsafeAtomicAdd)
#undef __ROSEHIP_ATOMIC_ADD

#endif

#undef __HALF
#undef __PAIR
#undef __HALF_RAW
#undef __PAIR_RAW
#undef __PAIR_MEMBERS
#undef __PAIR_AT_MOST
#undef __HALF_MATH
#undef __HALF_NAME
#undef __HALF_CONVERTS
#undef __HALF_OPERATORS
