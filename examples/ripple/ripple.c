// Ripples on a pond with a rock in it. It has no pragma: docs/porting.md takes
// it to a device.
#include <stdio.h>
#include <stdlib.h>

static void drop(int n, double *height, double *depth) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      const double x = (double)i / n - 0.3, y = (double)j / n - 0.5;
      height[i * n + j] = 1 / (1 + 400 * (x * x + y * y));
      depth[i * n + j] = abs(2 * i - n) + abs(2 * j - n) < n / 8 ? 0 : 0.2;
    }
}

static void advance(int n, const double *depth, const double *now,
                    double *old) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      const int at = i * n + j;
      old[at] = 2 * now[at] - old[at] +
                depth[at] * (now[at - n] + now[at + n] + now[at - 1] +
                             now[at + 1] - 4 * now[at]);
    }
}

static int calmest(int n, const double *height) {
  int longest = 0, length = 0;
  for (int at = 0; at < n * n; at++) {
    length = height[at] < 0.01 ? length + 1 : 0;
    if (length > longest)
      longest = length;
  }
  return longest;
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 1500, steps = 400;
  if (n < 3 || n > 20000)
    return 2;
  double *now = malloc(sizeof *now * n * n), *old = malloc(sizeof *old * n * n);
  double *depth = malloc(sizeof *depth * n * n);
  drop(n, now, depth);
  drop(n, old, depth);

  for (int t = 1; t <= steps; t++) {
    advance(n, depth, now, old);
    double *newest = old;
    old = now;
    now = newest;
    const int calm = calmest(n, now);
    if (t % 200 == 0)
      printf("step %d: %d calm cells in a row\n", t, calm);
  }
  printf("height at the drop: %.9f\n", now[n * 3 / 10 * n + n / 2]);
  free(now), free(old), free(depth);
}
