// Sources, probes and corners between queued sweeps, with targets that end early.
// expect: launches>=13
#include "case.h"
#include <stdexcept>
#include <vector>

const int N = 48, Steps = 14;

struct Field {
  std::vector<float> now, next;
  float gain = 0.25f;

  Field() : now(N * N, 1.0f), next(N * N, 2.0f) {}
  __attribute__((noinline)) void sweep() {
    for (int i = 0; i < N; i++)
      for (int j = 1; j < N - 1; j++)
        next[i * N + j] = gain * (now[(i + 1) % N * N + j] + now[(i + N - 1) % N * N + j] +
                                  now[i * N + j - 1] + now[i * N + j + 1]);
    now.swap(next);
    gain += 0.001f;
  }
};

static void look(const float *u, float *where) { *where = u[N + 5]; }

static float glance(const float *u, int t) {
  float few[4] = {0, 0, 0, 0};
  float *p = few;
  p[2] = u[3 * N + 3];
  return t % 2 ? p[2] : 0;
}

int main() {
  Field f;
  std::vector<float> trace(Steps);
  double sum = 0;
  try {
#pragma looplift offload
    for (int t = 0; t < Steps; t++) {
      f.sweep();
      f.now[N * N / 2 + 7] += 0.5 * t;
      f.now[0] = f.now[N * N - 2];
      f.now[N + 1] *= 1.5f;
      trace[t] = f.now[N * N / 2 + 8];
      if (t % 5 == 3) {
        float one;
        look(f.now.data(), &one);
        sum += one + glance(f.now.data(), t);
      }
      if (t == Steps - 2)
        throw std::runtime_error("early");
    }
  } catch (const std::exception &) {
    for (int i = 0; i < N * N; i++)
      sum += f.now[i] * (i % 7);
  }
  for (float value : trace)
    printf("%.5g\n", value);
  printf("%.5g\n", sum);
}
