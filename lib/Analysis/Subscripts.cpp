#include "looplift/Analysis/Subscripts.h"
#include "Delinearization.h"
#include "Ranges.h"

namespace looplift {
namespace {

class Finder {
public:
  Finder(const Stmt &Whole, llvm::ArrayRef<const Stmt *> Loops, Solver &S)
      : M(S, Whole), Whole(Whole), Loops(Loops) {}

  std::vector<Subscript> subscriptsOf(const Stmt &At) {
    const bool IsCertain = runsInEachIteration(At, Whole, Loops);
    std::vector<Subscript> Result;
    for (const auto &[Stride, Index] : dimensionsOf(At, M))
      if (!describe(Result.emplace_back(Subscript{Stride, Index}),
                    M.domain(At).Points, IsCertain))
        return {};
    return Result;
  }

  Model M;

private:
  /// The case for \p Set, which holds the values of an index less \p Base.
  IndexCase caseOf(const isl::set &Set, IndexCase Base) {
    const isl::set When = Set.params();
    Base.When = M.toExpr(When);
    Base.Offsets = {M.toExpr(extreme(Set, 0, false), When) + Base.Offsets.First,
                    M.toExpr(extreme(Set, 0, true), When) + Base.Offsets.First};
    return Base;
  }

  /// The values of \p E, as a case that does not move.
  std::optional<IndexCase> valuesOf(const Expr &E, const isl::set &Where) {
    const Expr Fixed = fixedPart(E, M);
    const isl::set All = M.onlyFixed(M.image(E - Fixed, Where));
    return isBounded(All) && !All.is_empty()
               ? std::optional(caseOf(All, {.Offsets = {Fixed, Fixed}}))
               : std::nullopt;
  }

  /// \p E at the start of each inner loop whose two ends move with \p Counter,
  /// as those of `for (k = i - 1; k <= i + 1; k++)` do.
  Expr atWindowStart(const Expr &E, const Symbol &Counter) const {
    return E.rewrite([&](const Atom &A) -> std::optional<Expr> {
      if (!A.Sym || !A.Sym->isCounter() || !Whole.contains(*A.Sym->DefinedAt) ||
          llvm::is_contained(Loops, A.Sym->DefinedAt))
        return std::nullopt;
      const InductionInfo &C = *A.Sym->DefinedAt->counting();
      return follows(C.Start, Counter) && follows(C.Limit, Counter)
                 ? std::optional(withoutAssumptions(C.Start))
                 : std::nullopt;
    });
  }

  /// Gives \p Into the slope of the loop that \p Index follows most, and
  /// returns the rest of it.
  Expr takeSlope(const Expr &Index, IndexCase &Into) const {
    for (const auto &[Position, L] : llvm::enumerate(Loops)) {
      const Symbol &Counter = *L->counting()->Counter;
      const Expr First = atWindowStart(Index, Counter);
      int64_t Slope = (First.substitute(Counter, Expr(Counter) + 1) - First)
                          .constant()
                          .value_or(0);
      if (Slope == 0 && follows(First, Counter))
        Slope = 1;
      if (std::abs(Slope) > std::abs(Into.Slope))
        Into = {1, static_cast<unsigned>(Position), Slope};
    }
    return Into.Slope == 0
               ? Index
               : Index -
                     Expr(*Loops[Into.Loop]->counting()->Counter) * Into.Slope;
  }

  /// Returns false if the index has no bounds.
  bool describe(Subscript &D, const isl::set &Where, bool IsCertain) {
    IndexCase Base;
    const Expr Rest = takeSlope(D.Index, Base);
    const Expr Fixed = fixedPart(Rest, M);
    Base.Offsets = {Fixed, Fixed};
    D.Cases = {Base};
    if (Rest == Fixed && (IsCertain || Base.Slope == 0))
      return true;
    std::optional<IndexCase> All = valuesOf(D.Index, Where);
    if (!All)
      return false;
    if (Base.Slope == 0) {
      D.Cases = {*All};
      return true;
    }
    D.Values = All->Offsets;
    D.Cases.front().When = All->When;
    if (Rest == Fixed)
      return true;
    const InductionInfo &C = *Loops[Base.Loop]->counting();
    const Expr IsLong = atLeast(
        withoutAssumptions(C.Downward ? C.Start - C.Limit : C.Limit - C.Start),
        ShortLoop);
    const isl::set Offsets = M.onlyFixed(M.image(Rest - Fixed, Where))
                                 .intersect_params(M.holds(IsLong))
                                 .coalesce();
    if (!isBounded(Offsets))
      return false;
    D.Cases.clear();
    if (Offsets.n_basic_set() > MostIntervals)
      D.Cases.push_back(caseOf(Offsets, Base));
    else
      Offsets.foreach_basic_set([&](const isl::basic_set &Part) {
        D.Cases.push_back(caseOf(Part, Base));
      });
    All->When = both(All->When, negation(IsLong));
    if (!All->When.isFalse())
      D.Cases.push_back(*All);
    return !D.Cases.empty();
  }

  const Stmt &Whole;
  llvm::ArrayRef<const Stmt *> Loops;
};

} // namespace

bool runsInEachIteration(const Stmt &At, const Stmt &Whole,
                         llvm::ArrayRef<const Stmt *> Loops) {
  for (const Stmt *Up = At.Parent; Up != Whole.Parent; Up = Up->Parent)
    if (!Up->as<Block>() && !llvm::is_contained(Loops, Up))
      return false;
  // A function that ends in `return` skips nothing.
  return !findIn(Whole, [&](const Stmt &Other) {
    const Jump *J = Other.as<Jump>();
    return J && Other.Id < At.Id && (!J->Target || J->Target->contains(At));
  });
}

NestSubscripts findSubscripts(const Stmt &Whole,
                              llvm::ArrayRef<const Stmt *> Loops,
                              llvm::ArrayRef<const Stmt *> Accesses,
                              Solver &S) {
  Finder Search(Whole, Loops, S);
  NestSubscripts Result;
  for (const Stmt *At : Accesses) {
    std::vector<Subscript> &Own = Result.Each.emplace_back();
    S.attempt([&] { Own = Search.subscriptsOf(*At); });
  }
  if (std::optional<std::vector<Expr>> Conditions =
          establishAssumptions(Search.M))
    Result.Requires = std::move(*Conditions);
  else
    Result.Each.assign(Accesses.size(), {});
  return Result;
}

} // namespace looplift
