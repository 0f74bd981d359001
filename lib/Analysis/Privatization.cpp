// Variables of which each iteration can have a copy, though a `private` clause
// would not do.
#include "Idioms.h"
#include "MustWrite.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

// A loop with fewer iterations leaves most of a device idle.
constexpr int64_t Few = 32;

bool isData(const Expr &E, const Model &M) {
  return E.hasUnknown() || E.anySymbol([&](const Symbol &S) {
    return M.role(S) == Role::Free;
  }) || E.any([&](const Atom &A) {
    return A.Is == Atom::Kind::Opaque && !M.isFixed(A);
  });
}

bool canShadow(const Variable &V, const Stmt &L) {
  return !V.IsTemporary && !V.Rows && !V.HasClassRows && !V.root().OnDevice &&
         !(V.IsGlobal && !V.Within && V.needsOwnName()) &&
         !findIn<Access>(L, [&](const Access &A) {
           return !A.IsWrite && A.Pointee.Var == &V && A.At.Var != &V &&
                  isOuter(*A.At.Var, L);
         });
}

static isl::set outside(const Stmt &L, const isl::set &Set, Model &M) {
  return M.without(Set, [&](const Name &N) {
    return N.Is == Role::Free || (N.Loop && L.contains(*N.Loop));
  });
}

bool isFirstPrivate(const Variable &V, const Accesses &Uses, const Stmt &L,
                    bool IsLive, Model &M) {
  if (V.Is != Variable::Kind::Scalar || !isPlainNumber(V.Type) || V.Within ||
      !canShadow(V, L) || V.IsGlobal)
    return false;
  isl::set Written = M.everything().complement();
  for (const Stmt *Write : llvm::make_filter_range(Uses, isWrite))
    Written = Written.unite(outside(L, M.domain(*Write).Points, M));
  MustWrite Writes = MustWrite::ofValue(M, V);
  return Writes.whereExposed(L.body()).is_disjoint(Written) &&
         (!IsLive ||
          Writes
              .unwrittenIn(L.body(),
                           M.domain(L.body()).Points.intersect(Written))
              .is_empty());
}

/// Whether \p At stays within one line of a grid, whatever the iteration of \p
/// L. The loops that fill more than that make better kernels than \p L does.
static bool staysInLine(const Stmt &At, const Stmt &L, Model &M) {
  std::set<const Symbol *> Long;
  return llvm::none_of(M.subscripts(At), [&](const Expr &E) {
    return E.anySymbol([&](const Symbol &S) {
      if (!S.isCounter() || !L.contains(*S.DefinedAt))
        return false;
      const InductionInfo &C = *S.DefinedAt->counting();
      if (std::abs((C.Limit - C.Start).constant().value_or(Few)) >= Few)
        Long.insert(&S);
      return S.DefinedAt == &L || Long.size() > 1;
    });
  });
}

std::optional<WorkArray> asWorkArray(const Variable &V, const Accesses &Uses,
                                     const Stmt &L, bool IsLive, Model &M,
                                     std::vector<Expr> &Requires) {
  const InductionInfo &C = *L.counting();
  if (!canShadow(V, L) || V.needsOwnName() || !V.rowBytes().constant() ||
      !V.Type.IsTrivial || V.Type.HoldsAddress || llvm::all_of(Uses, isWrite) ||
      std::abs((C.Limit - C.Start).constant().value_or(Few)) < Few / 2 ||
      !llvm::all_of(Uses,
                    [&](const Stmt *At) { return staysInLine(*At, L, M); }))
    return std::nullopt;
  MustWrite Writes(M, V);
  isl::set Bad = M.onlyFixed(Writes.whereExposed(L.body()));
  if (IsLive) {
    Writes.limitToWritten(Uses, L);
    Bad = Bad.unite(
        M.onlyFixed(Writes.unwrittenIn(L.body(), M.domain(L.body()).Points)));
  }
  RunAnalysis Run(M.solver(), L);
  const std::optional<Footprint> Used = Run.footprint(Uses, V.Bounds);
  // The guard has to hold at ordinary sizes, which make all loops long.
  isl::set Ordinary = M.realistic(L.body(), &L);
  for (const Stmt *At : Uses)
    if (const isl::set Own = Ordinary.intersect(M.realistic(*At));
        !Own.is_empty())
      Ordinary = Own;
  if (!Used || Used->Pieces.empty() || !Ordinary.is_disjoint(Bad) ||
      !llvm::all_of(Used->Pieces,
                    [](const Piece &P) { return P.allOf(isNameable); }))
    return std::nullopt;
  require(Requires, M.toExpr(Bad.complement()));
  for (const Expr &Condition : Used->Requires)
    require(Requires, Condition);
  return WorkArray{&V, Used->Pieces, IsLive};
}

} // namespace looplift
