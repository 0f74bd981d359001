// Searches and error checks: the arms of branches that end a loop.
#include "Idioms.h"
#include "looplift/IR/Region.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

bool EarlyExit::leavesToHost(const Stmt &At) const {
  return Code->contains(At) && llvm::none_of(Elements, [&](const Access *A) {
           return A->Lvalue.covers({At.At, At.At + 1});
         });
}

bool LoopFacts::leavesToHost(const Stmt &At) const {
  return llvm::any_of(
      Exits, [&](const EarlyExit &Each) { return Each.leavesToHost(At); });
}

static bool isDeclaredIn(const Variable &V, const Stmt &Code) {
  const Variable &Root = V.root();
  return Root.Scope && Code.contains(*Root.Scope);
}

static bool assigns(const Stmt &Code, const Variable &V) {
  return findIn<Access>(
      Code, [&](const Access &A) { return A.IsWrite && A.At.Var == &V; });
}

/// Whether a kernel can make the read \p At in place of the arm \p Code.
static bool canReadAhead(const Stmt &At, const Stmt &Code) {
  const Access &A = *At.as<Access>();
  for (const Stmt *Up = At.Parent; Up != Code.Parent; Up = Up->Parent)
    if (!Up->as<Block>())
      return false;
  return !A.IsWrite && !A.Lvalue.empty() && isPlainNumber(A.Type) &&
         A.Type.AliasKey != "text" && !findIn(Code, [&](const Stmt &Other) {
           const Access *B = Other.as<Access>();
           if (!B || !B->At.Var || B->At.Var->IsTemporary)
             return false;
           return B->At.isElement()
                      ? B->IsWrite
                      : A.Lvalue.covers({Other.At, Other.At + 1}) &&
                            assigns(Code, *B->At.Var);
         });
}

/// Fills in what the host needs for \p Exit, and returns whether it can have
/// it.
static bool findOperands(EarlyExit &Exit, const Stmt &L) {
  const Stmt &Code = *Exit.Code;
  forEach<Access>(Code, [&](const Stmt &At, const Access &A) {
    if (A.At.isElement() && !isDeclaredIn(*A.At.Var, Code) &&
        canReadAhead(At, Code))
      Exit.Elements.push_back(&A);
  });
  if (isOuter(counterOf(L), L))
    Exit.Values.push_back(&counterOf(L));
  return !findIn(Code, [&](const Stmt &At) {
    const Access *A = At.as<Access>();
    const MemberRef *M = At.as<MemberRef>();
    if (!Exit.leavesToHost(At) || (!A && !M))
      return false;
    const Variable *V = A ? A->At.Var : M->Named;
    if (V && (isDeclaredIn(*V, Code) || (V->IsTemporary && V->Scope)))
      return false;
    // All data is on the host by then. What is reached through a reference of
    // the loop's own has no access to show it, and neither has a name.
    if (A && !A->At.isVariable())
      return !Exit.IsFatal || (V && !isOuter(*V, L)) ||
             findIn<Declaration>(L, [&](const Declaration &D) {
               return D.Var && D.Var->IsReference && !D.Var->IsTemporary &&
                      !isDeclaredIn(*D.Var, Code);
             });
    const bool IsOwn = !isOuter(V->root(), L) || findIn(L, [&](const Stmt &S) {
      const Access *B = S.as<Access>();
      return B && B->IsWrite && B->At == Place{V} && !Code.contains(S);
    });
    if (IsOwn && !llvm::is_contained(Exit.Values, V))
      Exit.Values.push_back(V);
    return IsOwn && (V->Is != Variable::Kind::Scalar || V->Within ||
                     V->IsReference || !isPlainNumber(V->Type));
  });
}

static std::optional<EarlyExit> asExit(const Stmt &Arm, const Stmt &L) {
  if (!Arm.Source || !Arm.Parent->as<Branch>() ||
      (Arm.as<Loop>() && !Arm.loop().runsOnce()) ||
      !(Arm.Source->IsEditable || Arm.Source->InMacro))
    return std::nullopt;
  EarlyExit Exit{&Arm, endsProgram(Arm)};
  if ((!Exit.IsFatal && !Arm.FallsThrough.isFalse()) ||
      findIn(Arm, [&](const Stmt &At) {
        const Effect *E = At.as<Effect>();
        return (E && (E->IsOpaque || E->IsBarrier || E->IsStated)) ||
               (At.Calls && !Exit.IsFatal) ||
               (At.as<Loop>() && At.Source && !At.loop().runsOnce()) ||
               (At.Source && At.Source->ReturnsStorage);
      }))
    return std::nullopt;
  std::set<Jump::Kind> Kinds;
  if (findIn(Arm,
             [&](const Stmt &J) {
               if (!jumpsOutOf(J, Arm))
                 return false;
               const Jump &To = *J.as<Jump>();
               Kinds.insert(To.Is);
               return To.Is == Jump::Kind::Break
                          ? To.Target != &L
                          : To.Is == Jump::Kind::Continue ||
                                To.Is == Jump::Kind::Goto;
             }) ||
      Kinds.size() > 1 || (Kinds.empty() && !Exit.IsFatal))
    return std::nullopt;
  Exit.Returns = Kinds.contains(Jump::Kind::Return);
  return findOperands(Exit, L) ? std::optional(Exit) : std::nullopt;
}

/// Whether \p At does nothing but print, and data decides if it runs.
static bool isMessage(const Stmt &At, const Stmt &L) {
  bool DependsOnData = false;
  for (const Stmt *Up = At.Parent; Up != &L; Up = Up->Parent)
    if (const Branch *B = Up->as<Branch>())
      DependsOnData |=
          B->Condition.hasUnknown() ||
          B->Condition.anySymbol([&](const Symbol &S) {
            return !S.isCounter() && S.DefinedAt && L.contains(*S.DefinedAt);
          });
  return DependsOnData && At.Source && At.Source->IsEditable &&
         At.as<Block>() &&
         llvm::none_of(At.Children,
                       [](const auto &Part) {
                         return Part->template as<Declaration>();
                       }) &&
         findIn<Effect>(At, [](const Effect &E) { return E.Prints; }) &&
         !findIn(At, [&](const Stmt &Part) {
           const Effect *E = Part.as<Effect>();
           const Access *A = Part.as<Access>();
           return jumpsOutOf(Part, At) || (Part.Source && &Part != &At) ||
                  (E && !E->Prints && !E->NeedsSplitDirective) ||
                  (A && A->IsWrite &&
                   !(A->At.Var && (isDeclaredIn(*A->At.Var, At) ||
                                   A->Type.AliasKey == "text")));
         });
}

std::vector<EarlyExit> findExits(const Stmt &L) {
  std::vector<EarlyExit> Found;
  if (L.counting() && !L.loop().Library && !L.loop().Pragma.isOwnKernel())
    descend(L.body(), [&](const Stmt &At) {
      std::optional<EarlyExit> Own = asExit(At, L);
      if (!Own && isMessage(At, L))
        Own = {.Code = &At, .IsMessage = true};
      if (Own)
        Found.push_back(*Own);
      return !Own && !At.Calls;
    });
  return Found;
}

/// A loop that stores nothing is likely to be there for its output.
static bool canRunAgain(const Stmt &L, const LoopFacts &Facts) {
  return Facts.results().empty() && Facts.Inductions.empty() &&
         L.loop().isPlain() && Facts.Reductions.empty() &&
         onlyStores(L, Facts) &&
         llvm::all_of(Facts.Exits, std::mem_fn(&EarlyExit::IsMessage)) &&
         findIn(L, [&](const Stmt &At) {
           const Access *A = At.as<Access>();
           return A && A->IsWrite && A->At.isElement() &&
                  !Facts.leavesToHost(At) && isOuter(*A->At.Var, L);
         });
}

std::optional<Reason> whyNoSearch(const Stmt &L, const LoopFacts &Facts,
                                  Model &M) {
  for (const EarlyExit &Each : Facts.Exits)
    if (Each.IsMessage && !canRunAgain(L, Facts))
      return Reason{"it " +
                        findIn<Effect>(*Each.Code,
                                       [](const Effect &E) { return E.Prints; })
                            ->as<Effect>()
                            ->What,
                    {{Each.Code->At, "that happens here"}}};
  const auto Exit = llvm::find_if(Facts.Exits, [](const EarlyExit &Each) {
    return Each.IsFatal
               ? findIn<Effect>(*Each.Code,
                                std::mem_fn(&Effect::RunsExitHandlers)) !=
                     nullptr
               : !Each.IsMessage;
  });
  if (Exit == Facts.Exits.end())
    return std::nullopt;
  auto Because = [&](const Stmt &At, const char *What) {
    return Reason{
        "it may end early",
        {{Exit->Code->At, Exit->IsFatal
                              ? "that happens here, and exit handlers run next"
                              : "that happens here"},
         {At.At, std::string("and later iterations must not ") + What}}};
  };
  if (!Facts.results().empty() || !Facts.Inductions.empty() ||
      !Facts.WorkArrays.empty())
    return Because(L, "change its other results");
  if (L.loop().MayTrap)
    return Because(L, "divide by an integer that may be zero");
  std::optional<Reason> Why;
  findIn(L.body(), [&](const Stmt &At) {
    const Access *A = At.as<Access>();
    if (Facts.leavesToHost(At))
      return false;
    if (At.as<Loop>() && !At.loop().WhyUncounted.empty() &&
        !At.loop().runsOnce())
      Why = Because(At, "run this loop");
    else if (At.as<Block>() && At.as<Block>()->Asserts)
      Why = Because(At, "make this assertion");
    else if (A && A->At.isElement() && A->IsWrite && isOuter(*A->At.Var, L) &&
             !llvm::is_contained(Facts.Private, A->At.Var))
      Why = Because(At, "write here");
    else if (A && A->At.isElement() &&
             llvm::any_of(M.subscripts(At),
                          [&](const Expr &E) { return isData(E, M); }))
      Why = Because(At, "use this subscript");
    else if (A && A->At.isElement() && A->At.Var->Rows &&
             A->At.Var->Rows->LengthOffset)
      Why = Because(At, "read past the end of this row");
    return Why.has_value();
  });
  return Why;
}

} // namespace looplift
