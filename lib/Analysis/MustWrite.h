// Which elements of a variable are certainly written before they are read.
#ifndef LOOPLIFT_LIB_ANALYSIS_MUSTWRITE_H
#define LOOPLIFT_LIB_ANALYSIS_MUSTWRITE_H

#include "Delinearization.h"
#include "looplift/Analysis/Footprint.h"

namespace looplift {

/// Sets here have one dimension for each of the variable's, and the counters of
/// the loops around the statement as names. A pointer counts as its elements.
class MustWrite {
public:
  /// \p SeesAll picks statements that count as reading all elements.
  MustWrite(Model &M, const Variable &V,
            llvm::function_ref<bool(const Stmt &)> SeesAll = {});
  /// For the pointer \p V itself, rather than what it points to.
  static MustWrite ofValue(Model &M, const Variable &V);

  /// Counts flat subscripts in the dimensions of \p Split instead. What is
  /// written and read at the same indices is the same element, whatever the
  /// strides.
  void useLayout(Delinearization Split);
  /// Takes the elements of interest to be those of \p Pieces.
  void limitTo(llvm::ArrayRef<Piece> Pieces);
  /// The same for all that \p Uses may write in any iteration of \p L.
  void limitToWritten(llvm::ArrayRef<const Stmt *> Uses, const Stmt &L);
  /// Takes all iterations of \p L to run, whatever leaves it.
  void runToEnd(const Stmt *L) { Unbroken = L; }
  /// The points at which \p S may read what it has not written.
  isl::set whereExposed(const Stmt &S);
  /// A statement in \p S that may read what \p S has not written, or null.
  const Stmt *exposedRead(const Stmt &S);
  /// Whether \p Run writes every element, and reads none before that.
  bool isOverwritten(StmtRun Run);
  /// Whether \p Run reads no element before it has written it.
  bool readsOnlyWritten(StmtRun Run);
  /// The points of \p Where at which \p S may leave some element unwritten.
  isl::set unwrittenIn(const Stmt &S, const isl::set &Where);

private:
  MustWrite(Model &M, const Variable &V, unsigned Rank);
  bool touches(const Stmt &S) const;
  isl::set nothing() const;
  isl::set rows(const Interval &Outermost);
  isl::set elements(const Stmt &At);
  isl::set written(const Stmt &S);
  /// What the iterations of \p L write, with its counter still as a name.
  isl::set writtenPerIteration(const Stmt &L);
  isl::set writtenFlat(const Stmt &L);
  const Stmt *exposedRead(const Stmt &S, const isl::set &Before);

  Model &M;
  const Variable &V;
  unsigned Rank;
  llvm::function_ref<bool(const Stmt &)> SeesAll;
  std::optional<Delinearization> Dimensions;
  isl::set All;
  const Stmt *Unbroken = nullptr;
  /// If set, exposedRead() adds all such reads to it, and finds none.
  std::optional<isl::set> Exposed;
  std::map<const Stmt *, isl::set> Written;
};

} // namespace looplift

#endif
