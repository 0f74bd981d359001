// A time step as a stencil: stages that each write the point of a grid at which
// they stand, and read at constant offsets from it.
#ifndef LOOPLIFT_SCHEDULE_STENCIL_H
#define LOOPLIFT_SCHEDULE_STENCIL_H

#include "looplift/IR/Stmt.h"

namespace looplift {

/// One number for each dimension of the grid, the outermost first.
using Offsets = std::vector<int64_t>;

/// An array that the loop writes, or one plane of it, such as `u[1]`.
struct Field {
  /// What leads to it at the start of each period.
  const Variable *Array = nullptr;
  /// A point's element is Origin, plus each coordinate times its stride.
  Expr Origin;
  std::vector<Expr> Strides;
  /// These hold all points that are written, and all that are used.
  Box Written = {}, Used = {};
  /// What one period leaves in it matters to the next.
  bool IsLive = false;
  /// Fusion has taken its memory away.
  bool IsContracted = false;
};

struct FieldAccess {
  const Access *Is = nullptr;
  size_t Field = 0;
  Offsets From;
};

/// One statement in one step of the period.
struct StencilStage {
  struct Output {
    size_t Field = 0;
    /// Some point keeps or uses what the field held there before.
    bool KeepsOld = false;
  };
  /// Its index in TimeTiling::Statements.
  size_t Statement = 0;
  unsigned Step = 0;
  /// For each dimension its loop, or null along an edge; and the coordinate
  /// less the counter.
  std::vector<const Stmt *> Loops = {};
  std::vector<Expr> Shifts = {};
  Box Domain = {};
  std::vector<Output> Outputs = {};
  std::vector<FieldAccess> Accesses = {};
  /// It adds to sums, or is a probe. Each of its points then counts once.
  bool HasResults = false;
  /// What a point reads of the arrays that the loop leaves alone.
  int64_t OtherBytes = 0;

  /// It has a loop along every dimension.
  bool isSweep() const { return !llvm::is_contained(Loops, nullptr); }
  const Output *output(size_t Field) const;
  /// Whether \p A means the value that this stage is working out.
  bool isOwn(const FieldAccess &A) const;
};

struct Stencil {
  unsigned Rank = 0;
  /// After this many steps, pointers and levels such as `t % 2` repeat.
  unsigned Period = 1;
  /// This many steps overwrite all that is written of the fields that are not
  /// live.
  unsigned Refill = 0;
  std::vector<Field> Fields;
  std::vector<StencilStage> Stages;
  /// The statements that move pointers, if a kernel has to do without them.
  std::set<size_t> LeftOut;
  /// It holds all points of live fields, and all that have results.
  Box Grid;
  /// To be tested ahead of the loop.
  std::vector<Expr> Requires;
};

} // namespace looplift

#endif
