// Integers that only ever trade places with each other.
#include "Sizes.h"
#include "looplift/Canonicalize/Values.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {
namespace {

using Variables = std::set<const Variable *, ById>;

bool hasArrays(const Variable &V) {
  return V.Is != Variable::Kind::Scalar ||
         llvm::any_of(V.Parts, [](const Variable *P) { return hasArrays(*P); });
}

/// Whether \p V is an integer of an object that also has arrays, as a grid's
/// size is.
bool mayBeSize(const Variable &V) {
  for (const Variable *Up = &V;
       Up->Within && Up->Within->Is != Subobject::Kind::Pointee;
       Up = Up->Within->Owner)
    if (Up->Within->Owner->IsObject && hasArrays(*Up->Within->Owner))
      return true;
  return false;
}

/// The variables that hold their first value, or a copy of another such.
Variables onlyCopied(const Region &R) {
  Variables Result;
  std::vector<const Access *> Writes;
  bool HasUnknownEffects = false;
  forEach<Access>(*R.Body, [&](const Stmt &, const Access &A) {
    if (A.IsWrite)
      Writes.push_back(&A);
    if (A.CopyOf && A.Type.isIntegral())
      Result.insert({A.At.Var, A.CopyOf});
    HasUnknownEffects |= A.IsWrite && !A.At.Var;
  });
  forEach<Effect>(*R.Body, [&](const Stmt &, const Effect &E) {
    HasUnknownEffects |= E.IsOpaque || E.IsLabel;
  });
  auto Disturbs = [&](const Access &A, const Variable &V) {
    if (!A.At.isVariable())
      return mayReachMember(A, V);
    if (A.At.Var == &V)
      return !A.CopyOf || !Result.contains(A.CopyOf);
    return !A.IsRebinding && mayChangeWith(V, *A.At.Var) &&
           llvm::none_of(Result, [&](const Variable *Other) {
             return Other->isUnder(*A.At.Var);
           });
  };
  for (size_t Before = 0;
       std::exchange(Before, Result.size()) != Result.size();)
    for (const Variable *V : Variables(Result))
      if ((HasUnknownEffects && (V->IsExposed || V->IsGlobal)) ||
          (V->IsTemporary && !V->Scope) ||
          llvm::any_of(Writes,
                       [&](const Access *A) { return Disturbs(*A, *V); }))
        Result.erase(V);
  return Result;
}

void replace(Stmt &S, const Variables &Dropped,
             llvm::function_ref<void(Expr &)> Rewrite) {
  if (Access *A = S.as<Access>()) {
    llvm::for_each(llvm::concat<Expr>(A->At.Subscripts, A->Pointee.Subscripts),
                   Rewrite);
    if (A->Stored)
      Rewrite(*A->Stored);
    if (A->IsWrite && A->At.isVariable() && Dropped.contains(A->At.Var))
      S.Node = Block{};
  } else if (Branch *B = S.as<Branch>()) {
    Rewrite(B->Condition);
  } else if (Loop *L = S.as<Loop>()) {
    Rewrite(L->Condition);
    if (L->Range)
      llvm::for_each(L->Range->First.Subscripts, Rewrite);
    if (L->Library) {
      for (Place &First : L->Library->Ranges)
        llvm::for_each(First.Subscripts, Rewrite);
      llvm::for_each(L->Library->End.Subscripts, Rewrite);
    }
  }
  for (const auto &Child : S.Children)
    replace(*Child, Dropped, Rewrite);
}

} // namespace

Variables usedAsSizes(const Region &R) {
  Variables Result;
  auto Add = [&](const Expr &E) {
    E.anySymbol([&](const Symbol &S) {
      Result.insert(S.Var);
      return false;
    });
  };
  for (size_t Before = 1;
       std::exchange(Before, Result.size()) != Result.size();)
    walk(*R.Body, [&](const Stmt &S) {
      if (const Loop *L = S.as<Loop>())
        Add(L->Condition);
      if (const Access *A = S.as<Access>()) {
        llvm::for_each(
            llvm::concat<const Expr>(A->At.Subscripts, A->Pointee.Subscripts),
            Add);
        if (A->Stored && Result.contains(A->At.Var))
          Add(*A->Stored);
      }
    });
  return Result;
}

void assumeEqualSizes(Region &R) {
  const Variables Copied = onlyCopied(R);
  if (Copied.empty() || R.Text.empty())
    return;
  llvm::EquivalenceClasses<unsigned> Classes;
  forEach<Access>(*R.Body, [&](const Stmt &, const Access &A) {
    if (A.CopyOf && Copied.contains(A.At.Var))
      Classes.unionSets(A.At.Var->Id, A.CopyOf->Id);
  });
  const Variables Sizes = usedAsSizes(R);
  std::map<const Variable *, const Variable *, ById> StandsFor;
  Variables Dropped;
  for (auto Class = Classes.begin(); Class != Classes.end(); ++Class) {
    if (!Class->isLeader())
      continue;
    Variables Members;
    Variables Sources;
    for (const unsigned Id :
         llvm::make_range(Classes.member_begin(Class), Classes.member_end())) {
      Members.insert(&R.variables()[Id]);
      if (!R.variables()[Id].Scope)
        Sources.insert(&R.variables()[Id]);
    }
    if (Sources.size() < 2 ||
        !llvm::all_of(Sources,
                      [](const Variable *V) { return mayBeSize(*V); }) ||
        llvm::none_of(Members, [&](const Variable *V) {
          return Sizes.contains(V) || V->isInLibraryClass();
        }))
      continue;
    for (const Variable *V : Sources)
      R.Assumes =
          both(R.Assumes, equal((*Sources.begin())->value(), V->value()));
    for (const Variable *V : Members)
      StandsFor[V] = *Sources.begin();
    Dropped.merge(Members);
  }
  auto Rewrite = [&](Expr &E) {
    E = E.rewrite([&](const Atom &A) {
      const auto Found = A.Sym ? StandsFor.find(A.Sym->Var) : StandsFor.end();
      return Found == StandsFor.end() ? std::nullopt
                                      : std::optional(Found->second->value());
    });
  };
  replace(*R.Body, Dropped, Rewrite);
  for (Variable &V : R.variables()) {
    if (V.Bounds)
      Rewrite(V.Bounds->Last);
    if (const auto Found = StandsFor.find(&V); Found != StandsFor.end())
      V.EqualTo = Found->second;
  }
}

} // namespace looplift
