// The ways to give a nest other loops, and the choice between them.
#ifndef LOOPLIFT_LIB_SCHEDULE_RESTRUCTURE_H
#define LOOPLIFT_LIB_SCHEDULE_RESTRUCTURE_H

#include "looplift/Analysis/DependenceDistances.h"
#include "looplift/Schedule/Rewriting.h"
#include "looplift/Schedule/Schedule.h"

namespace looplift {

/// The loop that is being restructured, and what that takes.
struct Subject {
  const Stmt &Whole;
  const ScheduleOptions &Options;
  Liveness &Live;
  DependenceDistances &Arrays;
};

// Restructure.cpp
/// Makes \p K test that none of its subscripts wraps around, if it can.
bool assumeExactSubscripts(Kernel &K, Solver &S);
/// Makes a kernel of \p L, which carries a dependence, if that should be faster
/// than the kernels \p Inside it. \p LeavesWork says that they leave some of
/// its loops on the host.
std::optional<Kernel> restructure(const Stmt &L, llvm::ArrayRef<Kernel> Inside,
                                  bool LeavesWork,
                                  const ScheduleOptions &Options,
                                  Liveness &Live, Solver &S);

// Fission.cpp
/// What one run of \p Body does with the scalars from outside the whole loop.
/// Nothing if a kernel cannot hold them.
std::optional<LoopFacts> scalarFacts(const Subject &In,
                                     llvm::ArrayRef<const Stmt *> Body);
/// Splits the loop where that frees parallel loops, and moves those outwards.
/// Empty if it cannot be rebuilt.
std::vector<LoopNest> distribute(const Subject &In);

// Wavefront.cpp
std::optional<LoopNest> planWavefront(const Subject &In);

// UnrollAndJam.cpp
/// Finds register tiles or strips for \p F on a CPU. \p Vectorised are loops
/// that run well as they are. With \p MayLoad, no two arrays are the same.
void jam(LoopNest &F, const Subject &In, llvm::ArrayRef<VectorLoop> Vectorised,
         bool MayLoad);

// Gemm.cpp
/// \p Lanes is how \p F can be jammed.
std::optional<Gemm> findProduct(const LoopNest &F, const UnrollAndJam &Lanes,
                                const Subject &In);

} // namespace looplift

#endif
