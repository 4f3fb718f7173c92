KERNEL(softmax_rows, GLOBAL const float* in, GLOBAL float* out, int columns) {
  __shared__ float partial[128];
  Index tid = threadIdx.x;
  in += blockIdx.x * columns;
  out += blockIdx.x * columns;

  float largest = -INFINITY;
  for (Index i = tid; i < columns; i += blockDim.x) largest = fmaxf(largest, in[i]);
  partial[tid] = largest;
  __syncthreads();
  for (Index stride = blockDim.x / 2; stride > 0; stride >>= 1) {
    if (tid < stride) partial[tid] = fmaxf(partial[tid], partial[tid + stride]);
    __syncthreads();
  }
  largest = partial[0];
  __syncthreads();

  float sum = 0.0f;
  for (Index i = tid; i < columns; i += blockDim.x) {
    out[i] = expf(in[i] - largest);
    sum += out[i];
  }
  partial[tid] = sum;
  __syncthreads();
  for (Index stride = blockDim.x / 2; stride > 0; stride >>= 1) {
    if (tid < stride) partial[tid] += partial[tid + stride];
    __syncthreads();
  }
  for (Index i = tid; i < columns; i += blockDim.x) out[i] /= partial[0];
}
