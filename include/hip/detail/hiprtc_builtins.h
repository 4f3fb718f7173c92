// What source compiled by hiprtc sees without including anything.
#pragma once

#include <hip/hip_runtime.h>

#include <hip/channel_descriptor.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hip/hip_math_constants.h>

// HIP 7 offers its traits under this name, and leaves `std` to the program.
namespace __hip_internal {

template <class T, T Value>
struct integral_constant {
  using value_type = T;
  using type = integral_constant;
  static constexpr T value = Value;
  constexpr operator T() const { return Value; }
  constexpr T operator()() const { return Value; }
};
template <bool Value>
using bool_constant = integral_constant<bool, Value>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <bool Condition, class T = void>
using enable_if = __rosehip::only_if<Condition, T>;

template <bool Condition, class Then, class Else>
struct conditional : enable_if<true, Then> {};
template <class Then, class Else>
struct conditional<false, Then, Else> : enable_if<true, Else> {};

template <class T, class U>
struct is_same : bool_constant<__is_same(T, U)> {};
template <class T>
struct is_integral : bool_constant<__is_integral(T)> {};
template <class T>
struct is_floating_point : bool_constant<__is_floating_point(T)> {};
template <class T>
struct is_arithmetic : bool_constant<__is_arithmetic(T)> {};
template <class T>
struct is_signed : bool_constant<__is_signed(T)> {};

}  // namespace __hip_internal
