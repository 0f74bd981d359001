#include "looplift/IR/Variable.h"

namespace looplift {

ValueType Variable::ownType() const {
  if (Is != Kind::Pointer)
    return Type;
  return {ValueType::Kind::Pointer, false, 64, "void *", "pointer"};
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

bool mayOverlap(const Variable &A, const Variable &B) {
  auto IsUnreachable = [](const Variable &V) {
    return V.Is == Variable::Kind::Array && V.IsOwnObject && !V.IsExposed;
  };
  return !(A.IsOwnObject && B.IsOwnObject) && !IsUnreachable(A) &&
         !IsUnreachable(B);
}

} // namespace looplift
