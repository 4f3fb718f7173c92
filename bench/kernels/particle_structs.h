typedef struct {
  float x, y, z, vx, vy, vz;
} Particle;

KERNEL(particle_structs, GLOBAL Particle* particles, float dt, int n) {
  Index i = GLOBAL_X;
  if (i >= n) return;
  Particle p = particles[i];
  p.vz -= 9.8f * dt;
  p.x += p.vx * dt;
  p.y += p.vy * dt;
  p.z += p.vz * dt;
  particles[i] = p;
}
