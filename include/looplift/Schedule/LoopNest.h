// Nests that are written anew around the user's statements.
#ifndef LOOPLIFT_SCHEDULE_LOOPNEST_H
#define LOOPLIFT_SCHEDULE_LOOPNEST_H

#include "looplift/Analysis/Parallelism.h"
#include <set>

namespace looplift {

using Statements = std::vector<const Stmt *>;

/// The last shared loop runs in strips, inside the serial loops of its body.
struct UnrollAndJam {
  /// The loops of the body that a whole strip takes together.
  std::set<const Stmt *> Uniform;
  /// Declarations that each part of the body makes again.
  std::set<const Stmt *> Repeated;
  /// Scalars that pass from one part to the next, one for each iteration.
  std::vector<const Variable *> Expanded;
  /// Iterations lie side by side in memory. If not, a few hide each other's
  /// latency.
  bool IsContiguous = false;
};

/// Two shared loops around a sum whose factors each follow just one of them.
struct Gemm {
  /// The loop of the sum, and its one statement.
  const Stmt *Depth = nullptr, *Update = nullptr;
  /// The rows that have any column.
  Interval Rows;
  /// The accesses in Update: to the sum, and to what does and does not follow
  /// the columns.
  std::vector<const Access *> Sum, Packed, Broadcast;
};

/// Tiles of a loop and of the loops directly in it. Those on one diagonal run
/// at the same time.
struct Wavefront {
  /// One of the inner loops, or statements that count as one column.
  struct Cell {
    const Stmt *Loop = nullptr;
    Statements Body;
    /// Negated if the loops count down.
    Interval Columns;
  };
  std::vector<Cell> Cells;
  /// Each row's columns are shifted by this much against the row before.
  int64_t Skew = 0;
  /// Every row has the same columns.
  bool IsRectangular = false;
  /// A point has loops of its own.
  bool IsHeavy = false;
  /// As in Kernel.
  bool HasWideCounters = false;
  /// If each row keeps its last result in a register: the store, and the reads
  /// of the result in their own row and in the row above.
  const Access *Carried = nullptr;
  std::vector<const Access *> FromLeft = {}, FromAbove = {};
};

/// Part or all of a loop's statements. Fragments run one after the other.
struct LoopNest {
  /// The parallel loops, outermost first, and the serial ones inside them. A
  /// wavefront's rows count as serial.
  Statements Shared, Serial;
  /// Declarations from the loops' bodies, which are made again ahead of Body.
  Statements Setup;
  Statements Body;
  /// Its LastPrivate are the scalars that pass between serial iterations.
  LoopFacts Facts = {};
  /// How many of Shared are rectangular.
  unsigned Collapse = 0;
  /// The last of Shared runs on vector units.
  bool Simd = false;
  /// The last two of Shared run in tiles, which are outside all other loops.
  bool HasTiles = false;
  std::optional<UnrollAndJam> Jammed = {};
  std::optional<Gemm> Tiled = {};
  std::optional<Wavefront> Waves = {};

  bool isSerial() const { return Shared.empty() && !Waves; }
  /// That of its deepest statement.
  size_t depth() const;
};

/// Where the iterations of \p L are, negated if it counts down.
Interval positionsOf(const Stmt &L);
/// The same for the current one.
Expr positionIn(const Stmt &L);

} // namespace looplift

#endif
