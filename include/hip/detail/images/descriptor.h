// What a texture or surface object points to, in device memory, and how one texel is decoded.
//
// The runtime writes this layout in crates/runtime/src/texture/descriptor.rs.
#pragma once

#include <hip/api/resource_types.h>
#include <hip/detail/traits.h>
#include <hip/hip_vector_types.h>

#define __ROSEHIP_GLOBAL __attribute__((address_space(1)))

namespace __rosehip {
namespace image {

// Rows follow one another through all the slices: depths, layers or faces.
struct level {
  __ROSEHIP_GLOBAL char* data;
  unsigned pitch;
  int size[3];
  float texels_per_unit[3];
  unsigned unused;
};

enum class decoding : unsigned { integer, single, half, normalized, srgb };

struct descriptor {
  unsigned texel_bytes;
  unsigned channel_bits;
  unsigned channels;
  unsigned is_signed;
  decoding decode;
  hipTextureAddressMode addressing[3];
  hipTextureFilterMode filter;
  hipTextureFilterMode level_filter;
  float level_bias;
  float lowest_level;
  float highest_level;
  unsigned last_level;
  unsigned border[4];
  level levels[16];
  float from_srgb[256];  // Present only if it is needed.
};

typedef const __ROSEHIP_GLOBAL descriptor& descriptor_ref;
typedef const __ROSEHIP_GLOBAL level& level_ref;

__ROSEHIP_DEVICE descriptor_ref describe(const void* object) {
  return *(const __ROSEHIP_GLOBAL descriptor*)object;
}

template <class T>
__ROSEHIP_DEVICE T bound(T value, T low, T high) {
  // In this order, a NaN becomes `low`.
  value = value > low ? value : low;
  return value < high ? value : high;
}

__ROSEHIP_DEVICE __ROSEHIP_GLOBAL char* row_of(level_ref level, unsigned y, unsigned slice) {
  return level.data + static_cast<unsigned long long>(slice * level.size[1] + y) * level.pitch;
}

// The types that a fetch can return.
template <class T>
struct texel_type {
  static constexpr bool is_valid = sizeof(T) <= 4 && (number<T>::is_integer || number<T>::is_float);
  static constexpr unsigned channels = 1;
  typedef T channel;
  typedef float normalized;
  typedef HIP_vector_type<T, 4> gathered;
};
template <class T, unsigned Rank>
struct texel_type<HIP_vector_type<T, Rank>> : texel_type<T> {
  static constexpr bool is_valid = texel_type<T>::is_valid && Rank != 3;
  static constexpr unsigned channels = Rank;
  typedef HIP_vector_type<float, Rank> normalized;
};

template <class T>
using if_texel = enable_if<texel_type<T>::is_valid>;

// As in the hardware, a fetch gives a 32-bit word for each channel: an integer or a float's bits.
template <unsigned Channels>
struct words {
  unsigned of[Channels];
};

__ROSEHIP_DEVICE void assign(float& channel, unsigned word) { channel = bit_cast<float>(word); }
template <class T>
__ROSEHIP_DEVICE void assign(T& channel, unsigned word) {
  channel = static_cast<T>(word);
}

template <class T, unsigned Channels>
__ROSEHIP_DEVICE T from_words(words<Channels> source) {
  struct {
    typename texel_type<T>::channel of[texel_type<T>::channels];
  } channels;
  for (unsigned index = 0; index < texel_type<T>::channels; ++index)
    assign(channels.of[index], source.of[index]);
  return bit_cast<T>(channels);
}

// Decodes a channel of 8 or 16 bits, given in the top of a word.
__ROSEHIP_DEVICE unsigned decode_narrow(descriptor_ref image, unsigned top, unsigned channel) {
  const unsigned spare = 32 - image.channel_bits;
  const int value = image.is_signed ? static_cast<int>(top) >> spare : top >> spare;
  if (image.decode == decoding::integer) return value;
  float real;
  if (image.decode == decoding::half) {
    real = bit_cast<_Float16>(static_cast<unsigned short>(value));
  } else if (image.decode == decoding::srgb && channel < 3) {
    real = image.from_srgb[value];
  } else {
    real = static_cast<float>(value) / static_cast<int>(~0u >> (spare + image.is_signed));
    real = real < -1 ? -1 : real;
  }
  return bits_of(real);
}

// Every branch here depends on the format alone, so the threads of a warp agree on it. Loads are of
// whole words at a 32-bit index, which is what processors gather fastest.
template <unsigned Channels>
__ROSEHIP_DEVICE words<Channels> read_texel(descriptor_ref image, level_ref level, unsigned x,
                                            unsigned y, unsigned slice) {
  typedef unsigned __attribute__((may_alias)) any_word;
  const __ROSEHIP_GLOBAL any_word* plane =
      (const __ROSEHIP_GLOBAL any_word*)row_of(level, 0, slice);
  const unsigned offset = x * image.texel_bytes;
  const int first = y * (level.pitch / 4) + offset / 4;
  const unsigned word = plane[first];
  words<Channels> texel;
  for (unsigned index = 0; index < Channels; ++index) {
    texel.of[index] = index < 3 ? 0 : image.decode == decoding::integer ? 1 : bits_of(1.0f);
  }
  if (image.channel_bits == 32) {
    texel.of[0] = word;
#pragma unroll
    for (unsigned index = 1; index < Channels; ++index) {
      if (index < image.channels) texel.of[index] = (plane + index)[first];
    }
    return texel;
  }
  const unsigned low = word >> offset % 4 * 8;
  const unsigned high = Channels > 2 && image.texel_bytes == 8 ? (plane + 1)[first] : low;
#pragma unroll
  for (unsigned index = 0; index < Channels; ++index) {
    const unsigned top = (index < 2 ? low : high) << (-(index + 1) * image.channel_bits & 31);
    if (index == 0 || index < image.channels) texel.of[index] = decode_narrow(image, top, index);
  }
  return texel;
}

}  // namespace image
}  // namespace __rosehip
