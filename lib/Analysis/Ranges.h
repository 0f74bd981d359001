// The least and greatest value of a polynomial over a domain.
#ifndef LOOPLIFT_LIB_ANALYSIS_RANGES_H
#define LOOPLIFT_LIB_ANALYSIS_RANGES_H

#include "Model.h"
#include "looplift/Analysis/Footprint.h"

namespace looplift {

/// The values of \p Base + each of the fixed \p Offsets in \p Where; nothing if
/// they have no bounds.
std::optional<Footprint> rangeOf(const Expr &Base, llvm::ArrayRef<Expr> Offsets,
                                 const isl::set &Where, Model &M);

/// The same as one piece, if the values of \p Subscript leave no gap.
std::optional<Piece> denseRangeOf(const Expr &Subscript, const isl::set &Where,
                                  Model &M);

/// Conditions on fixed values under which every assumption of \p M holds.
std::optional<std::vector<Expr>> establishAssumptions(Model &M);

/// The greatest, or least, value of dimension \p D of \p Set.
isl::pw_aff extreme(const isl::set &Set, unsigned D, bool Greatest);
bool isBounded(const isl::set &Set);

/// The greater, or lesser, of \p A and \p B, as one of them if \p Given
/// decides.
Expr provenExtreme(const Expr &A, const Expr &B, bool Greatest,
                   const Expr &Given, Solver &S);

} // namespace looplift

#endif
