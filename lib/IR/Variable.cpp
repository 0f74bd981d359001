#include "looplift/IR/Variable.h"

namespace looplift {

ValueType Variable::ownType() const {
  if (Is != Kind::Pointer)
    return Type;
  ValueType Pointer{ValueType::Kind::Pointer, false, 64, "void *", "pointer"};
  Pointer.HoldsAddress = true;
  return Pointer;
}

Expr Variable::rowBytes() const {
  Expr Bytes = Type.Bits / 8;
  for (const Expr &Length : RowShape)
    Bytes = Bytes * Length;
  return Bytes;
}

bool isNameable(const Expr &E) {
  return !E.hasUnknown() &&
         !E.anySymbol([](const Symbol &S) { return S.Var->IsTemporary; });
}

const Variable &Variable::root() const {
  if (Rows)
    return Rows->Table->root();
  return Within ? Within->Owner->root() : *this;
}

bool Variable::isUnder(const Variable &Other) const {
  return this == &Other || (Within && Within->Owner->isUnder(Other));
}

bool isLoaded(const Expr &E) {
  return E.anySymbol([](const Symbol &S) { return S.Var->LoadedFrom; });
}

bool mayBeSame(const Variable &A, const Variable &B) {
  auto IsIndirect = [](const Variable &V) {
    return V.Within ? V.Within->Is == Subobject::Kind::Pointee : V.IsReference;
  };
  if (&A == &B)
    return true;
  if (A.Within && B.Within && A.Within->Owner == B.Within->Owner)
    return false;
  if (A.Within && B.Within && !IsIndirect(A) && !IsIndirect(B))
    return A.Within->Key == B.Within->Key &&
           mayBeSame(*A.Within->Owner, *B.Within->Owner);
  return A.IsObject == B.IsObject && A.ownType().mayAlias(B.ownType()) &&
         !A.isInLibraryClass() && !B.isInLibraryClass() &&
         ((IsIndirect(A) && B.IsExposed) || (IsIndirect(B) && A.IsExposed));
}

bool mayChangeWith(const Variable &V, const Variable &Written) {
  for (const Variable *Up = &V; Up;
       Up = Up->Within ? Up->Within->Owner : nullptr)
    if (Up != &Written && !Up->IsObject && !Up->IsConstant &&
        mayBeSame(*Up, Written))
      return true;
  return false;
}

bool mayOverlap(const Variable &A, const Variable &B) {
  if (A.Rows && B.Rows)
    return true;
  auto HasOwnMemory = [](const Variable &V) {
    return V.Within && (V.Within->IsStorage || V.Within->IsEmbedded);
  };
  if (HasOwnMemory(A) && HasOwnMemory(B) &&
      A.Within->IsStorage == B.Within->IsStorage)
    return mayBeSame(A, B);
  auto IsUnreachable = [](const Variable &V) {
    return V.Is == Variable::Kind::Array && V.IsOwnObject && !V.IsExposed;
  };
  return !(A.IsOwnObject && B.IsOwnObject) && !IsUnreachable(A) &&
         !IsUnreachable(B);
}

} // namespace looplift
