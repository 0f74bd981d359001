// Whether offloading gains more than its launches and copies cost.
#ifndef LOOPLIFT_DATA_PROFITABILITY_H
#define LOOPLIFT_DATA_PROFITABILITY_H

#include "looplift/IR/Expr.h"
#include <map>

namespace looplift {

/// A sum of products, each with a coefficient. It may overflow any integer.
using Amount = std::map<std::vector<Expr>, double>;

/// Its value if every size that is not a constant is large.
double atLargeSizes(const Amount &Sum);
/// As a C expression of type double.
std::string toC(const Amount &Sum);

/// In units of one access to an array by the serial program.
struct Prices {
  int Launch = 0;
  double Byte = 0;
  /// The device is the host's own cores.
  bool SharesCores = false;
};

struct SizeTest {
  Amount Accesses, Launches, Bytes;
  /// Bytes, counted in elements.
  Amount Elements;
  Prices Costs;
  /// A host loop launches its kernels.
  bool Repeats = false;
  /// A pragma asks for it, so it fails only where threads are sure to lose.
  bool IsAsked = false;

  bool passesAtLargeSizes() const;
  /// Whether it is known to pass without running the program.
  bool alwaysPasses() const;
};

} // namespace looplift

#endif
