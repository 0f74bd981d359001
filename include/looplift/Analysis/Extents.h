// What each iteration of a nest touches, in a form that a running program can
// compare with other nests.
#ifndef LOOPLIFT_ANALYSIS_EXTENTS_H
#define LOOPLIFT_ANALYSIS_EXTENTS_H

#include "looplift/Analysis/Solver.h"
#include "looplift/IR/Stmt.h"
#include <array>

namespace looplift {

/// Where the counters of two loops are i and j, an iteration touches at most
/// Length elements from First + (i + di) * Steps[0] + (j + dj) * Steps[1], for
/// each di and dj from 0 to Extra. It counts in innermost elements.
struct Extent {
  const Variable *Array = nullptr;
  bool IsWrite = false;
  /// It may be anywhere in the array, and the rest says nothing.
  bool IsWhole = false;
  Expr First = {}, Length = 1;
  std::array<Expr, 2> Steps = {}, Extra = {};
};

struct Extents {
  std::vector<Extent> Each;
  /// They hold where these do. All can be worked out ahead of the nest.
  std::vector<Expr> Requires;
};

/// Those of \p Accesses in the nest \p Whole, for the one or two \p Loops.
Extents findExtents(const Stmt &Whole, llvm::ArrayRef<const Stmt *> Loops,
                    llvm::ArrayRef<const Stmt *> Accesses, Solver &S);

} // namespace looplift

#endif
