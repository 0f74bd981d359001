#include "MustWrite.h"
#include "Ranges.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

MustWrite::MustWrite(Model &M, const Variable &V, unsigned Rank)
    : M(M), V(V), Rank(Rank) {
  All = Rank && V.Bounds ? rows(*V.Bounds) : nothing().complement();
}

MustWrite::MustWrite(Model &M, const Variable &V,
                     llvm::function_ref<bool(const Stmt &)> SeesAll)
    : MustWrite(M, V, V.rank()) {
  this->SeesAll = SeesAll;
}

MustWrite MustWrite::ofValue(Model &M, const Variable &V) {
  return {M, V, V.Is == Variable::Kind::Array ? V.rank() : 0};
}

isl::set MustWrite::nothing() const {
  return isl::set::empty(M.everything().space().add_unnamed_tuple(Rank));
}

isl::set MustWrite::rows(const Interval &Outermost) {
  std::vector<Expr> Point{Expr::unknown()};
  Expr Inside = both(atLeast(Point[0], Outermost.First),
                     atMost(Point[0], Outermost.Last));
  for (const Expr &Length : V.RowShape) {
    Point.push_back(Expr::unknown());
    Inside = both(Inside,
                  both(atLeast(Point.back(), 0), below(Point.back(), Length)));
  }
  return M.without(M.image(Point, M.holds(Inside)), [&](const Name &N) {
    return llvm::is_contained(Point, N.Meaning);
  });
}

void MustWrite::useLayout(Delinearization Split) {
  Rank = Split.Strides.size();
  Dimensions = std::move(Split);
  All = nothing().complement();
}

void MustWrite::limitTo(llvm::ArrayRef<Piece> Pieces) {
  // The mapping is the hull, so it includes what lies between two pieces.
  All = nothing();
  for (const Piece &Low : Pieces)
    for (const Piece &High : Pieces)
      All = All.unite(rows({Low.Touched.First, High.Touched.Last})
                          .intersect_params(M.holds(both(Low.When, High.When))))
                .coalesce();
}

bool MustWrite::touches(const Stmt &S) const {
  const Access *A = S.as<Access>();
  return A && A->At.Var == &V &&
         A->At.Subscripts.size() == (Dimensions ? 1 : Rank);
}

isl::set MustWrite::elements(const Stmt &At) {
  const std::vector<Expr> Subscripts = M.subscripts(At);
  return M.image(Dimensions ? Dimensions->split(Subscripts.front(), M)
                            : Subscripts,
                 M.domain(At).Points);
}

isl::set MustWrite::writtenPerIteration(const Stmt &L) {
  const InductionInfo *C = L.counting();
  if (!C || !C->Stride.constant() || (&L != Unbroken && mayEndEarly(L)))
    return nothing();
  // A free name takes another value in each iteration, so only what holds for
  // all of its values can leave the loop.
  const isl::set Outside = M.domain(L).Points;
  const isl::set Body = written(L.body()).coalesce().gist_params(Outside);
  isl::set Certain = nothing();
  Body.foreach_basic_set([&](const isl::basic_set &Part) {
    if (!M.involves(Part, [](const Name &N) { return N.Is == Role::Free; }))
      Certain = Certain.unite(Part);
  });
  return Certain.intersect_params(Outside);
}

/// What \p L writes through flat subscripts that sweep an interval.
isl::set MustWrite::writtenFlat(const Stmt &L) {
  isl::set Result = nothing();
  if (Rank != 1)
    return Result;
  Model Inner(M.solver(), L);
  forEach<Access>(L, [&](const Stmt &At, const Access &A) {
    if (!touches(At) || !A.IsWrite || !A.At.isWhole() ||
        M.isAffine(M.subscripts(At).front()) || Inner.domain(At).Doubt)
      return;
    if (const std::optional<Piece> Dense = denseRangeOf(
            Inner.subscripts(At).front(), Inner.domain(At).Points, Inner))
      Result = Result.unite(
          rows(Dense->Touched)
              .intersect_params(
                  M.holds(Dense->When).intersect(M.domain(L).Points)));
  });
  return Result;
}

isl::set MustWrite::written(const Stmt &S) {
  if (const auto Found = Written.find(&S); Found != Written.end())
    return Found->second;
  isl::set Result = nothing();
  if (touches(S)) {
    const Access &A = std::get<Access>(S.Node);
    if (A.IsWrite && A.At.isWhole())
      Result = elements(S);
  } else if (S.as<Loop>()) {
    Result = written(S.init())
                 .unite(M.without(writtenPerIteration(S),
                                  [&](const Name &N) { return N.Loop == &S; }))
                 .unite(writtenFlat(S));
  } else {
    for (const auto &Child : S.Children)
      if (findIn(*Child, [&](const Stmt &Inner) { return touches(Inner); }))
        Result = Result.unite(written(*Child)).coalesce();
  }
  return Written[&S] = Result;
}

const Stmt *MustWrite::exposedRead(const Stmt &S, const isl::set &Before) {
  if (SeesAll && SeesAll(S))
    return All.intersect_params(M.domain(S).Points).is_subset(Before) ? nullptr
                                                                      : &S;
  if (touches(S) && Exposed && !S.as<Access>()->IsWrite) {
    Exposed =
        Exposed->unite(elements(S).intersect(All).subtract(Before).params());
    return nullptr;
  }
  if (touches(S))
    return S.as<Access>()->IsWrite ||
                   elements(S).intersect(All).is_subset(Before)
               ? nullptr
               : &S;
  isl::set Known = Before;
  for (const auto &Child : S.Children) {
    if (!findIn(*Child, [&](const Stmt &Inner) {
          return touches(Inner) || (SeesAll && SeesAll(Inner));
        }))
      continue;
    if (S.counting() && Child.get() == &S.body())
      Known =
          Known.unite(M.withoutPrimed(M.withPrimed(writtenPerIteration(S), S)
                                          .intersect_params(M.earlier(S))));
    if (const Stmt *Reader = exposedRead(*Child, Known))
      return Reader;
    // In a loop, the test also runs before the body and after a `continue`.
    if (!S.as<Loop>() || Child.get() == &S.init())
      Known = Known.unite(written(*Child)).coalesce();
  }
  return nullptr;
}

const Stmt *MustWrite::exposedRead(const Stmt &S) {
  return exposedRead(S, nothing());
}

isl::set MustWrite::whereExposed(const Stmt &S) {
  Exposed = M.everything().complement();
  exposedRead(S);
  return std::exchange(Exposed, std::nullopt).value_or(M.everything());
}

void MustWrite::limitToWritten(llvm::ArrayRef<const Stmt *> Uses,
                               const Stmt &L) {
  isl::set Some = nothing();
  for (const Stmt *At : Uses)
    if (At->as<Access>()->IsWrite)
      Some = Some.unite(M.without(elements(*At), [&](const Name &N) {
        return N.Is == Role::Free || (N.Loop && L.contains(*N.Loop));
      }));
  All = All.intersect(Some).coalesce();
}

bool MustWrite::isOverwritten(StmtRun Run) {
  isl::set Known = nothing();
  for (const Stmt *S : Run.statements()) {
    if (exposedRead(*S, Known))
      return false;
    Known = Known.unite(written(*S)).coalesce();
    if (All.is_subset(Known))
      return true;
  }
  return false;
}

bool MustWrite::readsOnlyWritten(StmtRun Run) {
  isl::set Known = nothing();
  return llvm::all_of(Run.statements(), [&](const Stmt *S) {
    const bool IsExposed = exposedRead(*S, Known);
    Known = Known.unite(written(*S)).coalesce();
    return !IsExposed;
  });
}

isl::set MustWrite::unwrittenIn(const Stmt &S, const isl::set &Where) {
  return All.intersect_params(Where).subtract(written(S)).params();
}

} // namespace looplift
