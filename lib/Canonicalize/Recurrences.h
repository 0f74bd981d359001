// The integers and pointers that a loop moves along, beside its counter.
#ifndef LOOPLIFT_LIB_CANONICALIZE_RECURRENCES_H
#define LOOPLIFT_LIB_CANONICALIZE_RECURRENCES_H

#include "Environment.h"

namespace looplift {

/// Gives each pointer from outside \p R that an innermost loop steps a base,
/// which stays where the pointer starts.
void addBases(Region &R, Environment &Now);

/// Works in three steps around the visits of one loop. A trial visit starts
/// each variable at a placeholder, which shows how far an iteration moves it.
/// The real visit then starts it at its formula.
class Recurrences {
public:
  /// \p Now is the state when \p L is entered, and gets to hold the start
  /// values, so that what the loop changes makes it forget them.
  Recurrences(Region &R, Stmt &L, Environment &Now);

  bool needsTrial() const { return !All.empty(); }
  /// \p Head is the state at the start of an iteration.
  Environment startTrial(Environment &Head);
  void noteTested(const Environment &Now);
  /// \p Trial is the loop as that visit has left it, in the state \p End.
  void endTrial(const Loop &Trial, const Environment &End);

  void startIteration(Environment &Head) const;
  /// Tells the loop what has been found, once it has been visited.
  void describe() const;
  void leave(Environment &Now) const;

private:
  struct Moving {
    const Variable *Var = nullptr;
    /// Its symbol stands for the value at the start of an iteration.
    Variable Placeholder;
    /// The value or the subscript when the loop starts.
    Expr First;
    Place Start = {};
    /// First can be named throughout the loop.
    bool IsStable = false;
    std::optional<Expr> Step = {}, Lead = {};
    /// The most that an iteration adds, if it never takes away.
    int64_t Growth = 0;
  };

  bool isInvariant(const Expr &E) const;
  std::optional<Expr> travelled(const Moving &M, const Environment &Now) const;
  std::optional<InductionInfo> recount(const Loop &Trial);
  void bind(const Moving &M, const Expr &Distance, bool IsStable,
            Environment &Now) const;

  Region &R;
  Stmt &L;
  bool HasOwnCounter;
  std::deque<Moving> All;
  std::optional<InductionInfo> Count;
  Remark WhyUncounted;
  bool IsRecounted = false;
};

} // namespace looplift

#endif
