#include "Ranges.h"
#include "Delinearization.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

isl::pw_aff extreme(const isl::set &Set, unsigned D, bool Greatest) {
  return isl::manage((Greatest ? isl_set_dim_max : isl_set_dim_min)(
      Set.copy(), static_cast<int>(D)));
}

bool isBounded(const isl::set &Set) {
  return isl_set_is_bounded(Set.get()) == isl_bool_true;
}

/// The address of the first or last point of \p Indices. The point is the
/// lexicographic extreme; that is also the extreme address if no row reaches
/// further past it than a stride, which is added to \p Requires.
static Expr extremeAddress(const isl::set &Indices,
                           const Delinearization &Shape, bool Greatest,
                           Model &M, Expr &Requires) {
  const isl::set When = Indices.params();
  if (Shape.Strides.size() == 1)
    return M.toExpr(extreme(Indices, 0, Greatest), When);
  const isl::pw_multi_aff Point =
      Greatest ? Indices.lexmax_pw_multi_aff() : Indices.lexmin_pw_multi_aff();
  std::vector<Expr> Corner(Shape.Strides.size());
  Expr Overhang;
  for (int D = static_cast<int>(Corner.size()) - 1; D >= 0; --D) {
    if (!Overhang.isFalse())
      Requires = both(Requires, atMost(Overhang, Shape.Strides[D]));
    const isl::pw_aff Own = Point.at(D);
    Corner[D] = M.toExpr(Own, When);
    if (D > 0)
      Overhang =
          Overhang + M.toExpr(extreme(Indices, D, Greatest).sub(Own), When) *
                         Shape.Strides[D] * (Greatest ? 1 : -1);
  }
  return Shape.join(Corner);
}

/// Drops the offsets that another lies beyond in every dimension, and returns
/// the extreme of the rest.
static Expr extremeOffset(llvm::ArrayRef<Expr> Offsets,
                          const Delinearization &Shape, bool Greatest,
                          const Expr &Given, Model &M) {
  std::vector<std::vector<Expr>> Split;
  for (const Expr &Offset : Offsets)
    Split.push_back(Shape.split(Offset, M));
  auto IsBeyond = [&](const std::vector<Expr> &A, const std::vector<Expr> &B) {
    return A != B && llvm::all_of(llvm::zip(A, B), [&](const auto &Pair) {
             const Expr Gap = std::get<0>(Pair) - std::get<1>(Pair);
             return (Greatest ? Gap : -Gap).constant().value_or(-1) >= 0;
           });
  };
  std::optional<Expr> Best;
  for (const auto &[Offset, Own] : llvm::zip(Offsets, Split)) {
    if (llvm::any_of(Split, [&, &Own = Own](const auto &Other) {
          return IsBeyond(Other, Own);
        }))
      continue;
    Best = Best ? provenExtreme(*Best, Offset, Greatest, Given, M.solver())
                : Offset;
  }
  return Best.value_or(0);
}

Expr provenExtreme(const Expr &A, const Expr &B, bool Greatest,
                   const Expr &Given, Solver &S) {
  if (!(A - B).constant()) {
    if (S.implies(Given, atLeast(A, B)))
      return Greatest ? A : B;
    if (S.implies(Given, atLeast(B, A)))
      return Greatest ? B : A;
  }
  return Greatest ? maximum(A, B) : minimum(A, B);
}

std::optional<Footprint> rangeOf(const Expr &Base, llvm::ArrayRef<Expr> Offsets,
                                 const isl::set &Where, Model &M) {
  const Delinearization Shape = Delinearization::of(Base, M);
  const isl::set Indices = M.onlyFixed(M.image(Shape.split(Base, M), Where));
  Footprint Result;
  if (Indices.is_empty())
    return Result;
  if (!isBounded(Indices))
    return std::nullopt;
  const Expr When = M.toExpr(Indices.params());
  Expr Requires = 1;
  for (const Expr &Stride : Shape.Strides)
    Requires = both(Requires, atLeast(Stride, 1));
  const Expr Given = both(When, Requires);
  auto End = [&](bool Greatest) {
    return extremeAddress(Indices, Shape, Greatest, M, Requires) +
           extremeOffset(Offsets, Shape, Greatest, Given, M);
  };
  const Interval Touched{End(false), End(true)};
  if (Touched.length().hasUnknown())
    return std::nullopt;
  Result.Pieces.push_back({When, Touched});
  require(Result.Requires,
          either(negation(When), M.solver().simplify(Requires, When)));
  return Result;
}

std::optional<Piece> denseRangeOf(const Expr &Subscript, const isl::set &Where,
                                  Model &M) {
  const Delinearization Shape = Delinearization::of(Subscript, M);
  const std::vector<Expr> Split = Shape.split(Subscript, M);
  if (!llvm::all_of(Split, [&](const Expr &E) { return M.isAffine(E); }))
    return std::nullopt;
  const isl::set Indices = M.onlyFixed(M.image(Split, Where));
  if (Indices.is_empty() || !isBounded(Indices))
    return std::nullopt;
  std::vector<Expr> First;
  std::vector<Expr> Last;
  std::vector<Expr> Point;
  Expr InBox = 1;
  for (unsigned D = 0; D < Split.size(); ++D) {
    First.push_back(M.toExpr(extreme(Indices, D, false), Indices.params()));
    Last.push_back(M.toExpr(extreme(Indices, D, true), Indices.params()));
    if (D > 0 && Shape.ratio(D) != Last[D] - First[D] + 1)
      return std::nullopt;
    Point.push_back(Expr::unknown());
    InBox = both(InBox,
                 both(atLeast(Point[D], First[D]), atMost(Point[D], Last[D])));
  }
  const isl::set Box = M.onlyFixed(M.image(Point, M.holds(InBox)));
  if (!Box.intersect_params(Indices.params()).is_subset(Indices))
    return std::nullopt;
  return Piece{M.toExpr(Indices.params()),
               {Shape.join(First), Shape.join(Last)}};
}

static std::optional<Expr> establish(const Expr &Condition,
                                     const isl::set &Where, Model &M) {
  if (M.isAffine(Condition)) {
    const isl::set Fails = Where.subtract(M.holds(Condition));
    const isl::set Types = M.typeRanges(Fails);
    const isl::set Bad = M.onlyFixed(Fails.intersect(Types));
    return M.toExpr(Bad.complement(), M.onlyFixed(Types));
  }
  const Atom *A = Condition.atom();
  if (A->Is == Atom::Kind::Or) {
    // All but one alternative say where the assumption does not apply.
    isl::set Applies = Where;
    std::vector<Expr> Rest;
    for (const Expr &Part : A->Args)
      if (M.isAffine(Part))
        Applies = Applies.subtract(M.holds(Part));
      else
        Rest.push_back(Part);
    return establish(Rest.back(), Applies, M);
  }
  Expr Result = 1;
  if (A->Is == Atom::Kind::And) {
    for (const Expr &Part : A->Args) {
      const std::optional<Expr> One = establish(Part, Where, M);
      if (!One)
        return std::nullopt;
      Result = both(Result, *One);
    }
    return Result;
  }
  const std::optional<Footprint> Range =
      A->Is == Atom::Kind::NonNegative ? rangeOf(A->Args[0], {0}, Where, M)
                                       : std::nullopt;
  if (!Range)
    return std::nullopt;
  for (const Expr &Part : Range->Requires)
    Result = both(Result, Part);
  for (const Piece &P : Range->Pieces)
    Result =
        both(Result,
             either(negation(P.When),
                    M.solver().simplify(atLeast(P.Touched.First, 0), P.When)));
  return Result;
}

std::optional<std::vector<Expr>> establishAssumptions(Model &M) {
  std::vector<Expr> Result;
  std::map<std::pair<Expr, const isl_set *>, bool> Seen;
  for (const Assumption &P : std::vector(M.assumptions())) {
    if (std::exchange(Seen[{P.Condition, P.Where.get()}], true))
      continue;
    std::optional<Expr> Test;
    M.solver().attempt([&] { Test = establish(P.Condition, P.Where, M); });
    if (!Test || Test->isFalse())
      return std::nullopt;
    require(Result, *Test);
  }
  return Result;
}

} // namespace looplift
