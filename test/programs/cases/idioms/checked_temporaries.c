// Each step allocates a temporary, fills it in a loop with an error check, and frees it through a helper.
// expect: launches>=20 to_device<=3000*8 from_device<=3000*8
#include "case.h"
static double *allocate(size_t count) { return malloc(count * sizeof(double)); }
static void release(double **block) {
  if (*block != NULL) {
    free(*block);
    *block = NULL;
  }
}
static void step(int n, double *volume) {
  double *corners = allocate(4 * n);
  for (int i = 0; i < n; i++) {
    for (int c = 0; c < 4; c++)
      corners[4 * i + c] = volume[i] + c;
    if (volume[i] < -1e9)
      exit(3);
  }
  for (int i = 0; i < n; i++)
    volume[i] = 0.25 * (corners[4 * i] + corners[4 * i + 3]);
  release(&corners);
}
int main(void) {
  double *volume = filled(3000, 1);
#pragma looplift offload
  for (int t = 0; t < 10; t++)
    step(3000, volume);
  show("volume", volume, 3000);
}
