// Whether a variable's value is read after a loop.
#ifndef LOOPLIFT_ANALYSIS_LIVENESS_H
#define LOOPLIFT_ANALYSIS_LIVENESS_H

#include "looplift/Analysis/Solver.h"
#include "looplift/IR/Region.h"
#include "llvm/ADT/DenseMap.h"

namespace looplift {

class Liveness {
public:
  Liveness(const Region &R, Solver &S);

  /// False only if nothing reads what \p V holds when \p After ends.
  bool isLive(const Variable &V, const Stmt &After);

  /// What a statement does with the value that a variable has before it.
  struct Use {
    /// A read that may see that value.
    const Stmt *Reader = nullptr;
    /// The statement always replaces the value.
    bool Overwrites = false;
    /// Control may leave other than through its end.
    bool MayJump = false;
  };
  Use use(const Variable &V, const Stmt &S);

private:
  /// Judges by the shape of the code alone.
  Use structuralUse(const Variable &V, const Stmt &S);

  const Region &R;
  Solver &Sets;
  bool HasLabels;
  llvm::DenseMap<std::pair<const Variable *, const Stmt *>, Use> Known;
};

} // namespace looplift

#endif
