// Symbolic integers and conditions: polynomials over atoms, in a normal form.
#ifndef LOOPLIFT_IR_EXPR_H
#define LOOPLIFT_IR_EXPR_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace looplift {

struct Atom;
struct Symbol;
using AtomRef = std::shared_ptr<const Atom>;

/// A coefficient times a sorted product of atoms.
struct Term {
  int64_t Coefficient = 0;
  std::vector<AtomRef> Factors;
};

/// A mathematical integer. A condition is an expression that is 0 or 1.
/// Arithmetic that overflows or grows too large gives unknown().
class Expr {
public:
  Expr() = default;
  Expr(int64_t Value); // NOLINT(google-explicit-constructor)
  explicit Expr(const Symbol &S);
  explicit Expr(AtomRef A);
  explicit Expr(std::vector<Term> Sum);

  /// A value about which nothing is known. No two calls give equal results.
  static Expr unknown();
  /// A pure C expression, \p Text, of the variables in \p Operands.
  static Expr opaque(std::string Text, std::vector<Expr> Operands);

  /// Highest degree first, so the constant comes last.
  const std::vector<Term> &terms() const { return Terms; }
  std::optional<int64_t> constant() const;
  int64_t constantTerm() const;
  /// The atom that this expression consists of, if it is just that.
  const Atom *atom() const;
  bool isFalse() const { return Terms.empty(); }
  bool isTrue() const { return constant().value_or(0) != 0; }

  /// Whether \p Test holds for some atom, at any depth.
  bool any(llvm::function_ref<bool(const Atom &)> Test) const;
  bool anySymbol(llvm::function_ref<bool(const Symbol &)> Test) const;
  bool mentions(const Symbol &S) const;
  bool hasUnknown() const;

  /// Rebuilds the expression from the inside out. \p Replace sees each atom
  /// with its arguments already rewritten, and returns nothing to keep it.
  Expr
  rewrite(llvm::function_ref<std::optional<Expr>(const Atom &)> Replace) const;
  Expr substitute(const Symbol &S, const Expr &Value) const;

  friend std::strong_ordering operator<=>(const Expr &A, const Expr &B);
  friend bool operator==(const Expr &A, const Expr &B) {
    return (A <=> B) == std::strong_ordering::equal;
  }

private:
  std::vector<Term> Terms;
};

struct Atom {
  enum class Kind : std::uint8_t {
    Symbol,
    Unknown,
    Opaque,
    FloorDiv, ///< By a positive constant, rounding down.
    Div,      ///< C's division, rounding towards zero.
    Rem,      ///< C's remainder.
    Min,
    Max,
    Select,
    /// Args[0], provided that the condition Args[1] holds. This is how
    /// wrapping arithmetic and the bounds of a row enter the analyses.
    Provided,
    NonNegative,
    Zero,
    NonZero,
    And,
    Or,
  };
  Kind Is = Kind::Unknown;
  const Symbol *Sym = nullptr;
  /// Orders symbols, and tells unknowns apart.
  unsigned Id = 0;
  std::string Text;
  std::vector<Expr> Args;
  unsigned Size = 1;

  bool isCondition() const { return Is >= Kind::NonNegative; }
};

std::strong_ordering compare(const Atom &A, const Atom &B);

/// An atom like \p A with other arguments, simplified.
Expr withArguments(const AtomRef &A, std::vector<Expr> Args);

Expr operator+(const Expr &A, const Expr &B);
Expr operator-(const Expr &A, const Expr &B);
Expr operator-(const Expr &A);
Expr operator*(const Expr &A, const Expr &B);
Expr floorDiv(const Expr &A, int64_t Divisor);
Expr truncDiv(const Expr &A, const Expr &B);
Expr truncRem(const Expr &A, const Expr &B);
Expr minimum(const Expr &A, const Expr &B);
Expr maximum(const Expr &A, const Expr &B);
Expr select(const Expr &Condition, const Expr &Then, const Expr &Else);
Expr provided(const Expr &Value, const Expr &Condition);
/// \p E with its assumptions limited to where \p Evaluated holds.
Expr evaluatedOnlyIf(const Expr &E, const Expr &Evaluated);
Expr withoutAssumptions(const Expr &E);
/// Whether \p E chooses between values that are choices themselves.
bool hasNestedChoices(const Expr &E);

Expr atLeast(const Expr &A, const Expr &B);
inline Expr atMost(const Expr &A, const Expr &B) { return atLeast(B, A); }
inline Expr below(const Expr &A, const Expr &B) { return atLeast(B, A + 1); }
Expr equal(const Expr &A, const Expr &B);
/// The condition that \p A is not zero.
Expr truth(const Expr &A);
Expr negation(const Expr &Condition);
Expr both(const Expr &A, const Expr &B);
Expr either(const Expr &A, const Expr &B);
/// The conditions that \p Condition joins with "and".
std::vector<Expr> conjuncts(const Expr &Condition);
/// Appends the conjuncts of \p Condition that are not yet in \p Conditions.
void require(std::vector<Expr> &Conditions, const Expr &Condition);

/// Writes \p A as Quotient * \p Divisor + Remainder, taking out every term that
/// the divisor's leading term divides.
struct Division {
  Expr Quotient, Remainder;
};
Division divide(const Expr &A, const Expr &Divisor);

/// The expression as C, in arithmetic that neither wraps nor traps.
std::string toC(const Expr &E);
/// The same for a reader: simplified, with min() and max(), and with no casts.
std::string toFormula(const Expr &E);

} // namespace looplift

#endif
