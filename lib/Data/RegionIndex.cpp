#include "RegionIndex.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

RegionIndex::RegionIndex(const Module &File, const Region &R,
                         const Schedule &Plan, Solver &S)
    : File(File), R(R), Plan(Plan), S(S) {
  forEach<Declaration>(*R.Body, [&](const Stmt &At, const Declaration &D) {
    Declarations[D.Name].push_back(&At);
  });
  walk(*R.Body, [&](const Stmt &At) {
    auto Use = [&](const Variable *V) {
      unsigned &Last = LastUse[V ? &V->root() : nullptr];
      Last = std::max(Last, At.At);
    };
    std::vector<Expr> Values;
    if (const Access *A = At.as<Access>()) {
      Use(A->At.Var);
      Use(A->Pointee.Var);
      Values = A->At.Subscripts;
    } else if (const InductionInfo *C = At.counting()) {
      Values = {C->Start, C->Limit, C->Stride};
    } else if (const Branch *B = At.as<Branch>()) {
      Values = {B->Condition};
    }
    for (const Expr &E : Values)
      E.anySymbol([&](const Symbol &Sym) {
        Use(Sym.Var->LoadedFrom ? Sym.Var->LoadedFrom : Sym.Var);
        return false;
      });
  });
}

unsigned RegionIndex::neededUntil(const Declaration &D) const {
  const auto Found = D.Var ? LastUse.find(D.Var) : LastUse.end();
  return std::max(D.NeededUntil, Found == LastUse.end() ? 0 : Found->second);
}

/// The statement at whose end the declaration \p At stops being visible.
static const Stmt &scopeOf(const Stmt &At) {
  const Variable *V = At.as<Declaration>()->Var;
  return V && V->Scope ? *V->Scope : *At.Parent->Parent;
}

bool RegionIndex::isVisible(const Variable &V, const Stmt &At) const {
  if (V.LoadedFrom)
    return isVisible(*V.LoadedFrom, At) &&
           llvm::all_of(V.LoadedAt, [&](const Variable *Index) {
             return isVisible(*Index, At);
           });
  if (&V.root() != &V)
    return !V.IsTemporary && isVisible(V.root(), At);
  const auto Found = Declarations.find(V.Name);
  if (!V.IsTemporary && Found != Declarations.end())
    for (const Stmt *D : llvm::reverse(Found->second))
      if (D->Id < At.Id && scopeOf(*D).contains(At))
        return D->as<Declaration>()->Var == &V || !D->as<Declaration>()->Var;
  return !V.IsTemporary && !V.Scope;
}

bool RegionIndex::isHiddenIn(const Variable &V, StmtRun Run) const {
  const auto Found =
      Declarations.find((V.LoadedFrom ? *V.LoadedFrom : V).root().Name);
  return Found != Declarations.end() &&
         llvm::any_of(Found->second, [&](const Stmt *D) {
           return Run.contains(D) &&
                  llvm::none_of(Plan.kernelsIn(Run), [&](const Kernel &K) {
                    return K.loop().contains(*D);
                  });
         });
}

bool RegionIndex::changesIn(const Variable &V, StmtRun Code) const {
  const Variable &Root = V.LoadedFrom ? *V.LoadedFrom : V;
  if ((V.LoadedFrom && Root.Within && changesIn(Root, Code)) ||
      llvm::any_of(V.LoadedAt, [&](const Variable *Index) {
        return changesIn(*Index, Code);
      }))
    return true;
  const bool IsShared = !V.IsConstant &&
                        (V.Is != Variable::Kind::Array || V.Within) &&
                        (V.IsExposed || V.IsGlobal || V.LoadedFrom);
  if (isHiddenIn(V, Code))
    return true;
  return !V.IsConstant && findIn(Code, [&](const Stmt &At) {
    if (const Effect *E = At.as<Effect>())
      return IsShared && E->IsOpaque;
    const Access *A = At.as<Access>();
    if (!A || !A->IsWrite)
      return false;
    if (A->At.Var == &Root && (A->At.isVariable() || V.LoadedFrom))
      return true;
    if (A->At.isVariable() && (Root.Within || A->At.Var->Within) &&
        !V.LoadedFrom)
      return Root.isUnder(*A->At.Var) ||
             (!A->IsRebinding && mayChangeWith(Root, *A->At.Var));
    if (mayReachMember(*A, Root))
      return true;
    const bool IsIndirect = V.LoadedFrom || V.IsReference
                                ? !A->At.isVariable() || A->At.Var->IsExposed
                                : !A->At.Var || A->At.Var->IsReference;
    return IsShared && IsIndirect && A->Type.mayAlias(V.ownType());
  });
}

bool RegionIndex::isStableIn(const Expr &E, StmtRun Code) const {
  std::set<const Variable *, ById> Used;
  E.anySymbol([&](const Symbol &Sym) {
    Used.insert(Sym.Var);
    return false;
  });
  return isNameable(E) && llvm::all_of(Used, [&](const Variable *V) {
           return isVisible(*V, *Code.First) && !changesIn(*V, Code);
         });
}

bool RegionIndex::isKnownBefore(const Expr &E, StmtRun Code) const {
  return isNameable(E) && !E.anySymbol([&](const Symbol &Sym) {
    return Code.contains(Sym.DefinedAt) || !isVisible(*Sym.Var, *Code.First);
  });
}

bool RegionIndex::staysInPlace(const Variable &V, const Stmt &Code) const {
  return isVisible(V, Code) && !isHiddenIn(V, Code) &&
         (!V.Within || (staysInPlace(*V.Within->Owner, Code) &&
                        (V.Within->Is != Subobject::Kind::Pointee ||
                         !changesIn(*V.Within->Owner, Code))));
}

bool isDeclaration(const Stmt &At) {
  return At.as<Block>() && llvm::any_of(At.Children, [&](const auto &Child) {
           const Declaration *D = Child->template as<Declaration>();
           return D && !D->Name.empty() && (!D->Var || D->Var->Scope != &At);
         });
}

bool isInBraces(const Stmt &At) {
  return At.Parent->Source ? At.Parent->Source->IsBraced : !At.Parent->Parent;
}

bool isExpressionStatement(const Stmt &At) {
  const Stmt *Inner =
      findIn(At, [&](const Stmt &S) { return &S != &At && S.Source; });
  return At.as<Block>() && Inner && Inner->Source->IsExpression &&
         Inner->Parent->written() == &At && !findIn(At, [&](const Stmt &S) {
           return &S != &At && S.Source && !S.Source->IsExpression &&
                  S.Parent->written() == &At;
         });
}

bool isSparse(const Access &A, const Stmt &L) {
  constexpr int64_t Few = 256;
  const bool UsesTable = llvm::any_of(A.At.Subscripts, [](const Expr &E) {
    return E.any([](const Atom &Part) { return Part.isCondition(); });
  });
  return runsFewerThan(L, Few) &&
         (UsesTable || findIn(L, [&](const Stmt &Inner) {
            return Inner.as<Loop>() && skipsElements(A, Inner);
          }));
}

} // namespace looplift
