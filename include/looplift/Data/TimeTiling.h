// What a time-tiled loop needs of its data region.
#ifndef LOOPLIFT_DATA_TIMETILING_H
#define LOOPLIFT_DATA_TIMETILING_H

#include "looplift/Schedule/Schedule.h"

namespace looplift {

struct KernelLaunch;

/// The device runs this many steps from one state of the loop's variables. The
/// host then catches up with them.
constexpr int64_t StepsInTimeChunk = 16;

/// An array of a time-tiled loop that no kernel uses.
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

/// One way for a GPU to take the steps of a loop.
struct PassShape {
  /// Nothing for one step at a time.
  std::optional<OverlappedTiles> Tiles;
  /// A C expression for the rows of a tile. With 0, a model chooses.
  std::string Rows = "0";
  /// It is for grids of fewer points; with 0, for all others.
  int64_t Below = 0;
  /// As in KernelShape.
  unsigned Line = 0;
};

/// TiledStatement::Launch is an index in DataRegion::Launches.
struct TiledTimeLoop : TimeTiling {
  std::vector<SideArray> Sides;
  /// Pairs of sections or side arrays that must not overlap, and of sections
  /// that may also be one and the same.
  std::vector<std::pair<const Variable *, const Variable *>> Apart, SameOrApart;
  /// What points touch of each section, which has to hold it.
  std::vector<std::pair<const Variable *, Interval>> Inside;
  /// The loop as one kernel, whose Nest is the time loop alone.
  std::shared_ptr<Kernel> Whole;
  std::shared_ptr<KernelLaunch> Launch;
  /// The order of a floating-point sum depends on the tiles.
  bool Reorders = false;
  std::vector<TimeTileSizes> Sizes;
  /// With overlapped tiles: by the size of the grid, and for the tuner by the
  /// numbers of their variants.
  std::vector<PassShape> Passes;
  std::map<unsigned, PassShape> TriedPasses;
  /// For each field of overlapped tiles, the sections that it may be in.
  std::vector<std::vector<const Variable *>> Homes;
  /// The loop may start many times while its data stays on the device.
  bool IsRepeated = false;

  const Stmt &loop() const { return Whole->loop(); }
};

} // namespace looplift

#endif
