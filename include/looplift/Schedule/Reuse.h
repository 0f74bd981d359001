// What a GPU kernel can read from somewhere faster than global memory.
#ifndef LOOPLIFT_SCHEDULE_REUSE_H
#define LOOPLIFT_SCHEDULE_REUSE_H

#include "looplift/Schedule/LoopNest.h"

namespace looplift {

/// Reads that are one read at neighbouring iterations.
struct Window {
  struct Neighbour {
    const Access *Read = nullptr;
    /// Along each of the window's loops.
    std::vector<int64_t> Offsets;
  };
  /// The one that the offsets count from.
  const Access *Centre = nullptr;
  std::vector<Neighbour> Reads;
  /// The least and the greatest offsets.
  std::vector<int64_t> Low, High;
  /// In two dimensions: all four corners are read. If not, none is.
  bool HasCorners = false;
};

/// A few elements at constant subscripts. Whether another array may overlap
/// them is left to the data plan.
struct Table {
  const Variable *Array = nullptr;
  int64_t First = 0, Last = 0;
};

struct Reuse {
  /// The accesses whose addresses follow from the counters alone. The rest is
  /// of elements that the kernel cannot have changed.
  std::vector<const Access *> Followed;
  /// Along the outermost loop, for registers.
  std::vector<Window> Columns;
  /// Along the two innermost, for a team's own memory.
  std::vector<Window> Planes;
  /// For the read-only cache.
  std::vector<const Access *> Cached;
  std::vector<Table> Tables;
};

/// The accesses to elements in \p Code, in \p L, if it has no branch, loop or
/// jump, and only the last of them writes. Otherwise none.
std::vector<const Stmt *> readsThenStore(llvm::ArrayRef<const Stmt *> Code,
                                         const Stmt &L);

/// How far each of \p Loops has to go for \p From to become \p To.
std::optional<std::vector<int64_t>>
offsetsBetween(llvm::ArrayRef<Expr> From, llvm::ArrayRef<Expr> To,
               llvm::ArrayRef<const Stmt *> Loops);

} // namespace looplift

#endif
