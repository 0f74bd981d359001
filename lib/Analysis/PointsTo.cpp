#include "looplift/Analysis/PointsTo.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

// Four pointers in any order make 24 states.
constexpr size_t MaxStates = 256;

static const Variable *assignedPointer(const Stmt &S) {
  const Variable *V = nullptr;
  if (const Declaration *D = S.as<Declaration>())
    V = D->Var;
  else if (const Access *A = S.as<Access>();
           A && A->IsWrite && A->At.isVariable() && !A->Frees)
    V = A->At.Var;
  return V && V->Is == Variable::Kind::Pointer ? V : nullptr;
}

static bool isShared(const Variable &V) {
  return V.Is == Variable::Kind::Pointer && (V.IsExposed || V.IsGlobal) &&
         !V.IsConstant;
}

/// Whether assigning \p Written may change \p V. Where both stay in one place,
/// a guard rules that out, unless \p V is a local: its address was most likely
/// taken for this very purpose.
static bool isLostBy(const Variable &V, const Variable &Written) {
  const bool IsLocal = !V.Within && !V.IsReference && !V.IsGlobal;
  return (V.IsRebound || Written.IsRebound || (IsLocal && Written.Within)) &&
         mayChangeWith(V, Written);
}

bool PointsTo::losesSharedPointers(const Stmt &S) {
  if (const Effect *E = S.as<Effect>())
    return E->IsOpaque;
  const Access *A = S.as<Access>();
  return A && A->IsWrite && !A->At.isVariable() &&
         (A->Type.HoldsAddress || (!A->At.Var && A->Type.AliasKey.empty()));
}

PointsTo::PointsTo(StmtRun Run, llvm::function_ref<bool(const Stmt &)> IsKernel)
    : Run(Run) {
  bool LosesShared = false;
  const Stmt *Kernel = nullptr;
  std::set<const Variable *, ById> Shared;
  std::set<const Variable *, ById> Written;
  walk(Run, [&](const Stmt &S) {
    if (IsKernel(S))
      Kernel = &S;
    if (const Access *A = S.as<Access>();
        A && A->At.Var && isShared(*A->At.Var))
      Shared.insert(A->At.Var);
    const Variable *V = assignedPointer(S);
    if ((Kernel && Kernel->contains(S)) || (!V && !losesSharedPointers(S)))
      return;
    if (V)
      Moving.insert(V);
    if (V && S.as<Access>() && !S.as<Access>()->IsRebinding && V->IsExposed)
      Written.insert(V);
    LosesShared |= !V;
    for (const Stmt *Up = &S; Run.contains(Up); Up = Up->Parent)
      Active.insert(Up);
  });
  for (const Variable *V : Shared)
    if (LosesShared || llvm::any_of(Written, [&](const Variable *W) {
          return isLostBy(*V, *W);
        }))
      Moving.insert(V);
  States Now{State{}};
  for (const Stmt *S : Run.statements())
    Now = flow(*S, std::move(Now));
  State First;
  Turn When;
  for (const Stmt *S : Run.statements())
    if (Moving.empty() || !trace(*S, First, When))
      break;
}

/// Returns whether the state after \p S is known too.
bool PointsTo::trace(const Stmt &S, State &Now, Turn &When) {
  // Enough for a rotation of four pointers, in a loop in a loop.
  constexpr int64_t MostTurns = 4;
  constexpr size_t MostLoops = 2;
  if (!Active.contains(&S)) {
    Traced[&S].emplace_back(Now, When);
    // A jump ends the loops around it, or else it skips statements.
    return !findIn(S, [&](const Stmt &J) {
      const Jump *To = J.as<Jump>();
      return jumpsOutOf(J, S) && Run.contains(To->Target) &&
             (To->Is != Jump::Kind::Break || !To->Target->as<Loop>());
    });
  }
  if (const Branch *B = S.as<Branch>()) {
    Expr Condition = withoutAssumptions(B->Condition);
    for (const auto &[Counter, Value] : When)
      Condition = Condition.substitute(*Counter, Value);
    return trace(S.head(), Now, When) && Condition.constant() &&
           trace(Condition.isTrue() ? S.thenBranch() : S.elseBranch(), Now,
                 When);
  }
  if (S.as<Loop>()) {
    const InductionInfo *C = When.size() < MostLoops ? S.counting() : nullptr;
    bool IsKnown = trace(S.init(), Now, When);
    for (int64_t I = 0; IsKnown && I < (C ? MostTurns : 1); ++I) {
      if (C)
        When.emplace_back(
            C->Counter,
            withoutAssumptions(C->Start + C->Stride * (C->Downward ? -I : I)));
      IsKnown = (S.loop().TestsLast || trace(S.test(), Now, When)) &&
                trace(S.body(), Now, When) && trace(S.increment(), Now, When);
      if (C)
        When.pop_back();
    }
    return false;
  }
  if (!S.as<Block>()) {
    Now = *step(S, {Now}).begin();
    return true;
  }
  return llvm::all_of(
      S.Children, [&](const auto &Child) { return trace(*Child, Now, When); });
}

std::optional<Expr> PointsTo::firstTurn(const Variable &Pointer, const Stmt &At,
                                        const Variable &Origin) const {
  if (of(Pointer, At) == std::vector{&Origin})
    return 1;
  for (const Stmt *Up = &At; Run.contains(Up); Up = Up->Parent)
    if (const auto Found = Traced.find(Up); Found != Traced.end())
      for (const auto &[In, When] : Found->second)
        if (origin(In, Pointer) == &Origin) {
          Expr Result = 1;
          for (const auto &[Counter, Value] : When)
            Result = both(Result, equal(Expr(*Counter), Value));
          return Result;
        }
  return std::nullopt;
}

const Variable *PointsTo::origin(const State &In, const Variable &Pointer) {
  if (const auto Found = In.Leads.find(Pointer.Id); Found != In.Leads.end())
    return Found->second;
  return &Pointer;
}

PointsTo::States PointsTo::step(const Stmt &S, const States &In) {
  States Out;
  for (State Next : In) {
    if (const Variable *V = assignedPointer(S)) {
      const Access *A = S.as<Access>();
      const bool IsStart = A && A->Pointee.Subscripts == std::vector<Expr>{0};
      Next.Leads[V->Id] = IsStart ? origin(Next, *A->Pointee.Var) : nullptr;
      for (const Variable *Other : Moving)
        if (A && !A->IsRebinding && isShared(*Other) && !Other->isUnder(*V) &&
            V->Parts.empty() && isLostBy(*Other, *V))
          Next.Leads[Other->Id] = nullptr;
    } else {
      for (const Variable *Pointer : Moving)
        if (isShared(*Pointer))
          Next.Leads[Pointer->Id] = nullptr;
    }
    Out.insert(std::move(Next));
  }
  return Out;
}

PointsTo::States PointsTo::flow(const Stmt &S, States In) {
  IsLost |= In.size() > MaxStates;
  if (IsLost)
    return {};
  Before[&S].insert(In.begin(), In.end());
  if (!Active.contains(&S)) {
    forEach<Jump>(S, [&](const Stmt &At, const Jump &J) {
      if (jumpsOutOf(At, S))
        (J.Is == Jump::Kind::Continue ? Continues : Breaks)[J.Target].insert(
            In.begin(), In.end());
    });
    return S.FallsThrough.isFalse() ? States{} : In;
  }
  if (const Branch *B = S.as<Branch>()) {
    States Out;
    const States Tested = flow(S.head(), std::move(In));
    for (const bool Holds : {true, false}) {
      States Arm;
      for (State Next : Tested)
        if (Next.Taken.try_emplace(B->Condition, Holds).first->second ==
                Holds &&
            Next.Taken.try_emplace(negation(B->Condition), !Holds)
                    .first->second != Holds)
          Arm.insert(std::move(Next));
      Out.merge(flow(Holds ? S.thenBranch() : S.elseBranch(), std::move(Arm)));
    }
    return Out;
  }
  if (S.as<Loop>()) {
    States Seen;
    States Out;
    for (States Fresh = flow(S.init(), std::move(In)); !Fresh.empty();) {
      States New;
      for (State Next : Fresh) {
        Next.Taken.clear();
        if (Seen.insert(Next).second)
          New.insert(std::move(Next));
      }
      IsLost |= Seen.size() > MaxStates;
      // Which of test and body comes first does not matter to a superset.
      const States Tested = flow(S.test(), New);
      Out.insert(Tested.begin(), Tested.end());
      New.insert(Tested.begin(), Tested.end());
      States Ended = flow(S.body(), std::move(New));
      Ended.merge(std::exchange(Continues[&S], {}));
      Fresh = flow(S.increment(), std::move(Ended));
    }
    Out.merge(std::exchange(Breaks[&S], {}));
    return Out;
  }
  if (!S.as<Block>())
    return step(S, In);
  for (const auto &Child : S.Children)
    In = flow(*Child, std::move(In));
  In.merge(std::exchange(Breaks[&S], {}));
  return In;
}

std::vector<std::pair<const Variable *, const Variable *>>
PointsTo::of(const Variable &A, const Variable &B, const Stmt &At) const {
  if (!moves(A) && !moves(B))
    return {{&A, &B}};
  if (IsLost)
    return {{nullptr, nullptr}};
  const Stmt *Known = &At;
  while (!Before.contains(Known))
    Known = Known->Parent;
  std::vector<std::pair<const Variable *, const Variable *>> Result;
  for (const State &In : Before.at(Known))
    Result.emplace_back(origin(In, A), origin(In, B));
  auto Key = [](const auto &Pair) {
    return std::pair(Pair.first ? Pair.first->Id + 1 : 0,
                     Pair.second ? Pair.second->Id + 1 : 0);
  };
  llvm::sort(Result,
             [&](const auto &X, const auto &Y) { return Key(X) < Key(Y); });
  Result.erase(llvm::unique(Result), Result.end());
  return Result;
}

std::vector<const Variable *> PointsTo::of(const Variable &Pointer,
                                           const Stmt &At) const {
  std::vector<const Variable *> Result;
  for (const auto &Pair : of(Pointer, Pointer, At))
    Result.push_back(Pair.first);
  return Result;
}

bool PointsTo::mayMeet(const Variable &A, const Variable &B,
                       const Stmt &At) const {
  return llvm::any_of(of(A, B, At), [](const auto &From) {
    return From.first == From.second || !From.first || !From.second;
  });
}

void addAssigned(const Stmt &Code, std::set<const Variable *, ById> &Arrays) {
  for (size_t Before = 0;
       std::exchange(Before, Arrays.size()) != Arrays.size();)
    forEach<Access>(Code, [&](const Stmt &, const Access &A) {
      if (A.IsWrite && A.At.isVariable() && A.Pointee.Var &&
          (Arrays.contains(A.At.Var) || Arrays.contains(A.Pointee.Var)))
        Arrays.insert({A.At.Var, A.Pointee.Var});
    });
}

} // namespace looplift
