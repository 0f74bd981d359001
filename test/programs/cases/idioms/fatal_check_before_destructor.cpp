// The destructor of a static object runs after `exit`, and sees the data as the serial loop left it.
// expect: launches>=3
// expect: warning
// warns: exit handlers run next
#include "case.h"
#include <memory>
enum { N = 5000 };
struct Checkpoint {
  const double *field;
  ~Checkpoint() { show("field", field, N); }
};
static std::unique_ptr<Checkpoint> last;
int main() {
  double *u = filled(N, 1);
  u[77] = -8;
  last.reset(new Checkpoint{u});
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    for (int i = 0; i < N; i++)
      u[i] -= 0.5;
    for (int i = 0; i < N; i++) {
      u[i] -= 0.25;
      if (u[i] < -10)
        exit(0);
    }
  }
}
