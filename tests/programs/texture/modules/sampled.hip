#include <hip/hip_runtime.h>

texture<float, hipTextureType2D> picture;
__device__ float not_a_texture;

extern "C" __global__ void sample(float* result, float x, float y, float level) {
  *result = tex2DLod(picture, x, y, level);
}
