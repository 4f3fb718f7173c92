// The texture fetches. Each takes an object, an object and a pointer for the result, or a
// reference.
#pragma once

#include <hip/detail/images/sampler.h>
#include <hip/texture_types.h>

namespace __rosehip {
namespace image {

template <class T, hipTextureReadMode Mode>
struct read_through {
  typedef T type;
};
template <class T>
struct read_through<T, hipReadModeNormalizedFloat> {
  typedef typename texel_type<T>::normalized type;
};
template <class T, hipTextureReadMode Mode>
using read_type = enable_if<texel_type<T>::is_valid, typename read_through<T, Mode>::type>;

// The shapes of texture. Each turns the arguments of its fetches into a place, and its gradients
// into a level of detail.
struct line {
  descriptor_ref image;
  __ROSEHIP_DEVICE place<1> locate(float x, int layer) const {
    return in_layer<1>(image, {{x}}, layer);
  }
  __ROSEHIP_DEVICE place<1> locate(float x) const { return {{{x}}, 0}; }
  __ROSEHIP_DEVICE float detail(float dx, float dy, float, int = 0) const {
    return detail_of<1>(image, {{dx}}, {{dy}});
  }
};

struct plane {
  descriptor_ref image;
  __ROSEHIP_DEVICE place<2> locate(float x, float y, int layer) const {
    return in_layer<2>(image, {{x, y}}, layer);
  }
  __ROSEHIP_DEVICE place<2> locate(float x, float y) const { return {{{x, y}}, 0}; }
  __ROSEHIP_DEVICE float detail(float2 dx, float2 dy, float, float, int = 0) const {
    return detail_of<2>(image, {{dx.x, dx.y}}, {{dy.x, dy.y}});
  }
};

struct volume {
  descriptor_ref image;
  __ROSEHIP_DEVICE place<3> locate(float x, float y, float z) const { return {{{x, y, z}}, 0}; }
  __ROSEHIP_DEVICE float detail(float4 dx, float4 dy, float, float, float) const {
    return detail_of<3>(image, {{dx.x, dx.y, dx.z}}, {{dy.x, dy.y, dy.z}});
  }
};

struct cube {
  descriptor_ref image;
  __ROSEHIP_DEVICE place<2> locate(float x, float y, float z, int layer = 0) const {
    return on_cube(image, {{x, y, z}}, layer);
  }
  __ROSEHIP_DEVICE float detail(float4 dx, float4 dy, float x, float y, float z, int = 0) const {
    return detail_of(image, step_on_cube({{x, y, z}}, dx), step_on_cube({{x, y, z}}, dy));
  }
};

}  // namespace image
}  // namespace __rosehip

#define __ROSEHIP_LIST(...) __VA_ARGS__

// The last argument is a call, which sees the descriptor as `image`.
#define __ROSEHIP_FETCH(name, Shape, parameters, arguments, ...)                                \
  template <class T, __rosehip::image::if_texel<T> = 0>                                         \
  __ROSEHIP_DEVICE T name(hipTextureObject_t object, __ROSEHIP_LIST parameters) {               \
    __rosehip::image::descriptor_ref image = __rosehip::image::describe(object);                \
    return __rosehip::image::__VA_ARGS__;                                                       \
  }                                                                                             \
  template <class T, __rosehip::image::if_texel<T> = 0>                                         \
  __ROSEHIP_DEVICE void name(T* result, hipTextureObject_t object, __ROSEHIP_LIST parameters) { \
    *result = name<T>(object, __ROSEHIP_LIST arguments);                                        \
  }                                                                                             \
  template <class T, hipTextureReadMode Mode>                                                   \
  __ROSEHIP_DEVICE __rosehip::image::read_type<T, Mode> name(                                   \
      const texture<T, Shape, Mode>& reference, __ROSEHIP_LIST parameters) {                    \
    return name<__rosehip::image::read_type<T, Mode>>(reference.textureObject,                  \
                                                      __ROSEHIP_LIST arguments);                \
  }

// The plain, Lod and Grad fetches of one shape.
#define __ROSEHIP_FETCHES(Name, shape, Gradient, parameters, ...)                                 \
  __ROSEHIP_FETCH(tex##Name, hipTextureType##Name, parameters, (__VA_ARGS__),                     \
                  sample<T>(image, __rosehip::image::shape{image}.locate(__VA_ARGS__)))           \
  __ROSEHIP_FETCH(tex##Name##Lod, hipTextureType##Name, (__ROSEHIP_LIST parameters, float level), \
                  (__VA_ARGS__, level),                                                           \
                  sample<T>(image, __rosehip::image::shape{image}.locate(__VA_ARGS__), level))    \
  __ROSEHIP_FETCH(tex##Name##Grad, hipTextureType##Name,                                          \
                  (__ROSEHIP_LIST parameters, Gradient dx, Gradient dy), (__VA_ARGS__, dx, dy),   \
                  sample<T>(image, __rosehip::image::shape{image}.locate(__VA_ARGS__),            \
                            __rosehip::image::shape{image}.detail(dx, dy, __VA_ARGS__)))

__ROSEHIP_FETCH(tex1Dfetch, hipTextureType1D, (int x), (x), fetch<T>(image, x))
__ROSEHIP_FETCHES(1D, line, float, (float x), x)
__ROSEHIP_FETCHES(1DLayered, line, float, (float x, int layer), x, layer)
__ROSEHIP_FETCHES(2D, plane, float2, (float x, float y), x, y)
__ROSEHIP_FETCHES(2DLayered, plane, float2, (float x, float y, int layer), x, y, layer)
__ROSEHIP_FETCHES(3D, volume, float4, (float x, float y, float z), x, y, z)
__ROSEHIP_FETCHES(Cubemap, cube, float4, (float x, float y, float z), x, y, z)
__ROSEHIP_FETCHES(CubemapLayered, cube, float4, (float x, float y, float z, int layer), x, y, z,
                  layer)

#undef __ROSEHIP_FETCHES
#undef __ROSEHIP_FETCH
#undef __ROSEHIP_LIST

template <class T, __rosehip::image::if_texel<T> = 0>
__ROSEHIP_DEVICE T tex2Dgather(hipTextureObject_t object, float x, float y, int channel = 0) {
  return __rosehip::image::gather<T>(__rosehip::image::describe(object), x, y, channel);
}

template <class T, __rosehip::image::if_texel<T> = 0>
__ROSEHIP_DEVICE void tex2Dgather(T* result, hipTextureObject_t object, float x, float y,
                                  int channel = 0) {
  *result = tex2Dgather<T>(object, x, y, channel);
}

template <class T, hipTextureReadMode Mode,
          class Result =
              typename __rosehip::image::texel_type<__rosehip::image::read_type<T, Mode>>::gathered>
__ROSEHIP_DEVICE Result tex2Dgather(const texture<T, hipTextureType2D, Mode>& reference, float x,
                                    float y, int channel = 0) {
  return tex2Dgather<Result>(reference.textureObject, x, y, channel);
}
