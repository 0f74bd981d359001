#include "Recurrences.h"
#include "Induction.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

/// Whether \p A, as the frontend wrote it, moves a variable from its own value.
static bool isStep(const Access &A) {
  const Variable *V = A.At.Var;
  return A.IsWrite && A.At.isVariable() && !V->IsExposed && !V->IsGlobal &&
         !V->Within && V->Parts.empty() &&
         (V->Is == Variable::Kind::Pointer
              ? A.Pointee.Var == V
              : V->Type.Is == ValueType::Kind::Integer && A.Stored &&
                    A.Stored->mentions(*V->Initial));
}

void addBases(Region &R, Environment &Now) {
  std::set<const Variable *, ById> Stepped;
  forEach<Loop>(*R.Body, [&](const Stmt &L, const Loop &) {
    if (!hasLoop(L.body()) && !R.Text.empty())
      forEach<Access>(L, [&](const Stmt &, const Access &A) {
        const Variable *V = A.At.Var;
        if (isStep(A) && V->Is == Variable::Kind::Pointer && !V->Scope &&
            !V->IsTemporary && !V->IsIterator && V->RowShape.empty())
          Stepped.insert(V);
      });
  });
  for (const Variable *V : Stepped) {
    R.variables()[V->Id].IsRestrict = false;
    Variable Base;
    Base.Name = "looplift_base_" + V->Name;
    Base.Is = V->Is;
    Base.Type = V->Type;
    Base.Bounds = V->Bounds;
    Base.HasExtent = V->HasExtent;
    Base.IsConstant = true;
    Base.StartOf = V;
    Now.describe(*V, std::nullopt, {&R.addVariable(std::move(Base)), {0}});
  }
}

/// The most that one run of \p Code adds to \p V; nothing if it may take away.
static std::optional<int64_t> growthOf(const Variable &V, const Stmt &Code) {
  if (const Access *A = Code.as<Access>(); A && A->IsWrite && A->At.Var == &V) {
    const auto Step =
        (withoutAssumptions(A->Stored.value_or(0)) - V.value()).constant();
    return Step > 0 ? Step : std::nullopt;
  }
  int64_t Sum = 0;
  for (const auto &Child : Code.Children) {
    const std::optional<int64_t> Own = growthOf(V, *Child);
    if (!Own || (*Own > 0 && Code.as<Loop>()))
      return std::nullopt;
    Sum += *Own;
  }
  return Sum;
}

/// The integer that the test of \p L reads, and that only its increment steps.
static const Variable *ownCounterOf(const Stmt &L) {
  const Stmt *Step = findIn<Access>(L.increment(), [&](const Access &A) {
    auto IsSame = [&](const Access &Other) { return Other.At == A.At; };
    return A.IsWrite && A.At.isVariable() && A.Type.isIntegral() &&
           (L.loop().Condition.mentions(*A.At.Var->Initial) ||
            findIn<Access>(L.test(), IsSame)) &&
           !findIn<Access>({L.test(), L.body()}, [&](const Access &Other) {
             return Other.IsWrite && IsSame(Other);
           });
  });
  return Step ? Step->as<Access>()->At.Var : nullptr;
}

/// The other variables that \p L steps, and does more with than count.
static std::set<const Variable *, ById> steppedBy(const Stmt &L) {
  const StmtRun Repeated(L.test(), L.increment());
  std::set<const Variable *, ById> Stepped, Used, Reset;
  forEach<Access>(Repeated, [&](const Stmt &At, const Access &A) {
    if (!A.At.isVariable() || Repeated.contains(A.At.Var->Scope))
      return;
    if (A.IsWrite)
      (isStep(A) ? Stepped : Reset).insert(A.At.Var);
    else if (!A.Reduction || L.increment().contains(At))
      Used.insert(A.At.Var);
  });
  const Variable *Counter = ownCounterOf(L);
  std::erase_if(Stepped, [&](const Variable *V) {
    return V == Counter || !Used.contains(V) || Reset.contains(V) ||
           L.loop().TestsLast || L.loop().Library ||
           findIn<Effect>(Repeated, [](const Effect &E) { return E.IsLabel; });
  });
  return Stepped;
}

Recurrences::Recurrences(Region &R, Stmt &L, Environment &Now)
    : R(R), L(L), HasOwnCounter(ownCounterOf(L)) {
  for (const Variable *V : steppedBy(L)) {
    const bool IsPointer = V->Is == Variable::Kind::Pointer;
    const Place Start = IsPointer ? Now.resolve(Place{V, {0}}) : Place{};
    const Expr First = IsPointer ? Start.Subscripts.back() : Now.value(*V);
    if (Start.Var == V || !Start.isWhole() || First.hasUnknown())
      continue;
    Moving &New = All.emplace_back(Moving{V, {}, First, Start});
    Variable &Own = New.Placeholder;
    Own.Type = V->Type;
    Own.Initial = &R.addSymbol(Own, &L);
    // Its symbol's number is the only one of its kind, and no variable's.
    Own.Id = std::numeric_limits<unsigned>::max() - Own.Initial->Id;
    Now.describe(Own, First, Start);
    if (!IsPointer)
      New.Growth = growthOf(*V, L.body()).value_or(0);
    if (growthOf(*V, L.test()) != 0 || growthOf(*V, L.increment()) != 0)
      New.Growth = 0;
  }
}

Environment Recurrences::startTrial(Environment &Head) {
  for (Moving &M : All) {
    const Variable &Own = M.Placeholder;
    M.IsStable = Head.value(Own) == M.First &&
                 (!M.Start.Var || Head.resolve(Place{&Own, {0}}) == M.Start) &&
                 !M.First.mentions(Head.symbol(*M.Var));
    Head.remove(Own);
  }
  Environment Trial = Head;
  for (const Moving &M : All) {
    Place At = M.Start;
    if (!At.Var) {
      Trial.describe(*M.Var, M.Placeholder.value(), {});
    } else if (M.IsStable) {
      At.Subscripts.back() = M.Placeholder.value();
      Trial.describe(*M.Var, std::nullopt, At);
    }
  }
  return Trial;
}

bool Recurrences::isInvariant(const Expr &E) const {
  return !E.hasUnknown() && !E.anySymbol([&](const Symbol &S) {
    return S.DefinedAt && L.contains(*S.DefinedAt) &&
           !L.init().contains(*S.DefinedAt);
  });
}

/// \p Value as the variable \p V holds it.
static Expr heldBy(const Variable &V, const Expr &Value) {
  if (V.Is == Variable::Kind::Pointer || V.Type.Bits >= 64 ||
      (V.Type.IsSigned && V.Type.Bits >= 32))
    return Value;
  return withinType(Value, V.Type);
}

static bool isNonNegative(const Atom &Assumption) {
  return Assumption.Args[1] == atLeast(Assumption.Args[0], 0);
}

std::optional<Expr> Recurrences::travelled(const Moving &M,
                                           const Environment &Now) const {
  const Symbol &Own = *M.Placeholder.Initial;
  Place From = M.Start;
  if (From.Var)
    From.Subscripts.back() = Expr(Own);
  Expr Distance = From.Var ? distance(From, Now.resolve(Place{M.Var, {0}}))
                           : Now.value(*M.Var) - Expr(Own);
  // The variable wraps around just as its formula does.
  Distance = Distance.rewrite([&](const Atom &A) -> std::optional<Expr> {
    if (A.Is != Atom::Kind::Provided || From.Var || !A.Args[0].mentions(Own))
      return std::nullopt;
    const Expr Same = M.Var->Type.Bits < 64
                          ? withinType(A.Args[0], M.Var->Type)
                          : provided(A.Args[0], atLeast(A.Args[0], 0));
    return Same.atom() && compare(*Same.atom(), A) == 0
               ? std::optional(A.Args[0])
               : std::nullopt;
  });
  return isInvariant(Distance) && !Distance.any([](const Atom &A) {
    return A.Is == Atom::Kind::Provided && !isNonNegative(A);
  })
             ? std::optional(Distance)
             : std::nullopt;
}

void Recurrences::noteTested(const Environment &Now) {
  for (Moving &M : All)
    M.Lead = travelled(M, Now);
}

/// The count of a loop whose test is about the variables that it moves.
std::optional<InductionInfo> Recurrences::recount(const Loop &Trial) {
  Variable New;
  New.Name = "looplift_iteration";
  New.Type = {ValueType::Kind::Integer, true, 64, "long", "long"};
  New.Scope = &L;
  for (const Stmt *Up = L.Parent; Up; Up = Up->Parent)
    New.Name += Up->as<Loop>() ? "_" : "";
  const Symbol &Counter = R.addSymbol(R.addVariable(std::move(New)), &L);
  Expr Test = Trial.Condition;
  for (const Moving &M : All)
    if (M.Step)
      Test = Test.substitute(*M.Placeholder.Initial,
                             heldBy(*M.Var, M.First + *M.Step * Expr(Counter)));
  std::optional<InductionInfo> Found =
      countLoop(L, Test, Counter, 0, Expr(Counter) + 1);
  if (!Found || Found->Limit.hasUnknown() || !Test.mentions(Counter))
    return std::nullopt;
  Found->StartIsStable = llvm::all_of(All, [&](const Moving &M) {
    return M.IsStable || !Trial.Condition.mentions(*M.Placeholder.Initial);
  });
  return Found;
}

void Recurrences::endTrial(const Loop &Trial, const Environment &End) {
  for (Moving &M : All)
    if (M.Lead && (M.IsStable || !M.Start.Var))
      M.Step = travelled(M, End);
  if (!HasOwnCounter)
    Count = recount(Trial);
  IsRecounted = Count.has_value();
  if (!IsRecounted) {
    Count = Trial.Count;
    WhyUncounted = Trial.WhyUncounted;
  }
}

void Recurrences::bind(const Moving &M, const Expr &Distance, bool IsStable,
                       Environment &Now) const {
  const Expr Value = heldBy(*M.Var, M.First + Distance);
  if (Place At = M.Start; At.Var && IsStable) {
    At.Subscripts.back() = Value;
    Now.assign(*M.Var, L, std::nullopt, At);
  } else if (!At.Var && IsStable) {
    Now.assign(*M.Var, L, Value);
  } else if (!At.Var) {
    Now.define(*M.Var, L).Equals = Value;
  }
}

/// How many iterations come before the one in which the counter is \p Value.
static Expr iterationsBefore(const InductionInfo &C, const Expr &Value) {
  const Expr Distance = Value - withoutAssumptions(C.Start);
  return truncDiv(C.Downward ? -Distance : Distance,
                  withoutAssumptions(C.Stride));
}

void Recurrences::startIteration(Environment &Head) const {
  if (!Count)
    return;
  const Expr Iterations = iterationsBefore(*Count, Expr(*Count->Counter));
  // If the loop stays on the host, code in it cannot name a counter of ours.
  const bool HidesCounter = IsRecounted && hasLoop(L.body());
  for (const Moving &M : All)
    if (M.Step)
      bind(M, *M.Step * Iterations,
           M.IsStable && (IsRecounted || Count->StartIsStable) &&
               (M.Start.Var || !HidesCounter),
           Head);
    else if (M.Growth > 0)
      Head.define(*M.Var, L).Between = {
          M.First, heldBy(*M.Var, M.First + Iterations * M.Growth)};
}

/// \p Step with no assumption that the loops inside run.
static Expr exactly(const Expr &Step) {
  return Step.rewrite([](const Atom &A) {
    return A.Is == Atom::Kind::Provided ? std::optional(maximum(A.Args[0], 0))
                                        : std::nullopt;
  });
}

void Recurrences::describe() const {
  if (!Count)
    return;
  Loop &Form = *L.as<Loop>();
  Form.Count = Count;
  Form.WhyUncounted = WhyUncounted;
  Form.IsRecounted = IsRecounted;
  for (const Moving &M : All)
    if (M.Step && M.Lead)
      Form.Inductions.push_back(
          {M.Var, exactly(*M.Step), exactly(*M.Lead), M.Start});
}

void Recurrences::leave(Environment &Now) const {
  if (!Count || !WhyUncounted.empty() || mayEndEarly(L))
    return;
  const Expr Stride = withoutAssumptions(Count->Stride);
  const Expr Trips = iterationsBefore(
      *Count, Count->Limit + (Count->Downward ? -Stride : Stride));
  for (const Moving &M : All)
    if (M.Step && M.Lead)
      bind(M,
           *M.Step * (Trips.constant() ? maximum(Trips, 0)
                                       : provided(Trips, atLeast(Trips, 0))) +
               *M.Lead,
           M.IsStable && Count->StartIsStable, Now);
}

} // namespace looplift
