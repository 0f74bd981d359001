// Whether data keeps the iterations of a loop apart shows only at run time. A
// guard that fails is a cliff, so it is tried only where it is likely to hold.
#include "Idioms.h"
#include "looplift/Analysis/Slice.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

namespace {

/// What a subscript in a loop is worked out from.
struct Origins {
  std::set<const Variable *, ById> Tables;
  bool HasCounter = false, HasQuotient = false;
  /// A long loop inside takes it through a table, and is the better kernel.
  bool IsInnerList = false;

  void add(const Expr &E, const Stmt &L, bool IsInTable = false) {
    // `t % 2` and `t / 10` each come back to the same values.
    const Expr Counter(*L.counting()->Counter);
    const Expr Rest = withoutAssumptions(E).rewrite(
        [&](const Atom &A) -> std::optional<Expr> {
          const bool IsRem = A.Is == Atom::Kind::Rem;
          if (!IsRem && A.Is != Atom::Kind::Div && A.Is != Atom::Kind::FloorDiv)
            return std::nullopt;
          HasQuotient |= A.Is != Atom::Kind::FloorDiv;
          if (!(A.Args[0] - Counter).constant() ||
              (IsInTable && !A.Args[1].constant()))
            return std::nullopt;
          (IsRem ? HasLowDigit : HasHighDigit) = true;
          return Expr::opaque("digit", {});
        });
    HasCounter |= HasLowDigit && HasHighDigit;
    Rest.any([&](const Atom &A) {
      if (A.Sym && A.Sym->DefinedAt && L.contains(*A.Sym->DefinedAt) &&
          Seen.emplace(A.Sym, IsInTable).second)
        add(*A.Sym, L, IsInTable);
      return false;
    });
  }

private:
  void add(const Symbol &S, const Stmt &L, bool IsInTable) {
    const Access *Read = S.DefinedAt->as<Access>();
    if (S.Var->LoadedFrom) {
      Tables.insert(S.Var->LoadedFrom);
      HasCounter |= llvm::is_contained(S.Var->LoadedAt, &counterOf(L));
    } else if (S.isCounter() && S.DefinedAt == &L) {
      HasCounter = true;
    } else if (S.isCounter()) {
      const InductionInfo &C = *S.DefinedAt->counting();
      IsInnerList |= IsInTable && !(C.Limit - C.Start).constant();
      add(C.Start, L, IsInTable);
    } else if (Read && !Read->IsWrite && Read->At.Var) {
      Tables.insert(Read->At.Var);
      for (const Expr &Subscript : Read->At.Subscripts)
        add(Subscript, L, /*IsInTable=*/true);
    } else if (S.Equals) {
      add(*S.Equals, L, IsInTable);
    }
  }

  std::set<std::pair<const Symbol *, bool>> Seen;
  bool HasLowDigit = false, HasHighDigit = false;
};

} // namespace

bool isWorthInspecting(const Accesses &Uses, const Stmt &L) {
  if (accessOf(Uses.front()).At.Var->Rows ||
      findIn(L.body(), [](const Stmt &At) {
        return At.as<Loop>() && At.loop().Pragma.Is != LoopPragma::Kind::None;
      }))
    return false;
  std::set<std::set<const Variable *, ById>> Tables;
  return llvm::all_of(Uses, [&](const Stmt *At) {
    Origins From;
    const Expr &Subscript = accessOf(At).At.Subscripts.front();
    From.add(Subscript, L);
    Tables.insert(From.Tables);
    const bool IsRange = Subscript.anySymbol([&](const Symbol &S) {
      return S.isCounter() && L.body().contains(*S.DefinedAt);
    });
    return From.HasCounter && !From.IsInnerList && Tables.size() == 1 &&
           (!From.Tables.empty() || (From.HasQuotient && IsRange)) &&
           canBeInspected(*At, L);
  });
}

} // namespace looplift
