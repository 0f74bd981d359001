// What a run is sure to touch, which shows that the memory exists.
#include "Delinearization.h"
#include "Ranges.h"
#include "looplift/Analysis/Footprint.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

Model &RunAnalysis::certain() {
  if (!Certain)
    Certain = std::make_unique<Model>(S, Run, Model::View::Certain);
  return *Certain;
}

/// Whether a call may keep a loop around \p At from its later iterations.
bool RunAnalysis::mayBeCutShort(const Stmt &At) {
  const Stmt *Outermost = nullptr;
  for (const Stmt *Up = At.Parent; Run.contains(Up); Up = Up->Parent)
    Outermost = Up->as<Loop>() ? Up : Outermost;
  if (!Outermost)
    return false;
  const auto [Known, IsNew] = MayNotReturn.try_emplace(Outermost);
  if (IsNew)
    Known->second = mayNotReturn(*Outermost);
  return Known->second;
}

static bool isAffineInRows(const Expr &Subscript, Model &M) {
  return llvm::all_of(Delinearization::of(Subscript, M).split(Subscript, M),
                      [&](const Expr &E) { return M.isAffine(E); });
}

bool RunAnalysis::isExact(const Stmt &At) {
  bool Result = false;
  S.attempt([&] {
    Result =
        !M->domain(At).Doubt && !mayBeCutShort(At) &&
        (!At.as<Access>() || isAffineInRows(M->subscripts(At).front(), *M));
  });
  return Result;
}

bool RunAnalysis::isAffine(const Expr &E) const { return M->isAffine(E); }

namespace {
/// The worst that a path through a statement does.
enum class Path : std::uint8_t { Touches, Passes, Escapes };
} // namespace

static Path worstPath(const Stmt &S, const Place &P, size_t Rank) {
  if (const Access *A = S.as<Access>())
    return A->At.Var == P.Var && A->At.Subscripts.size() >= Rank &&
                   llvm::ArrayRef(A->At.Subscripts).take_front(Rank) ==
                       llvm::ArrayRef(P.Subscripts).take_front(Rank)
               ? Path::Touches
               : Path::Passes;
  Path Result = Path::Escapes;
  if (S.as<Branch>()) {
    Result = worstPath(S.head(), P, Rank);
    if (Result == Path::Passes)
      Result = std::max(worstPath(S.thenBranch(), P, Rank),
                        worstPath(S.elseBranch(), P, Rank));
  } else if (S.as<Block>()) {
    Result = Path::Passes;
    for (const auto &Child : S.Children)
      Result = Result == Path::Passes ? worstPath(*Child, P, Rank) : Result;
  }
  return Result == Path::Escapes &&
                 !findIn(S, [&](const Stmt &J) { return jumpsOutOf(J, S); })
             ? Path::Passes
             : Result;
}

/// The largest statement around \p At in which every path has the same first
/// \p Rank subscripts, as both arms of a branch may.
static const Stmt &alwaysTouching(const Stmt &At, size_t Rank, StmtRun Run) {
  const Stmt *Result = &At;
  for (const Stmt *Up = At.Parent; Run.contains(Up) && !Up->as<Loop>();
       Up = Up->Parent)
    if (worstPath(*Up, At.as<Access>()->At, Rank) == Path::Touches)
      Result = Up;
  return *Result;
}

/// The values of \p Subscript on each side of its periodic edges, with the
/// condition for each. \p Given holds for all.
static std::vector<std::pair<Expr, Expr>> unwrapped(const Expr &Subscript,
                                                    const Expr &Given,
                                                    const Model &M,
                                                    unsigned MostEdges = 3) {
  std::optional<Atom> Edge;
  Subscript.any([&](const Atom &A) {
    if (A.Is == Atom::Kind::Rem && !M.isFixed(A) && M.isAffine(A.Args[0]) &&
        M.isFixed(A.Args[1]) && !A.Args[1].constant())
      Edge = A;
    return Edge.has_value();
  });
  if (!Edge || MostEdges == 0)
    return {{Subscript, Given}};
  std::vector<std::pair<Expr, Expr>> Result;
  for (const Expr &Value : {Edge->Args[0], Edge->Args[0] - Edge->Args[1]})
    llvm::append_range(
        Result, unwrapped(Subscript.rewrite([&](const Atom &A) {
          return compare(A, *Edge) == 0 ? std::optional(Value) : std::nullopt;
        }),
                          both(Given, both(atLeast(Value, 0),
                                           below(Value, Edge->Args[1]))),
                          M, MostEdges - 1));
  return Result;
}

Footprint RunAnalysis::certainFootprint(llvm::ArrayRef<Occasion> Accesses,
                                        llvm::ArrayRef<Expr> Row) {
  using Shape = std::tuple<Model *, const Domain *, Expr, Expr>;
  llvm::MapVector<Shape, std::vector<Expr>, std::map<Shape, unsigned>> Groups;
  for (const Occasion &Each : Accesses)
    S.attempt([&] {
      const bool IsExact = isExact(*Each.At);
      Model &Own = IsExact ? *M : certain();
      const std::vector<Expr> Subscripts = Own.subscripts(*Each.At);
      Expr Given = Each.Given;
      for (const auto &[Subscript, Wanted] : llvm::zip(Subscripts, Row))
        Given = both(Given, equal(Subscript, Wanted));
      if (Row.size() >= Subscripts.size())
        return;
      const Stmt &Whole =
          IsExact ? *Each.At : alwaysTouching(*Each.At, Row.size() + 1, Run);
      for (const auto &[Subscript, When] :
           unwrapped(Subscripts[Row.size()], Given, Own)) {
        if (!Own.isAffine(When) || !isAffineInRows(Subscript, Own))
          continue;
        const Expr Offset = fixedPart(Subscript, Own);
        std::vector<Expr> &Offsets =
            Groups[{&Own, &Own.domain(Whole), Subscript - Offset, When}];
        if (!llvm::is_contained(Offsets, Offset))
          Offsets.push_back(Offset);
      }
    });
  Footprint Result;
  for (const auto &Group : Groups) {
    std::optional<Footprint> Range;
    S.attempt([&] {
      const auto &[Own, D, Base, Given] = Group.first;
      Range = rangeOf(Base, Group.second,
                      D->Points.intersect(Own->holds(Given)), *Own);
    });
    for (Piece P : Range.value_or(Footprint{}).Pieces) {
      for (const Expr &Condition : Range->Requires)
        P.When = both(P.When, Condition);
      if (!P.When.hasUnknown())
        Result.add(P, S);
    }
  }
  return Result;
}

Expr RunAnalysis::whenCertain(const Occasion &Of) {
  Expr Result = 0;
  S.attempt([&] {
    Model &Own = isExact(*Of.At) ? *M : certain();
    Result = Own.toExpr(Own.onlyFixed(Own.domain(*Of.At).Points.intersect(
        Own.holds(Own.affinePart(Of.Given)))));
  });
  return Result;
}

Expr RunAnalysis::whenPossible(const Stmt &At) {
  Expr Result = 1;
  S.attempt([&] { Result = M->toExpr(M->onlyFixed(M->domain(At).Points)); });
  return Result;
}

} // namespace looplift
