// Loops that append to lists, in order.
#include "Idioms.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

/// The arm or the loop's body that \p At is directly in.
static const Stmt &blockAround(const Stmt &At) {
  const Stmt *Up = &At;
  while (Up->Parent->as<Block>())
    Up = Up->Parent;
  return *Up;
}

/// The value of \p Count that \p A takes for its subscript, or null. That may
/// have gone through a temporary.
static const Symbol *indexOf(const Access &A, const Variable &Count) {
  const Expr Index =
      A.At.isElement() ? withoutAssumptions(A.At.Subscripts.front()) : 0;
  const Symbol *Sym = Index.atom() ? Index.atom()->Sym : nullptr;
  if (Sym && Sym->Var->IsTemporary && Sym->Equals) {
    const Expr Own = withoutAssumptions(*Sym->Equals);
    Sym = Own.atom() ? Own.atom()->Sym : nullptr;
  }
  return Sym && Sym->Var == &Count ? Sym : nullptr;
}

std::optional<Compaction> asCompaction(const Variable &Count,
                                       const Accesses &Uses, const Stmt &L) {
  if (Count.Type.Is != ValueType::Kind::Integer || Count.Type.Bits < 32 ||
      !canShadow(Count, L))
    return std::nullopt;
  Compaction Found{&Count, {}};
  std::set<const Stmt *> Stores;
  // The reads that those stores and the increments account for.
  size_t Reads = 0;
  for (const Stmt *Step : llvm::make_filter_range(Uses, isWrite)) {
    const Expr Before =
        withoutAssumptions(accessOf(Step).Stored.value_or(0)) - 1;
    const Symbol *Old = Before.atom() ? Before.atom()->Sym : nullptr;
    const Stmt &Arm = blockAround(*Step);
    for (const Stmt *Up = Arm.Parent; Up != &L; Up = Up->Parent)
      if (Up->as<Loop>())
        return std::nullopt;
    if (!Old || Old->Var != &Count || findIn<Jump>(Arm))
      return std::nullopt;
    bool IsValueUsed = !accessOf(Step).Reduction;
    ++Reads;
    ++Found.MostPerIteration;
    forEach<Access>(Arm, [&](const Stmt &At, const Access &A) {
      if (!A.IsWrite || indexOf(A, Count) != Old || &blockAround(At) != &Arm)
        return;
      Stores.insert(&At);
      if (A.At.Subscripts.front().mentions(*Old))
        ++Reads;
      else
        IsValueUsed = false;
      if (!llvm::is_contained(Found.Lists, A.At.Var))
        Found.Lists.push_back(A.At.Var);
    });
    if (IsValueUsed)
      return std::nullopt;
  }
  const bool HasOtherUse = findIn(L, [&](const Stmt &At) {
    const Access *A = At.as<Access>();
    return A && A->At.isElement() &&
           llvm::is_contained(Found.Lists, A->At.Var) && !Stores.contains(&At);
  });
  if (HasOtherUse || Found.Lists.empty() ||
      Uses.size() != Reads + Found.MostPerIteration ||
      !llvm::all_of(Found.Lists, [&](const Variable *V) {
        return isOuter(*V, L) && canShadow(*V, L) && V->Type.IsTrivial &&
               V->rowBytes().constant();
      }))
    return std::nullopt;
  return Found;
}

bool canRunTwice(const Stmt &L, const LoopFacts &Facts) {
  return Facts.results().size() == 1 && Facts.Reductions.empty() &&
         Facts.Exits.empty() && Facts.WorkArrays.empty() &&
         onlyStores(L, Facts);
}

/// Whether the iteration has just stored what \p Read finds.
static bool readsOwnStore(const Stmt &Read, const Stmt &L) {
  const Place &From = accessOf(&Read).At;
  return !From.IsVague &&
         llvm::none_of(From.Subscripts, std::mem_fn(&Expr::hasUnknown)) &&
         findIn(L.body(), [&](const Stmt &At) {
           const Access *A = At.as<Access>();
           return A && A->IsWrite && A->At == From && At.Id < Read.Id &&
                  blockAround(At).contains(Read) &&
                  !findIn<Jump>(blockAround(At));
         });
}

bool onlyStores(const Stmt &L, const LoopFacts &Facts) {
  return !findIn<Access>(L, [&](const Access &Write) {
    const Variable *V = Write.At.Var;
    return Write.IsWrite && Write.At.isElement() && isOuter(*V, L) &&
           !llvm::is_contained(Facts.Private, V) &&
           findIn(L, [&](const Stmt &At) {
             const Access *A = At.as<Access>();
             return A && !A->IsWrite && A->At.isElement() && A->At.Var == V &&
                    !readsOwnStore(At, L);
           });
  });
}

} // namespace looplift
