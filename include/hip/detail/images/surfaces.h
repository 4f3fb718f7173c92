// Reading and writing surfaces. Texels are not converted, and x counts bytes.
#pragma once

#include <hip/detail/images/descriptor.h>
#include <hip/surface_types.h>

namespace __rosehip {
namespace image {

template <class T>
struct cell {
  T* address;
  bool is_usable;
};

template <class T>
__ROSEHIP_DEVICE cell<T> find_cell(hipSurfaceObject_t surface, int mode, int x, int y = 0,
                                   int slice = 0) {
  descriptor_ref image = describe(surface);
  level_ref level = image.levels[0];
  const int columns = level.size[0] * image.texel_bytes / sizeof(T);
  int column = x >> __builtin_ctz(sizeof(T));
  if (mode == hipBoundaryModeClamp) {
    column = bound(column, 0, columns - 1);
    y = bound(y, 0, level.size[1] - 1);
    slice = bound(slice, 0, level.size[2] - 1);
  }
  const unsigned rows = level.size[1], slices = level.size[2];
  const bool is_inside =
      (unsigned(column) < unsigned(columns)) & (unsigned(y) < rows) & (unsigned(slice) < slices);
  if (mode == hipBoundaryModeTrap && !is_inside) __builtin_trap();
  return {(T*)row_of(level, y, slice) + column, is_inside};
}

template <class T>
__ROSEHIP_DEVICE T read(cell<T> cell) {
  return cell.is_usable ? *cell.address : T();
}

template <class T>
__ROSEHIP_DEVICE void write(cell<T> cell, T value) {
  if (cell.is_usable) *cell.address = value;
}

}  // namespace image
}  // namespace __rosehip

#define __ROSEHIP_LIST(...) __VA_ARGS__

#define __ROSEHIP_SURFACE(Name, Mode, parameters, ...)                                            \
  template <class T, __rosehip::image::if_texel<T> = 0>                                           \
  __ROSEHIP_DEVICE T surf##Name##read(hipSurfaceObject_t surface, __ROSEHIP_LIST parameters,      \
                                      Mode mode = hipBoundaryModeZero) {                          \
    return __rosehip::image::read(__rosehip::image::find_cell<T>(surface, mode, __VA_ARGS__));    \
  }                                                                                               \
  template <class T, __rosehip::image::if_texel<T> = 0>                                           \
  __ROSEHIP_DEVICE void surf##Name##read(T* result, hipSurfaceObject_t surface,                   \
                                         __ROSEHIP_LIST parameters,                               \
                                         Mode mode = hipBoundaryModeZero) {                       \
    *result = __rosehip::image::read(__rosehip::image::find_cell<T>(surface, mode, __VA_ARGS__)); \
  }                                                                                               \
  template <class T, __rosehip::image::if_texel<T> = 0>                                           \
  __ROSEHIP_DEVICE void surf##Name##write(T value, hipSurfaceObject_t surface,                    \
                                          __ROSEHIP_LIST parameters,                              \
                                          Mode mode = hipBoundaryModeZero) {                      \
    __rosehip::image::write(__rosehip::image::find_cell<T>(surface, mode, __VA_ARGS__), value);   \
  }

__ROSEHIP_SURFACE(1D, int, (int x), x)
__ROSEHIP_SURFACE(1DLayered, int, (int x, int layer), x, 0, layer)
__ROSEHIP_SURFACE(2D, int, (int x, int y), x, y)
__ROSEHIP_SURFACE(2DLayered, int, (int x, int y, int layer), x, y, layer)
__ROSEHIP_SURFACE(3D, int, (int x, int y, int z), x, y, z)
__ROSEHIP_SURFACE(Cubemap, int, (int x, int y, int face), x, y, face)
// AMD's form, and CUDA's, which counts faces through all the layers.
__ROSEHIP_SURFACE(CubemapLayered, hipSurfaceBoundaryMode, (int x, int y, int face, int layer), x, y,
                  6 * layer + face)
__ROSEHIP_SURFACE(CubemapLayered, hipSurfaceBoundaryMode, (int x, int y, int layer_face), x, y,
                  layer_face)

#undef __ROSEHIP_SURFACE
#undef __ROSEHIP_LIST
