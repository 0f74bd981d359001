// Which iterations of a kernel each rank runs, and what it needs for them. A
// plan is made once, and serves all launches with the same key.
#ifndef LOOPLIFT_RUNTIME_MPI_PLAN_H
#define LOOPLIFT_RUNTIME_MPI_PLAN_H

#include "mpi/Extents.h"
#include "mpi/Fields.h"
#include <deque>

namespace looplift::mpi {

/// Each rank needs right copies of Part, as far as Halo goes beyond its block.
struct Need {
  Field *Of = nullptr;
  Box Part;
  Reach Halo;
};

/// The images of a view that belong together: all of a stencil, or one side of
/// a periodic edge.
struct Footprint {
  size_t View = 0;
  Field *In = nullptr;
  std::vector<Image> Images = {};
  /// Its iterations lie far from its elements. A rank then gets those for each
  /// launch, in a patch, where a halo would take in all that lies between.
  bool IsFar = false;
  Box Patch = Box::none();
  Buffer Memory = {};

  Box of(const Box &Some, bool OnlyWrites = false) const;
  Box iterations() const;
  Place patchPlace() const;
};

/// A box that goes to or comes from a rank, and for the latter its patch.
struct Transfer {
  int Peer = 0;
  Field *Of = nullptr;
  Box Part;
  const Footprint *Patch = nullptr;
};

/// A launch in which each rank also works out so many cells of its halos.
struct Extension {
  long Cells = 0;
  /// This rank's iterations.
  Box Runs;
  std::vector<Need> Needs;
  /// What the blocks must have room for.
  std::vector<Need> Room;
  /// What Runs touch.
  long Bytes = 0;
  /// The same for a chain, and the blocks' layouts that it is right for.
  std::vector<Extent> Extents;
  std::vector<Layout> Layouts;
};

class Plan {
public:
  Plan(Kernel Described, Fields &Data);

  /// Whether its fields are still those of the region.
  bool isCurrent() const;
  bool writes(const Field &F) const;
  /// The fields that it writes, if it does so by way of spares.
  std::vector<Field *> withSpares() const;
  Extension &extendedBy(long Cells);

  struct Placement {
    Field *In = nullptr;
    View::Mapping By = {};
    std::weak_ptr<Field> Exists = {};
    unsigned Generation = 0;
  };

  Kernel Of;
  /// One for each view.
  std::vector<Placement> Placements;
  std::deque<Footprint> Footprints;
  /// The iterations that count on this rank, and on no other.
  Box Counted;
  /// The rank on which the last iteration counts.
  int LastRank = 0;
  /// Those for the patches.
  std::vector<Transfer> Sends, Receives;
  /// How deep its halos should be, if it is launched again and again; 0 if it
  /// cannot be extended.
  long Depth = 0;
  /// The cells that its stencils reach.
  long Radius = 0;

private:
  void chooseDriver();
  Box countedOn(int Rank) const;
  std::vector<Box> runsOfAll(long Cells) const;
  bool isFar(const Footprint &Own, const std::vector<Box> &Runs) const;
  void planPatches(const std::vector<Box> &Runs);
  long chooseDepth() const;

  /// Its elements say on which rank an iteration counts.
  const Image *Driver = nullptr;
  const Field *Driven = nullptr;
  std::map<long, Extension> Extensions;
};

} // namespace looplift::mpi

#endif
