// A clause that names nothing in scope.
// expect: error
void scale(int n, double *a) {
#pragma looplift offload scratch(work)
  for (int i = 0; i < n; i++)
    a[i] *= 2;
}
