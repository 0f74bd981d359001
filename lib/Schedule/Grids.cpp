#include "Grids.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

namespace looplift {

constexpr int64_t MostReach = 8;

Expr flatIndex(const Access &A) {
  Expr Index = A.At.Subscripts.front();
  for (const auto &[Subscript, Length] :
       llvm::zip(llvm::drop_begin(A.At.Subscripts), A.At.Var->RowShape))
    Index = Index * Length + Subscript;
  return withoutAssumptions(Index);
}

Expr indexOf(llvm::ArrayRef<Expr> At, llvm::ArrayRef<Expr> Strides) {
  Expr Index;
  for (const auto &[Coordinate, Stride] : llvm::zip_equal(At, Strides))
    Index = Index + Coordinate * Stride;
  return Index;
}

static Expr nearestQuotient(const Expr &Index, const Expr &Stride) {
  const std::optional<int64_t> Length = Stride.constant();
  if (!Length)
    return divide(Index, Stride).Quotient;
  Expr Quotient = std::llround(static_cast<double>(Index.constantTerm()) /
                               static_cast<double>(*Length));
  for (const Term &T : Index.terms())
    if (!T.Factors.empty() && T.Coefficient % *Length == 0)
      Quotient = Quotient +
                 Expr(std::vector{Term{T.Coefficient / *Length, T.Factors}});
  return Quotient;
}

std::optional<std::vector<Expr>> coordinatesOf(Expr Index,
                                               llvm::ArrayRef<Expr> Strides) {
  std::vector<Expr> At;
  for (const Expr &Stride : Strides) {
    At.push_back(nearestQuotient(Index, Stride));
    Index = Index - At.back() * Stride;
  }
  return Index.isFalse() ? std::optional(At) : std::nullopt;
}

std::optional<std::vector<Expr>> pointOf(const Expr &Index,
                                         llvm::ArrayRef<Expr> Strides) {
  std::optional<std::vector<Expr>> At = coordinatesOf(Index, Strides);
  for (size_t D = Strides.size() - 1; At && D > 0; --D)
    if (const Division Row = divide(Strides[D - 1], Strides[D]);
        (*At)[D].constant().value_or(0) < 0 && Row.Remainder.isFalse()) {
      (*At)[D] = (*At)[D] + Row.Quotient;
      (*At)[D - 1] = (*At)[D - 1] - 1;
    }
  return At;
}

std::optional<Offsets> offsetsOf(const Expr &Index,
                                 llvm::ArrayRef<Expr> Strides) {
  Offsets From;
  for (const Expr &Each :
       coordinatesOf(Index, Strides).value_or(std::vector{Expr::unknown()})) {
    From.push_back(Each.constant().value_or(MostReach + 1));
    if (std::abs(From.back()) > MostReach)
      return std::nullopt;
  }
  return From;
}

std::vector<Expr> smallPartOf(Expr Index, llvm::ArrayRef<Expr> Strides) {
  std::vector<Expr> At;
  for (const Expr &Stride : Strides) {
    const Expr Quotient = nearestQuotient(Index, Stride);
    const int64_t Constant = Quotient.constantTerm();
    At.emplace_back(std::abs(Constant) <= MostReach ? Constant : 0);
    Index = Index - Quotient * Stride;
  }
  return At;
}

std::optional<Expr> atPhase(const Expr &E, const Symbol &Counter,
                            int64_t Period, int64_t Phase) {
  const Expr Rounds = Expr::opaque("rounds", {});
  const Expr Result =
      withoutAssumptions(E)
          .substitute(Counter, Rounds * Period + Phase)
          .rewrite([&](const Atom &A) -> std::optional<Expr> {
            if (A.Is != Atom::Kind::Rem && A.Is != Atom::Kind::Div &&
                A.Is != Atom::Kind::FloorDiv)
              return std::nullopt;
            const int64_t Divisor = A.Args[1].constant().value_or(0);
            const int64_t Start =
                (A.Args[0] - Rounds * Period).constant().value_or(-1);
            if (Divisor < 1 || Period % Divisor != 0 || Start < 0)
              return std::nullopt;
            return A.Is == Atom::Kind::Rem
                       ? Expr(Start % Divisor)
                       : Rounds * (Period / Divisor) + Start / Divisor;
          });
  return Result.any([&](const Atom &A) {
    return A.Is == Atom::Kind::Opaque &&
           (A.Text == "rounds" || E.mentions(Counter));
  })
             ? std::nullopt
             : std::optional(Result);
}

} // namespace looplift
