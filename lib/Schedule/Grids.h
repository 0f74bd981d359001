// From the subscripts of arrays to the coordinates of a grid.
#ifndef LOOPLIFT_SCHEDULE_GRIDS_H
#define LOOPLIFT_SCHEDULE_GRIDS_H

#include "looplift/Schedule/Stencil.h"

namespace looplift {

/// The number of the element that \p A touches, counted through all rows.
Expr flatIndex(const Access &A);

/// The index of the point \p At, in a grid with \p Strides.
Expr indexOf(llvm::ArrayRef<Expr> At, llvm::ArrayRef<Expr> Strides);
/// A point that has the index \p Index. Its inner coordinates are near zero.
std::optional<std::vector<Expr>> coordinatesOf(Expr Index,
                                               llvm::ArrayRef<Expr> Strides);
/// The same, but with no constant coordinate below zero: `i * n + n - 1` is at
/// the end of row i.
std::optional<std::vector<Expr>> pointOf(const Expr &Index,
                                         llvm::ArrayRef<Expr> Strides);
/// The same, if all are small constants.
std::optional<Offsets> offsetsOf(const Expr &Index,
                                 llvm::ArrayRef<Expr> Strides);
/// The multiples of \p Strides in \p Index that are small constants.
std::vector<Expr> smallPartOf(Expr Index, llvm::ArrayRef<Expr> Strides);

/// \p E where \p Counter is \p Phase plus any multiple of \p Period, none of
/// them negative; nothing if the multiple matters.
std::optional<Expr> atPhase(const Expr &E, const Symbol &Counter,
                            int64_t Period, int64_t Phase);

} // namespace looplift

#endif
