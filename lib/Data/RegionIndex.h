// Questions about a region that every way of planning its data asks.
#ifndef LOOPLIFT_LIB_DATA_REGIONINDEX_H
#define LOOPLIFT_LIB_DATA_REGIONINDEX_H

#include "looplift/Data/DataPlan.h"
#include "llvm/ADT/StringMap.h"

namespace looplift {

struct RegionIndex {
  RegionIndex(const Module &File, const Region &R, const Schedule &Plan,
              Solver &S);

  /// Whether \p V's name means \p V just before \p At.
  bool isVisible(const Variable &V, const Stmt &At) const;
  /// Whether a declaration in \p Run hides \p V from host code or a launch.
  bool isHiddenIn(const Variable &V, StmtRun Run) const;
  /// Whether \p V may have another value, or another meaning, within \p Code.
  bool changesIn(const Variable &V, StmtRun Code) const;
  bool isStableIn(const Expr &E, StmtRun Code) const;
  /// Whether \p E can be written just before \p Code, with the value it has in
  /// there.
  bool isKnownBefore(const Expr &E, StmtRun Code) const;
  /// Whether \p V can be named ahead of \p Code, and the pointers on the way to
  /// it stay as they are.
  bool staysInPlace(const Variable &V, const Stmt &Code) const;
  /// The offset after which neither the user's code nor ours names \p D.
  unsigned neededUntil(const Declaration &D) const;

  const Module &File;
  const Region &R;
  const Schedule &Plan;
  Solver &S;
  llvm::StringMap<std::vector<const Stmt *>> Declarations;
  /// A value that is followed through locals is named by the oldest of them.
  std::map<const Variable *, unsigned> LastUse;
  /// As in DynamicDataPlan.
  std::set<const Variable *, ById> Awaited;
};

/// Whether the user's statement \p At declares a name for those after it.
bool isDeclaration(const Stmt &At);
/// Whether a variable of ours can be declared beside \p At.
bool isInBraces(const Stmt &At);
/// Whether the kernels in the user's statement \p At are parts of an
/// expression.
bool isExpressionStatement(const Stmt &At);
/// Whether the host loop \p L touches a few scattered elements with \p A.
bool isSparse(const Access &A, const Stmt &L);

} // namespace looplift

#endif
