// The shapes that a kernel may take, under the names that the tuner uses.
#ifndef LOOPLIFT_SCHEDULE_VARIANTS_H
#define LOOPLIFT_SCHEDULE_VARIANTS_H

#include "looplift/Runtime/Space.h"
#include "looplift/Schedule/Schedule.h"

namespace looplift {

/// Every legal shape of \p K, which threads share out, within what the user has
/// pinned. The caller adds the file, the flags and the device.
tuning::KernelInfo describeKernel(const Kernel &K, const Target &For);

/// The same for a blocked time loop, which is the one loop of \p Whole. Its
/// knobs are the steps in a block, and the kibibytes in a tile.
tuning::KernelInfo describeBlocks(const Kernel &Whole);

/// The same for the chains of a region, with their passes over the data in
/// place of the steps.
tuning::KernelInfo describeChains(const Kernel &Whole);

/// The same on a GPU. The variants are single steps, and each of
/// possibleTiles() with the rows of a tile as a knob.
tuning::KernelInfo describePasses(const Kernel &Whole, const Stencil &Of);
/// The tiles of \p C, one of those; nothing for single steps.
std::optional<OverlappedTiles> tilesOf(const Stencil &Of,
                                       const tuning::Config &C);

/// The shape of \p C, with its launch sizes written out. With \p IsOnGpu they
/// are set at launch, as they were when it was timed.
KernelShape shapeOf(const Kernel &K, const tuning::Config &C, long Processors,
                    bool IsOnGpu);

/// The shape of one of KernelInfo::Variants, which takes its launch sizes and
/// knobs from the trial at run time.
KernelShape openShapeOf(const Kernel &K, const tuning::Config &Variant);

/// Whether the shape of \p K decides the order of floating-point sums.
bool reordersSums(const Kernel &K);

/// Whether a result of \p K has no address, so that it cannot be restored.
bool assignsBitField(const Kernel &K);

/// The iterations of each loop of the nest, as they are written.
std::vector<Expr> lengthsOf(const Kernel &K);

/// Gives \p K, a kernel of \p Plan, another shape, and its loops new verdicts.
void reshape(Schedule &Plan, Kernel &K, KernelShape Shape);

} // namespace looplift

#endif
