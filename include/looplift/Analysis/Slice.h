// The part of a loop that decides which elements it touches. Running just that
// on the host, an inspection, finds them out ahead of a kernel.
#ifndef LOOPLIFT_ANALYSIS_SLICE_H
#define LOOPLIFT_ANALYSIS_SLICE_H

#include "looplift/IR/Stmt.h"
#include <set>

namespace looplift {

/// It computes with integers alone, and reads only what the loop itself reads.
struct Slice {
  /// With all the statements around them.
  std::set<const Stmt *, ById> Statements;
  /// The reads of arrays among them.
  std::set<const Stmt *, ById> Loads;
  /// What it assigns, and what it takes from outside the loop.
  std::set<const Variable *, ById> Locals;
  std::set<const Symbol *, ById> Inputs;

  /// The branches whose conditions it cannot work out, and takes to hold.
  std::set<const Stmt *, ById> Assumed;
  /// It may get to an access that the loop does not make.
  bool IsSpeculative = false;

  void merge(Slice Other);
};

/// What a slice may use.
struct SliceLimits {
  llvm::function_ref<bool(const Symbol &)> IsKnown;
  llvm::function_ref<bool(const Access &)> CanLoad;
  /// For a variable that is declared outside the loop.
  llvm::function_ref<bool(const Variable &)> IsPrivate;
  bool MaySpeculate = true;
};

/// What decides whether the access \p At in \p L happens, and its outermost
/// subscript, or in a row all of them. Nothing if that takes more than \p
/// Limits allow.
std::optional<Slice> sliceFor(const Stmt &At, const Stmt &L,
                              const SliceLimits &Limits);

/// Whether \p At has a slice, if all that is outside \p L can be had.
bool canBeInspected(const Stmt &At, const Stmt &L);

/// Whether a slice of \p Whole can write the header of \p L from its
/// InductionInfo.
bool hasFixedCount(const Stmt &L, const Stmt &Whole);

} // namespace looplift

#endif
