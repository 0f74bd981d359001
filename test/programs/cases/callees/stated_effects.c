// What is stated of a function that cannot be seen into is all that moves for it.
// expect: launches>=10 to_device<=6000*8+10*4*8 from_device<=6000*8+10*20*8
#include "case.h"
static void sample(const double *p, int count, double *mark) {
  show("sample", p, count);
  for (int i = 0; i < 4; i++)
    mark[i] += p[i];
}
#pragma looplift effects reads(p[0:count]) writes(mark[0:4])
void (*volatile hook)(const double *p, int count, double *mark) = sample;
double *u;
int main(void) {
  u = filled(6000, 1);
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    for (int i = 0; i < 6000; i++)
      u[i] = 0.5 * u[i] + 1;
    hook(u + 100 * t, 16, u + 5000);
  }
  show("u", u, 6000);
}
