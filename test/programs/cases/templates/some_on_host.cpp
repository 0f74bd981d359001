// One instantiation is parallel, one carries a dependence, and one cannot run on a device at all.
// expect: warning launches>=1
// warns: in the instantiation with T = double, Shift = 1
#include "case.h"
#include <string>
#include <vector>
template <class T, int Shift> void accumulate(std::vector<T> &v, const T &more) {
#pragma looplift offload
  for (std::size_t i = 1; i < v.size(); ++i)
    v[i] = v[i - Shift] + more;
}
int main() {
  std::vector<double> v(100);
  std::vector<std::string> words(3, "a");
  fill(v.data(), 100, 1);
  accumulate<double, 0>(v, 1.5), accumulate<double, 1>(v, 0.5), accumulate<std::string, 0>(words, "b");
  show("v", v.data(), 100), puts(words[2].c_str());
}
