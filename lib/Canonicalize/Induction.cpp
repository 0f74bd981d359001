#include "Induction.h"

namespace looplift {

/// Splits \p E into Factor * \p Counter + Rest, if Factor is a constant.
static std::optional<int64_t> factorOf(const Expr &E, const Symbol &Counter,
                                       Expr &Rest) {
  const auto [Quotient, Remainder] = divide(E, Expr(Counter));
  Rest = Remainder;
  return Rest.mentions(Counter) ? std::nullopt : Quotient.constant();
}

std::optional<InductionInfo> countLoop(const Stmt &L, const Expr &Condition,
                                       const Symbol &Counter, Expr Start,
                                       Expr Next) {
  auto Varies = [&](const Expr &E) {
    return E.hasUnknown() || E.anySymbol([&](const Symbol &S) {
      return S.DefinedAt && L.contains(*S.DefinedAt);
    });
  };
  // What the test assumes of the counter must hold for each value that it sees.
  const Expr First = withoutAssumptions(Start);
  const Expr Later = withoutAssumptions(Next);
  const Expr Test =
      Condition.rewrite([&](const Atom &A) -> std::optional<Expr> {
        if (A.Is != Atom::Kind::Provided || !A.Args[1].mentions(Counter))
          return std::nullopt;
        Start = provided(Start, A.Args[1].substitute(Counter, First));
        Next = provided(Next, A.Args[1].substitute(Counter, Later));
        return A.Args[0];
      });
  const Expr Step = Later - Expr(Counter);
  if (Step.isFalse() || Varies(Step) || Next.hasUnknown())
    return std::nullopt;

  std::optional<bool> Downward;
  if (Step.constant())
    Downward = Step.constantTerm() < 0;
  std::optional<Expr> Limit;
  auto Tighten = [&](const Expr &Bound) {
    if (!Limit)
      Limit = Bound;
    else
      Limit =
          Downward == true ? maximum(*Limit, Bound) : minimum(*Limit, Bound);
  };
  bool IsExact = true;
  for (const Expr &Part : conjuncts(Test)) {
    const Atom *A = Part.atom();
    Expr Rest;
    const int64_t Factor = A && A->Args.size() == 1
                               ? factorOf(A->Args[0], Counter, Rest).value_or(0)
                               : 0;
    const bool IsFixed = Factor != 0 && !Varies(Rest);
    if (IsFixed && A->Is == Atom::Kind::NonNegative &&
        Downward.value_or(Factor > 0) == (Factor > 0)) {
      Downward = Factor > 0;
      Tighten(Factor > 0 ? -floorDiv(Rest, Factor) : floorDiv(Rest, -Factor));
    } else if (IsFixed && A->Is == Atom::Kind::NonZero &&
               std::abs(Factor) == 1 &&
               std::abs(Step.constant().value_or(0)) == 1) {
      const Expr End = -Rest * Factor;
      Tighten(provided(End - Step, atLeast((End - First) * Step, 0)));
    } else {
      IsExact = false;
    }
  }
  if (!Downward)
    return std::nullopt;
  if (!IsExact || !Limit)
    Tighten(Expr::unknown());
  const Expr Stride = *Downward ? -Step : Step;
  return InductionInfo{&Counter,
                       Start,
                       Limit.value_or(Expr::unknown()),
                       provided(Stride, atLeast(Stride, 1)),
                       *Downward,
                       Next};
}

} // namespace looplift
