// What a pass touches, in the form that a chain plans its tiles by.
#ifndef LOOPLIFT_RUNTIME_MPI_EXTENTS_H
#define LOOPLIFT_RUNTIME_MPI_EXTENTS_H

#include "mpi/Kernel.h"

namespace looplift::mpi {

/// A looplift_extent of ChainPlan.inc.
struct Extent {
  long At, Length;
  std::array<long, 2> Step, Extra;
  long Begin, End, IsWritten;
};

/// Adds those of the iterations \p Runs, for \p Images in a block with the
/// layout \p In.
void addExtents(const std::vector<Image> &Images, const Layout &In,
                const Box &Runs, std::vector<Extent> &Into);

} // namespace looplift::mpi

#endif
