// How a kernel runs on the ranks of an MPI job.
#ifndef LOOPLIFT_DATA_DECOMPOSITION_H
#define LOOPLIFT_DATA_DECOMPOSITION_H

#include "looplift/Analysis/Footprint.h"
#include "looplift/Analysis/Subscripts.h"

namespace looplift {

/// A rank's block of an array has shorter rows than the array. A view is a
/// pointer into it with strides of its own, for the accesses of one stencil.
struct BlockView {
  struct Use {
    bool IsWrite = false;
    /// Each iteration writes the whole of one element.
    bool IsCertain = false;
    /// None if it may be anywhere.
    std::vector<Subscript> Dimensions;
  };
  /// Section::Array.
  const Variable *Array = nullptr;
  std::vector<Use> Uses = {};
  /// The kernel's text stays as it is, and so needs whole rows.
  bool IsAsWritten = false;
  /// Otherwise, the accesses that get new subscripts, with their indices.
  std::map<const Stmt *, std::vector<Expr>, ById> Indices = {};
  /// What they go through.
  Variable Pointer = {};

  /// The subscript of Pointer for \p At, if this is the view of that number.
  Expr elementOf(const Stmt &At, size_t Number) const;
};

struct Decomposition {
  enum class Kind : std::uint8_t {
    /// Each rank runs the iterations that write its blocks.
    Blocks,
    /// A rank that holds any of its output runs all of it.
    Whole,
    /// Every rank gathers all arrays on its host, and runs all of it.
    Repeated,
    /// It is a time loop, whose overlapped tiles run on blocks. Its kernels
    /// have
    /// data regions of their own, for the steps that are left. Its views are
    /// those of the arrays that it only reads, at the points of its grid.
    Tiles,
  };
  Kind Is = Kind::Blocks;
  std::optional<Reason> WhyNotBlocks;
  /// The loops whose bounds the runtime gives.
  std::vector<const Stmt *> Divided;
  /// It is planned for Kernel::LoopNests, which keep their subscripts.
  bool IsRewritten = false;
  /// How the loops of the nest count, until narrowToBlocks() changes that.
  std::map<const Stmt *, InductionInfo> Written;
  std::vector<BlockView> Views;
  /// The sections that it reduces into, which stay on the hosts.
  std::set<const Variable *, ById> OnHost;
  /// The reads that make every rank need all of their array.
  std::vector<const Stmt *> ReadsAll;
  /// It is Repeated, but only sums up its arrays. The hosts can do that page by
  /// page, in about the time that it takes to gather them.
  bool SuitsHosts = false;
};

/// The most loops and dimensions that the runtime knows of.
inline constexpr size_t MostSplitDimensions = 5;

/// Whether a view keeps \p Stride, so that compilers can vectorise along it.
inline bool isFixedStride(const Expr &Stride) {
  constexpr int64_t MostFixed = 16;
  return Stride.constant() && *Stride.constant() <= MostFixed;
}

/// The locals that hold the least and the greatest counter of a pass, and the
/// strides of its views.
inline std::string passLow(size_t Loop) {
  return "looplift_low" + std::to_string(Loop + 1);
}
inline std::string passHigh(size_t Loop) {
  return "looplift_high" + std::to_string(Loop + 1);
}
inline std::string viewStride(size_t View, size_t Dimension) {
  return "looplift_pitch" + std::to_string(View + 1) + "_" +
         std::to_string(Dimension + 1);
}

} // namespace looplift

#endif
