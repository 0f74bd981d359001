#include "Periods.h"
#include "Grids.h"

namespace looplift {
namespace {

class Follower {
public:
  Follower(const Stmt &Time, const TimeTiling &Step, unsigned Steps)
      : Time(Time), Step(Step), Counter(*Time.counting()->Counter),
        Start(withoutAssumptions(Time.counting()->Start)), Result{Steps} {}

  std::optional<Period> run() {
    for (; Now < Result.Steps; ++Now)
      for (const auto &[Index, S] : llvm::enumerate(Step.Statements))
        if (S.Is > TiledStatement::Kind::Fused)
          follow(*S.Code, /*IsCertain=*/true);
        else if (!addTurn(Index, *S.Code))
          return std::nullopt;
    for (const Period::Turn &Each : Result.Turns)
      for (const Period::Use &U : Each.Uses)
        if (held(U.Array) != U.Array ||
            (!U.Index && Result.Written.contains(U.Array)))
          return std::nullopt;
    return std::move(Result);
  }

private:
  const Variable *held(const Variable *V) const {
    return Holds.contains(V) ? Holds.at(V) : V;
  }

  std::optional<Expr> valueNow(const Expr &E) {
    const int64_t First = std::max<int64_t>(Start.constant().value_or(0), 0);
    std::optional<Expr> Value = atPhase(E, Counter, Result.Steps, First + Now);
    if (Value && E.mentions(Counter))
      Result.Requires = both(atLeast(Start, 0),
                             equal(truncRem(Start - First, Result.Steps), 0));
    return Value;
  }

  void follow(const Stmt &At, bool IsCertain) {
    if (const Access *A = At.as<Access>();
        A && A->IsWrite && A->At.isVariable() &&
        A->At.Var->Is == Variable::Kind::Pointer)
      Holds[A->At.Var] = IsCertain && A->Pointee.isElement() &&
                                 A->Pointee.isWhole() &&
                                 flatIndex({A->Pointee, {}}).isFalse() &&
                                 A->Pointee.Var->RowShape == A->At.Var->RowShape
                             ? held(A->Pointee.Var)
                             : nullptr;
    const Branch *B = At.as<Branch>();
    if (const std::optional<Expr> Test =
            B ? valueNow(B->Condition) : std::nullopt;
        Test && Test->constant()) {
      follow(*At.Children.front(), IsCertain);
      follow(Test->isTrue() ? At.thenBranch() : At.elseBranch(), IsCertain);
      return;
    }
    for (const auto &Child : At.Children)
      follow(*Child, IsCertain && !B && !At.as<Loop>());
  }

  bool addTurn(size_t Statement, const Stmt &Code) {
    Period::Turn &New = Result.Turns.emplace_back(Period::Turn{Statement, Now});
    return !findIn(Code, [&](const Stmt &At) {
      const Access *A = At.as<Access>();
      if (!A || !A->At.isElement())
        return false;
      const Variable &V = *A->At.Var;
      if (!isOuter(V, Code))
        return V.Is != Variable::Kind::Array;
      const Variable *Array = held(&V);
      if (!Array || !isOuter(*Array, Time))
        return true;
      New.Uses.push_back({&At, Array, valueNow(flatIndex(*A))});
      if (A->IsWrite && Step.OnDevice.contains(&V))
        Result.Written.insert(Array);
      return false;
    });
  }

  const Stmt &Time;
  const TimeTiling &Step;
  const Symbol &Counter;
  const Expr Start;
  Period Result;
  unsigned Now = 0;
  /// What the pointers that have moved lead to; null if that is unknown.
  std::map<const Variable *, const Variable *, ById> Holds;
};

} // namespace

std::optional<Period> findPeriod(const Stmt &Time, const TimeTiling &Step) {
  constexpr unsigned Longest = 6;
  for (unsigned Steps = 1; Steps <= Longest; ++Steps)
    if (std::optional<Period> Found = Follower(Time, Step, Steps).run())
      return Found;
  return std::nullopt;
}

} // namespace looplift
