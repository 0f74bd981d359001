// Time tiling. Each thread takes a part of the rows through several time
// steps while they are in its cache, in tiles that lean against the
// dependences. The parts shrink with each step, and a second pass fills the
// wedges between them. A GPU has OverlappedTiles instead.
#ifndef LOOPLIFT_SCHEDULE_TIMETILING_H
#define LOOPLIFT_SCHEDULE_TIMETILING_H

#include "looplift/Analysis/Skew.h"
#include "looplift/Schedule/Kernel.h"
#include "looplift/Schedule/OverlappedTiles.h"

namespace looplift {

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
  /// For a nest: the index of its kernel.
  size_t Launch = 0;
  /// If fission has split that, each of its LoopNests is a sweep.
  std::optional<size_t> Part = {};
  /// For a sweep: as in StepStage.
  std::vector<const Stmt *> Loops = {};
  /// For a sweep: its counters are `long`, and its body is short enough for
  /// four vectors to go through it at once.
  bool IsWide = false, Interleaves = false;
  /// For an exchange: each pointer, and the one whose old value it gets.
  std::vector<std::pair<const Variable *, const Variable *>> Moves = {};

  bool isStage() const { return Is <= Kind::Point; }
};

struct TimeTiling {
  std::vector<TiledStatement> Statements;
  /// Its stages are the sweeps and the points.
  Skew Shifts;
  /// The variables outside the loop that change, and that the tiles use.
  std::vector<const Variable *> Carried;
  /// Those of which sweeps have their own copies.
  std::vector<const Variable *> Private;
  /// Pairs of pointers that must be different variables.
  std::vector<std::pair<const Variable *, const Variable *>> Distinct;
  /// The arrays that it takes to be on the device.
  std::set<const Variable *, ById> OnDevice;

  /// Which arrays, by their names when the loop starts, count as one.
  struct Memory {
    /// For Shifts, and for IfAliased.
    const Variable *Exact = nullptr, *Aliased = nullptr;
  };
  std::map<const Variable *, Memory, ById> Arrays;
  /// Shifts that also hold where one array is passed under several names.
  std::optional<Skew> IfAliased;
  /// For a GPU. Shifts then has no levels.
  std::optional<OverlappedTiles> Overlapped;
};

} // namespace looplift

#endif
