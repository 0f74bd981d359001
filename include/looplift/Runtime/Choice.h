// From stored results to the configuration that a translation gets.
#ifndef LOOPLIFT_RUNTIME_CHOICE_H
#define LOOPLIFT_RUNTIME_CHOICE_H

#include "looplift/Runtime/Database.h"

namespace looplift::tuning {

struct SizeRange {
  Config Use;
  /// It is for fewer iterations than this; 0 in the last range.
  double Below = 0;
  friend bool operator==(const SizeRange &, const SizeRange &) = default;
};

struct Choice {
  /// Smallest sizes first. Empty if the kernel keeps its default.
  std::vector<SizeRange> Ranges;
  /// What launch sizes are in terms of.
  long Processors = 0;
  /// The results are from other devices of the same kind.
  bool IsBorrowed = false;
  /// If there are only results that no longer apply: why not.
  std::string WhyStale = {};
};

/// \p For need not be in \p From. \p Current holds the codes of all kernels of
/// the same source file, whose entries are not stale.
Choice choose(const Database &From, const KernelInfo &Kernel, const Device &For,
              const std::vector<std::string> &Current = {});

/// The target to translate for if none is named: that of this machine if it has
/// results, or else the one with the most. Empty if there are none.
std::string likelyTarget(const Database &From);

} // namespace looplift::tuning

#endif
