#include "looplift/Schedule/Rewriting.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

namespace looplift {

Expr positionIn(const Stmt &L) {
  const Expr Counter(*L.counting()->Counter);
  return L.counting()->Downward ? -Counter : Counter;
}

Interval positionsOf(const Stmt &L) {
  const InductionInfo &C = *L.counting();
  const Expr Sign = C.Downward ? -1 : 1;
  return {withoutAssumptions(C.Start) * Sign,
          withoutAssumptions(C.Limit) * Sign};
}

size_t LoopNest::depth() const {
  unsigned Inside = 0;
  for (const Stmt *S : Body)
    Inside = std::max(Inside, loopDepth(*S));
  return Shared.size() + Serial.size() + Inside;
}

bool hasClearNames(const Stmt &L) {
  llvm::StringSet<> Outer;
  auto Add = [&](const Variable &V) {
    if (isOuter(V.root(), L) && !V.IsTemporary)
      Outer.insert(V.root().Name);
    return false;
  };
  auto AddAll = [&](llvm::ArrayRef<Expr> Values) {
    for (const Expr &E : Values)
      E.anySymbol([&](const Symbol &S) { return Add(*S.Var); });
  };
  std::vector<const Stmt *> Declared;
  walk(L, [&](const Stmt &At) {
    if (const Access *A = At.as<Access>(); A && A->At.Var) {
      Add(*A->At.Var);
      AddAll(A->At.Subscripts);
    } else if (const InductionInfo *C = At.counting()) {
      AddAll({C->Start, C->Limit, C->Stride});
    } else if (At.as<Declaration>() && !At.as<Declaration>()->Name.empty()) {
      Declared.push_back(&At);
    }
  });
  return llvm::none_of(Declared, [&](const Stmt *At) {
    const Declaration &D = *At->as<Declaration>();
    const Stmt *Scope = D.Var && D.Var->Scope ? D.Var->Scope : &L;
    return Outer.contains(D.Name) ||
           llvm::any_of(Declared, [&](const Stmt *Other) {
             return Other != At && Other->as<Declaration>()->Name == D.Name &&
                    Scope->contains(*Other);
           });
  });
}

bool canTakeApart(const Stmt &L, const Module &File) {
  if (!L.spelling().IsEditable || L.loop().Header.empty())
    return false;
  const llvm::StringRef Text =
      File.Source.slice({L.loop().Header.Begin, L.spelling().Text.End});
  return !Text.contains('#') && !Text.contains("_Pragma") && hasClearNames(L) &&
         !findIn(L, [](const Stmt &At) {
           const MemberRef *M = At.as<MemberRef>();
           const Effect *E = At.as<Effect>();
           const Loop *Inner = At.as<Loop>();
           return (M && M->Named->Lambda) || (E && E->NeedsSplitDirective) ||
                  (Inner && Inner->Pragma.Is != LoopPragma::Kind::None &&
                   (!Inner->Pragma.OpenMP || Inner->Pragma.isOwnKernel()));
         });
}

bool isKnownInside(const Expr &E, const Stmt &Whole,
                   llvm::ArrayRef<const Stmt *> Around) {
  return isNameable(E) &&
         !withoutAssumptions(E).anySymbol([&](const Symbol &S) {
           return S.Var->LoadedFrom ||
                  (S.DefinedAt && Whole.contains(*S.DefinedAt) &&
                   !(S.isCounter() && llvm::is_contained(Around, S.DefinedAt)));
         });
}

/// The file's text that an access is in.
static Span textOf(const Access &A) {
  return A.InMacro ? A.InMacro->Use : A.Lvalue;
}

bool canReplace(const Stmt &At, const Stmt &L) {
  const Access &A = *At.as<Access>();
  const Variable &V = *A.At.Var;
  const Span Text = textOf(A);
  if (Text.empty() || !A.At.isWhole() || A.LeavesRow || V.Rows ||
      V.IsTemporary || V.IsIterator || needsOwnName(V, L) ||
      V.root().OnDevice || !isOuter(V, L) || !isPlainNumber(A.Type) ||
      A.Type.Name != V.Type.Name || A.At.Subscripts.size() != V.rank())
    return false;
  return !findIn(L, [&](const Stmt &Other) {
    if (const MemberRef *M = Other.as<MemberRef>())
      return A.InMacro && llvm::any_of(M->Steps, [&](const MemberRef::Step &S) {
               return !S.Text.empty() && Text.covers(S.Text);
             });
    const Access *B = Other.as<Access>();
    if (!B)
      return false;
    if (!B->At.isVariable())
      return B->At != A.At && (A.InMacro ? B->InMacro == A.InMacro &&
                                               B->InExpansion == A.InExpansion
                                         : B->Lvalue == A.Lvalue);
    // The text may have an effect of its own, as `a[k++]` has.
    return B->IsWrite && !B->At.Var->IsTemporary && Text.Begin <= Other.At &&
           Other.At < Text.End;
  });
}

bool isKnownAt(const Expr &E, const Stmt &At, const Stmt &L) {
  Statements Around;
  for (const Stmt *Up = At.Parent; Up && L.contains(*Up); Up = Up->Parent)
    if (Up->counting() && Up->Source)
      Around.push_back(Up);
  return isKnownInside(E, L, Around);
}

bool canRespell(const Stmt &At, const Stmt &L) {
  const Place &Own = At.as<Access>()->At;
  auto NamesArray = [&](const Access &B) {
    return B.At.isVariable() && B.At.Var == Own.Var && !B.IsWrite &&
           (!B.Pointee.Var || (B.Pointee.Var == Own.Var &&
                               B.Pointee.Subscripts == std::vector<Expr>{0}));
  };
  return llvm::all_of(Own.Subscripts,
                      [&](const Expr &E) { return isKnownAt(E, At, L); }) &&
         canReplace(At, L) && findIn<Access>(L, NamesArray);
}

bool canRebuild(const Stmt &L, const Stmt &Whole,
                llvm::ArrayRef<const Stmt *> Around, bool KeepsBody) {
  const InductionInfo *C = L.counting();
  if (!C || !L.Source || !L.loop().isPlain() || L.loop().Range ||
      L.loop().Library || !C->StartIsStable || headerObstacle(L))
    return false;
  const Variable &Counter = counterOf(L);
  const Statements Body = statementsOf(L);
  return isPlainNumber(Counter.Type) && !Counter.Within && !Counter.IsGlobal &&
         llvm::all_of(
             std::array{C->Start, C->Limit, C->Stride},
             [&](const Expr &E) { return isKnownInside(E, Whole, Around); }) &&
         !Body.empty() &&
         llvm::all_of(Body,
                      [](const Stmt *S) {
                        return S->Source && S->Source->IsEditable &&
                               !S->Source->IsExpression;
                      }) &&
         !findIn<Declaration>(L.init(),
                              [&](const Declaration &D) {
                                return !D.Name.empty() && D.Var != &Counter;
                              }) &&
         !findIn(L, [&](const Stmt &At) {
           const Jump *J = At.as<Jump>();
           return J && (jumpsOutOf(At, L) ||
                        (J->Target == &L &&
                         !(KeepsBody && J->Is == Jump::Kind::Continue)));
         });
}

bool countsUpByOne(const Stmt &L) {
  return !L.counting()->Downward &&
         withoutAssumptions(L.counting()->Stride) == 1;
}

bool boundsFollow(const Stmt &L, const Stmt &Other) {
  const InductionInfo &C = *L.counting();
  return llvm::any_of(
      std::array{C.Start, C.Limit, C.Stride}, [&](const Expr &E) {
        return withoutAssumptions(E).mentions(*Other.counting()->Counter);
      });
}

Expr stepOf(const Expr &E, const Stmt &L) {
  const Symbol &Counter = *L.counting()->Counter;
  const Expr Plain = withoutAssumptions(E);
  return Plain.substitute(Counter, Expr(Counter) + 1) - Plain;
}

std::vector<const Declaration *> declarationsOf(const Stmt &S) {
  std::vector<const Declaration *> Found;
  if (S.as<Block>() && !(S.Source && S.Source->IsBraced))
    for (const auto &Child : S.Children)
      if (const Declaration *D = Child->as<Declaration>();
          D && !D->Name.empty())
        Found.push_back(D);
  return Found;
}

static const Stmt *
findWrite(const Stmt &Code,
          llvm::function_ref<bool(const Stmt &, const Place &)> Test) {
  return findIn(Code, [&](const Stmt &At) {
    const Access *A = At.as<Access>();
    return A && A->IsWrite && A->At.Var && Test(At, A->At);
  });
}

bool storesTo(const Stmt &Code, const Variable &Array) {
  return findWrite(Code, [&](const Stmt &, const Place &P) {
    return P.isElement() && P.Var == &Array;
  });
}

bool isSetup(const Stmt &S, const Stmt &Whole,
             llvm::ArrayRef<const Stmt *> Around,
             llvm::ArrayRef<const Stmt *> Earlier, bool MayLoad) {
  auto IsSteady = [&](const Variable &V) {
    return llvm::any_of(Around,
                        [&](const Stmt *L) { return &counterOf(*L) == &V; }) ||
           !findWrite(Whole, [&](const Stmt &At, const Place &P) {
             return P.isVariable() && P.Var == &V && !S.contains(At) &&
                    llvm::none_of(Earlier, [&](const Stmt *Other) {
                      return Other->contains(At);
                    });
           });
  };
  return !declarationsOf(S).empty() && !findIn(S, [&](const Stmt &At) {
    if (const Declaration *D = At.as<Declaration>(); D && D->Var)
      return D->Var->Is == Variable::Kind::Array || D->Var->IsObject ||
             D->Var->Type.Is == ValueType::Kind::Other || !IsSteady(*D->Var);
    const Access *A = At.as<Access>();
    if (!A)
      return At.as<Effect>() || At.as<Loop>() || jumpsOutOf(At, S);
    const Variable &V = *A->At.Var;
    if (A->At.isElement())
      return A->IsWrite || !MayLoad || !isOuter(V, Whole) || storesTo(Whole, V);
    const Stmt *Declared = V.root().DeclaredAt;
    const bool IsOwn = V.IsTemporary || (Declared && S.contains(*Declared));
    const bool IsInReach =
        isOuter(V, Whole) ||
        llvm::any_of(Around,
                     [&](const Stmt *L) { return &counterOf(*L) == &V; }) ||
        llvm::any_of(Earlier, [&](const Stmt *Other) {
          return Declared && Other->contains(*Declared);
        });
    return !IsOwn && (A->IsWrite || !IsInReach || !IsSteady(V));
  });
}

std::vector<const Variable *> assignedIn(const Stmt &Code) {
  std::set<const Variable *, ById> Found;
  forEach<Access>(Code, [&](const Stmt &, const Access &A) {
    if (A.IsWrite && A.At.isVariable() && isOuter(*A.At.Var, Code))
      Found.insert(A.At.Var);
  });
  return {Found.begin(), Found.end()};
}

bool accesses(const Stmt &Code, const Variable &V) {
  return findIn<Access>(Code, [&](const Access &A) { return A.At.Var == &V; });
}

} // namespace looplift
