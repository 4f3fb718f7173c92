// Texture descriptions, and the template with which a program declares a texture reference.
#pragma once

#include <hip/api/resource_types.h>
#include <hip/channel_descriptor.h>

#ifdef __cplusplus
// Makes clang give each such variable a twin on the device, and register the pair.
#ifdef __HIP__
#define __HIP_TEXTURE_ATTRIB __attribute__((device_builtin_texture_type))
#else
#define __HIP_TEXTURE_ATTRIB
#endif

template <class T, int Shape = hipTextureType1D, hipTextureReadMode Mode = hipReadModeElementType>
struct __HIP_TEXTURE_ATTRIB texture : textureReference {
  texture(int normalize = 0, hipTextureFilterMode filter = hipFilterModePoint,
          hipTextureAddressMode addressing = hipAddressModeClamp,
          hipChannelFormatDesc element = hipCreateChannelDesc<T>())
      : textureReference() {
    normalized = normalize;
    readMode = Mode;
    filterMode = filter;
    for (hipTextureAddressMode& axis : addressMode) axis = addressing;
    channelDesc = element;
  }
};
#endif
