// What texture fetches return: addressing, filtering, formats, layers, cubes and mipmaps.

#include <hip/hip_fp16.h>

#include <random>

#include "images.h"

// An independent model of one axis: the texel that an index means, or -1 for the border.
static int modelled_index(int index, int size, hipTextureAddressMode mode) {
  if (mode == hipAddressModeBorder) return index < 0 || index >= size ? -1 : index;
  if (mode == hipAddressModeClamp) return std::clamp(index, 0, size - 1);
  const int period = mode == hipAddressModeWrap ? size : 2 * size;
  index = (index % period + period) % period;
  return index < size ? index : period - 1 - index;
}

// The value at `at` of a ramp, with `axes` axes.
static double modelled(const hipTextureDesc& sampling, const int (&size)[3], int axes,
                       const float* at) {
  const bool linear = sampling.filterMode == hipFilterModeLinear;
  double sum = 0;
  for (int corner = 0; corner < (linear ? 1 << axes : 1); ++corner) {
    double weight = 1;
    int texel = 0;
    bool is_border = false;
    for (int axis = axes - 1; axis >= 0; --axis) {
      double position = double(at[axis]) * (sampling.normalizedCoords ? size[axis] : 1);
      if (linear) position = std::rint((position - 0.5) * 256) / 256;
      const int second = corner >> axis & 1;
      const double fraction = position - std::floor(position);
      if (linear) weight *= second ? fraction : 1 - fraction;
      hipTextureAddressMode mode = sampling.addressMode[axis];
      if (!sampling.normalizedCoords && mode != hipAddressModeBorder) mode = hipAddressModeClamp;
      const int index = modelled_index(std::floor(position) + second, size[axis], mode);
      is_border |= index < 0;
      texel = texel * size[axis] + index;
    }
    sum += weight * (is_border ? sampling.borderColor[0] : texel);
  }
  return sum;
}

TEST(every_addressing_and_filter_mode_matches_a_model) {
  std::mt19937 random(1);
  constexpr int count = 200;
  Memory coordinates(3 * count);
  for (int trial = 0; trial < 150; ++trial) {
    const int axes = 1 + trial % 3;
    int size[3] = {};
    hipTextureDesc sampling = {};
    for (int axis = 0; axis < axes; ++axis) {
      size[axis] = 1 + random() % 7;
      sampling.addressMode[axis] = hipTextureAddressMode(random() % 4);
    }
    sampling.filterMode = hipTextureFilterMode(random() % 2);
    sampling.normalizedCoords = random() % 4 != 0;
    sampling.borderColor[0] = -50;
    for (int index = 0; index < 3 * count; ++index) {
      const int steps = index % 2 ? 8 : 4096;
      coordinates.data[index] =
          (float(random() % (6 * steps)) / steps - 3) * (sampling.normalizedCoords ? 1 : 3);
    }
    const Array array(make_hipExtent(size[0], size[1], size[2]));
    const Texture texture(array, sampling);
    const auto found = on_device<float>(
        count, [axes, t = texture.object, all = coordinates.data] __device__(int index) {
          const float* at = all + 3 * index;
          return axes == 1   ? tex1D<float>(t, at[0])
                 : axes == 2 ? tex2D<float>(t, at[0], at[1])
                             : tex3D<float>(t, at[0], at[1], at[2]);
        });
    for (int index = 0; index < count; ++index) {
      CHECK(std::abs(found[index] - modelled(sampling, size, axes, coordinates.data + 3 * index)) <
            2e-4);
    }
  }
}

TEST(wild_coordinates_stay_inside_the_array) {
  const Array array(make_hipExtent(3, 3, 0));
  const Memory wild(4);
  std::copy_n(std::begin({NAN, INFINITY, -INFINITY, 3e38f}), 4, wild.data);
  for (int modes = 0; modes < 8; ++modes) {
    hipTextureDesc sampling = {};
    sampling.addressMode[0] = sampling.addressMode[1] = hipTextureAddressMode(modes / 2);
    sampling.filterMode = hipTextureFilterMode(modes % 2);
    sampling.normalizedCoords = 1;
    const Texture texture(array, sampling);
    const auto fetch = [t = texture.object, at = wild.data]
        __device__(int i) { return tex2D<float>(t, at[i % 4], at[i / 4]); };
    for (float value : on_device<float>(16, fetch)) CHECK(value >= 0 && value <= 8);
  }
}

TEST(linear_memory_reads_zero_outside_and_pitched_memory_skips_its_padding) {
  const Memory memory(256);
  const Texture line(memory.linear(40)), plane(memory.pitched(5, 3, 256));
  const hipTextureObject_t l = line.object, p = plane.object;
  expect(FETCHED(tex1Dfetch<float>(l, 9), tex1Dfetch<float>(l, 10), tex1Dfetch<float>(l, -1),
                 tex1D<float>(l, 3.5f), tex2D<float>(p, 4, 2), tex2D<float>(p, 9, 1)),
         {9, 0, 0, 3, 132, 68});
}

// Reads a row of texels of type Stored as Read, through both kinds of fetch.
template <class Read, class Stored>
static std::vector<Read> read_row(const std::vector<Stored>& texels, hipTextureDesc sampling = {},
                                  hipChannelFormatDesc format = hipCreateChannelDesc<Stored>()) {
  const Array array(texels, {texels.size(), 0, 0}, 0, format);
  const Texture texture(array, sampling);
  const int count = texels.size();
  auto found = on_device<Read>(2 * count, [count, t = texture.object] __device__(int index) {
    Read texel;
    index < count ? tex1D(&texel, t, index + 0.5f) : tex1Dfetch(&texel, t, index - count);
    return texel;
  });
  CHECK(std::equal(found.begin(), found.begin() + count, found.begin() + count));
  found.resize(count);
  return found;
}

template <class T>
static void check_round_trip() {
  std::vector<T> texels(7);
  std::mt19937 random(2);
  std::generate_n(reinterpret_cast<unsigned char*>(texels.data()), 7 * sizeof(T), std::ref(random));
  CHECK(read_row<T>(texels) == texels);
}

TEST(integer_texels_come_back_unchanged) {
  check_round_trip<char>();
  check_round_trip<uchar2>();
  check_round_trip<char4>();
  check_round_trip<ushort1>();
  check_round_trip<short4>();
  check_round_trip<int2>();
}

TEST(narrow_texels_are_widened_to_floats) {
  hipTextureDesc normalized = {};
  normalized.readMode = hipReadModeNormalizedFloat;
  CHECK(read_row<float>(std::vector<char>{-128, -127, 0, 127}, normalized) ==
        std::vector<float>{-1, -1, 0, 1});
  CHECK(read_row<float>(std::vector<unsigned char>{51, 255}, normalized) ==
        std::vector<float>{0.2f, 1});
  CHECK(read_row<float>(std::vector<short>{-32767, 1}, normalized) ==
        std::vector<float>{-1, 1 / 32767.0f});
  CHECK(read_row<float>(std::vector<__half>{-1.5f, 1000.0f}, {}, hipCreateChannelDescHalf()) ==
        std::vector<float>{-1.5, 1000});
  // Channels that the format lacks are 0, 0, 0, 1.
  CHECK(read_row<float4>(std::vector<ushort2>{{65535, 13107}}, normalized)[0] ==
        float4(1, 0.2f, 0, 1));
  CHECK(read_row<float4>(std::vector<float>{7})[0] == float4(7, 0, 0, 1));

  normalized.sRGB = 1;
  const float4 colour = read_row<float4>(std::vector<uchar4>{{255, 188, 10, 51}}, normalized)[0];
  CHECK(colour.x == 1 && colour.w == 0.2f);
  CHECK(std::abs(colour.y - 0.5028865f) < 1e-6 && std::abs(colour.z - 0.0030353f) < 1e-6);
}

TEST(gather_gives_one_channel_of_four_texels) {
  const Array array(std::vector<int2>{{0, 10}, {1, 11}, {2, 12}, {3, 13}}, {2, 2, 0},
                    hipArrayTextureGather);
  const Texture texture(array);
  const auto found = on_device<int4>(2, [t = texture.object] __device__(int channel) {
    int4 corners;
    tex2Dgather(&corners, t, 1, 1, channel);
    return corners;
  });
  CHECK(found[0] == int4(2, 3, 1, 0));
  CHECK(found[1] == int4(12, 13, 11, 10));
}

TEST(layers_are_clamped_and_never_blended) {
  const Array lines(make_hipExtent(4, 0, 3), hipArrayLayered),
      planes(make_hipExtent(2, 2, 3), hipArrayLayered);
  hipTextureDesc sampling = {};
  sampling.filterMode = hipFilterModeLinear;
  const Texture of_lines(lines, sampling), of_planes(planes, sampling);
  const hipTextureObject_t l = of_lines.object, p = of_planes.object;
  expect(FETCHED(tex1DLayered<float>(l, 1, 1), tex1DLayered<float>(l, 9, 9),
                 tex2DLayered<float>(p, 1, 1, 2), tex2DLayered<float>(p, 1, 1, -1)),
         {4.5, 11, 9.5, 1.5});
}

TEST(a_direction_picks_a_face_and_a_texel_of_a_cube) {
  const Array cubes(make_hipExtent(2, 2, 12), hipArrayCubemap | hipArrayLayered);
  const Texture texture(cubes);
  const auto found = on_device<float2>(6, [t = texture.object] __device__(int face) {
    const float out = face % 2 ? -2 : 2;
    const float x = face / 2 == 0 ? out : 1, y = face / 2 == 1 ? out : 1,
                z = face / 2 == 2 ? out : 1;
    return float2(texCubemap<float>(t, x, y, z), texCubemapLayered<float>(t, x, y, z, 1));
  });
  const int texel_of_face[6] = {0, 1, 3, 1, 1, 0};
  for (int face = 0; face < 6; ++face) {
    CHECK_EQ(found[face].x, 4 * face + texel_of_face[face]);
    CHECK_EQ(found[face].y, 24 + found[face].x);
  }
}

static hipTextureDesc mipmapped(hipTextureFilterMode between_levels = hipFilterModePoint) {
  hipTextureDesc sampling = {};
  sampling.normalizedCoords = 1;
  sampling.mipmapFilterMode = between_levels;
  return sampling;
}

TEST(levels_are_rounded_blended_biased_and_clamped) {
  const Mipmap mipmap(make_hipExtent(8, 0, 0));
  const auto at_levels = [&](hipTextureDesc sampling, const hipResourceViewDesc* view = nullptr) {
    const Texture texture(mipmap, sampling, view);
    return on_device<float>(4, [t = texture.object]
                            __device__(int i) { return tex1DLod<float>(t, 0.5f, i * 1.25f - 1); });
  };
  using Floats = std::vector<float>;
  CHECK(at_levels(mipmapped()) == Floats{4, 4, 2001, 2001});
  CHECK(at_levels(mipmapped(hipFilterModeLinear)) == Floats{4, 253.5, 1501.5, 2001});
  hipTextureDesc sampling = mipmapped();
  sampling.mipmapLevelBias = 0.5f;
  CHECK(at_levels(sampling) == Floats{4, 1002, 2001, 2001});
  sampling.minMipmapLevelClamp = sampling.maxMipmapLevelClamp = 1;
  CHECK(at_levels(sampling) == Floats{1002, 1002, 1002, 1002});
  hipResourceViewDesc view = {};
  view.firstMipmapLevel = 1;
  CHECK(at_levels(mipmapped(), &view) == Floats{1002, 1002, 2001, 2001});
}

// Steps of a quarter of the image span two texels of eight, which calls for level 1.
TEST(every_shape_has_lod_and_grad_forms) {
  const Mipmap lines(make_hipExtent(8, 0, 2), hipArrayLayered),
      planes(make_hipExtent(8, 8, 2), hipArrayLayered);
  const Mipmap volume(make_hipExtent(8, 8, 8)),
      cubes(make_hipExtent(8, 8, 12), hipArrayLayered | hipArrayCubemap);
  const Texture of_lines(lines, mipmapped()), of_planes(planes, mipmapped());
  const Texture of_volume(volume, mipmapped()), of_cubes(cubes, mipmapped());
  const hipTextureObject_t l = of_lines.object, p = of_planes.object, v = of_volume.object,
                           c = of_cubes.object;
  expect(FETCHED(tex1DGrad<float>(l, 0.5f, 0.25f, 0), tex1DLayeredLod<float>(l, 0.5f, 1, 2),
                 tex1DLayeredGrad<float>(l, 0.5f, 1, 0, 0.25f)),
         {1002, 2003, 1006});
  const float2 none(0, 0), down(0, 0.25f);
  expect(FETCHED(tex2DLod<float>(p, 0, 0.5f, 2), tex2DGrad<float>(p, 0, 0.5f, none, down),
                 tex2DLayeredLod<float>(p, 0, 0.5f, 1, 2),
                 tex2DLayeredGrad<float>(p, 0, 0.5f, 1, down, none)),
         {2002, 1008, 2006, 1024});
  const float4 still(0), deeper(0, 0, 0.25f, 0), turned(0, 0, 0.5f, 0);
  expect(FETCHED(tex3DLod<float>(v, 0, 0, 0.5f, 2), tex3DGrad<float>(v, 0, 0, 0.5f, deeper, still)),
         {2004, 1032});
  expect(
      FETCHED(texCubemapLod<float>(c, 1, 0, 0, 2), texCubemapGrad<float>(c, 1, 0, 0, turned, still),
              texCubemapLayeredLod<float>(c, 1, 0, 0, 1, 2),
              texCubemapLayeredGrad<float>(c, 1, 0, 0, 1, still, turned)),
      {2003, 1010, 2027, 1106});
}

TEST(a_view_changes_the_format_and_the_layers) {
  const Array array(std::vector<unsigned>{0x04030201, 0x08070605, 0x0c0b0a09}, {1, 0, 3},
                    hipArrayLayered);
  hipResourceViewDesc view = {};
  view.format = hipResViewFormatUnsignedChar4;
  view.firstLayer = view.lastLayer = 1;
  const Texture texture(array, {}, &view);
  const hipTextureObject_t t = texture.object;
  expect(FETCHED(tex1DLayered<uchar4>(t, 0, 0).y, tex1DLayered<uchar4>(t, 0, 1).w), {6, 8});
}
