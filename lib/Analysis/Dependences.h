// Dependences that one loop carries through arrays.
#ifndef LOOPLIFT_LIB_ANALYSIS_DEPENDENCES_H
#define LOOPLIFT_LIB_ANALYSIS_DEPENDENCES_H

#include "Delinearization.h"
#include "looplift/Analysis/Skew.h"

namespace looplift {

struct Independence {
  /// The condition under which no two iterations conflict; false if there is no
  /// realistic one.
  Expr When = 1;
  /// If so, two accesses that conflict.
  const Stmt *Write = nullptr, *Other = nullptr;
  /// They certainly do, rather than possibly.
  bool IsCertain = false;
  /// One iteration's write comes before the other's access.
  bool WriteIsFirst = false;
};

/// Tests \p Accesses, taken to be to one array, across the iterations of \p L.
/// \p M views \p L inside its loops.
Independence testIndependence(const Stmt &L,
                              llvm::ArrayRef<const Stmt *> Accesses, Model &M);

/// Accesses to one array, each with an index for every dimension.
struct Indexing {
  std::vector<std::vector<Expr>> Indices;
  /// The condition under which different indices are different elements.
  Expr When = 1;
};

/// The ways to tell the dimensions of \p Accesses apart, throughout \p L.
std::vector<Indexing>
indexings(const Stmt &L, llvm::ArrayRef<AccessRegion> Accesses, Model &M);

} // namespace looplift

#endif
