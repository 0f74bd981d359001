// What the analysis has to say of the user's own OpenMP directives.
#ifndef LOOPLIFT_LIB_SCHEDULE_USERASSERTIONS_H
#define LOOPLIFT_LIB_SCHEDULE_USERASSERTIONS_H

#include "looplift/Schedule/Schedule.h"

namespace looplift {

/// Notes in \p Plan the races of \p L, whose directive is set aside.
void checkDirective(const Stmt &L, const LoopFacts &Facts, Schedule &Plan);

/// Says why the loop of \p V keeps its directive.
void reportLeftAlone(LoopVerdict &V, Schedule &Plan);

} // namespace looplift

#endif
