KERNEL(haversine_double, GLOBAL const double* latitude, GLOBAL const double* longitude,
       GLOBAL double* distance, int n) {
  Index i = GLOBAL_X;
  if (i >= n) return;
  double north = sin(0.5 * (latitude[i] - 0.9)), east = sin(0.5 * (longitude[i] - 0.1));
  distance[i] = 12742.0 * asin(sqrt(north * north + cos(0.9) * cos(latitude[i]) * east * east));
}
