#include "Dependences.h"
#include "Ranges.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {
namespace {

struct Reference {
  const Stmt *At;
  const Access *Is;
  std::vector<Expr> Indices;
  /// The elements that one iteration of the loop touches; built on demand.
  std::optional<isl::set> Elements = {};
};

class DependenceTest {
public:
  DependenceTest(const Stmt &L, std::vector<Reference> References, Model &M)
      : L(L), References(std::move(References)), M(M) {}

  /// Takes the last subscript of each reference apart by \p Shape.
  Independence run(const Delinearization &Shape) {
    split(Shape);
    Independence Result = pairs();
    if (Shape.Strides.size() == 1 || Result.When.isFalse())
      return Result;
    const Stmt &Write = *llvm::find_if(References, [](const Reference &R) {
                           return R.Is->IsWrite;
                         })->At;
    const Expr Apart = rowsAreApart(Shape);
    if (Apart.isFalse() || M.realistic(Write).is_disjoint(M.holds(Apart)))
      return {0, &Write, References.front().At};
    Result.When = both(Result.When, Apart);
    return Result;
  }

  Indexing indexing(const Delinearization &Shape) {
    split(Shape);
    Indexing Result{{}, Shape.Strides.size() > 1 ? rowsAreApart(Shape) : 1};
    for (const Reference &R : References)
      Result.Indices.push_back(R.Indices);
    return Result;
  }

private:
  void split(const Delinearization &Shape) {
    if (Shape.Strides.size() > 1)
      for (Reference &R : References) {
        const std::vector<Expr> Split = Shape.split(R.Indices.back(), M);
        R.Indices.pop_back();
        llvm::append_range(R.Indices, Split);
      }
  }

  bool isInner(const Name &N) const {
    return N.Is == Role::Free ||
           (N.Loop && N.Loop != &L && L.contains(*N.Loop));
  }

  const isl::set &elements(Reference &R) {
    if (!R.Elements)
      R.Elements = M.without(M.image(R.Indices, M.domain(*R.At).Points),
                             [&](const Name &N) { return isInner(N); });
    return *R.Elements;
  }

  bool isExact(const Reference &R) {
    return !M.domain(*R.At).Doubt && !R.Is->At.IsVague &&
           llvm::all_of(R.Indices,
                        [&](const Expr &E) { return M.isAffine(E); });
  }

  /// Whether \p Flat follows from \p Known, as it does from `x % n` and `x /
  /// n`.
  bool follows(const Expr &Flat, const std::set<Expr> &Known) const {
    return Known.contains(Flat) || llvm::any_of(Known, [&](const Expr &Each) {
             const Atom &Rest = *Each.atom();
             if (Rest.Is != Atom::Kind::Rem || Rest.Args[0] != Flat ||
                 !M.isFixed(Rest.Args[1]))
               return false;
             const Atom *Part = Flat.atom();
             return follows(truncDiv(Flat, Rest.Args[1]), Known) ||
                    (Part && Part->Is == Atom::Kind::Div &&
                     follows(
                         truncDiv(Part->Args[0], Part->Args[1] * Rest.Args[1]),
                         Known));
           });
  }

  /// The common case: the indices that both have tell the iterations apart.
  bool plainlyApart(const Reference &A, const Reference &B) const {
    std::set<Expr> Known;
    for (const auto &[X, Y] : llvm::zip(A.Indices, B.Indices))
      if (const Expr Varying = X - fixedPart(X, M);
          X == Y && Varying.terms().size() == 1 &&
          Varying.terms().front().Factors.size() == 1)
        Known.emplace(Varying.terms().front().Factors.front());
    return follows(Expr(*L.counting()->Counter), Known);
  }

  /// A large stencil has many references and few indices. Its time levels, for
  /// one, differ in the same index throughout.
  bool apartInOneIndex(const Reference &A, const Reference &B) {
    constexpr size_t Many = 32;
    const Domain &First = M.domain(*A.At);
    const Domain &Second = M.domain(*B.At);
    auto Values = [&](const Expr &Index, const Domain &D) {
      return M.without(M.image(Index, D.Points),
                       [&](const Name &N) { return isInner(N); });
    };
    return References.size() > Many &&
           llvm::any_of(llvm::zip(A.Indices, B.Indices), [&](const auto &Pair) {
             const auto &[X, Y] = Pair;
             const auto [Known, IsNew] =
                 IndicesApart.try_emplace({X, Y, &First, &Second});
             if (IsNew)
               Known->second = M.withPrimed(Values(X, First), L)
                                   .intersect(Values(Y, Second))
                                   .params()
                                   .is_disjoint(M.otherIterations(L));
             return Known->second;
           });
  }

  Independence pairs() {
    isl::set Bad = M.everything().complement();
    for (Reference &Write : References)
      for (Reference &Other : References) {
        if (!Write.Is->IsWrite || (Other.Is->IsWrite && &Other < &Write) ||
            !fieldsOverlap(Write.Is->At.Field, Other.Is->At.Field) ||
            plainlyApart(Write, Other) || apartInOneIndex(Write, Other))
          continue;
        const isl::set Meet = M.withPrimed(elements(Write), L)
                                  .intersect(elements(Other))
                                  .params()
                                  .intersect(M.otherIterations(L));
        if (Meet.is_empty())
          continue;
        Bad = Bad.unite(M.onlyFixed(Meet)).coalesce();
        const isl::set Writes = M.realistic(*Write.At, &L);
        const isl::set Both = Writes.intersect(M.realistic(*Other.At, &L));
        if ((Both.is_empty() ? Writes : Both).is_subset(Bad))
          return {0, Write.At, Other.At, isExact(Write) && isExact(Other),
                  !Meet.is_disjoint(M.earlier(L))};
      }
    return {M.toExpr(Bad.complement())};
  }

  /// The condition under which different indices give different addresses: no
  /// dimension spans as much as the stride above it.
  Expr rowsAreApart(const Delinearization &Shape) {
    isl::set All = isl::set::empty(elements(References.front()).space());
    for (Reference &R : References)
      All = All.unite(M.without(elements(R),
                                [&](const Name &N) { return N.Loop == &L; }))
                .coalesce();
    const isl::set Runs = M.onlyFixed(All.params());
    const unsigned Leading =
        References.front().Indices.size() - Shape.Strides.size();
    Expr Apart = 1;
    Expr Reach;
    bool IsNested = true;
    for (unsigned D = Shape.Strides.size() - 1; D > 0; --D) {
      const isl::set Row = isl::manage(isl_set_project_out(
          isl_set_project_out(All.copy(), isl_dim_set, Leading + D + 1,
                              Shape.Strides.size() - D - 1),
          isl_dim_set, 0, Leading + D));
      if (!isBounded(Row))
        return 0;
      const isl::set Spans = M.onlyFixed(isl::manage(isl_set_from_pw_aff(
          extreme(Row, 0, true).sub(extreme(Row, 0, false)).release())));
      if (!isBounded(Spans))
        return 0;
      const Expr Span = M.toExpr(extreme(Spans, 0, true), Runs);
      Reach = Reach + Span * Shape.Strides[D];
      const std::optional<Expr> Length = Shape.ratio(D);
      IsNested &= Length.has_value();
      Apart =
          both(Apart, IsNested && Length ? below(Span, *Length)
                                         : below(Reach, Shape.Strides[D - 1]));
    }
    const Expr When = M.toExpr(Runs);
    Apart = M.solver().simplify(Apart, When);
    return Apart.isFalse() ? Apart : either(negation(When), Apart);
  }

  const Stmt &L;
  std::vector<Reference> References;
  Model &M;
  std::map<std::tuple<Expr, Expr, const Domain *, const Domain *>, bool>
      IndicesApart;
};

/// Fields stacked in one block, as in f[size + i * n + j], differ by a fixed
/// amount that no counter multiplies. Makes that the outermost stride.
/// \p InRows looks for it among the whole rows, as in f[(q * n + i) * n + j].
std::optional<Delinearization> withFieldStride(Delinearization Shape,
                                               llvm::ArrayRef<Expr> Subscripts,
                                               const Model &M,
                                               bool InRows = false) {
  auto Remainder = [&](const Expr &Subscript) {
    const std::vector<Expr> Indices = Shape.split(Subscript, M);
    const Expr Fixed = fixedPart(InRows ? Indices.front() : Indices.back(), M);
    return (Fixed - Fixed.constantTerm()) *
           (InRows ? Shape.Strides.front() : 1);
  };
  std::vector<Expr> Gaps;
  const Expr Counter = Expr::unknown();
  for (const Expr &Subscript : Subscripts)
    Gaps.push_back((Remainder(Subscript) - Remainder(Subscripts.front())) *
                   Counter);
  const Delinearization Fields = Delinearization::of(Gaps, M);
  if (Shape.Strides.size() == 1 || Fields.Strides.size() != 2)
    return std::nullopt;
  Shape.Strides.insert(Shape.Strides.begin(), Fields.Strides.front());
  return Shape;
}

} // namespace

std::vector<Indexing>
indexings(const Stmt &L, llvm::ArrayRef<AccessRegion> Accesses, Model &M) {
  std::vector<Reference> References;
  std::vector<Expr> Flat;
  for (const auto &[At, Subscripts, Stage] : Accesses) {
    References.push_back({At, At->as<Access>(),
                          Subscripts.empty() ? M.subscripts(*At) : Subscripts});
    Flat.push_back(References.back().Indices.back());
  }
  const Delinearization Shape = Delinearization::of(Flat, M);
  std::vector<Indexing> Result{
      DependenceTest(L, References, M).indexing(Shape)};
  for (const bool InRows : {true, false})
    if (const std::optional<Delinearization> Stacked =
            withFieldStride(Shape, Flat, M, InRows))
      Result.push_back(DependenceTest(L, References, M).indexing(*Stacked));
  std::optional<Delinearization> Deepest;
  for (const Expr &Subscript : Flat)
    if (auto Own = Delinearization::ofConstants(Subscript, M);
        Own && Shape.Strides.size() == 1 &&
        (!Deepest || Own->Strides.size() > Deepest->Strides.size()))
      Deepest = std::move(Own);
  if (Deepest)
    Result.push_back(DependenceTest(L, References, M).indexing(*Deepest));
  llvm::erase_if(Result,
                 [](const Indexing &Each) { return Each.When.isFalse(); });
  return Result;
}

static Independence
testOneArray(const Stmt &L, llvm::ArrayRef<const Stmt *> Accesses, Model &M) {
  std::vector<Reference> References;
  std::vector<Expr> Flat;
  for (const Stmt *At : Accesses) {
    const Reference New{At, At->as<Access>(), M.subscripts(*At)};
    if (llvm::none_of(References, [&](const Reference &Old) {
          return Old.Indices == New.Indices &&
                 Old.Is->IsWrite == New.Is->IsWrite &&
                 Old.Is->At.Field == New.Is->At.Field &&
                 &M.domain(*Old.At) == &M.domain(*At);
        })) {
      References.push_back(New);
      Flat.push_back(New.Indices.back());
    }
  }
  const Delinearization Shape = Delinearization::of(Flat, M);
  Independence Result = DependenceTest(L, References, M).run(Shape);
  if (Result.When.isTrue())
    return Result;
  // Two unrelated strides, as a view has, may come in either order.
  if (Shape.Strides.size() == 3 && !Shape.ratio(1) && !Result.When.isFalse()) {
    const Delinearization Transposed{{Shape.Strides[1], Shape.Strides[0], 1}};
    Result.When = either(Result.When,
                         DependenceTest(L, References, M).run(Transposed).When);
  }
  if (const std::optional<Delinearization> Stacked =
          withFieldStride(Shape, Flat, M)) {
    const Independence Second = DependenceTest(L, References, M).run(*Stacked);
    if (!Second.When.isFalse())
      return {either(Result.When, Second.When)};
  }
  return Result;
}

Independence testIndependence(const Stmt &L,
                              llvm::ArrayRef<const Stmt *> Accesses, Model &M) {
  // The rows at fixed places of a table are arrays with strides of their own.
  std::map<std::vector<Expr>, std::vector<const Stmt *>> Rows;
  for (const Stmt *At : Accesses) {
    const Place &Own = At->as<Access>()->At;
    const std::vector<Expr> Row(Own.Subscripts.begin(),
                                Own.Subscripts.end() - 1);
    if (!Own.Var->Rows || !llvm::all_of(Row, [](const Expr &E) {
          return E.constant().has_value();
        }))
      return testOneArray(L, Accesses, M);
    Rows[Row].push_back(At);
  }
  Independence Result;
  for (const auto &[Row, Uses] : Rows) {
    if (llvm::none_of(Uses,
                      [](const Stmt *At) { return At->as<Access>()->IsWrite; }))
      continue;
    const Independence Own = testOneArray(L, Uses, M);
    if (Own.When.isFalse())
      return Own;
    Result.When = both(Result.When, Own.When);
  }
  return Result;
}

} // namespace looplift
