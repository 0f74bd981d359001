#include "looplift/Canonicalize/Digits.h"

namespace looplift {

static std::optional<Expr> exactQuotient(const Expr &A, const Expr &B) {
  const Division Parts = B.isFalse() ? Division{0, 1} : divide(A, B);
  return Parts.Remainder.isFalse() ? std::optional(Parts.Quotient)
                                   : std::nullopt;
}

namespace {
/// A number as `Higher * Radix + Counter`, with 0 <= Counter < Radix.
struct LastDigit {
  Expr Higher, Radix, Counter;
};
} // namespace

static std::optional<LastDigit> lastDigit(const Expr &Number, const Stmt &At) {
  for (const Stmt *In = &At; In->Parent; In = In->Parent) {
    const InductionInfo *C = In->Parent->counting();
    if (!C || In != &In->Parent->body() || C->Downward || C->Start != 0 ||
        !Number.mentions(*C->Counter))
      continue;
    const Expr Counter(*C->Counter), Radix = withoutAssumptions(C->Limit) + 1;
    if (const std::optional<Expr> Higher =
            exactQuotient(Number - Counter, Radix);
        Higher && !Higher->mentions(*C->Counter))
      return LastDigit{*Higher, Radix, Counter};
  }
  return std::nullopt;
}

/// Nothing unless \p Number is made of digits, and \p Divisor of their radices.
static std::optional<Division>
divideDigits(const Expr &Number, const Expr &Divisor, const Stmt &At) {
  if (Number.isFalse())
    return Division{0, 0};
  const std::optional<LastDigit> Last = lastDigit(Number, At);
  const std::optional<Expr> Rest = Divisor == 1 ? Divisor
                                   : Last ? exactQuotient(Divisor, Last->Radix)
                                          : std::nullopt;
  const std::optional<Division> Higher =
      Last && Rest ? divideDigits(Last->Higher, *Rest, At) : std::nullopt;
  if (!Higher)
    return std::nullopt;
  return Divisor == 1
             ? Division{Number, 0}
             : Division{Higher->Quotient,
                        Higher->Remainder * Last->Radix + Last->Counter};
}

static void recover(Expr &E, const Stmt &At) {
  E = E.rewrite([&](const Atom &A) -> std::optional<Expr> {
    if (A.Is != Atom::Kind::Div && A.Is != Atom::Kind::Rem &&
        A.Is != Atom::Kind::FloorDiv)
      return std::nullopt;
    const Expr Number = withoutAssumptions(A.Args[0]);
    const std::optional<Division> Parts =
        divideDigits(Number, withoutAssumptions(A.Args[1]), At);
    if (!Parts)
      return std::nullopt;
    Expr Assumed = 1;
    for (const Expr &Operand : A.Args)
      Operand.any([&](const Atom &Part) {
        if (Part.Is == Atom::Kind::Provided &&
            withoutAssumptions(Part.Args[1]) != atLeast(Number, 0))
          Assumed = both(Assumed, Part.Args[1]);
        return false;
      });
    return provided(
        A.Is == Atom::Kind::Rem ? Parts->Remainder : Parts->Quotient, Assumed);
  });
}

static void recoverUnder(Stmt &At) {
  recover(At.FallsThrough, At);
  if (Branch *B = At.as<Branch>()) {
    recover(B->Condition, At);
  } else if (Access *A = At.as<Access>()) {
    for (Place *Each : {&A->At, &A->Pointee})
      for (Expr &Subscript : Each->Subscripts)
        recover(Subscript, At);
    for (auto &[Local, Value] : A->Choices)
      recover(Value, At);
  } else if (Loop *L = At.as<Loop>(); L && L->Count) {
    recover(L->Count->Start, At);
    recover(L->Count->Limit, At);
  }
  for (const auto &Child : At.Children)
    recoverUnder(*Child);
}

void recoverDigits(Region &R) { recoverUnder(*R.Body); }

} // namespace looplift
