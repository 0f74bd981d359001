// Lambdas that are copied or held by other lambdas, one whose capture is hidden, and a global reference.
// expect: warning launches>=3
// warns: uses the global variable 'rate'
#include "case.h"
#include <vector>
static struct {
  double rate;
} settings;
static double &rate = settings.rate;
static double slowed(double x) { return x * rate; }
int main() {
  std::vector<double> a(50), b(50);
  fill(a.data(), 50, 1);
  double k = 2;
  const auto scaled = [&](int i) { return a[i] * k; };
  const auto more = [=](int i) { return scaled(i) + k; };
  const auto copy = scaled;
  k = 9, rate = 0.5;
#pragma looplift offload
  for (int i = 0; i < 50; ++i)
    b[i] += more(i);
#pragma looplift offload
  for (int i = 0; i < 50; ++i)
    b[i] += copy(i) + scaled(1);
#pragma looplift offload
  for (int k = 0; k < 50; ++k)
    b[k] += scaled(k);
#pragma looplift offload
  for (int i = 0; i < 50; ++i)
    b[i] += rate;
#pragma looplift offload
  for (int i = 0; i < 50; ++i)
    b[i] = slowed(b[i]);
  show("b", b.data(), 50);
}
