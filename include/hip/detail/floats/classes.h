// The scalar and pair classes of one 16-bit format, with their operators.
//
// Read once for each format, with these macros set:
//   __HALF, __PAIR            the names of the classes
//   __HALF_RAW, __PAIR_RAW    their plain counterparts
//   __PAIR_MEMBERS            the pair's elements x and y, and what only this format's pair has
//   __PAIR_AT_MOST(a, b)      what `<=` means for pairs; the other comparisons need both elements
//   __HALF_MATH               the format's arithmetic
//   __HALF_CONVERTS           whether to convert implicitly to and from plain numbers
//   __HALF_OPERATORS          whether to define operators

// Operators are found only through their operands, so they never capture other types' expressions.
#define __ROSEHIP_ARITHMETIC(Self, op)                                       \
  friend __ROSEHIP_ANYWHERE Self operator op(const Self& a, const Self& b) { \
    return __from_value(a.__value() op b.__value());                         \
  }                                                                          \
  __ROSEHIP_ANYWHERE Self& operator op## = (const Self& other) { return *this = *this op other; }

#define __ROSEHIP_STEP(Self, op, assign)                                  \
  __ROSEHIP_ANYWHERE Self& operator op() { return *this assign __one(); } \
  __ROSEHIP_ANYWHERE Self operator op(int) {                              \
    const Self before = *this;                                            \
    *this assign __one();                                                 \
    return before;                                                        \
  }

#define __ROSEHIP_OPERATORS(Self)                                                            \
  __ROSEHIP_ARITHMETIC(Self, +)                                                              \
  __ROSEHIP_ARITHMETIC(Self, -)                                                              \
  __ROSEHIP_ARITHMETIC(Self, *)                                                              \
  __ROSEHIP_ARITHMETIC(Self, /)                                                              \
  __ROSEHIP_STEP(Self, ++, +=)                                                               \
  __ROSEHIP_STEP(Self, --, -=)                                                               \
  __ROSEHIP_ANYWHERE Self operator+() const { return *this; }                                \
  __ROSEHIP_ANYWHERE Self operator-() const { return __from_value(-__value()); }             \
  __ROSEHIP_COMPARISON(==)                                                                   \
  __ROSEHIP_COMPARISON(<)                                                                    \
  __ROSEHIP_COMPARISON(>)                                                                    \
  friend __ROSEHIP_ANYWHERE bool operator>=(const Self& a, const Self& b) { return b <= a; } \
  friend __ROSEHIP_ANYWHERE bool operator!=(const Self& a, const Self& b) { return !(a == b); }

struct __attribute__((may_alias)) __HALF {
  __HALF() = default;

  __ROSEHIP_ANYWHERE constexpr __HALF(const __HALF_RAW& raw) : __x(raw.x) {}
  __ROSEHIP_ANYWHERE operator __HALF_RAW() const { return __rosehip::bit_cast<__HALF_RAW>(__x); }
  __ROSEHIP_ANYWHERE operator __HALF_RAW() const volatile {
    return __rosehip::bit_cast<__HALF_RAW, unsigned short>(static_cast<unsigned short>(__x));
  }
  __ROSEHIP_ANYWHERE __HALF& operator=(const __HALF_RAW& raw) { return *this = __HALF(raw); }
  __ROSEHIP_ANYWHERE volatile __HALF& operator=(const __HALF_RAW& raw) volatile {
    __x = raw.x;
    return *this;
  }
  template <class Raw, __rosehip::enable_if<__is_same(Raw, volatile __HALF_RAW) ||
                                            __is_same(Raw, volatile __HALF_RAW&) ||
                                            __is_same(Raw, const volatile __HALF_RAW&)> = 0>
  __ROSEHIP_ANYWHERE volatile __HALF& operator=(Raw&& raw) volatile {
    __x = raw.x;
    return *this;
  }

#if __HALF_CONVERTS
  template <class T, __rosehip::enable_if<__rosehip::is_plain_number<T>::value> = 0>
  __ROSEHIP_ANYWHERE __HALF(T number) : __HALF(__from_float(__rosehip::stand_in(number))) {}
  // From another library's number class.
  template <class T, __rosehip::enable_if<__is_class(T) &&
                                          __rosehip::is_convertible<const T&, float>::value> = 0>
  __ROSEHIP_ANYWHERE explicit __HALF(const T& number) : __HALF(__from_float(number)) {}
  template <class T, __rosehip::enable_if<__rosehip::is_plain_number<T>::value> = 0>
  __ROSEHIP_ANYWHERE __HALF& operator=(T number) {
    return *this = __HALF(number);
  }
  template <class T, __rosehip::enable_if<__rosehip::is_plain_number<T>::value> = 0>
  __ROSEHIP_ANYWHERE operator T() const {
    return __rosehip::from_float<T>(__float());
  }
#endif

  // What the rest of these headers build on, whichever conversions a program has turned off.
  __ROSEHIP_ANYWHERE __HALF_MATH::scalar __value() const { return __HALF_MATH::load(__x); }
  __ROSEHIP_ANYWHERE float __float() const { return static_cast<float>(__value()); }
  __ROSEHIP_ANYWHERE static __HALF __from_value(__HALF_MATH::scalar value) {
    __HALF result;
    result.__x = __HALF_MATH::store(value);
    return result;
  }
  __ROSEHIP_ANYWHERE static __HALF __from_float(float value) {
    return __from_value(static_cast<__HALF_MATH::scalar>(value));
  }
  __ROSEHIP_ANYWHERE static __HALF __one() { return __from_float(1); }

#if __HALF_OPERATORS
#define __ROSEHIP_COMPARISON(op)                                                 \
  friend __ROSEHIP_ANYWHERE bool operator op(const __HALF& a, const __HALF& b) { \
    return a.__value() op b.__value();                                           \
  }
  __ROSEHIP_OPERATORS(__HALF)
  __ROSEHIP_COMPARISON(<=)
#undef __ROSEHIP_COMPARISON
#endif

 protected:
  unsigned short __x;
};

struct __attribute__((may_alias, aligned(4))) __PAIR {
  __PAIR_MEMBERS

  __PAIR() = default;
  __ROSEHIP_ANYWHERE constexpr __PAIR(const __HALF& low, const __HALF& high) : x(low), y(high) {}
  __ROSEHIP_ANYWHERE __PAIR(const __PAIR_RAW& raw) : __PAIR(__rosehip::bit_cast<__PAIR>(raw)) {}
  __ROSEHIP_ANYWHERE operator __PAIR_RAW() const { return __rosehip::bit_cast<__PAIR_RAW>(*this); }

  __ROSEHIP_ANYWHERE __HALF_MATH::pair __value() const {
    return __HALF_MATH::load_pair(__builtin_bit_cast(unsigned, *this));
  }
  __ROSEHIP_ANYWHERE static __PAIR __from_value(__HALF_MATH::pair value) {
    return __rosehip::bit_cast<__PAIR>(__HALF_MATH::store_pair(value));
  }
  __ROSEHIP_ANYWHERE static __PAIR __one() { return {__HALF::__one(), __HALF::__one()}; }

#if __HALF_OPERATORS
#define __ROSEHIP_COMPARISON(op)                                                 \
  friend __ROSEHIP_ANYWHERE bool operator op(const __PAIR& a, const __PAIR& b) { \
    return a.x op b.x && a.y op b.y;                                             \
  }
  __ROSEHIP_OPERATORS(__PAIR)
  friend __ROSEHIP_ANYWHERE bool operator<=(const __PAIR& a, const __PAIR& b) {
    return __PAIR_AT_MOST(a, b);
  }
#undef __ROSEHIP_COMPARISON
#endif
};

#undef __ROSEHIP_OPERATORS
#undef __ROSEHIP_STEP
#undef __ROSEHIP_ARITHMETIC
