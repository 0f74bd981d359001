// A minimum or maximum that takes other values along.
#include "Idioms.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

static const Stmt &armAround(const Stmt &At) {
  const Stmt *Up = &At;
  while (!Up->Parent->as<Branch>())
    Up = Up->Parent;
  return *Up;
}

std::optional<Selection> asSelection(const Variable &V, const Accesses &Uses,
                                     const Stmt &L) {
  const Access &First = accessOf(Uses.front());
  auto IsPlain = [&](const Variable &Own) {
    return Own.Is == Variable::Kind::Scalar && isPlainNumber(Own.Type) &&
           isOuter(Own, L) && canShadow(Own, L);
  };
  const bool HasKey = First.Compares.IsOfKeys;
  if (!First.Selects || !IsPlain(V) ||
      (HasKey && (L.loop().Key.empty() || !isPlainNumber(L.loop().KeyType))))
    return std::nullopt;
  std::set<const Stmt *> Arms;
  std::set<std::set<const Variable *, ById>> Companions;
  for (const Stmt *At : Uses) {
    const Access &A = accessOf(At);
    // With ties, only a statement after the update can tell that it happened.
    if (A.Selects != First.Selects ||
        A.Compares.TakesTies != First.Compares.TakesTies ||
        (A.IsWrite && (A.Compares.TakesTies || HasKey) &&
         !(armAround(*At).Source && armAround(*At).Source->IsEditable)))
      return std::nullopt;
    if (A.IsWrite)
      Arms.insert(&armAround(*At));
  }
  for (const Stmt *Arm : Arms) {
    std::set<const Variable *, ById> Own;
    if (findIn(*Arm, [&](const Stmt &At) {
          const Access *A = At.as<Access>();
          const Variable *To = A ? A->At.Var : nullptr;
          if (!A || !A->IsWrite || To == &V ||
              (To && To->IsTemporary && !isOuter(*To, *Arm)))
            return false;
          if (!A->At.isVariable() || !IsPlain(*To) || &armAround(At) != Arm)
            return true;
          Own.insert(To);
          return false;
        }))
      return std::nullopt;
    Companions.insert(Own);
  }
  if (Companions.size() != 1 || findIn(L, [&](const Stmt &At) {
        const Access *A = At.as<Access>();
        return A && A->At.Var && Companions.begin()->contains(A->At.Var) &&
               (!A->IsWrite || llvm::none_of(Arms, [&](const Stmt *Arm) {
                 return Arm->contains(At);
               }));
      }))
    return std::nullopt;
  return Selection{&V,
                   *First.Selects,
                   First.Compares.TakesTies,
                   {Companions.begin()->begin(), Companions.begin()->end()}};
}

} // namespace looplift
