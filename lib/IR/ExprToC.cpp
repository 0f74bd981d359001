// Prints symbolic expressions as C that a person could have written, or as
// formulas to be read.
#include "looplift/IR/Expr.h"
#include "looplift/IR/Variable.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <limits>

namespace looplift {
namespace {

using Kind = Atom::Kind;

enum class Binding : std::uint8_t {
  Choice,
  Or,
  And,
  Test,
  Sum,
  Product,
  Unary
};

struct Code {
  std::string Text;
  Binding Binds = Binding::Unary;
  bool IsLong = false;
};

std::string operand(const Code &C, Binding Least) {
  return C.Binds < Least ? "(" + C.Text + ")" : C.Text;
}

Code choice(const Code &Test, const Code &Then, const Code &Else) {
  return {operand(Test, Binding::Or) + " ? " + operand(Then, Binding::Or) +
              " : " + operand(Else, Binding::Or),
          Binding::Choice, Then.IsLong || Else.IsLong};
}

struct Printer {
  /// If not, it is mathematics, which has no types and traps at nothing.
  bool IsC;

  Code widened(const Code &C) const {
    if (C.IsLong || !IsC)
      return C;
    return {"(long)" + operand(C, Binding::Unary), Binding::Unary, true};
  }

  Code printSymbol(const Variable &V) const {
    if (V.Is == Variable::Kind::Pointer)
      return {V.Name + " != 0", Binding::Test};
    Code C{V.Name, Binding::Unary, V.Type.IsSigned && V.Type.Bits >= 64};
    if (!V.Type.IsSigned && V.Type.Bits >= 32)
      C = widened(C);
    // The code may be placed ahead of the user's own test for a null pointer.
    if (IsC && V.LoadedFrom && V.LoadedFrom->Is == Variable::Kind::Pointer)
      return choice({V.LoadedFrom->Name}, C, {"0"});
    return C;
  }

  /// Prints `E Op 0` with the variables on the sides where they are positive.
  Code comparison(const Expr &E, Kind Is) const {
    std::vector<Term> Positive;
    for (const Term &T : E.terms())
      if (T.Coefficient > 0 && !T.Factors.empty())
        Positive.push_back(T);
    Expr Left(std::move(Positive));
    Expr Right = Left - E;
    std::string Op = Is == Kind::Zero ? "==" : "!=";
    if (Left.isFalse()) {
      Left = Right - Right.constantTerm();
      Right = -Right.constantTerm();
      Op = Is == Kind::NonNegative ? "<=" : Op;
    } else if (Is == Kind::NonNegative) {
      const bool Strict = Right.constantTerm() == 1;
      Right = Right - (Strict ? 1 : 0);
      Op = Strict ? ">" : ">=";
    }
    Code L = print(Left);
    if (Is == Kind::NonZero && Right.isFalse() && L.Binds == Binding::Test)
      return L;
    return {operand(L, Binding::Sum) + " " + Op + " " +
                operand(print(Right), Binding::Sum),
            Binding::Test};
  }

  Code quotient(const Atom &A) const {
    const Code Top = print(A.Args[0]);
    const Code Bottom = print(A.Args[1]);
    const Code Plain{operand(Top, Binding::Product) +
                         (A.Is == Kind::Rem ? " % " : " / ") +
                         operand(Bottom, Binding::Unary),
                     Binding::Product, Top.IsLong || Bottom.IsLong};
    // The user's own division may be in code that never runs.
    return A.Args[1].constant() || !IsC
               ? Plain
               : choice(print(truth(A.Args[1])), Plain, {"0"});
  }

  Code print(const Atom &A) const {
    switch (A.Is) {
    case Kind::Symbol:
      return printSymbol(*A.Sym->Var);
    case Kind::Unknown:
      return {"?"};
    case Kind::Opaque:
      return {A.Text};
    case Kind::FloorDiv:
      if (!IsC)
        return {"floor(" + quotient(A).Text + ")"};
      return print(select(atLeast(A.Args[0], 0), truncDiv(A.Args[0], A.Args[1]),
                          truncDiv(A.Args[0] - A.Args[1] + 1, A.Args[1])));
    case Kind::Div:
    case Kind::Rem:
      return quotient(A);
    case Kind::Min:
    case Kind::Max: {
      const Code X = print(A.Args[0]);
      const Code Y = print(A.Args[1]);
      if (!IsC)
        return {(A.Is == Kind::Min ? "min(" : "max(") + X.Text + ", " + Y.Text +
                ")"};
      return choice({operand(X, Binding::Sum) +
                     (A.Is == Kind::Min ? " < " : " > ") +
                     operand(Y, Binding::Sum)},
                    X, Y);
    }
    case Kind::Select:
      return choice(print(A.Args[0]), print(A.Args[1]), print(A.Args[2]));
    case Kind::Provided:
      return print(A.Args[0]);
    case Kind::And:
    case Kind::Or: {
      std::vector<std::string> Parts;
      Parts.reserve(A.Args.size());
      for (const Expr &Arg : A.Args)
        Parts.push_back(operand(print(Arg), Binding::Test));
      if (A.Is == Kind::And)
        return {llvm::join(Parts, " && "), Binding::And};
      return {llvm::join(Parts, " || "), Binding::Or};
    }
    default:
      return comparison(A.Args[0], A.Is);
    }
  }

  /// Prints a term without its sign.
  Code printMagnitude(const Term &T) const {
    const int64_t Size = std::abs(T.Coefficient);
    if (T.Factors.empty())
      return {std::to_string(Size), Binding::Unary,
              Size > std::numeric_limits<int>::max()};
    Code C = Size == 1 ? print(*T.Factors.front())
                       : Code{std::to_string(Size) + (IsC ? "L" : ""),
                              Binding::Unary, true};
    for (const AtomRef &Factor : llvm::drop_begin(T.Factors, Size == 1 ? 1 : 0))
      C = {operand(widened(C), Binding::Product) + " * " +
               operand(print(*Factor), Binding::Unary),
           Binding::Product, true};
    return C;
  }

  Code print(const Expr &E) const {
    if (E.isFalse())
      return {"0"};
    std::vector<Term> Terms = E.terms();
    const auto Lead =
        llvm::find_if(Terms, [](const Term &T) { return T.Coefficient > 0; });
    if (Lead != Terms.end())
      std::rotate(Terms.begin(), Lead, Lead + 1);
    Code Sum = printMagnitude(Terms.front());
    if (Terms.front().Coefficient < 0)
      Sum = {"-" + operand(Sum, Binding::Unary), Binding::Unary, Sum.IsLong};
    bool OnlyConstant = Terms.front().Factors.empty();
    for (const Term &T : llvm::drop_begin(Terms)) {
      Code Next = printMagnitude(T);
      // A size may be INT_MAX, so anything that can grow is summed as long.
      if (IsC && !Sum.IsLong && !Next.IsLong) {
        if (OnlyConstant)
          Sum = {Sum.Text + "L", Binding::Unary, true};
        else if (!T.Factors.empty())
          Sum = widened(Sum);
        else if (T.Coefficient > 0)
          Next = {Next.Text + "L", Binding::Unary, true};
      }
      Sum = {operand(Sum, Binding::Sum) + (T.Coefficient < 0 ? " - " : " + ") +
                 operand(Next, Binding::Product),
             Binding::Sum, Sum.IsLong || Next.IsLong};
      OnlyConstant = false;
    }
    return Sum;
  }
};

/// \p Value >= 0, with a test of each operand in place of a minimum or maximum.
Expr distributed(const Expr &Value) {
  for (const Term &T : Value.terms())
    if (const Atom *A =
            T.Factors.size() == 1 ? T.Factors.front().get() : nullptr;
        A && (A->Is == Kind::Min || A->Is == Kind::Max) && A->Size <= 32) {
      const Expr Rest = Value - Expr(std::vector{T});
      const Expr First = atLeast(Rest + A->Args[0] * T.Coefficient, 0);
      const Expr Second = atLeast(Rest + A->Args[1] * T.Coefficient, 0);
      return (A->Is == Kind::Min) == (T.Coefficient > 0)
                 ? both(First, Second)
                 : either(First, Second);
    }
  return atLeast(Value, 0);
}

} // namespace

std::string toC(const Expr &E) {
  return operand(Printer{true}.print(E), Binding::Or);
}

std::string toFormula(const Expr &E) {
  const Expr Simpler = E.rewrite([](const Atom &A) {
    return A.Is == Kind::NonNegative ? std::optional(distributed(A.Args[0]))
                                     : std::nullopt;
  });
  return operand(Printer{false}.print(Simpler), Binding::Or);
}

} // namespace looplift
