// Which part of an array a piece of code touches.
#ifndef LOOPLIFT_ANALYSIS_FOOTPRINT_H
#define LOOPLIFT_ANALYSIS_FOOTPRINT_H

#include "looplift/Analysis/Solver.h"
#include "looplift/IR/Stmt.h"
#include "llvm/ADT/ArrayRef.h"

namespace looplift {

struct Piece {
  /// The interval is touched, and so not empty, when this holds.
  Expr When;
  Interval Touched;

  bool allOf(llvm::function_ref<bool(const Expr &)> Test) const {
    return Test(When) && Test(Touched.First) && Test(Touched.Last);
  }
};

/// The smallest interval of the outermost dimension that holds every piece
/// whose condition is true. All of it can be evaluated ahead of the code.
struct Footprint {
  std::vector<Piece> Pieces;
  /// Conditions that the pieces rest on, such as a stride being positive.
  std::vector<Expr> Requires;

  /// Adds \p P, merging it with the other pieces where that loses nothing.
  /// \p Given may be assumed.
  void add(Piece P, Solver &S, const Expr &Given = 1);
  void add(const Footprint &Other, Solver &S);
  /// The condition that it is not empty.
  Expr whenTouched() const;
  /// Whether \p Other provably lies inside this footprint.
  bool covers(const Footprint &Other, Solver &S, const Expr &Given = 1) const;
};

/// An access, in those iterations of the loops around it that meet a condition.
struct Occasion {
  const Stmt *At = nullptr;
  Expr Given = 1;
};

/// Answers questions about a run of statements in terms of the values that
/// variables have when it starts. An answer is missing when it would depend on
/// anything else, or would take too long to find.
class RunAnalysis {
public:
  RunAnalysis(Solver &S, StmtRun Run);
  RunAnalysis(const RunAnalysis &) = delete;
  RunAnalysis &operator=(const RunAnalysis &) = delete;
  ~RunAnalysis();

  /// What \p Accesses touch. They are to one array, which has \p Bounds.
  /// With \p Row, it is what they touch of the next dimension in that row.
  std::optional<Footprint> footprint(llvm::ArrayRef<const Stmt *> Accesses,
                                     const std::optional<Interval> &Bounds,
                                     llvm::ArrayRef<Expr> Row = {});
  /// A part of that which they are sure to touch the two ends of.
  Footprint certainFootprint(llvm::ArrayRef<Occasion> Accesses,
                             llvm::ArrayRef<Expr> Row = {});
  /// Whether it is known just when \p At runs, and for an access also what its
  /// outermost subscript then is.
  bool isExact(const Stmt &At);
  bool isAffine(const Expr &E) const;
  /// A condition under which \p Of certainly comes, and one without which \p At
  /// never runs.
  Expr whenCertain(const Occasion &Of);
  Expr whenPossible(const Stmt &At);
  /// The innermost statement that makes it uncertain when \p At runs, or null.
  const Stmt *doubtAbout(const Stmt &At);
  /// The conditions under which the answers given so far are right.
  std::optional<std::vector<Expr>> assumptions();
  /// Whether the run writes all of \p Mapped before it reads any, and before
  /// any statement for which \p SeesAll holds. All iterations of \p Unbroken
  /// run, even if one of them leaves it.
  bool overwrites(const Variable &Array, const Footprint &Mapped,
                  llvm::function_ref<bool(const Stmt &)> SeesAll,
                  const Stmt *Unbroken = nullptr);
  /// Whether the run reads only elements of \p Array that it has written.
  bool ignoresContents(const Variable &Array, const Footprint &Mapped,
                       llvm::function_ref<bool(const Stmt &)> SeesAll);

private:
  Model &certain();
  bool mayBeCutShort(const Stmt &At);

  Solver &S;
  StmtRun Run;
  std::unique_ptr<Model> M, Certain;
  std::map<const Stmt *, bool> MayNotReturn;
};

} // namespace looplift

#endif
