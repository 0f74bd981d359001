// Time tiling. Each thread takes a part of the rows through several time
// steps while they are in its cache, in tiles that lean against the
// dependences. The parts shrink with each step, and a second pass fills the
// wedges between them.
#ifndef LOOPLIFT_DATA_TIMETILING_H
#define LOOPLIFT_DATA_TIMETILING_H

#include "looplift/Analysis/Skew.h"
#include "looplift/Schedule/KernelPlan.h"

namespace looplift {

struct KernelLaunch;

/// The device runs this many steps from one state of the loop's variables. The
/// host then catches up with them.
constexpr int64_t StepsInTimeChunk = 16;

/// What becomes of one statement of a time step.
struct TiledStatement {
  enum class Kind : std::uint8_t {
    /// A kernel, cut into tiles.
    Sweep,
    /// It updates or reads single elements, in the tile that holds them.
    Point,
    /// A nest that later sweeps have taken in.
    Fused,
    /// It sets what later statements use, so every tile and the host run it.
    Shared,
    /// Containers trade places, and the tiles move their pointers to match.
    Exchange,
    /// Only the host runs it.
    Host,
  };
  const Stmt *Code = nullptr;
  Kind Is = Kind::Host;
  /// For a nest: its index in DataRegion::Launches.
  size_t Launch = 0;
  /// For a sweep: as in StepStage.
  std::vector<const Stmt *> Loops = {};
  /// For a sweep: its counters are `long`, and its body is short enough for
  /// four vectors to go through it at once.
  bool IsWide = false, Interleaves = false;
  /// For an exchange: each pointer, and the one whose old value it gets.
  std::vector<std::pair<const Variable *, const Variable *>> Moves = {};

  bool isStage() const { return Is <= Kind::Point; }
};

/// An array of a blocked loop that no kernel uses.
struct SideArray {
  const Variable *Array = nullptr;
  Interval Bounds;
  bool IsWritten = false;
  /// A point uses it, so it is mapped while the loop runs.
  bool IsMapped = false;
};

/// What a tuning database has chosen for fewer iterations than Below, or with
/// none for all others. Zero leaves a size to the cost model.
struct TimeTileSizes {
  int64_t Below = 0;
  long Steps = 0, TileKibibytes = 0;
};

struct TiledTimeLoop {
  std::vector<TiledStatement> Statements;
  /// Its stages are the sweeps and the points.
  Skew Shifts;
  /// The variables outside the loop that change, and that the tiles use.
  std::vector<const Variable *> Carried;
  std::vector<SideArray> Sides;
  /// Pairs of sections or side arrays that must not overlap.
  std::vector<std::pair<const Variable *, const Variable *>> Apart;
  /// What points touch of each section, which has to hold it.
  std::vector<std::pair<const Variable *, Interval>> Inside;
  /// The loop as one kernel, whose Nest is the time loop alone.
  std::shared_ptr<Kernel> Whole;
  std::shared_ptr<KernelLaunch> Launch;
  /// The order of a floating-point sum depends on the tiles.
  bool Reorders = false;
  std::vector<TimeTileSizes> Sizes;

  const Stmt &loop() const { return Whole->loop(); }
};

} // namespace looplift

#endif
