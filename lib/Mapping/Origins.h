// Which array each pointer leads to, as a run swaps and reassigns them.
#ifndef LOOPLIFT_LIB_MAPPING_ORIGINS_H
#define LOOPLIFT_LIB_MAPPING_ORIGINS_H

#include "looplift/IR/Stmt.h"
#include <set>

namespace looplift {

/// An origin is an array, or a pointer as it was when the run started. Null
/// stands for an unknown one.
class Origins {
public:
  /// Assignments inside statements that pass \p IsKernel are private to them.
  Origins(StmtRun Run, llvm::function_ref<bool(const Stmt &)> IsKernel);

  /// Whether the run may change where \p Pointer leads.
  bool moves(const Variable &Pointer) const {
    return Moving.contains(&Pointer);
  }
  /// The origins that \p Pointer may have when \p At starts.
  std::vector<const Variable *> of(const Variable &Pointer,
                                   const Stmt &At) const;
  /// The origins that two pointers may have together.
  std::vector<std::pair<const Variable *, const Variable *>>
  of(const Variable &A, const Variable &B, const Stmt &At) const;

private:
  struct State {
    /// By variable Id, for the pointers that have moved.
    std::map<unsigned, const Variable *> Leads;
    /// The branches taken, so that two choices on one test stay in step.
    std::map<Expr, bool> Taken;
    friend auto operator<=>(const State &, const State &) = default;
  };
  using States = std::set<State>;

  static const Variable *origin(const State &In, const Variable &Pointer);
  static bool losesSharedPointers(const Stmt &S);
  States step(const Stmt &S, const States &In);
  States flow(const Stmt &S, States In);

  StmtRun Run;
  std::set<const Variable *, ById> Moving;
  /// The statements that move a pointer, and those around them.
  std::set<const Stmt *> Active;
  std::map<const Stmt *, States> Before, Breaks, Continues;
  bool IsLost = false;
};

} // namespace looplift

#endif
