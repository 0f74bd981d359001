#include "looplift/Analysis/Slice.h"
#include "looplift/Analysis/Parallelism.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

void Slice::merge(Slice Other) {
  Statements.merge(Other.Statements);
  Loads.merge(Other.Loads);
  Locals.merge(Other.Locals);
  Inputs.merge(Other.Inputs);
  Assumed.merge(Other.Assumed);
}

bool hasFixedCount(const Stmt &L, const Stmt &Whole) {
  const InductionInfo *C = L.counting();
  return C && L.loop().WhyUncounted.empty() &&
         (C->StartIsStable || &L == &Whole) &&
         llvm::none_of(
             std::array{C->Start, C->Limit, C->Stride}, [&](const Expr &E) {
               return E.hasUnknown() || E.anySymbol([&](const Symbol &S) {
                 return S.DefinedAt &&
                        (S.Var->LoadedFrom ? Whole : L).contains(*S.DefinedAt);
               });
             });
}

namespace {

/// The functions return whether what they are asked for can be had.
class Slicer {
public:
  Slicer(const Stmt &Whole, const SliceLimits &Limits)
      : Whole(Whole), Limits(Limits) {}

  /// Adds \p At, and all that decides whether it runs.
  bool reach(const Stmt &At) {
    if (Approached.contains(&At))
      return false;
    if (!Result.Statements.insert(&At).second || &At == &Whole)
      return true;
    // A kernel also runs the iterations that come after an exit.
    if (const Jump *J = At.as<Jump>();
        aborts(At) ||
        (jumpsOutOf(At, Whole.body()) && J->Is != Jump::Kind::Continue))
      return false;
    const Stmt &Parent = *At.Parent;
    const bool IsFirst = &At == Parent.Children.front().get();
    if (const Branch *B = Parent.as<Branch>())
      return reach(Parent) && (IsFirst || evaluate(B->Condition));
    if (Parent.as<Loop>())
      return repeat(Parent);
    return reach(Parent) && llvm::all_of(Parent.Children, [&](const auto &Own) {
             return Own->Id >= At.Id || reachJumps(*Own, *Own);
           });
  }

  /// As reach(), but leaves out the tests that cannot be made. Nothing may be
  /// read or assigned under those, so it comes last.
  bool approach(const Stmt &At) {
    if (attempt([&] { return reach(At); }))
      return true;
    const Stmt &Parent = *At.Parent;
    if (Parent.as<Loop>() || !approach(Parent))
      return false;
    Result.IsSpeculative = true;
    const Branch *B = Parent.as<Branch>();
    if (B && &At != &Parent.head() &&
        !attempt([&] { return evaluate(B->Condition); }))
      Result.Assumed.insert(&Parent);
    Result.Statements.insert(&At);
    Approached.insert(&At);
    return true;
  }

  /// A guard has tested the assumptions in a subscript or a condition, unless
  /// they depend on data.
  bool evaluate(const Expr &E, bool IsGuarded = true) {
    auto IsData = [&](const Symbol &S) {
      return isInside(S) && !S.isCounter();
    };
    return !E.any([&](const Atom &A) {
      if (A.Sym)
        return !evaluate(*A.Sym);
      if (A.Is == Atom::Kind::Provided)
        return !isLoadedSize(A) && (!IsGuarded || A.Args[1].anySymbol(IsData));
      return A.Is == Atom::Kind::Unknown ||
             (A.Is == Atom::Kind::Opaque &&
              llvm::any_of(A.Args, [&](const Expr &Operand) {
                return Operand.anySymbol([&](const Symbol &S) {
                  return isInside(S) && !isPlainNumber(S.Var->Type);
                });
              }));
    });
  }

  Slice Result;

private:
  /// Takes back what \p Step has added, if it fails.
  bool attempt(llvm::function_ref<bool()> Step) {
    auto Before = std::tuple(Result, Repeated, Assigned);
    if (Step())
      return true;
    std::tie(Result, Repeated, Assigned) = std::move(Before);
    return false;
  }

  bool isInside(const Symbol &S) const {
    return S.DefinedAt && Whole.contains(*S.DefinedAt);
  }

  /// Whether \p Assumption only says that a `size_t` fits a `long`. A load that
  /// breaks it is as large as no array.
  static bool isLoadedSize(const Atom &Assumption) {
    const Atom *Value = Assumption.Args[0].atom();
    return Value && Value->Sym && !Value->Sym->Var->Type.IsSigned &&
           Assumption.Args[1] == atLeast(Assumption.Args[0], 0);
  }

  static bool aborts(const Stmt &At) {
    return At.as<Effect>() && At.as<Effect>()->Aborts;
  }

  bool reachJumps(const Stmt &In, const Stmt &OutOf) {
    return !findIn(In, [&](const Stmt &J) {
      return (jumpsOutOf(J, OutOf) || aborts(J)) && !reach(J);
    });
  }

  bool repeat(const Stmt &L) {
    if (!Repeated.insert(&L).second)
      return true;
    const InductionInfo *C = L.counting();
    if (!reach(L) || findIn(L.body(), [&](const Stmt &J) {
          const Jump *To = J.as<Jump>();
          return (aborts(J) || (To && To->Is != Jump::Kind::Continue &&
                                jumpsOutOf(J, L.body()))) &&
                 !reach(J);
        }))
      return false;
    if (!hasFixedCount(L, Whole))
      return &L != &Whole && evaluate(L.loop().Condition, /*IsGuarded=*/false);
    Result.Locals.insert(&counterOf(L));
    return evaluate(C->Start) && evaluate(C->Limit) && evaluate(C->Stride);
  }

  bool evaluate(const Symbol &S) {
    if (!isInside(S)) {
      Result.Inputs.insert(&S);
      return Limits.IsKnown(S);
    }
    const Variable &V = *S.Var;
    if (S.isCounter() && hasFixedCount(*S.DefinedAt, Whole))
      return repeat(*S.DefinedAt);
    if (S.isCounter() && S.DefinedAt->loop().IsRecounted)
      return false;
    if (!Assigned.insert(&V).second)
      return true;
    Result.Locals.insert(&V);
    if (V.Is != Variable::Kind::Scalar || !V.Type.isIntegral() || V.IsExposed ||
        V.LoadedFrom || (isOuter(V, Whole) && !Limits.IsPrivate(V)))
      return false;
    return !findIn(Whole, [&](const Stmt &At) {
      const Access *A = At.as<Access>();
      return A && (A->Result == &V || (A->IsWrite && A->At.Var == &V)) &&
             !assign(At, *A);
    });
  }

  bool assign(const Stmt &At, const Access &A) {
    if (!A.IsWrite) {
      Result.Loads.insert(&At);
      return A.At.isElement() && !A.At.IsVague && !A.LeavesRow && !A.Selects &&
             Limits.CanLoad(A) && reach(At) &&
             llvm::all_of(A.At.Subscripts,
                          [&](const Expr &E) { return evaluate(E); });
    }
    for (const Stmt *Up = &At; Up != &Whole; Up = Up->Parent)
      if (const Stmt &L = *Up->Parent; L.as<Loop>() && Up != &L.body() &&
                                       hasFixedCount(L, Whole) &&
                                       &counterOf(L) == A.At.Var)
        return repeat(L);
    return A.Stored && reach(At) && evaluate(*A.Stored, /*IsGuarded=*/false);
  }

  const Stmt &Whole;
  const SliceLimits &Limits;
  std::set<const Stmt *> Repeated, Approached;
  std::set<const Variable *> Assigned;
};

} // namespace

std::optional<Slice> sliceFor(const Stmt &At, const Stmt &L,
                              const SliceLimits &Limits) {
  Slicer Own(L, Limits);
  const Place &Of = At.as<Access>()->At;
  if (!llvm::all_of(
          llvm::ArrayRef(Of.Subscripts)
              .take_front(Of.Var->Rows ? Of.Var->table().rank() + 1 : 1),
          [&](const Expr &E) { return Own.evaluate(E); }) ||
      !(Limits.MaySpeculate && !Of.Var->Rows ? Own.approach(At)
                                             : Own.reach(At)))
    return std::nullopt;
  return std::move(Own.Result);
}

bool canBeInspected(const Stmt &At, const Stmt &L) {
  auto CanLoad = [&](const Access &Read) {
    return isOuter(*Read.At.Var, L) && !findIn<Access>(L, [&](const Access &A) {
             return A.IsWrite && A.At.Var == Read.At.Var &&
                    fieldsOverlap(A.At.Field, Read.At.Field);
           });
  };
  auto IsKnown = [](const Symbol &S) { return !S.Var->IsTemporary; };
  auto IsPrivate = [&](const Variable &V) { return !L.loop().induction(&V); };
  return sliceFor(At, L, {IsKnown, CanLoad, IsPrivate}).has_value();
}

} // namespace looplift
