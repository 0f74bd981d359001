// An unknown call cannot reach a local vector, so that stays on the device.
// expect: launches>=10 to_device<=12*3000*8 from_device<=12*3000*8
#include "case.h"
#include <vector>
static double *watched;
static void nudge(int t) { watched[t] += 1; }
void (*volatile hook)(int) = nudge;
int main() {
  std::vector<double> own(3000, 1);
  double *a = watched = filled(3000, 1);
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    for (int i = 0; i < 3000; i++)
      own[i] += a[i] *= 0.9;
    hook(t);
    printf("%.15g\n", own[t]);
  }
  show("a", a, 3000), show("own", own.data(), 3000);
}
