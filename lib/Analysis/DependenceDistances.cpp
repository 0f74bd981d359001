#include "looplift/Analysis/DependenceDistances.h"
#include "Dependences.h"
#include "Ranges.h"
#include "looplift/Analysis/Parallelism.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

class DependenceDistances::Relations {
public:
  Relations(const Stmt &L, Solver &S, bool Compares)
      : L(L), M(S, L, Model::View::InLoops) {
    llvm::MapVector<const Variable *, std::vector<AccessRegion>> Arrays;
    forEach<Access>(L.body(), [&](const Stmt &At, const Access &A) {
      if (A.At.isElement() && isOuter(*A.At.Var, L))
        Arrays[A.At.Var].push_back({&At, M.subscripts(At)});
    });
    for (const auto &[V, All] : Arrays)
      if (Compares && llvm::any_of(All, std::mem_fn(&AccessRegion::isWrite)))
        index(All);
  }

  bool meet(const Runs &A, const Runs &B, const Expr &Where) {
    std::vector<Expr> Distances;
    Distances.reserve(A.At.size());
    for (size_t D = 0; D < A.At.size(); ++D)
      Distances.push_back(distance(D));
    const isl::set Asked = M.without(M.image(Distances, M.holds(Where)),
                                     [](const Name &) { return true; });
    return !distances(A, B).is_disjoint(Asked);
  }

  std::optional<std::vector<Expr>> assumptions() {
    M.domain(L.body());
    std::optional<std::vector<Expr>> All = establishAssumptions(M);
    if (All)
      require(*All, RowsAreApart);
    return All;
  }

private:
  /// From where a statement runs to the elements that it touches.
  struct Touch {
    const Access *Like = nullptr;
    isl::map Elements;
  };

  /// With no division into dimensions, the array counts as one element.
  void index(llvm::ArrayRef<AccessRegion> All) {
    const std::vector<Indexing> Splits = indexings(L, All, M);
    const auto Used = llvm::find_if(Splits, [&](const Indexing &Split) {
      return Split.When.isTrue() ||
             !M.realistic(*All.front().At).is_disjoint(M.holds(Split.When));
    });
    if (Used != Splits.end())
      RowsAreApart = both(RowsAreApart, Used->When);
    for (const auto &[I, Each] : llvm::enumerate(All))
      Indices[Each.At] =
          Used == Splits.end() ? std::vector<Expr>{} : Used->Indices[I];
  }

  isl::map elements(const Stmt &At, std::vector<Expr> Point) {
    const auto Dimensions = static_cast<unsigned>(Point.size());
    llvm::append_range(Point, Indices.at(&At));
    const isl::set Pairs =
        M.without(M.image(Point, M.domain(At).Points), [&](const Name &N) {
          return N.Is == Role::Free || (N.Loop && L.contains(*N.Loop));
        });
    return isl::manage(isl_map_move_dims(isl_map_from_range(Pairs.copy()),
                                         isl_dim_in, 0, isl_dim_out, 0,
                                         Dimensions));
  }

  const std::vector<Touch> &touches(const Runs &Of) {
    if (const auto Found = Touches.find(Of); Found != Touches.end())
      return Found->second;
    std::vector<Touch> All;
    forEach<Access>(*Of.Code, [&](const Stmt &At, const Access &A) {
      if (!Indices.contains(&At))
        return;
      const isl::map Own = elements(At, Of.At);
      const auto Same = llvm::find_if(All, [&](const Touch &Old) {
        return Old.Like->At.Var == A.At.Var && Old.Like->IsWrite == A.IsWrite &&
               Old.Like->At.Field == A.At.Field;
      });
      if (Same == All.end())
        All.push_back({&A, Own});
      else
        Same->Elements = Same->Elements.unite(Own).coalesce();
    });
    return Touches[Of] = std::move(All);
  }

  const isl::set &distances(const Runs &A, const Runs &B) {
    if (const auto Found = Between.find({A, B}); Found != Between.end())
      return Found->second;
    isl::set All =
        M.image(std::vector<Expr>(A.At.size()), M.everything().complement());
    for (const Touch &X : touches(A))
      for (const Touch &Y : touches(B))
        if (X.Like->At.Var == Y.Like->At.Var &&
            (X.Like->IsWrite || Y.Like->IsWrite) &&
            fieldsOverlap(X.Like->At.Field, Y.Like->At.Field))
          All =
              All.unite(X.Elements.apply_range(Y.Elements.reverse()).deltas());
    return Between[{A, B}] = All;
  }

  const Stmt &L;
  Model M;
  Expr RowsAreApart = 1;
  /// Of the accesses to arrays that the loop writes.
  std::map<const Stmt *, std::vector<Expr>> Indices;
  std::map<Runs, std::vector<Touch>> Touches;
  std::map<std::pair<Runs, Runs>, isl::set> Between;
};

DependenceDistances::DependenceDistances(const Stmt &L, Solver &S,
                                         bool Compares)
    : S(S) {
  S.attempt([&] { Known = std::make_unique<Relations>(L, S, Compares); });
}

DependenceDistances::~DependenceDistances() = default;

Expr DependenceDistances::distance(size_t Dimension) {
  return Expr::opaque("distance" + std::to_string(Dimension), {});
}

bool DependenceDistances::meet(const Runs &A, const Runs &B,
                               const Expr &Where) {
  bool Meets = true;
  if (Known && !S.attempt([&] { Meets = Known->meet(A, B, Where); }))
    Known.reset();
  return Meets;
}

std::optional<std::vector<Expr>> DependenceDistances::assumptions() {
  std::optional<std::vector<Expr>> All;
  if (Known)
    S.attempt([&] { All = Known->assumptions(); });
  return All && llvm::is_contained(*All, Expr(0)) ? std::nullopt : All;
}

} // namespace looplift
