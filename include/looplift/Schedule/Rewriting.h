// Which loops and statements mean the same when they are written in another
// place.
#ifndef LOOPLIFT_SCHEDULE_REWRITING_H
#define LOOPLIFT_SCHEDULE_REWRITING_H

#include "looplift/Schedule/LoopNest.h"

namespace looplift {

/// Whether no name in \p L hides another that its code or its values use.
bool hasClearNames(const Stmt &L);

/// Whether the statements of \p L can be taken apart and copied.
bool canTakeApart(const Stmt &L, const Module &File);

/// Whether \p E can be written in a kernel for \p Whole, inside \p Around.
bool isKnownInside(const Expr &E, const Stmt &Whole,
                   llvm::ArrayRef<const Stmt *> Around);

/// The same inside the loops that are around \p At in \p L.
bool isKnownAt(const Expr &E, const Stmt &At, const Stmt &L);

/// Whether other text can take the place of the access \p At in \p L.
bool canReplace(const Stmt &At, const Stmt &L);
/// Whether it can also be written from its subscripts anywhere in that body.
bool canRespell(const Stmt &At, const Stmt &L);

/// Whether \p L, in \p Whole, can get a new header inside the loops \p Around.
/// With \p KeepsBody its statements stay together, so they may `continue`.
bool canRebuild(const Stmt &L, const Stmt &Whole,
                llvm::ArrayRef<const Stmt *> Around, bool KeepsBody = false);

inline bool isPinned(const LaunchClauses &P) {
  return P.Collapse || !P.Teams.empty() || !P.Threads.empty();
}

bool countsUpByOne(const Stmt &L);

/// Whether the bounds of \p L mention the counter of \p Other.
bool boundsFollow(const Stmt &L, const Stmt &Other);

/// What \p E gains when the counter of \p L grows by one.
Expr stepOf(const Expr &E, const Stmt &L);

/// Whether \p S only declares names, whose values follow from the counters of
/// \p Around, from \p Earlier such statements and from what \p Whole leaves
/// alone. With \p MayLoad, that includes arrays.
bool isSetup(const Stmt &S, const Stmt &Whole,
             llvm::ArrayRef<const Stmt *> Around,
             llvm::ArrayRef<const Stmt *> Earlier, bool MayLoad);

/// The declarations that \p S makes for the statements after it.
std::vector<const Declaration *> declarationsOf(const Stmt &S);

/// The variables from outside \p Code that it assigns.
std::vector<const Variable *> assignedIn(const Stmt &Code);
bool accesses(const Stmt &Code, const Variable &V);
/// Whether \p Code writes an element of \p Array.
bool storesTo(const Stmt &Code, const Variable &Array);

/// Whether the run \p Code means the same if \p Loops have `long` counters.
bool canWiden(llvm::ArrayRef<const Stmt *> Loops,
              llvm::ArrayRef<const Stmt *> Code);

} // namespace looplift

#endif
