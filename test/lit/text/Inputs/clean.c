/* MARK before */
void smooth(int steps, int n, double *a, double *b) {
#pragma looplift offload scratch(b) threads(64)
  for (int t = 0; t < steps; t++) {
    // MARK between
    for (int i = 1; i < n - 1; i++)
      b[i] = a[i - 1] + a[i + 1]; /* MARK inside */
    a[0] = t;
    for (int i = 1; i < n - 1; i++)
      a[i] = b[i] / 2;
  }
}
/* MARK after */
