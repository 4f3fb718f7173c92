// Abramowitz and Stegun's formula 26.2.17.
__device__ float normal_cdf(float d) {
  float t = 1.0f / (1.0f + 0.2316419f * fabsf(d));
  float series = 1.781477937f + t * (-1.821255978f + t * 1.330274429f);
  series = t * (0.31938153f + t * (-0.356563782f + t * series));
  float tail = 0.39894228f * expf(-0.5f * d * d) * series;
  return d > 0.0f ? 1.0f - tail : tail;
}

KERNEL(black_scholes, GLOBAL const float* price, GLOBAL const float* strike,
       GLOBAL const float* years, GLOBAL float* call, float rate, float volatility, int n) {
  Index i = GLOBAL_X;
  if (i >= n) return;
  float spread = volatility * sqrtf(years[i]);
  float drift = (rate + 0.5f * volatility * volatility) * years[i];
  float d = (logf(price[i] / strike[i]) + drift) / spread;
  call[i] = price[i] * normal_cdf(d) - strike[i] * expf(-rate * years[i]) * normal_cdf(d - spread);
}
