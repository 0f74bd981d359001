// The subscripts of an access, dimension by dimension, in terms of the counters
// of a nest.
#ifndef LOOPLIFT_ANALYSIS_SUBSCRIPTS_H
#define LOOPLIFT_ANALYSIS_SUBSCRIPTS_H

#include "looplift/Analysis/Solver.h"
#include "looplift/IR/Stmt.h"

namespace looplift {

/// Where When holds, an index may be Slope times the counter of one loop, plus
/// any of Offsets. A periodic edge has two of these.
struct IndexCase {
  Expr When = 1;
  /// The position of that loop in the nest. It means nothing without a slope.
  unsigned Loop = 0;
  int64_t Slope = 0;
  Interval Offsets = {};
  friend bool operator==(const IndexCase &, const IndexCase &) = default;
};

/// One dimension of an access, whose element is the sum of Index * Stride.
struct Subscript {
  Expr Stride, Index;
  std::vector<IndexCase> Cases = {};
  /// All values of Index, if the cases alone would give more.
  std::optional<Interval> Values = {};

  bool moves() const {
    return llvm::any_of(Cases, [](const IndexCase &C) { return C.Slope != 0; });
  }
};

struct NestSubscripts {
  /// For each access, outermost first. None if it may be anywhere.
  std::vector<std::vector<Subscript>> Each;
  /// They hold where these do.
  std::vector<Expr> Requires;
};

/// Those of \p Accesses in the nest \p Whole, for some of its \p Loops.
NestSubscripts findSubscripts(const Stmt &Whole,
                              llvm::ArrayRef<const Stmt *> Loops,
                              llvm::ArrayRef<const Stmt *> Accesses, Solver &S);

/// Whether each iteration of \p Loops, in the nest \p Whole, runs \p At once.
bool runsInEachIteration(const Stmt &At, const Stmt &Whole,
                         llvm::ArrayRef<const Stmt *> Loops);

} // namespace looplift

#endif
