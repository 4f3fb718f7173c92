KERNEL(nearest_centre, GLOBAL const float* features, GLOBAL const float* centres,
       GLOBAL int* nearest, int dimensions, int clusters, int n) {
  Index i = GLOBAL_X;
  if (i >= n) return;
  float least = INFINITY;
  int best = 0;
  for (int cluster = 0; cluster < clusters; cluster++) {
    float distance = 0.0f;
    for (Index d = 0; d < dimensions; d++) {
      float difference = features[d * n + i] - centres[cluster * dimensions + d];
      distance += difference * difference;
    }
    if (distance < least) {
      least = distance;
      best = cluster;
    }
  }
  nearest[i] = best;
}
