// What host code touches of an array. Directives and a data manager's calls are
// both made from the answers.
#ifndef LOOPLIFT_DATA_HOSTANALYSIS_H
#define LOOPLIFT_DATA_HOSTANALYSIS_H

#include "RegionIndex.h"

namespace looplift {

/// Answers for one run of some code, in values that can be written ahead of it.
class HostAnalysis {
public:
  HostAnalysis(const RegionIndex &Index, StmtRun Code)
      : Index(Index), Code(Code), Analysis(Index.S, Code) {}

  /// The one element that the access \p At is to, whenever it happens.
  std::optional<std::vector<Expr>> element(const Stmt &At) const;
  /// Whether \p At happens each time.
  bool isCertain(const Stmt &At) { return !Analysis.doubtAbout(At); }

  struct Rows : Footprint {
    /// With Requires, the conditions under which the pieces are right.
    std::vector<Expr> Assumptions;
  };
  /// What \p At touches of the outermost dimension.
  std::optional<Rows> rows(const Stmt &At,
                           const std::optional<Interval> &Bounds);
  /// Whether the code writes all of \p Touched before it reads any, or is cut
  /// short.
  bool overwrites(const Variable &Array, const Rows &Touched);

private:
  const RegionIndex &Index;
  StmtRun Code;
  RunAnalysis Analysis;
};

} // namespace looplift

#endif
