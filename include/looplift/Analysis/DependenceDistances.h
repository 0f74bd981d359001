// How far apart the runs of two statements are when they touch one element.
#ifndef LOOPLIFT_ANALYSIS_DEPENDENCEDISTANCES_H
#define LOOPLIFT_ANALYSIS_DEPENDENCEDISTANCES_H

#include "looplift/Analysis/Solver.h"
#include "looplift/IR/Stmt.h"

namespace looplift {

/// Answers for the statements inside one loop, at any iteration of the loops
/// around it. Different arrays are taken not to overlap, and scalars are left
/// to the caller.
class DependenceDistances {
public:
  /// Without \p Compares, only assumptions() may be called.
  DependenceDistances(const Stmt &L, Solver &S, bool Compares = true);
  DependenceDistances(const DependenceDistances &) = delete;
  DependenceDistances &operator=(const DependenceDistances &) = delete;
  ~DependenceDistances();

  /// A statement, and where each of its runs is, in terms of counters.
  struct Runs {
    const Stmt *Code = nullptr;
    std::vector<Expr> At;
    friend auto operator<=>(const Runs &, const Runs &) = default;
  };
  /// The place of the second run less that of the first.
  static Expr distance(size_t Dimension);

  /// False only if no run of \p A and run of \p B whose distance() satisfies
  /// \p Where touch the same element, one of them to write it.
  bool meet(const Runs &A, const Runs &B, const Expr &Where);

  /// What has to be tested ahead of the loop for the answers to be right, and
  /// for its subscripts to have their mathematical values.
  std::optional<std::vector<Expr>> assumptions();

private:
  class Relations;
  Solver &S;
  std::unique_ptr<Relations> Known;
};

} // namespace looplift

#endif
