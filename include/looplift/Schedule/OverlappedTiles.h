// Time tiling for GPUs, also known as 2.5-D and 3.5-D blocking. A team covers a
// patch of the inner dimensions with one thread for each point, and streams
// along the outer one. Each stage follows the one before it at a lag of some
// rows, so that several steps take one pass through memory. Teams do not
// communicate: their tiles overlap, and each works out its halo for itself.
#ifndef LOOPLIFT_SCHEDULE_OVERLAPPEDTILES_H
#define LOOPLIFT_SCHEDULE_OVERLAPPEDTILES_H

#include "looplift/Schedule/Stencil.h"

namespace looplift {

/// How far beyond the points that a tile owns something is needed.
struct Halo {
  Offsets Low, High;
};

/// What a field holds between two stages that write it.
struct Version {
  size_t Field = 0;
  /// It comes from memory; it goes back there.
  bool IsLoaded = false, IsStored = false;
  /// Nothing if no result depends on it.
  std::optional<Halo> Needed = {};
  /// Its newest row is this far behind the team's.
  int64_t Lag = 0;
  /// A thread holds this many older rows of its own column in registers.
  int64_t Held = 0;
  /// Other threads read it from a ring of this many rows in shared memory. A
  /// row enters the ring when it has the age Published.
  int64_t Slots = 0, Published = 0;
};

/// One stage in one of the steps that a pass takes.
struct StageInstance {
  size_t Stage = 0;
  unsigned Step = 0;
  /// For each field, its version before this stage and after it.
  std::vector<size_t> Before, After;
  std::optional<Halo> Needed = {};
  int64_t Lag = 0;
};

struct OverlappedTiles {
  Stencil Of;
  /// A multiple of the period.
  unsigned Steps = 0;
  /// The threads of a team along each inner dimension; 1 for the outer one.
  Offsets Shape;
  std::vector<Version> Versions = {};
  std::vector<StageInstance> Instances = {};
  Halo Overlap = {};
  /// The elements from one row of a ring to the next.
  int64_t SlotLength = 0;
  int64_t SharedBytes = 0;

  int64_t threads() const;
  /// How many points a team owns along an inner dimension.
  int64_t owned(size_t Dimension) const {
    return Shape[Dimension] - Overlap.Low[Dimension] - Overlap.High[Dimension];
  }
  /// The thread that has the point at \p From, less the thread that reads it.
  int64_t lanesTo(const Offsets &From) const;
  /// How many rows older than the newest of its version \p A is for \p Reader.
  int64_t age(const StageInstance &Reader, const FieldAccess &A) const {
    return Reader.Lag - A.From[0] - Versions[Reader.Before[A.Field]].Lag;
  }
};

/// Whether the point at \p From is in another thread's column.
bool leavesColumn(const Offsets &From);

/// Every depth and shape of tiles divides this many steps, and so does a trial.
inline constexpr int64_t StepsInTrial = 48;

/// All that fit a team, the shallowest first.
std::vector<OverlappedTiles> possibleTiles(const Stencil &Of);
/// Those that a model of traffic, shared memory, registers and redundant work
/// likes best, if any beat one step at a time.
std::optional<OverlappedTiles> chooseTiles(const Stencil &Of);

} // namespace looplift

#endif
