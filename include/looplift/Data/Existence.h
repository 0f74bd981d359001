// Sections that may hold more than their arrays do. In
// `if (wet[i]) h[i] = ...`, nothing says that `h` is as long as the loop.
#ifndef LOOPLIFT_DATA_EXISTENCE_H
#define LOOPLIFT_DATA_EXISTENCE_H

#include "looplift/Analysis/Footprint.h"
#include "looplift/Analysis/Slice.h"

namespace looplift {

/// A run on the host, ahead of a kernel, that finds what it is going to touch.
struct Inspection {
  const Stmt *Loop = nullptr;
  /// The kernel is going to run.
  Expr When;
  Slice Code = {};
  /// The accesses, each with the result that its subscript goes into. Those of
  /// one kernel to one array share a result.
  std::map<const Stmt *, unsigned, ById> Sees = {};
  /// The same for those that no two iterations of Innermost may share. Their
  /// result says whether any do.
  std::map<const Stmt *, unsigned, ById> Separates = {};
  const Stmt *Innermost = nullptr;
  /// The accesses whose rows it lists.
  std::set<const Stmt *, ById> Lists = {};
  /// The kernel cannot run without it.
  bool IsRequired = false;
};

/// How the program finds out which part of a section exists.
struct Existence {
  /// The blocks from malloc() that may be in its place, which end it. If there
  /// are any, that is all.
  std::vector<const Variable *> Blocks;
  /// The results of inspections, each with the condition under which it is of
  /// this very array and not of one that it is swapped with.
  std::map<unsigned, Expr> Seen;
  /// What the section holds besides.
  Footprint Uninspected;
  /// What certainly exists besides.
  Footprint Certain;
  /// Some part may be left over. The system reads that, if it is there, and
  /// only what kernels change of it is written back.
  bool IsGuessed = false;
  /// No formula bounds the section, so its footprint stands for what is seen.
  bool IsUnbounded = false;

  bool mayShrink() const { return !Blocks.empty() || !Seen.empty(); }
};

/// What is written back of a section that kernels write.
enum class WriteBack : std::uint8_t {
  All,
  /// What differs from the host's bytes, which may be read-only.
  Differences,
  /// What differs from a twin, as others may write the bytes in between.
  Changes,
};

} // namespace looplift

#endif
