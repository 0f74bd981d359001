// Vectors in space as values: constructors, operators, copies, pairs, and a temporary declared outside the loop.
// expect: launches>=3
#include "case.h"
#include <cmath>
#include <utility>
#include <vector>
struct Vec {
  double x = 0, y = 0, z = 0;
  Vec() = default;
  Vec(double x, double y, double z) : x(x), y(y), z(z) {}
  Vec &operator+=(const Vec &o) { return x += o.x, y += o.y, z += o.z, *this; }
  friend Vec operator*(double s, Vec v) { return {s * v.x, s * v.y, s * v.z}; }
  Vec operator-(const Vec &o) const { return Vec(x - o.x, y - o.y, z - o.z); }
  double length() const { return std::sqrt(x * x + y * y + z * z); }
};
struct Particle {
  Vec at, speed;
};
static std::pair<double, double> halves(double x) { return {0.25 * x, 0.75 * x}; }
static void push(std::vector<Particle> &all, const Vec &gravity, double dt) {
  Vec force, momentum(1, 2, 3);
#pragma looplift offload
  {
    for (std::size_t i = 0; i < all.size(); ++i) {
      force = gravity;
      for (const Particle &other : all)
        force += 0.001 * (other.at - all[i].at);
      all[i].speed += dt * force;
    }
    for (Particle &p : all) {
      p.at += dt * p.speed;
      momentum += p.speed;
    }
    for (Particle &p : all) {
      const auto [low, high] = halves(p.speed.length());
      auto &[at, speed] = p;
      at.z += low - high + speed.y;
    }
  }
  show("momentum", &momentum.x, 3), show("force", &force.x, 3);
}
int main() {
  std::vector<Particle> all(60);
  fill(&all[0].at.x, 360, 1);
  push(all, {0, 0, -9.8}, 0.01), show("all", &all[0].at.x, 360);
  push(all, all[7].speed, 0.01), show("aliased", &all[0].at.x, 360);
}
