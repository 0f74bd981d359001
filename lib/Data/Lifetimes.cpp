#include "Lifetimes.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

bool startsUninitialized(const Variable &Array) {
  return Array.IsScratch || (Array.Confined && Array.Confined->IsUninitialized);
}

/// The pointers from outside \p R that it assigns.
static std::set<const Variable *, ById> movedPointers(const Region &R) {
  std::set<const Variable *, ById> Moved;
  forEach<Access>(*R.Body, [&](const Stmt &, const Access &A) {
    if (A.IsWrite && A.At.isVariable() && !A.At.Var->root().Scope &&
        A.At.Var->Is == Variable::Kind::Pointer)
      Moved.insert(A.At.Var);
  });
  return Moved;
}

/// Whether pointers in \p R only ever lead to the start of an array, and the
/// code that could move them is in sight.
static bool onlySwaps(const Region &R, unsigned Group) {
  return !findIn(*R.Body, [&](const Stmt &At) {
    if (const Effect *E = At.as<Effect>())
      return E->IsOpaque && !E->IsUnseen;
    const Access *A = At.as<Access>();
    if (!A || !A->IsWrite || !A->At.isVariable() ||
        A->At.Var->Is != Variable::Kind::Pointer)
      return false;
    const std::optional<EscapeInfo> &Own = A->At.Var->escapeInfo();
    return Own && Own->Group == Group &&
           A->Pointee.Subscripts != std::vector<Expr>{0};
  });
}

/// A pointer that nothing reads after the region may still have been given the
/// array of one that the caller reads.
static std::optional<DeadOnExit> scratchLeftOver(const Variable &Array,
                                                 const Region &R) {
  DeadOnExit Result{&Array, {}};
  const std::set<const Variable *, ById> Moved = movedPointers(R);
  if (!Moved.contains(&Array))
    return Result;
  for (const Variable *Other : Moved)
    if (!Other->IsScratch && Other->Type.mayAlias(Array.Type)) {
      if (!Other->IsLiveOut && !Other->escapeInfo())
        return std::nullopt;
      Result.Live.push_back(Other);
    }
  return Result;
}

std::optional<DeadOnExit> deadOnExit(const Variable &Array, const Region &R) {
  if (Array.IsScratch)
    return scratchLeftOver(Array, R);
  const std::optional<EscapeInfo> &Own = Array.escapeInfo();
  if (!Own || Own->IsUsedLater)
    return std::nullopt;
  DeadOnExit Result{&Array, {}};
  bool AreWhole = true;
  bool AnyIsLive = false;
  for (const Variable &V : R.variables()) {
    const std::optional<EscapeInfo> &Other = V.escapeInfo();
    if (!Other || Other->Group != Own->Group)
      continue;
    AnyIsLive |= Other->IsUsedLater;
    AreWhole &= Other->IsAlone;
    if (V.Is == Variable::Kind::Scalar)
      continue;
    // Each pointer has to lead to an allocation of its own.
    AreWhole &= V.Within ? V.Within->IsStorage : !V.Rows;
    if (Other->IsUsedLater)
      Result.Live.push_back(&V);
  }
  if (AnyIsLive &&
      (Result.Live.empty() || !AreWhole || !onlySwaps(R, Own->Group)))
    return std::nullopt;
  return Result;
}

} // namespace looplift
