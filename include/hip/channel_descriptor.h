// The element format of an array, derived from a C++ type.
#pragma once

#include <hip/api/array.h>
#include <hip/hip_vector_types.h>

#ifdef __cplusplus
namespace rosehip {

constexpr hipChannelFormatDesc channel_format(int channels, int bits, hipChannelFormatKind kind) {
  return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 3 ? bits : 0, kind};
}

// A type that cannot be an element has no channels.
template <class T>
struct ChannelsOf {
  static constexpr hipChannelFormatDesc format() {
    return channel_format(0, 0, hipChannelFormatKindNone);
  }
};

#define ROSEHIP_CHANNELS(Type, channels, Kind)                                                  \
  template <>                                                                                   \
  struct ChannelsOf<Type> {                                                                     \
    static constexpr hipChannelFormatDesc format() {                                            \
      return channel_format(channels, sizeof(Type) * 8 / channels, hipChannelFormatKind##Kind); \
    }                                                                                           \
  };
#define ROSEHIP_CHANNEL_FAMILY(Scalar, vector, Kind) \
  ROSEHIP_CHANNELS(Scalar, 1, Kind)                  \
  ROSEHIP_CHANNELS(vector##1, 1, Kind)               \
  ROSEHIP_CHANNELS(vector##2, 2, Kind)               \
  ROSEHIP_CHANNELS(vector##3, 3, Kind)               \
  ROSEHIP_CHANNELS(vector##4, 4, Kind)

ROSEHIP_CHANNELS(char, 1, Signed)
ROSEHIP_CHANNEL_FAMILY(signed char, char, Signed)
ROSEHIP_CHANNEL_FAMILY(unsigned char, uchar, Unsigned)
ROSEHIP_CHANNEL_FAMILY(short, short, Signed)
ROSEHIP_CHANNEL_FAMILY(unsigned short, ushort, Unsigned)
ROSEHIP_CHANNEL_FAMILY(int, int, Signed)
ROSEHIP_CHANNEL_FAMILY(unsigned int, uint, Unsigned)
ROSEHIP_CHANNEL_FAMILY(float, float, Float)

#undef ROSEHIP_CHANNEL_FAMILY
#undef ROSEHIP_CHANNELS

}  // namespace rosehip

template <class T>
constexpr hipChannelFormatDesc hipCreateChannelDesc() {
  return rosehip::ChannelsOf<T>::format();
}

constexpr hipChannelFormatDesc hipCreateChannelDescHalf() {
  return rosehip::channel_format(1, 16, hipChannelFormatKindFloat);
}
constexpr hipChannelFormatDesc hipCreateChannelDescHalf1() { return hipCreateChannelDescHalf(); }
constexpr hipChannelFormatDesc hipCreateChannelDescHalf2() {
  return rosehip::channel_format(2, 16, hipChannelFormatKindFloat);
}
constexpr hipChannelFormatDesc hipCreateChannelDescHalf4() {
  return rosehip::channel_format(4, 16, hipChannelFormatKindFloat);
}
#endif
