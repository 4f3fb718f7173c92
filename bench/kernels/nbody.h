KERNEL(nbody, GLOBAL const float4* bodies, GLOBAL float4* accelerations, int n) {
  __shared__ float4 tile[128];
  float4 me = bodies[GLOBAL_X];
  float ax = 0.0f, ay = 0.0f, az = 0.0f;
  for (Index start = 0; start < n; start += blockDim.x) {
    tile[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
    for (Index j = 0; j < blockDim.x; j++) {
      float dx = tile[j].x - me.x, dy = tile[j].y - me.y, dz = tile[j].z - me.z;
      float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
      float pull = tile[j].w * inverse * inverse * inverse;
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    __syncthreads();
  }
  accelerations[GLOBAL_X] = make_float4(ax, ay, az, 0.0f);
}
