// Splits flat subscripts with run-time strides into dimensions.
#ifndef LOOPLIFT_LIB_ANALYSIS_DELINEARIZATION_H
#define LOOPLIFT_LIB_ANALYSIS_DELINEARIZATION_H

#include "Model.h"

namespace looplift {

/// A way to write subscripts as sums of Strides[d] * index[d], with indices
/// that are affine where the subscript allows it.
struct Delinearization {
  /// Largest first, as far as can be told. The last is 1.
  std::vector<Expr> Strides;

  /// The layout that \p Subscripts suggest.
  static Delinearization of(llvm::ArrayRef<Expr> Subscripts, const Model &M);
  /// The same where rows have a constant length, which a dependence test has no
  /// need to know of. Nothing if \p Subscript shows none.
  static std::optional<Delinearization> ofConstants(const Expr &Subscript,
                                                    const Model &M);
  std::vector<Expr> split(const Expr &Subscript, const Model &M) const;
  Expr join(llvm::ArrayRef<Expr> Indices) const;
  /// Strides[D - 1] / Strides[D], if that is a polynomial.
  std::optional<Expr> ratio(unsigned D) const;
};

/// The stride and the index of each dimension of the access \p At, in innermost
/// elements and outermost first. None if its subscripts say nothing.
std::vector<std::pair<Expr, Expr>> dimensionsOf(const Stmt &At, Model &M);

/// Whether \p E, or a bound of a value in it, depends on \p Counter.
bool follows(const Expr &E, const Symbol &Counter);

/// An index that wraps around a periodic edge has up to so many intervals, and
/// other ones in a loop that is shorter than this.
inline constexpr unsigned MostIntervals = 3;
inline constexpr int64_t ShortLoop = 8;

/// The terms of \p E that stay the same throughout the run.
Expr fixedPart(const Expr &E, const Model &M);

} // namespace looplift

#endif
