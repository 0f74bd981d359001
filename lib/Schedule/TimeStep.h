// Sorts the statements of a time step by where they can run once it is tiled.
#ifndef LOOPLIFT_SCHEDULE_TIMESTEP_H
#define LOOPLIFT_SCHEDULE_TIMESTEP_H

#include "looplift/Schedule/Schedule.h"

namespace looplift {

/// Whether a local of the same name can take a share of \p Sum.
bool isPlainSum(const Reduction &Sum);

/// Fills in the statements and the variables of \p Into, whose OnDevice is set.
/// Returns why the loop \p Time of \p Plan cannot be tiled, if it cannot.
std::optional<Reason> sortTimeStep(const Schedule &Plan, const Stmt &Time,
                                   TimeTiling &Into);

/// The sorted statements \p Step as a stencil, or why they are none.
std::variant<Stencil, Reason>
findStencil(const Schedule &Plan, const Stmt &Time, const TimeTiling &Step);

} // namespace looplift

#endif
