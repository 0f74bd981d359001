#include "looplift/IR/Expr.h"
#include "looplift/IR/Variable.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <atomic>
#include <numeric>

namespace looplift {
namespace {

using Kind = Atom::Kind;

// Substituting locals into each other can double an expression at each step.
constexpr unsigned MaxSize = 2000;
// Leaves room to negate a coefficient and add one.
constexpr int64_t MaxCoefficient = int64_t{1} << 62;

bool lessAtom(const AtomRef &A, const AtomRef &B) {
  return compare(*A, *B) == std::strong_ordering::less;
}

std::strong_ordering compareFactors(const Term &A, const Term &B) {
  if (A.Factors.size() != B.Factors.size())
    return B.Factors.size() <=> A.Factors.size();
  for (const auto &[X, Y] : llvm::zip(A.Factors, B.Factors))
    if (auto Order = compare(*X, *Y); std::is_neq(Order))
      return Order;
  return std::strong_ordering::equal;
}

unsigned sizeOf(const std::vector<Term> &Terms) {
  unsigned Size = 0;
  for (const Term &T : Terms) {
    ++Size;
    for (const AtomRef &Factor : T.Factors)
      Size += Factor->Size;
  }
  return Size;
}

Expr make(Kind Is, std::vector<Expr> Args, std::string Text = {}) {
  auto A = std::make_shared<Atom>();
  A->Is = Is;
  A->Text = std::move(Text);
  A->Args = std::move(Args);
  for (const Expr &Arg : A->Args)
    A->Size += sizeOf(Arg.terms());
  if (A->Size <= MaxSize)
    return Expr(std::move(A));
  return A->isCondition() ? truth(Expr::unknown()) : Expr::unknown();
}

Expr rebuild(const Atom &A, std::vector<Expr> Args) {
  switch (A.Is) {
  case Kind::FloorDiv:
    return floorDiv(Args[0], Args[1].constantTerm());
  case Kind::Div:
    return truncDiv(Args[0], Args[1]);
  case Kind::Rem:
    return truncRem(Args[0], Args[1]);
  case Kind::Min:
    return minimum(Args[0], Args[1]);
  case Kind::Max:
    return maximum(Args[0], Args[1]);
  case Kind::Select:
    return select(Args[0], Args[1], Args[2]);
  case Kind::Provided:
    return provided(Args[0], Args[1]);
  case Kind::NonNegative:
    return atLeast(Args[0], 0);
  case Kind::Zero:
    return equal(Args[0], 0);
  case Kind::NonZero:
    return truth(Args[0]);
  case Kind::And:
    return std::accumulate(Args.begin(), Args.end(), Expr(1), both);
  case Kind::Or:
    return std::accumulate(Args.begin(), Args.end(), Expr(0), either);
  default:
    return make(A.Is, std::move(Args), A.Text);
  }
}

/// The greatest common divisor of the coefficients, the constant apart.
int64_t content(const Expr &E) {
  int64_t Common = 0;
  for (const Term &T : E.terms())
    if (!T.Factors.empty())
      Common = std::gcd(Common, T.Coefficient);
  return Common;
}

Expr scaledDown(const Expr &E, int64_t Divisor) {
  std::vector<Term> Terms = E.terms();
  for (Term &T : Terms)
    T.Coefficient = llvm::divideFloorSigned(T.Coefficient, Divisor);
  return Expr(std::move(Terms));
}

Expr withPositiveLead(const Expr &E) {
  return E.terms().front().Coefficient < 0 ? -E : E;
}

/// Whether \p A implies \p B because they differ only in a constant.
bool triviallyImplies(const Expr &A, const Expr &B) {
  const Atom *X = A.atom();
  const Atom *Y = B.atom();
  if (!X || !Y || X->Is != Kind::NonNegative || Y->Is != Kind::NonNegative)
    return A == B;
  return (Y->Args[0] - X->Args[0]).constant().value_or(-1) >= 0;
}

Expr junction(Kind Is, const Expr &A, const Expr &B) {
  const bool IsAnd = Is == Kind::And;
  auto Absorbs = [&](const Expr &X, const Expr &Y) {
    return IsAnd ? triviallyImplies(X, Y) : triviallyImplies(Y, X);
  };
  std::vector<Expr> Parts;
  for (const Expr &Side : {truth(A), truth(B)}) {
    if (Side.constant()) {
      if (Side.isTrue() != IsAnd)
        return Side;
      continue;
    }
    const bool Nested = Side.atom()->Is == Is;
    for (const Expr &Part : Nested ? Side.atom()->Args : std::vector{Side}) {
      if (llvm::any_of(Parts, [&](const Expr &P) { return Absorbs(P, Part); }))
        continue;
      if (llvm::is_contained(Parts, negation(Part)))
        return IsAnd ? 0 : 1;
      llvm::erase_if(Parts, [&](const Expr &P) { return Absorbs(Part, P); });
      // x > 0 || x < 0 is x != 0, and x >= 0 && x <= 0 is x == 0.
      const auto Mirror = llvm::find_if(Parts, [&](const Expr &P) {
        return P.atom()->Is == Kind::NonNegative &&
               Part.atom()->Is == Kind::NonNegative &&
               P.atom()->Args[0] + Part.atom()->Args[0] == (IsAnd ? 0 : -2);
      });
      if (Mirror == Parts.end())
        Parts.push_back(Part);
      else
        *Mirror = IsAnd ? equal(Part.atom()->Args[0], 0)
                        : truth(Part.atom()->Args[0] + 1);
    }
  }
  if (Parts.empty())
    return IsAnd ? 1 : 0;
  return Parts.size() == 1 ? Parts.front() : make(Is, std::move(Parts));
}

Expr extremum(Kind Is, const Expr &A, const Expr &B) {
  if (const std::optional<int64_t> Difference = (A - B).constant())
    return (*Difference < 0) == (Is == Kind::Min) ? A : B;
  return A < B ? make(Is, {A, B}) : make(Is, {B, A});
}

} // namespace

Expr::Expr(int64_t Value) {
  if (Value > MaxCoefficient || Value < -MaxCoefficient)
    *this = unknown();
  else if (Value)
    Terms.push_back({Value, {}});
}

Expr::Expr(const Symbol &S) {
  auto A = std::make_shared<Atom>();
  A->Is = Kind::Symbol;
  A->Sym = &S;
  A->Id = S.Id;
  Terms.push_back({1, {std::move(A)}});
}

Expr::Expr(AtomRef A) { Terms.push_back({1, {std::move(A)}}); }

Expr::Expr(std::vector<Term> Sum) {
  llvm::sort(Sum, [](const Term &A, const Term &B) {
    return std::is_lt(compareFactors(A, B));
  });
  bool Overflows = false;
  for (Term &T : Sum) {
    if (Terms.empty() || std::is_neq(compareFactors(Terms.back(), T)))
      Terms.push_back(std::move(T));
    else
      Overflows |= __builtin_add_overflow(
          Terms.back().Coefficient, T.Coefficient, &Terms.back().Coefficient);
  }
  llvm::erase_if(Terms, [](const Term &T) { return T.Coefficient == 0; });
  for (const Term &T : Terms)
    Overflows |=
        T.Coefficient > MaxCoefficient || T.Coefficient < -MaxCoefficient;
  if (Overflows || sizeOf(Terms) > MaxSize)
    *this = unknown();
}

Expr Expr::unknown() {
  static std::atomic<unsigned> Count;
  auto A = std::make_shared<Atom>();
  A->Id = ++Count;
  return Expr(std::move(A));
}

Expr Expr::opaque(std::string Text, std::vector<Expr> Operands) {
  return make(Kind::Opaque, std::move(Operands), std::move(Text));
}

std::optional<int64_t> Expr::constant() const {
  if (Terms.empty() || Terms.front().Factors.empty())
    return constantTerm();
  return std::nullopt;
}

int64_t Expr::constantTerm() const {
  const bool Has = !Terms.empty() && Terms.back().Factors.empty();
  return Has ? Terms.back().Coefficient : 0;
}

const Atom *Expr::atom() const {
  const bool Single = Terms.size() == 1 && Terms[0].Coefficient == 1 &&
                      Terms[0].Factors.size() == 1;
  return Single ? Terms[0].Factors[0].get() : nullptr;
}

bool Expr::any(llvm::function_ref<bool(const Atom &)> Test) const {
  for (const Term &T : Terms)
    for (const AtomRef &Factor : T.Factors)
      if (Test(*Factor) || llvm::any_of(Factor->Args, [&](const Expr &Arg) {
            return Arg.any(Test);
          }))
        return true;
  return false;
}

bool Expr::anySymbol(llvm::function_ref<bool(const Symbol &)> Test) const {
  return any([&](const Atom &A) { return A.Sym && Test(*A.Sym); });
}

bool Expr::mentions(const Symbol &S) const {
  return any([&](const Atom &A) { return A.Sym == &S; });
}

bool Expr::hasUnknown() const {
  return any([](const Atom &A) { return A.Is == Kind::Unknown; });
}

Expr Expr::rewrite(
    llvm::function_ref<std::optional<Expr>(const Atom &)> Replace) const {
  auto RewriteAtom = [&](const AtomRef &A) {
    std::vector<Expr> Args;
    Args.reserve(A->Args.size());
    for (const Expr &Arg : A->Args)
      Args.push_back(Arg.rewrite(Replace));
    const Expr Rebuilt = withArguments(A, std::move(Args));
    // An atom that simplified into one of its arguments has been seen already.
    const Atom *Same = Rebuilt.atom();
    return Same && Same->Is == A->Is ? Replace(*Same).value_or(Rebuilt)
                                     : Rebuilt;
  };
  std::vector<Term> Sum;
  for (const Term &T : Terms) {
    Expr Product = T.Coefficient;
    for (const AtomRef &Factor : T.Factors)
      Product = Product * RewriteAtom(Factor);
    llvm::append_range(Sum, Product.Terms);
  }
  return Expr(std::move(Sum));
}

Expr Expr::substitute(const Symbol &S, const Expr &Value) const {
  return rewrite([&](const Atom &A) {
    return A.Sym == &S ? std::optional(Value) : std::nullopt;
  });
}

std::strong_ordering operator<=>(const Expr &A, const Expr &B) {
  for (const auto &[X, Y] : llvm::zip(A.Terms, B.Terms)) {
    if (auto Order = compareFactors(X, Y); std::is_neq(Order))
      return Order;
    if (X.Coefficient != Y.Coefficient)
      return X.Coefficient <=> Y.Coefficient;
  }
  return A.Terms.size() <=> B.Terms.size();
}

std::strong_ordering compare(const Atom &A, const Atom &B) {
  if (&A == &B)
    return std::strong_ordering::equal;
  return std::tie(A.Is, A.Id, A.Text, A.Args) <=>
         std::tie(B.Is, B.Id, B.Text, B.Args);
}

Expr withArguments(const AtomRef &A, std::vector<Expr> Args) {
  return Args == A->Args ? Expr(A) : rebuild(*A, std::move(Args));
}

Expr operator+(const Expr &A, const Expr &B) {
  std::vector<Term> Sum = A.terms();
  llvm::append_range(Sum, B.terms());
  return Expr(std::move(Sum));
}

Expr operator-(const Expr &A) { return A * -1; }
Expr operator-(const Expr &A, const Expr &B) { return A + -B; }

Expr operator*(const Expr &A, const Expr &B) {
  if (A.terms().size() * B.terms().size() > MaxSize)
    return Expr::unknown();
  std::vector<Term> Sum;
  for (const Term &X : A.terms())
    for (const Term &Y : B.terms()) {
      Term &T = Sum.emplace_back();
      if (__builtin_mul_overflow(X.Coefficient, Y.Coefficient, &T.Coefficient))
        return Expr::unknown();
      std::merge(X.Factors.begin(), X.Factors.end(), Y.Factors.begin(),
                 Y.Factors.end(), std::back_inserter(T.Factors), lessAtom);
    }
  return Expr(std::move(Sum));
}

Expr floorDiv(const Expr &A, int64_t Divisor) {
  if (content(A) % Divisor == 0)
    return scaledDown(A, Divisor);
  return make(Kind::FloorDiv, {A, Divisor});
}

Expr truncDiv(const Expr &A, const Expr &B) {
  const std::optional<int64_t> Divisor = B.constant();
  if (!Divisor)
    return make(Kind::Div, {A, B});
  if (*Divisor <= 0)
    return *Divisor == 0 ? Expr::unknown() : -truncDiv(A, -B);
  if (A.constant())
    return A.constantTerm() / *Divisor;
  if (std::gcd(content(A), A.constantTerm()) % *Divisor == 0)
    return scaledDown(A, *Divisor);
  return make(Kind::Div, {A, B});
}

Expr truncRem(const Expr &A, const Expr &B) {
  const std::optional<int64_t> Divisor = B.constant();
  if (!Divisor)
    return make(Kind::Rem, {A, B});
  if (*Divisor <= 0)
    return *Divisor == 0 ? Expr::unknown() : truncRem(A, -B);
  if (A.constant() || *Divisor == 1)
    return A.constantTerm() % *Divisor;
  return make(Kind::Rem, {A, B});
}

Expr minimum(const Expr &A, const Expr &B) { return extremum(Kind::Min, A, B); }
Expr maximum(const Expr &A, const Expr &B) { return extremum(Kind::Max, A, B); }

Expr select(const Expr &Condition, const Expr &Then, const Expr &Else) {
  const Expr Test = truth(Condition);
  if (Test.isTrue() || Then == Else)
    return Then;
  if (Test.isFalse())
    return Else;
  // A loop bound written with ?: must be recognised as a minimum or maximum.
  if (Test == atMost(Then, Else) || Test == below(Then, Else))
    return minimum(Then, Else);
  if (Test == atMost(Else, Then) || Test == below(Else, Then))
    return maximum(Then, Else);
  return make(Kind::Select, {Test, Then, Else});
}

Expr provided(const Expr &Value, const Expr &Condition) {
  if (Condition.constant())
    return Condition.isTrue() ? Value : Expr::unknown();
  return make(Kind::Provided, {Value, Condition});
}

bool hasNestedChoices(const Expr &E) {
  auto IsChoice = [](const Atom &A) { return A.Is == Kind::Select; };
  return E.any([&](const Atom &A) {
    return IsChoice(A) && (A.Args[1].any(IsChoice) || A.Args[2].any(IsChoice));
  });
}

Expr evaluatedOnlyIf(const Expr &E, const Expr &Evaluated) {
  return E.rewrite([&](const Atom &A) -> std::optional<Expr> {
    if (A.Is != Kind::Provided)
      return std::nullopt;
    return provided(A.Args[0], either(negation(Evaluated), A.Args[1]));
  });
}

Expr withoutAssumptions(const Expr &E) {
  return E.rewrite([](const Atom &A) {
    return A.Is == Kind::Provided ? std::optional(A.Args[0]) : std::nullopt;
  });
}

Expr atLeast(const Expr &A, const Expr &B) {
  const Expr Difference = A - B;
  if (Difference.constant())
    return Difference.constantTerm() >= 0 ? 1 : 0;
  return make(Kind::NonNegative, {scaledDown(Difference, content(Difference))});
}

Expr equal(const Expr &A, const Expr &B) { return negation(truth(A - B)); }

Expr truth(const Expr &A) {
  if (A.constant())
    return A.isTrue() ? 1 : 0;
  if (A.atom() && A.atom()->isCondition())
    return A;
  return make(Kind::NonZero, {withPositiveLead(A)});
}

Expr negation(const Expr &Condition) {
  const Expr Test = truth(Condition);
  const Atom *A = Test.atom();
  if (!A)
    return Test.isTrue() ? 0 : 1;
  switch (A->Is) {
  case Kind::NonNegative:
    return below(A->Args[0], 0);
  case Kind::Zero:
    return make(Kind::NonZero, A->Args);
  case Kind::NonZero:
    return make(Kind::Zero, A->Args);
  default:
    std::vector<Expr> Parts;
    llvm::transform(A->Args, std::back_inserter(Parts), negation);
    return make(A->Is == Kind::And ? Kind::Or : Kind::And, std::move(Parts));
  }
}

Expr both(const Expr &A, const Expr &B) { return junction(Kind::And, A, B); }
Expr either(const Expr &A, const Expr &B) { return junction(Kind::Or, A, B); }

std::vector<Expr> conjuncts(const Expr &Condition) {
  if (Condition.isTrue())
    return {};
  const Atom *A = Condition.atom();
  return A && A->Is == Kind::And ? A->Args : std::vector{Condition};
}

void require(std::vector<Expr> &Conditions, const Expr &Condition) {
  for (const Expr &Part : conjuncts(Condition))
    if (!llvm::is_contained(Conditions, Part))
      Conditions.push_back(Part);
}

Division divide(const Expr &A, const Expr &Divisor) {
  const Term &Lead = Divisor.terms().front();
  Division Result{0, 0};
  // Each step removes or settles the leading term and adds only lower ones.
  for (Expr Rest = A; !Rest.isFalse();) {
    const Term Top = Rest.terms().front();
    Term Part{0, {}};
    if (std::includes(Top.Factors.begin(), Top.Factors.end(),
                      Lead.Factors.begin(), Lead.Factors.end(), lessAtom)) {
      Part.Coefficient =
          llvm::divideFloorSigned(Top.Coefficient, Lead.Coefficient);
      std::set_difference(Top.Factors.begin(), Top.Factors.end(),
                          Lead.Factors.begin(), Lead.Factors.end(),
                          std::back_inserter(Part.Factors), lessAtom);
    }
    const Expr Step(std::vector{Part});
    const Expr Left(std::vector{Term{
        Top.Coefficient - (Part.Coefficient * Lead.Coefficient), Top.Factors}});
    Result = {Result.Quotient + Step, Result.Remainder + Left};
    Rest = Rest - Step * Divisor - Left;
    if (Rest.hasUnknown() && !A.hasUnknown())
      return {0, A};
  }
  return Result;
}

} // namespace looplift
