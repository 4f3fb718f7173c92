// Addressing, filtering and the choice of a mipmap level, for textures of one to three axes.
#pragma once

#include <hip/detail/images/descriptor.h>

namespace __rosehip {
namespace image {

template <unsigned Axes>
struct point {
  float along[Axes];
};

// `slice` picks a layer or a face, and is zero with three axes.
template <unsigned Axes>
struct place {
  point<Axes> at;
  int slice;
};

// A texel's position along one axis, brought inside the image.
struct tap {
  int index;
  bool is_border;
};

// The two texels around a position, and the weight of the second.
struct tap_pair {
  tap first;
  tap second;
  float weight;
};

__ROSEHIP_DEVICE bool repeats(hipTextureAddressMode mode) {
  return mode == hipAddressModeWrap || mode == hipAddressModeMirror;
}

// Counts in texels, and stays within one period of a repeating image or just beyond any other.
__ROSEHIP_DEVICE float to_texels(descriptor_ref image, level_ref level, unsigned axis,
                                 float coordinate) {
  const hipTextureAddressMode mode = image.addressing[axis];
  const float size = level.size[axis];
  if (repeats(mode)) {
    const float period = mode == hipAddressModeMirror ? 2 : 1;
    coordinate -= period * __builtin_rintf(coordinate * (1 / period));
  }
  return bound(coordinate * level.texels_per_unit[axis], -size - 1, size + 1);
}

__ROSEHIP_DEVICE tap address(descriptor_ref image, level_ref level, unsigned axis, int index) {
  const hipTextureAddressMode mode = image.addressing[axis];
  const int size = level.size[axis];
  if (mode == hipAddressModeWrap) index += index < 0 ? size : 0;
  if (mode == hipAddressModeMirror) index ^= index >> 31;
  const int inside = bound(index, 0, size - 1);
  return {inside, mode == hipAddressModeBorder && inside != index};
}

// The hardware keeps eight bits of a filter's weights.
__ROSEHIP_DEVICE float quantize(float position) { return __builtin_rintf(position * 256) / 256; }

__ROSEHIP_DEVICE tap_pair surround(descriptor_ref image, level_ref level, unsigned axis,
                                   float coordinate) {
  const float position = quantize(to_texels(image, level, axis, coordinate) - 0.5f);
  const float below = __builtin_floorf(position);
  const int index = static_cast<int>(below);
  return {address(image, level, axis, index), address(image, level, axis, index + 1),
          position - below};
}

// Inactive axes have a tap of zero, and the third tap counts slices.
template <unsigned Channels>
__ROSEHIP_DEVICE words<Channels> read_at(descriptor_ref image, level_ref level,
                                         const tap (&taps)[3]) {
  words<Channels> texel =
      read_texel<Channels>(image, level, taps[0].index, taps[1].index, taps[2].index);
  const bool is_border = taps[0].is_border | taps[1].is_border | taps[2].is_border;
  for (unsigned index = 0; index < Channels; ++index) {
    const unsigned border = image.border[index];
    texel.of[index] = is_border ? border : texel.of[index];
  }
  return texel;
}

template <unsigned Channels>
__ROSEHIP_DEVICE void accumulate(words<Channels>& sum, words<Channels> texel, float weight) {
  for (unsigned index = 0; index < Channels; ++index) {
    // A texel of no weight has no effect, even if it is infinite or NaN.
    const float value = weight > 0 ? bit_cast<float>(texel.of[index]) : 0;
    sum.of[index] = bits_of(weight * value + bit_cast<float>(sum.of[index]));
  }
}

template <unsigned Channels, unsigned Axes>
__ROSEHIP_DEVICE words<Channels> nearest(descriptor_ref image, level_ref level, place<Axes> place) {
  tap taps[3] = {{}, {}, {place.slice, false}};
  for (unsigned axis = 0; axis < Axes; ++axis) {
    const float position = to_texels(image, level, axis, place.at.along[axis]);
    taps[axis] = address(image, level, axis, static_cast<int>(__builtin_floorf(position)));
  }
  return read_at<Channels>(image, level, taps);
}

template <unsigned Channels, unsigned Axes>
__ROSEHIP_DEVICE words<Channels> interpolate(descriptor_ref image, level_ref level,
                                             place<Axes> place) {
  tap_pair pairs[Axes];
  for (unsigned axis = 0; axis < Axes; ++axis)
    pairs[axis] = surround(image, level, axis, place.at.along[axis]);
  words<Channels> sum = {};
#pragma unroll
  for (unsigned corner = 0; corner < 1u << Axes; ++corner) {
    tap taps[3] = {{}, {}, {place.slice, false}};
    float weight = 1;
    for (unsigned axis = 0; axis < Axes; ++axis) {
      const tap_pair pair = pairs[axis];
      const bool is_second = corner >> axis & 1;
      taps[axis] = is_second ? pair.second : pair.first;
      weight *= is_second ? pair.weight : 1 - pair.weight;
    }
    accumulate(sum, read_at<Channels>(image, level, taps), weight);
  }
  return sum;
}

template <class T>
using words_for = words<texel_type<T>::channels>;

template <class T>
__ROSEHIP_DEVICE bool interpolates(hipTextureFilterMode filter) {
  return number<typename texel_type<T>::channel>::is_float && filter == hipFilterModeLinear;
}

template <class T, unsigned Axes>
__ROSEHIP_DEVICE words_for<T> sample_level(descriptor_ref image, level_ref level,
                                           place<Axes> place) {
  if (interpolates<T>(image.filter))
    return interpolate<texel_type<T>::channels>(image, level, place);
  return nearest<texel_type<T>::channels>(image, level, place);
}

template <class T, unsigned Axes>
__ROSEHIP_DEVICE T sample(descriptor_ref image, place<Axes> place) {
  return from_words<T>(sample_level<T>(image, image.levels[0], place));
}

template <class T, unsigned Axes>
__ROSEHIP_DEVICE T sample(descriptor_ref image, place<Axes> place, float detail) {
  detail =
      quantize(bound<float>(detail + image.level_bias, image.lowest_level, image.highest_level));
  const bool blends = interpolates<T>(image.level_filter);
  const unsigned finer = static_cast<int>(blends ? detail : detail + 0.5f);
  const float coarseness = detail - finer;
  words_for<T> result = {};
#pragma nounroll
  for (unsigned step = 0; step <= blends; ++step) {
    const unsigned index = bound<unsigned>(finer + step, 0, image.last_level);
    const words_for<T> texel = sample_level<T>(image, image.levels[index], place);
    if (blends) {
      accumulate(result, texel, step ? coarseness : 1 - coarseness);
    } else {
      result = texel;
    }
  }
  return from_words<T>(result);
}

// The level at which the longer of two steps spans one texel.
template <unsigned Axes>
__ROSEHIP_DEVICE float detail_of(descriptor_ref image, point<Axes> across, point<Axes> down) {
  float across_squared = 0, down_squared = 0;
  for (unsigned axis = 0; axis < Axes; ++axis) {
    const float scale = image.levels[0].texels_per_unit[axis];
    across_squared += (across.along[axis] * scale) * (across.along[axis] * scale);
    down_squared += (down.along[axis] * scale) * (down.along[axis] * scale);
  }
  return 0.5f * __builtin_log2f(__builtin_fmaxf(across_squared, down_squared));
}

template <unsigned Axes>
__ROSEHIP_DEVICE place<Axes> in_layer(descriptor_ref image, point<Axes> at, int layer) {
  return {at, bound(layer, 0, image.levels[0].size[2] - 1)};
}

// Faces are numbered +x, -x, +y, -y, +z, -z.
__ROSEHIP_DEVICE int face_of(point<3> direction) {
  const float x = direction.along[0], y = direction.along[1], z = direction.along[2];
  const float size_x = __builtin_fabsf(x), size_y = __builtin_fabsf(y), size_z = __builtin_fabsf(z);
  if (size_z >= size_x && size_z >= size_y) return 4 + (z < 0);
  return size_y >= size_x ? 2 + (y < 0) : x < 0;
}

// A vector's parts across, down and out of a face.
__ROSEHIP_DEVICE point<3> relative_to(int face, point<3> vector) {
  const float x = vector.along[0], y = vector.along[1], z = vector.along[2];
  const float sign = face & 1 ? -1 : 1;
  return {{face < 2   ? -sign * z
           : face < 4 ? x
                      : sign * x,
           face >> 1 == 1 ? sign * z : -y,
           sign * (face < 2   ? x
                   : face < 4 ? y
                              : z)}};
}

__ROSEHIP_DEVICE place<2> on_cube(descriptor_ref image, point<3> direction, int layer) {
  const int face = face_of(direction);
  const point<3> local = relative_to(face, direction);
  const float out = local.along[2];
  const point<2> at = {{(local.along[0] / out + 1) / 2, (local.along[1] / out + 1) / 2}};
  return in_layer(image, at, 6 * bound(layer, 0, image.levels[0].size[2] / 6 - 1) + face);
}

// How far a change of direction moves the point on its face.
__ROSEHIP_DEVICE point<2> step_on_cube(point<3> direction, float4 change) {
  const int face = face_of(direction);
  const point<3> at = relative_to(face, direction);
  const point<3> by = relative_to(face, {{change.x, change.y, change.z}});
  const float scale = 0.5f / at.along[2], recession = by.along[2] / at.along[2];
  return {{(by.along[0] - at.along[0] * recession) * scale,
           (by.along[1] - at.along[1] * recession) * scale}};
}

// Element x of linear memory, or zero beyond its ends.
template <class T>
__ROSEHIP_DEVICE T fetch(descriptor_ref image, int x) {
  level_ref level = image.levels[0];
  constexpr bool is_float = number<typename texel_type<T>::channel>::is_float;
  const bool is_stored_as_read = image.texel_bytes == sizeof(T) &&
                                 image.channels == texel_type<T>::channels &&
                                 image.decode == (is_float ? decoding::single : decoding::integer);
  T texel = T();
  if (static_cast<unsigned>(x) >= static_cast<unsigned>(level.size[0])) return texel;
  // A stride that the compiler knows lets neighbouring threads share one wide load.
  if (is_stored_as_read) return ((const T*)level.data)[x];
  return from_words<T>(read_texel<texel_type<T>::channels>(image, level, x, 0, 0));
}

// One channel of the four texels that a filter would blend, anticlockwise from the lower left.
template <class T>
__ROSEHIP_DEVICE T gather(descriptor_ref image, float x, float y, int channel) {
  level_ref level = image.levels[0];
  const tap_pair columns = surround(image, level, 0, x), rows = surround(image, level, 1, y);
  words<4> corners;
#pragma unroll
  for (unsigned corner = 0; corner < 4; ++corner) {
    const tap taps[3] = {corner == 1 || corner == 2 ? columns.second : columns.first,
                         corner < 2 ? rows.second : rows.first,
                         {}};
    const words<4> texel = read_at<4>(image, level, taps);
    corners.of[corner] = channel == 0   ? texel.of[0]
                         : channel == 1 ? texel.of[1]
                         : channel == 2 ? texel.of[2]
                                        : texel.of[3];
  }
  return from_words<T>(corners);
}

}  // namespace image
}  // namespace __rosehip
