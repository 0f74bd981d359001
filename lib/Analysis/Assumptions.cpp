#include "looplift/Analysis/Assumptions.h"
#include "Model.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {
namespace {

class Settler {
public:
  Settler(Region &R, Solver &S) : S(S), M(S, *R.Body, Model::View::Sceptical) {}

  /// Goes in source order, so that each domain is built from settled parts.
  void visit(Stmt &At, unsigned Depth) {
    if (Branch *B = At.as<Branch>()) {
      B->Condition = truth(settle(B->Condition, At, false));
    } else if (Access *A = At.as<Access>(); A && A->At.isElement()) {
      for (Expr &Subscript : A->At.Subscripts)
        Subscript = settle(Subscript, At, true);
      checkRows(At, *A);
    } else if (Loop *L = At.as<Loop>()) {
      IsTooDeep = ++Depth > MaxNestDepth;
      loop(At, *L);
    }
    for (const auto &Child : At.Children) {
      IsTooDeep = Depth > MaxNestDepth;
      visit(*Child, Depth);
    }
    if (withoutAssumptions(At.FallsThrough) != At.FallsThrough)
      At.FallsThrough = fallsThrough(At);
  }

private:
  enum class Outlook : std::uint8_t { Always, Sometimes, Never };

  /// Puts the condition together again, from tests that are now settled.
  static Expr fallsThrough(const Stmt &At) {
    if (const Branch *B = At.as<Branch>())
      return both(either(negation(B->Condition), At.thenBranch().FallsThrough),
                  either(B->Condition, At.elseBranch().FallsThrough));
    Expr Result = 1;
    for (const auto &Child : At.Children) {
      const bool HasLabel =
          findIn<Effect>(*Child, [](const Effect &E) { return E.IsLabel; });
      Result = HasLabel ? 1 : both(Result, Child->FallsThrough);
    }
    return Result;
  }

  void loop(const Stmt &At, Loop &L) {
    if (!L.Count) {
      L.Condition = truth(dropUnlikely(L.Condition));
      return;
    }
    InductionInfo &C = *L.Count;
    const bool WasKnown = !C.Start.hasUnknown() && !C.Limit.hasUnknown();
    C.Start = settle(C.Start, At, false);
    C.Limit = settle(C.Limit, At, false);
    C.Next = settle(C.Next, At.body(), false);
    if (C.Next.hasUnknown() || (WasKnown && (C.Start - C.Limit).hasUnknown())) {
      L.WhyUncounted = "its counter or its bounds may wrap around";
      L.Condition = truth(Expr::unknown());
    }
    if (C.Next.hasUnknown())
      L.Count.reset();
  }

  /// For expressions with no one place of evaluation.
  static Expr dropUnlikely(const Expr &E) {
    return E.rewrite([](const Atom &A) -> std::optional<Expr> {
      // That a value of 64 bits is not huge is the one safe bet.
      if (A.Is != Atom::Kind::Provided ||
          (A.Args[0].atom() && A.Args[0].atom()->Sym &&
           A.Args[1] == atLeast(A.Args[0], 0) &&
           !A.Args[0].atom()->Sym->Var->Type.IsSigned))
        return std::nullopt;
      return Expr::unknown();
    });
  }

  /// Whether \p E is a sum of fixed multiples of affine parts.
  bool isLinear(const Expr &E) const {
    return llvm::all_of(E.terms(), [&](const Term &T) {
      unsigned Varying = 0;
      for (const AtomRef &A : T.Factors)
        if (!M.isFixed(*A) &&
            (++Varying > 1 ||
             !(A->isCondition()
                   ? llvm::all_of(A->Args,
                                  [&](const Expr &X) { return isLinear(X); })
                   : M.isAffine(Expr(A)))))
          return false;
      return true;
    });
  }

  /// With \p IsLong, the condition has to survive a very long loop.
  Outlook outlook(const Expr &Condition, const Stmt &At, bool IsLong = false) {
    Outlook Result = Outlook::Never;
    if (IsTooDeep)
      return Result;
    S.attempt([&] {
      const Domain &D = M.domain(At);
      const auto Key = std::pair(&D, Condition);
      if (const auto Found = Known.find(Key); Found != Known.end()) {
        Result = Found->second;
        return;
      }
      isl::set Where = D.Points;
      const isl::set Holds = M.holds(Condition, Where);
      isl::set Fails = Where.subtract(Holds);
      if (!Fails.is_empty())
        Fails = Fails.intersect(M.typeRanges(Fails));
      if (Fails.is_empty()) {
        Result = Outlook::Always;
      } else {
        const Stmt *Long = nullptr;
        Condition.anySymbol([&](const Symbol &Sym) {
          Long = IsLong && Sym.isCounter() ? Sym.DefinedAt : Long;
          return false;
        });
        const isl::set Sizes = M.realistic(At, Long);
        const isl::set Good = Sizes.intersect(M.onlyFixed(M.typeRanges(Fails)))
                                  .subtract(M.onlyFixed(Fails));
        Result = Good.is_empty() ? Outlook::Never : Outlook::Sometimes;
      }
      Known[Key] = Result;
    });
    return Result;
  }

  Expr settle(const Expr &E, const Stmt &At, bool IsSubscript) {
    // Multipliers this large belong to hashes, which are meant to overflow.
    auto IsHuge = [](const Expr &X) {
      return llvm::any_of(X.terms(), [](const Term &T) {
        return !T.Factors.empty() &&
               std::abs(T.Coefficient) > (int64_t{1} << 31);
      });
    };
    return E.rewrite([&](const Atom &A) -> std::optional<Expr> {
      if (llvm::any_of(A.Args, IsHuge))
        return A.isCondition() ? truth(Expr::unknown()) : Expr::unknown();
      if (A.Is != Atom::Kind::Provided)
        return std::nullopt;
      const Expr Condition = withoutAssumptions(A.Args[1]);
      if (!M.isAffine(Condition) && IsSubscript && isLinear(Condition))
        return std::nullopt;
      const Outlook Verdict = outlook(Condition, At, IsSubscript);
      if (Verdict == Outlook::Always && Condition == A.Args[1])
        return A.Args[0];
      if (Verdict == Outlook::Never || !M.isAffine(Condition))
        return Expr::unknown();
      return std::nullopt;
    });
  }

  void checkRows(const Stmt &At, Access &A) {
    for (const auto &[Subscript, Length] :
         llvm::zip(llvm::drop_begin(A.At.Subscripts), A.At.Var->RowShape)) {
      const Expr Index = withoutAssumptions(Subscript);
      if (!M.isAffine(Index) || !M.isFixed(Length) || IsTooDeep ||
          dependsOnData(Index))
        continue;
      for (const Expr &Bound : {atLeast(Index, 0), below(Index, Length)}) {
        const Outlook Verdict =
            Bound.isTrue() ? Outlook::Always : outlook(Bound, At);
        if (Verdict == Outlook::Sometimes)
          A.StaysInRows = both(A.StaysInRows, Bound);
        if (Verdict != Outlook::Never)
          continue;
        // Under a test that is not understood, the test keeps it in its row.
        bool IsCertain = true;
        S.attempt([&] {
          const Stmt *Doubt = M.domain(At).Doubt;
          IsCertain =
              !Doubt || (Doubt->as<Loop>() && !constrains(*Doubt, Index));
        });
        A.LeavesRow |= IsCertain;
      }
    }
    if (A.LeavesRow)
      for (Expr &Subscript : A.At.Subscripts)
        Subscript = Expr::unknown();
  }

  /// Whether \p Index counts up to a bound that is read from a table.
  static bool dependsOnData(const Expr &Index) {
    return Index.anySymbol([](const Symbol &Sym) {
      const InductionInfo *C =
          Sym.isCounter() ? Sym.DefinedAt->counting() : nullptr;
      return C && (C->Limit - C->Start).anySymbol([](const Symbol &Bound) {
        return !Bound.Var->LoadedAt.empty();
      });
    });
  }

  static bool constrains(const Stmt &L, const Expr &Index) {
    return Index.anySymbol(
        [&](const Symbol &Sym) { return Sym.DefinedAt == &L; });
  }

  Solver &S;
  Model M;
  bool IsTooDeep = false;
  std::map<std::pair<const Domain *, Expr>, Outlook> Known;
};

} // namespace

void settleAssumptions(Region &R, Solver &S) {
  Settler(R, S).visit(*R.Body, 0);
}

} // namespace looplift
