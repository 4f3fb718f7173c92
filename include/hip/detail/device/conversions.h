// Conversions among float, double and the integers, by value and by bits.
#pragma once

#include <hip/detail/rounding.h>

#define __ROSEHIP_CONVERSION(mode, name, From, To)               \
  __ROSEHIP_DEVICE To name##_##mode(From x) {                    \
    return __rosehip::convert<To, __rosehip::rounding::mode>(x); \
  }

#define __ROSEHIP_CONVERSIONS(name, Integer)                                      \
  __ROSEHIP_EACH_ROUNDING(__ROSEHIP_CONVERSION, __float2##name, float, Integer)   \
  __ROSEHIP_EACH_ROUNDING(__ROSEHIP_CONVERSION, __double2##name, double, Integer) \
  __ROSEHIP_EACH_ROUNDING(__ROSEHIP_CONVERSION, __##name##2float, Integer, float) \
  __ROSEHIP_EACH_ROUNDING(__ROSEHIP_CONVERSION, __##name##2double, Integer, double)

__ROSEHIP_CONVERSIONS(int, int)
__ROSEHIP_CONVERSIONS(uint, unsigned)
__ROSEHIP_CONVERSIONS(ll, long long)
__ROSEHIP_CONVERSIONS(ull, unsigned long long)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_CONVERSION, __double2float, double, float)

#undef __ROSEHIP_CONVERSIONS
#undef __ROSEHIP_CONVERSION

__ROSEHIP_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__ROSEHIP_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
__ROSEHIP_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__ROSEHIP_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
__ROSEHIP_DEVICE long long __double_as_longlong(double x) {
  return __builtin_bit_cast(long long, x);
}
__ROSEHIP_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }

__ROSEHIP_DEVICE int __double2hiint(double x) {
  return static_cast<int>(__double_as_longlong(x) >> 32);
}
__ROSEHIP_DEVICE int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
__ROSEHIP_DEVICE double __hiloint2double(int high, int low) {
  return __builtin_bit_cast(
      double, static_cast<unsigned long long>(high) << 32 | static_cast<unsigned>(low));
}
