#include "looplift/Analysis/Footprint.h"
#include "Delinearization.h"
#include "MustWrite.h"
#include "Ranges.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

static bool holds(const Piece &Outer, const Piece &Inner, Solver &S,
                  const Expr &Given) {
  const Expr Inside = both(atMost(Outer.Touched.First, Inner.Touched.First),
                           atLeast(Outer.Touched.Last, Inner.Touched.Last));
  return !Inside.isFalse() &&
         S.implies(both(Given, Inner.When), both(Outer.When, Inside));
}

/// Among many pieces, proofs about every pair would take too long. Two hardly
/// ever hold each other if each has a variable of which the other says nothing,
/// as loops with bounds of their own have.
static bool isWorthProofs(const Piece &A, const Piece &B, size_t Pieces) {
  constexpr size_t Few = 8;
  auto HasOwn = [](const Piece &P, const Piece &Other) {
    return P.Touched.length().anySymbol([&](const Symbol &Sym) {
      return !Other.When.mentions(Sym) && !Other.Touched.First.mentions(Sym) &&
             !Other.Touched.Last.mentions(Sym);
    });
  };
  return Pieces <= Few || !HasOwn(A, B) || !HasOwn(B, A);
}

void Footprint::add(Piece P, Solver &S, const Expr &Given) {
  auto IsWorthProofs = [&, Count = Pieces.size()](const Piece &Old) {
    return isWorthProofs(Old, P, Count);
  };
  if (llvm::any_of(Pieces, [&](const Piece &Old) {
        return IsWorthProofs(Old) && holds(Old, P, S, Given);
      }))
    return;
  const Expr Context = both(Given, P.When);
  for (auto It = Pieces.begin(); It != Pieces.end(); ++It) {
    if (!IsWorthProofs(*It))
      continue;
    Piece Joined = P;
    if (It->Touched == P.Touched) {
      Joined.When = S.simplify(either(It->When, P.When), Given);
    } else if (It->When == P.When ||
               (S.implies(both(Given, It->When), P.When) &&
                S.implies(Context, It->When))) {
      const Interval &Old = It->Touched;
      Joined.Touched = {
          provenExtreme(Old.First, P.Touched.First, false, Context, S),
          provenExtreme(Old.Last, P.Touched.Last, true, Context, S)};
      // Nested minima read worse than one more piece.
      if (toC(Joined.Touched.length()).size() > 120)
        continue;
    } else {
      continue;
    }
    Pieces.erase(It);
    add(Joined, S, Given);
    return;
  }
  llvm::erase_if(Pieces, [&](const Piece &Old) {
    return IsWorthProofs(Old) && holds(P, Old, S, Given);
  });
  Pieces.push_back(std::move(P));
}

void Footprint::add(const Footprint &Other, Solver &S) {
  for (const Piece &P : Other.Pieces)
    add(P, S);
  for (const Expr &Condition : Other.Requires)
    require(Requires, Condition);
}

Expr Footprint::whenTouched() const {
  Expr Result = 0;
  for (const Piece &P : Pieces)
    Result = either(Result, P.When);
  return Result;
}

bool Footprint::covers(const Footprint &Other, Solver &S,
                       const Expr &Given) const {
  return llvm::all_of(Other.Pieces, [&](const Piece &Inner) {
    auto Reaches = [&](bool Upper) {
      return llvm::any_of(Pieces, [&](const Piece &P) {
        return isWorthProofs(P, Inner, Pieces.size()) &&
               S.implies(
                   both(Given, Inner.When),
                   both(P.When,
                        Upper ? atLeast(P.Touched.Last, Inner.Touched.Last)
                              : atMost(P.Touched.First, Inner.Touched.First)));
      });
    };
    return Reaches(false) && Reaches(true);
  });
}

RunAnalysis::RunAnalysis(Solver &S, StmtRun Run)
    : S(S), Run(Run), M(std::make_unique<Model>(S, Run)) {}

RunAnalysis::~RunAnalysis() = default;

/// \p E as text. Each of its cases would otherwise multiply those of every
/// later proof.
static Expr sealed(const Expr &E, const char *Suffix) {
  std::vector<Expr> Operands;
  E.anySymbol([&](const Symbol &Sym) {
    if (!llvm::is_contained(Operands, Expr(Sym)))
      Operands.emplace_back(Sym);
    return false;
  });
  return E.hasUnknown() ? E
                        : Expr::opaque("((long)(" + toC(E) + ")" + Suffix + ")",
                                       std::move(Operands));
}

/// Keeps a footprint that may be too large within what was declared.
static void clip(Footprint &F, const Interval &Bounds, Solver &S) {
  for (Piece &P : F.Pieces) {
    P.Touched = {provenExtreme(P.Touched.First, Bounds.First, true, P.When, S),
                 provenExtreme(P.Touched.Last, Bounds.Last, false, P.When, S)};
    if (!Bounds.Last.constant() && P.Touched.Last.any([](const Atom &A) {
          return A.Is == Atom::Kind::Min;
        }) &&
        toC(P.Touched.Last).size() > 80) {
      P.Touched.Last = sealed(P.Touched.Last, "");
      P.When =
          both(P.When, truth(sealed(atLeast(P.Touched.length(), 1), " != 0")));
      continue;
    }
    P.When = both(P.When, S.simplify(atLeast(P.Touched.length(), 1), P.When));
  }
  llvm::erase_if(F.Pieces, [](const Piece &P) { return P.When.isFalse(); });
}

std::optional<Footprint>
RunAnalysis::footprint(llvm::ArrayRef<const Stmt *> Accesses,
                       const std::optional<Interval> &Bounds,
                       llvm::ArrayRef<Expr> Row) {
  // The accesses of a stencil differ only in a fixed offset.
  using Shape = std::tuple<const Domain *, Expr, Expr>;
  llvm::MapVector<Shape, std::vector<Expr>, std::map<Shape, unsigned>> Groups;
  for (const Stmt *At : Accesses)
    if (!S.attempt([&] {
          const std::vector<Expr> Subscripts = M->subscripts(*At);
          Expr InRow = 1;
          for (const auto &[Own, Wanted] : llvm::zip(Subscripts, Row))
            InRow = both(InRow, equal(Own, Wanted));
          const Expr Subscript = Row.size() < Subscripts.size()
                                     ? Subscripts[Row.size()]
                                     : Expr::unknown();
          const Expr Offset = fixedPart(Subscript, *M);
          std::vector<Expr> &Offsets =
              Groups[{&M->domain(*At), Subscript - Offset, InRow}];
          if (!llvm::is_contained(Offsets, Offset))
            Offsets.push_back(Offset);
        }))
      return std::nullopt;

  const bool HasBounds =
      Bounds && M->isFixed(Bounds->First) && M->isFixed(Bounds->Last);
  const bool MayStop = HasBounds && llvm::any_of(Accesses, [&](const Stmt *At) {
                         return mayBeCutShort(*At);
                       });
  Footprint Result;
  for (const auto &[Key, Offsets] : Groups) {
    const auto &[D, Base, InRow] = Key;
    std::optional<Footprint> Range;
    S.attempt([&, &D = D, &Base = Base, &Offsets = Offsets, &InRow = InRow] {
      Range = rangeOf(Base, Offsets,
                      InRow.isTrue() ? D->Points
                                     : D->Points.intersect(M->holds(InRow)),
                      *M);
    });
    if (!Range && !HasBounds)
      return std::nullopt;
    // Outside the declared bounds are only accesses that never happen.
    auto IsAffine = [&](const Expr &E) { return M->isAffine(E); };
    if (HasBounds &&
        (!Range || D->Doubt || MayStop ||
         !llvm::all_of(Delinearization::of(Base, *M).split(Base, *M),
                       IsAffine))) {
      if (!Range)
        Range = Footprint{{{1, *Bounds}}, {}};
      clip(*Range, *Bounds, S);
    }
    if (Range)
      Result.add(*Range, S);
  }
  return Result;
}

const Stmt *RunAnalysis::doubtAbout(const Stmt &At) {
  const Stmt *Result = &At;
  S.attempt([&] { Result = M->domain(At).Doubt; });
  return Result;
}

std::optional<std::vector<Expr>> RunAnalysis::assumptions() {
  return establishAssumptions(*M);
}

bool RunAnalysis::overwrites(const Variable &Array, const Footprint &Mapped,
                             llvm::function_ref<bool(const Stmt &)> SeesAll,
                             const Stmt *Unbroken) {
  // Most arrays are plainly read first.
  const Stmt *First = findIn(Run, [&](const Stmt &At) {
    const Access *A = At.as<Access>();
    return SeesAll(At) || (A && A->At.isElement() && A->At.Var == &Array);
  });
  if (!First || !First->as<Access>() || !First->as<Access>()->IsWrite)
    return false;
  bool Result = false;
  S.attempt([&] {
    MustWrite Writes(*M, Array, SeesAll);
    Writes.limitTo(Mapped.Pieces);
    Writes.runToEnd(Unbroken);
    Result = Writes.isOverwritten(Run);
  });
  return Result;
}

bool RunAnalysis::ignoresContents(
    const Variable &Array, const Footprint &Mapped,
    llvm::function_ref<bool(const Stmt &)> SeesAll) {
  bool Result = false;
  S.attempt([&] {
    MustWrite Writes(*M, Array, SeesAll);
    Writes.limitTo(Mapped.Pieces);
    Result = Writes.readsOnlyWritten(Run);
    if (Result || Array.rank() != 1)
      return;
    std::vector<Expr> Subscripts;
    forEach<Access>(Run, [&](const Stmt &At, const Access &A) {
      if (A.At.isElement() && A.At.Var == &Array)
        Subscripts.push_back(M->subscripts(At).front());
    });
    MustWrite ByRows(*M, Array, SeesAll);
    ByRows.useLayout(Delinearization::of(Subscripts, *M));
    Result = ByRows.readsOnlyWritten(Run);
  });
  return Result;
}

} // namespace looplift
