#include "Environment.h"
#include "looplift/IR/Fields.h"
#include "llvm/ADT/STLExtras.h"
#include <set>

namespace looplift {

using VariableTest = llvm::function_ref<bool(const Variable &)>;

static bool involves(const Expr &E, VariableTest Test) {
  return E.anySymbol([&](const Symbol &S) { return anyNamed(*S.Var, Test); });
}

static bool involves(const Place &P, VariableTest Test) {
  return P.Var && (Test(*P.Var) || Test(P.Var->table()) ||
                   llvm::any_of(P.Subscripts, [&](const Expr &E) {
                     return involves(E, Test);
                   }));
}

/// Where no loop needs to name \p V, it can be a choice by data between known
/// values, as an upwind neighbour is. Gives \p Formula as that, if it is one.
static std::optional<Expr> asChoice(const Variable &V, const Expr &Formula) {
  if (!V.Scope || findIn<Loop>(*V.Scope))
    return std::nullopt;
  const Expr Known = Formula.rewrite([](const Atom &A) {
    return A.isCondition() && !llvm::all_of(A.Args, isNameable)
               ? std::optional(Expr(1))
               : std::nullopt;
  });
  const Expr Other = Formula.rewrite([](const Atom &A) {
    return A.isCondition() && !llvm::all_of(A.Args, isNameable)
               ? std::optional(Expr(0))
               : std::nullopt;
  });
  if (!isNameable(Known) || !isNameable(Other))
    return std::nullopt;
  return Formula.rewrite([](const Atom &A) {
    return A.Sym && A.Sym->Var->IsTemporary ? std::optional(Expr::unknown())
                                            : std::nullopt;
  });
}

Environment::Binding Environment::binding(const Variable &V) const {
  const auto Found = Bindings.find(&V);
  return Found == Bindings.end() ? Binding{V.Initial} : Found->second;
}

const Symbol &Environment::symbol(const Variable &V) const {
  const auto Found = Bindings.find(&V);
  return Found == Bindings.end() ? *V.Initial : *Found->second.Own;
}

Expr Environment::value(const Variable &V) const {
  const Binding B = binding(V);
  return B.Formula.value_or(Expr(*B.Own));
}

Expr Environment::resolve(const Expr &E) const {
  // The text of an opaque atom names its variables, so those stay themselves.
  std::vector<Term> Sum;
  for (const Term &T : E.terms()) {
    Expr Product = T.Coefficient;
    for (const AtomRef &Factor : T.Factors) {
      std::vector<Expr> Args;
      Args.reserve(Factor->Args.size());
      for (const Expr &Arg : Factor->Args)
        Args.push_back(Factor->Is == Atom::Kind::Opaque
                           ? Expr(symbol(*Arg.atom()->Sym->Var))
                           : resolve(Arg));
      const Expr Resolved = Factor->Sym
                                ? value(*Factor->Sym->Var)
                                : withArguments(Factor, std::move(Args));
      Product = Product * Resolved;
    }
    llvm::append_range(Sum, Product.terms());
  }
  return Expr(std::move(Sum));
}

Place Environment::resolve(const Place &P) const {
  Place Result = P;
  for (Expr &Subscript : Result.Subscripts)
    Subscript = resolve(Subscript);
  const Place Pointee = P.isElement() ? binding(*P.Var).Pointee : Place{};
  const std::optional<std::string> Path = joinFields(Pointee.Field, P.Field);
  if (!Path)
    return {};
  if (!Pointee.Var)
    return Result;
  if (!Pointee.isWhole()) {
    // It leads to a member, or into an array that is one.
    const bool IsMember =
        !Pointee.IsVague && Result.Subscripts == std::vector<Expr>{0};
    Place Part = Pointee;
    Part.IsVague = !IsMember || P.IsVague;
    Part.Field = IsMember ? *Path : Part.Field;
    Part.FieldOffset += IsMember ? P.FieldOffset : 0;
    return Part;
  }
  Result.Var = Pointee.Var;
  Result.Subscripts.front() =
      Result.Subscripts.front() + Pointee.Subscripts.back();
  Result.Subscripts.insert(Result.Subscripts.begin(),
                           Pointee.Subscripts.begin(),
                           Pointee.Subscripts.end() - 1);
  return Result;
}

Symbol &Environment::define(const Variable &V, const Stmt &At) {
  forgetUsesOf([&](const Variable &Other) { return &Other == &V; });
  Symbol &New = R->addSymbol(V, &At);
  Bindings[&V] = {&New};
  return New;
}

void Environment::describe(const Variable &V, std::optional<Expr> Formula,
                           Place Pointee) {
  Bindings[&V] = {&symbol(V), std::move(Formula), std::move(Pointee)};
}

void Environment::assign(const Variable &V, const Stmt &At,
                         const std::optional<Expr> &Formula,
                         const Place &Pointee) {
  auto IsSelf = [&](const Variable &Other) { return &Other == &V; };
  // A formula for a named variable must not need a temporary, which would be
  // gone before its next use.
  auto IsUnusable = [&](const Variable &Other) {
    return &Other == &V || (Other.IsTemporary && !V.IsTemporary);
  };
  Symbol &New = define(V, At);
  New.Equals = Formula;
  Binding B{&New};
  if (Formula && !involves(*Formula, IsUnusable) &&
      (V.IsTemporary || !Formula->hasUnknown()))
    B.Formula = Formula;
  else if (Formula && !involves(*Formula, IsSelf))
    B.Formula = asChoice(V, *Formula);
  if (!involves(Pointee, IsUnusable))
    B.Pointee = Pointee;
  else if (Pointee.Var && !IsUnusable(Pointee.Var->table())) {
    B.Pointee = Pointee;
    for (Expr &Subscript : B.Pointee.Subscripts)
      // The temporaries of its own declaration last as long as it does.
      if (involves(Subscript, [&](const Variable &Other) {
            return IsUnusable(Other) &&
                   (IsSelf(Other) || !V.Scope || Other.Scope != V.Scope);
          }))
        Subscript = Expr::unknown();
  }
  Bindings[&V] = std::move(B);
}

std::vector<std::pair<const Symbol *, Expr>> Environment::choices() const {
  std::vector<std::pair<const Symbol *, Expr>> Found;
  for (const auto &[V, B] : Bindings)
    if (!V->IsTemporary && !V->Within && B.Formula && B.Formula->hasUnknown())
      Found.emplace_back(B.Own, *B.Formula);
  return Found;
}

void Environment::forgetUsesOf(VariableTest Test) {
  for (auto &[V, B] : Bindings) {
    if (B.Formula && involves(*B.Formula, Test))
      B.Formula.reset();
    if (involves(B.Pointee, Test))
      B.Pointee = {};
  }
}

void Environment::forgetValuesOf(VariableTest Test) {
  for (auto &[V, B] : Bindings)
    if (Test(*V))
      B = {B.Own};
}

void Environment::remove(const Variable &V) {
  Bindings.erase(&V);
  forgetUsesOf([&](const Variable &Other) { return &Other == &V; });
}

static bool isChoice(const Expr &E) {
  return E.any([](const Atom &A) { return A.Is == Atom::Kind::Select; });
}

static Expr choice(const Expr &Condition, const Expr &Then, const Expr &Else) {
  return Then == Else ? Then
                      : select(Condition, evaluatedOnlyIf(Then, Condition),
                               evaluatedOnlyIf(Else, negation(Condition)));
}

void Environment::merge(const Environment &Else, const Expr &Condition,
                        const Stmt &At) {
  std::set<const Variable *, ById> All;
  for (const auto *Side : {&std::as_const(Bindings), &Else.Bindings})
    for (const auto &Entry : *Side)
      All.insert(Entry.first);
  std::set<const Variable *, ById> Changed;
  for (const Variable *V : All)
    if (&symbol(*V) != &Else.symbol(*V))
      Changed.insert(V);
  auto IsChanged = [&](const Variable &V) { return Changed.contains(&V); };
  auto IsStale = [&](const Symbol &S) {
    return anyNamed(*S.Var, IsChanged) ||
           (!S.Var->LoadedFrom && &symbol(*S.Var) != &S);
  };

  constexpr int MostChoices = 2;
  const auto Choices = llvm::count_if(Bindings, [](const auto &Entry) {
    return !Entry.first->IsTemporary &&
           isChoice(Entry.second.Formula.value_or(0));
  });
  std::map<const Variable *, Binding, ById> Joined;
  for (const Variable *V : All) {
    const Binding A = binding(*V);
    const Binding B = Else.binding(*V);
    Binding &Result = Joined[V];
    Result.Own = A.Own;
    if (IsChanged(*V)) {
      Symbol &New = R->addSymbol(*V, &At);
      Result.Own = &New;
      if (V->Is == Variable::Kind::Scalar && V->Type.isIntegral())
        New.Equals = choice(Condition, value(*V), Else.value(*V));
    }
    if (A.Pointee == B.Pointee && !involves(A.Pointee, IsChanged))
      Result.Pointee = A.Pointee;
    if (!A.Formula || !B.Formula)
      continue;
    const Expr Either = choice(Condition, *A.Formula, *B.Formula);
    const bool NeedsName = !V->IsTemporary;
    // Each case multiplies the solver's work, and later loops can name it.
    if (NeedsName && IsChanged(*V) && V->Scope && hasLoop(*V->Scope) &&
        (hasNestedChoices(Either) ||
         (isChoice(Either) && Choices >= MostChoices)))
      continue;
    if (!Either.anySymbol([&](const Symbol &S) {
          return IsStale(S) || (NeedsName && S.Var->IsTemporary);
        }) &&
        !(NeedsName && Either.hasUnknown()))
      Result.Formula = Either;
    else if (!Either.anySymbol(IsStale))
      Result.Formula = asChoice(*V, Either);
  }
  Bindings = std::move(Joined);
}

} // namespace looplift
