#include "looplift/Analysis/Extents.h"
#include "Delinearization.h"
#include "Ranges.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {
namespace {

/// Past this, an interval takes in all of an index's values.
constexpr unsigned MostPlanes = 32;
/// Accesses that are this close are of one stencil.
constexpr int64_t MostGap = 16;

/// One dimension of an access. Its index is the sum of each counter times its
/// slope, and an offset.
struct Dimension {
  Expr Stride;
  std::array<int64_t, 2> Slopes = {};
  Interval Offsets = {};
  /// Where this fails, the access does not happen.
  Expr When = 1;

  bool moves() const { return Slopes != std::array<int64_t, 2>{}; }
};

struct Pattern {
  const Variable *Array = nullptr;
  bool IsWrite = false;
  /// Outermost first; none if it may be anywhere.
  std::vector<Dimension> Dimensions = {};

  /// Takes in \p Other, if that adds little.
  bool absorb(const Pattern &Other) {
    if (Array != Other.Array || IsWrite != Other.IsWrite ||
        Dimensions.size() != Other.Dimensions.size())
      return false;
    bool IsInner = false;
    for (const auto &[Own, New] : llvm::zip(Dimensions, Other.Dimensions)) {
      IsInner |= Own.moves();
      auto IsNear = [&](const Expr &Gap) {
        return std::abs(Gap.constant().value_or(MostGap + 1)) <=
               (IsInner ? MostGap : 0);
      };
      if (Own.Stride != New.Stride || Own.Slopes != New.Slopes ||
          Own.When != New.When ||
          !IsNear(Own.Offsets.First - New.Offsets.First) ||
          !IsNear(Own.Offsets.Last - New.Offsets.Last))
        return false;
    }
    for (auto [Own, New] : llvm::zip(Dimensions, Other.Dimensions))
      Own.Offsets = {minimum(Own.Offsets.First, New.Offsets.First),
                     maximum(Own.Offsets.Last, New.Offsets.Last)};
    return true;
  }

  Extent extent() const {
    Extent Result{Array, IsWrite, Dimensions.empty()};
    Expr When = 1;
    for (const Dimension &D : Dimensions) {
      Result.First = Result.First + D.Stride * D.Offsets.First;
      When = both(When, D.When);
      for (const auto &[Step, Slope] : llvm::zip(Result.Steps, D.Slopes))
        Step = Step + D.Stride * Slope;
    }
    for (const Dimension &D : Dimensions) {
      const Expr Spread = D.Offsets.length() - 1;
      const size_t Axis =
          llvm::find(Result.Steps, D.Stride) - Result.Steps.begin();
      if (Axis < Result.Steps.size())
        Result.Extra[Axis] = Result.Extra[Axis] + Spread;
      else
        Result.Length = Result.Length + Spread * D.Stride;
    }
    Result.Length = select(When, Result.Length, 0);
    return Result;
  }
};

class Finder {
public:
  Finder(const Stmt &Whole, llvm::ArrayRef<const Stmt *> Loops, Solver &S)
      : Loops(Loops), M(S, Whole) {}

  std::vector<Pattern> patternsOf(const Stmt &At) {
    const Access &A = *At.as<Access>();
    const Pattern Anywhere{A.At.Var, A.IsWrite};
    std::vector<Pattern> Result{Anywhere};
    for (const auto &[Stride, Index] : dimensionsOf(At, M)) {
      const bool IsOuter = llvm::none_of(Result.front().Dimensions,
                                         std::mem_fn(&Dimension::moves));
      const std::vector<Dimension> Cases =
          casesOf(Index, Stride, M.domain(At).Points, IsOuter);
      if (Cases.empty() || Cases.size() * Result.size() > MostPlanes)
        return {Anywhere};
      require(Requires, atLeast(Stride, 1));
      for (const Pattern &Start : std::exchange(Result, {}))
        for (const Dimension &Case : Cases)
          Result.emplace_back(Start).Dimensions.push_back(Case);
    }
    return Result;
  }

  std::optional<std::vector<Expr>> conditions() {
    std::optional<std::vector<Expr>> Result = establishAssumptions(M);
    for (const Expr &Each : Result ? Requires : std::vector<Expr>{})
      require(*Result, Each);
    return Result;
  }

private:
  /// Empty if \p Index has no bounds. \p IsOuter says that no dimension ahead
  /// of this one moves.
  std::vector<Dimension> casesOf(Expr Index, const Expr &Stride,
                                 const isl::set &Where, bool IsOuter) {
    Dimension D{Stride};
    Expr IsLong = 1;
    for (const auto &[Slope, L] : llvm::zip(D.Slopes, Loops)) {
      const InductionInfo &C = *L->counting();
      const Expr Counter(*C.Counter);
      Slope = (Index.substitute(*C.Counter, Counter + 1) - Index)
                  .constant()
                  .value_or(0);
      if (Slope == 0 && follows(Index, *C.Counter)) {
        Slope = 1;
        IsLong = both(
            IsLong, atLeast(withoutAssumptions(C.Limit - C.Start), ShortLoop));
      }
      Index = Index - Counter * Slope;
    }
    const Expr Fixed = fixedPart(Index, M);
    D.Offsets = {Fixed, Fixed};
    if (Index == Fixed)
      return {D};
    const isl::set Rest = M.onlyFixed(M.image(Index - Fixed, Where));
    const isl::val Least = Rest.dim_min_val(0), Most = Rest.dim_max_val(0);
    if (!Least.is_int() || !Most.is_int() || Most.sub(Least).ge(MostPlanes)) {
      require(Requires, IsLong);
      return intervalsOf(Rest.intersect_params(M.holds(IsLong)).coalesce(), D);
    }
    D.Offsets = {Fixed + Least.num_si(), Fixed + Most.num_si()};
    if (!IsOuter || D.moves())
      return {D};
    // Such as the planes of `f[q][i][j]`, which have all rows between them.
    std::vector<Dimension> Planes;
    for (int64_t Plane = Least.num_si(); Plane <= Most.num_si(); ++Plane)
      Planes.emplace_back(D).Offsets = {Fixed + Plane, Fixed + Plane};
    return Planes;
  }

  /// \p Base, with its offset moved by the values in \p Set.
  std::vector<Dimension> intervalsOf(const isl::set &Set,
                                     const Dimension &Base) {
    if (!isBounded(Set))
      return {};
    std::vector<isl::set> Parts{Set};
    if (Base.moves() && Set.n_basic_set() <= MostIntervals) {
      Parts.clear();
      Set.foreach_basic_set(
          [&](const isl::basic_set &Part) { Parts.emplace_back(Part); });
    }
    std::vector<Dimension> Result;
    for (const isl::set &Part : Parts) {
      const isl::set When = Part.params();
      Dimension &D = Result.emplace_back(Base);
      D.When = M.toExpr(When);
      D.Offsets = {Base.Offsets.First + M.toExpr(extreme(Part, 0, false), When),
                   Base.Offsets.First + M.toExpr(extreme(Part, 0, true), When)};
    }
    return Result;
  }

  llvm::ArrayRef<const Stmt *> Loops;
  Model M;
  std::vector<Expr> Requires;
};

} // namespace

Extents findExtents(const Stmt &Whole, llvm::ArrayRef<const Stmt *> Loops,
                    llvm::ArrayRef<const Stmt *> Accesses, Solver &S) {
  Finder Search(Whole, Loops, S);
  std::vector<Pattern> Found;
  for (const Stmt *At : Accesses) {
    const Access &A = *At->as<Access>();
    std::vector<Pattern> Own{{A.At.Var, A.IsWrite}};
    S.attempt([&] { Own = Search.patternsOf(*At); });
    for (const Pattern &New : Own)
      if (llvm::none_of(Found, [&](Pattern &Old) { return Old.absorb(New); }))
        Found.push_back(New);
  }
  const std::optional<std::vector<Expr>> Conditions = Search.conditions();
  Extents Result{{}, Conditions.value_or(std::vector<Expr>{})};
  for (const Pattern &Each : Found)
    Result.Each.push_back(Conditions ? Each.extent()
                                     : Extent{Each.Array, Each.IsWrite, true});
  return Result;
}

} // namespace looplift
