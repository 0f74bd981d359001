// Which array each pointer leads to, as a run swaps and reassigns them.
#ifndef LOOPLIFT_ANALYSIS_POINTSTO_H
#define LOOPLIFT_ANALYSIS_POINTSTO_H

#include "looplift/IR/Stmt.h"
#include <set>

namespace looplift {

/// An origin is an array, or a pointer as it was when the run started. Null
/// stands for an unknown one.
class PointsTo {
public:
  /// Assignments inside statements that pass \p IsKernel are private to them.
  PointsTo(StmtRun Run, llvm::function_ref<bool(const Stmt &)> IsKernel);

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
  /// Whether the two may have one origin together.
  bool mayMeet(const Variable &A, const Variable &B, const Stmt &At) const;

  /// The first iterations of the loops around \p At in which \p Pointer
  /// certainly has \p Origin, as a condition on their counters.
  std::optional<Expr> firstTurn(const Variable &Pointer, const Stmt &At,
                                const Variable &Origin) const;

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
  /// The counters of the loops that are being traced, and their values.
  using Turn = std::vector<std::pair<const Symbol *, Expr>>;
  bool trace(const Stmt &S, State &Now, Turn &When);

  StmtRun Run;
  std::set<const Variable *, ById> Moving;
  /// The statements that move a pointer, and those around them.
  std::set<const Stmt *> Active;
  std::map<const Stmt *, States> Before, Breaks, Continues;
  /// The states along the one way that control is sure to start out on.
  std::map<const Stmt *, std::vector<std::pair<State, Turn>>> Traced;
  bool IsLost = false;
};

/// Adds to \p Arrays those that \p Code assigns to or from one of them.
void addAssigned(const Stmt &Code, std::set<const Variable *, ById> &Arrays);

} // namespace looplift

#endif
