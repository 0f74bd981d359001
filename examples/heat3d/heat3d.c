// A hot ball cools inside a cube whose walls stay at room temperature. The heat
// equation is solved with explicit finite differences.
//
// Usage: heat3d [SIZE [STEPS]]

#include <stdio.h>
#include <stdlib.h>

static const double room_temperature = 20.0;
static const double ball_temperature = 100.0;

// Diffusivity * dt / dx^2. The scheme is stable up to 1/6.
static const double fourier_number = 0.15;

static void set_initial_state(int n, double u[n][n][n]) {
  double centre = (n - 1) / 2.0, radius = n / 8.0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) {
        double x = i - centre, y = j - centre, z = k - centre;
        int in_ball = x * x + y * y + z * z <= radius * radius;
        u[i][j][k] = in_ball ? ball_temperature : room_temperature;
      }
}

// Takes `steps` time steps. The two grids trade places after each one, so the
// result is in `u` after an even number and in `next` after an odd number.
static void diffuse(int n, int steps, double r, double u[n][n][n],
                    double next[n][n][n]) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        for (int k = 1; k < n - 1; k++)
          next[i][j][k] =
              (1 - 6 * r) * u[i][j][k] +
              r * (u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k] +
                   u[i][j + 1][k] + u[i][j][k - 1] + u[i][j][k + 1]);

    double(*old)[n][n] = u;
    u = next;
    next = old;
  }
}

static void print_summary(int n, double u[n][n][n]) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        sum += u[i][j][k];
  printf("mean temperature: %.6f\n", sum / n / n / n);

  printf("from the centre to a wall:\n");
  for (int k = n / 2; k < n; k += n / 16 + 1)
    printf("  cell %4d: %10.6f\n", k, u[n / 2][n / 2][k]);
}

static int parse_argument(const char *name, const char *text, int min,
                          int max) {
  char *end;
  long value = strtol(text, &end, 10);
  if (end == text || *end != '\0' || value < min || value > max) {
    fprintf(stderr, "heat3d: %s must be an integer from %d to %d, not '%s'\n",
            name, min, max, text);
    exit(2);
  }
  return (int)value;
}

int main(int argc, char **argv) {
  if (argc > 3) {
    fprintf(stderr, "usage: heat3d [SIZE [STEPS]]\n");
    return 2;
  }
  int n = argc > 1 ? parse_argument("SIZE", argv[1], 3, 2000) : 120;
  int steps = argc > 2 ? parse_argument("STEPS", argv[2], 0, 100000000) : 600;

  double(*even)[n][n] = malloc(n * sizeof *even);
  double(*odd)[n][n] = malloc(n * sizeof *odd);
  if (!even || !odd) {
    fprintf(stderr, "heat3d: not enough memory for two grids of %d^3\n", n);
    free(even);
    free(odd);
    return 1;
  }
  set_initial_state(n, even);
  set_initial_state(n, odd);

  diffuse(n, steps, fourier_number, even, odd);

  printf("%d x %d x %d cells after %d steps\n", n, n, n, steps);
  print_summary(n, steps % 2 == 0 ? even : odd);
  free(even);
  free(odd);
  return 0;
}
