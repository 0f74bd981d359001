// The default shape of a kernel on each kind of device.
#ifndef LOOPLIFT_LIB_SCHEDULE_SHAPE_H
#define LOOPLIFT_LIB_SCHEDULE_SHAPE_H

#include "looplift/Schedule/Schedule.h"

namespace looplift {

/// Kernel::Pinned overrides the defaults.
KernelShape chooseShape(const Kernel &K, const Target &For);

/// What becomes of \p L, one of the loops of \p Shape.
LoopVerdict::Kind verdictIn(const KernelShape &Shape, const Stmt &L);

/// The same for a loop of a kernel that runs as \p Parts.
LoopVerdict::Kind verdictIn(llvm::ArrayRef<LoopNest> Parts, const Stmt &L);

/// Whether the headers of \p Nest can trade places as text.
bool canReorder(llvm::ArrayRef<const Stmt *> Nest);

/// Whether a compiler can be expected to vectorise the parallel loop \p L.
bool suitsVectorUnits(const Stmt &L, const LoopFacts &Facts);
bool suitsVectorUnits(const LoopFacts &Facts);

/// Whether \p L takes a subscript from an array, as a sparse row does. Vector
/// units load such elements more slowly than scalar code.
bool gathers(const Stmt &L);

/// Positive if the accesses under \p Body mostly move by single elements as
/// \p L counts.
int contiguity(const Stmt &L, const Stmt &Body);
int contiguity(const Stmt &L, llvm::ArrayRef<const Stmt *> Body);

} // namespace looplift

#endif
