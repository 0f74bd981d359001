// Follows swapped pointers and levels such as `t % 2` until a time loop
// repeats.
#ifndef LOOPLIFT_SCHEDULE_PERIODS_H
#define LOOPLIFT_SCHEDULE_PERIODS_H

#include "looplift/Schedule/TimeTiling.h"

namespace looplift {

struct Period {
  /// An access to an element, in one step.
  struct Use {
    const Stmt *At = nullptr;
    /// What leads to its array at the start of the period.
    const Variable *Array = nullptr;
    /// As from flatIndex(); nothing if it differs from one period to the next.
    std::optional<Expr> Index;

    const Access &access() const { return *At->as<Access>(); }
  };
  /// One nest or point, in one step.
  struct Turn {
    size_t Statement = 0;
    unsigned Step = 0;
    std::vector<Use> Uses = {};
  };
  unsigned Steps = 0;
  std::vector<Turn> Turns = {};
  /// Those of the arrays that are on the device.
  std::set<const Variable *, ById> Written = {};
  Expr Requires = 1;
};

/// The shortest period of the loop \p Time, whose statements are in \p Step.
std::optional<Period> findPeriod(const Stmt &Time, const TimeTiling &Step);

} // namespace looplift

#endif
