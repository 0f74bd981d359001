#include "looplift/IR/Variable.h"
#include "llvm/ADT/STLExtras.h"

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

Expr withinType(const Expr &Value, const ValueType &T) {
  const int64_t Count = int64_t{1} << T.Bits;
  const int64_t Lowest = T.IsSigned ? -Count / 2 : 0;
  return provided(Value,
                  both(atLeast(Value, Lowest), below(Value, Lowest + Count)));
}

bool anyNamed(const Variable &V,
              llvm::function_ref<bool(const Variable &)> Test) {
  return Test(V) || (V.LoadedFrom && Test(*V.LoadedFrom)) ||
         llvm::any_of(V.LoadedAt,
                      [&](const Variable *At) { return anyNamed(*At, Test); });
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

Box Box::shifted(llvm::ArrayRef<int64_t> Offsets) const {
  Box Result;
  for (const auto &[Side, Offset] : llvm::zip_equal(Sides, Offsets))
    Result.Sides.push_back({Side.First + Offset, Side.Last + Offset});
  return Result;
}

Expr Box::holds(const Box &Other) const {
  Expr Result = 1;
  for (const auto &[Outer, Inner] : llvm::zip_equal(Sides, Other.Sides))
    Result = both(Result, both(atLeast(Inner.First, Outer.First),
                               atMost(Inner.Last, Outer.Last)));
  return Result;
}

std::vector<Expr> Box::lengths() const {
  const auto All = llvm::map_range(Sides, std::mem_fn(&Interval::length));
  return {All.begin(), All.end()};
}

Box Variable::rows(const Interval &Outermost) const {
  Box Result{{Outermost}};
  for (const Expr &Length : RowShape)
    Result.Sides.push_back({0, Length - 1});
  return Result;
}

std::optional<int64_t> estimate(const Expr &E, int64_t Size, int64_t Counter) {
  return withoutAssumptions(E)
      .rewrite([&](const Atom &A) -> std::optional<Expr> {
        if (A.Is > Atom::Kind::Opaque)
          return std::nullopt;
        return A.Sym && A.Sym->isCounter() ? Counter : Size;
      })
      .constant();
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
