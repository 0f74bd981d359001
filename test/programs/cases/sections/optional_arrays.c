// Arrays that are null unless a flag, or the pointer itself, says otherwise.
// expect: launches>=4
#include "case.h"
static void update(int n, double *u, int forced, const double *force, double *history, const double *mask) {
#pragma looplift offload
  {
    for (int i = 1; i < n; i++) {
      if (forced)
        u[i] += force[i];
      u[i] *= mask ? mask[i - 1] : 0.5;
    }
    if (history != NULL)
      for (int i = 1; i < n; i++)
        history[i] = u[i];
  }
}
int main(void) {
  double *u = filled(3000, 1), *force = filled(3000, 2), *history = filled(3000, 3), *mask = filled(3000, 4);
  update(3000, u, 0, NULL, NULL, NULL), show("plain", u, 3000);
  update(3000, u, 1, force, NULL, NULL), show("forced", u, 3000);
  update(3000, u, 0, NULL, history, mask), show("masked", u, 3000), show("history", history, 3000);
}
