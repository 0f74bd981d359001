#include "Granularity.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace looplift {

/// Whether \p E is read from a table at the counter of \p L, or is worked out
/// from such values.
static bool isLoadedBy(const Expr &E, const Stmt &L) {
  llvm::SetVector<const Symbol *> Symbols;
  auto Add = [&](const Symbol &S) {
    Symbols.insert(&S);
    return llvm::is_contained(S.Var->LoadedAt, &counterOf(L));
  };
  bool Found = E.anySymbol(Add);
  for (size_t I = 0; !Found && I < Symbols.size(); ++I)
    if (const Symbol &S = *Symbols[I]; S.Equals && L.contains(*S.DefinedAt))
      Found = S.Equals->anySymbol(Add);
  return Found;
}

bool loopsOverPatches(const Stmt &L) {
  auto IsOwnSize = [&](const Stmt &Inner) {
    return Inner.counting() && isLoadedBy(Inner.counting()->Limit, L);
  };
  return L.counting() && L.loop().Pragma.Is != LoopPragma::Kind::Parallel &&
         findIn(L.body(), [&](const Stmt &Inner) {
           if (!IsOwnSize(Inner) || !(Inner.Source || launchesByCall(L)))
             return false;
           const Expr End = withoutAssumptions(Inner.counting()->Limit);
           return findIn(Inner.body(), IsOwnSize) ||
                  End.terms().front().Factors.size() > 1 ||
                  (!Inner.Source && hasLoop(Inner.body()) &&
                   findIn<Access>(Inner, [](const Access &A) {
                     return A.At.isElement() && A.At.Var->Rows;
                   }));
         });
}

bool isPartOfElement(const Stmt &L) {
  constexpr int64_t Short = 16;
  return L.loop().Pragma.Is != LoopPragma::Kind::Parallel &&
         !launchesByCall(L) && runsFewerThan(L, Short);
}

bool isRowOf(const Kernel &K, const Stmt &L) {
  // A launch costs as much as some hundreds of iterations on the host.
  constexpr int64_t Short = 256;
  const InductionInfo *Row = L.counting();
  if (!Row || L.loop().Pragma.Is == LoopPragma::Kind::Serial ||
      K.loop().loop().Pragma.Is == LoopPragma::Kind::Parallel)
    return false;
  auto Moves = [&](const Expr &E) { return E.mentions(*Row->Counter); };
  const bool IsOfTable = findIn<Access>(K.loop(), [&](const Access &A) {
    return A.At.isElement() && A.At.Var->Rows && Moves(A.At.Subscripts.front());
  });
  const InductionInfo &C = *K.loop().counting();
  if (loopDepth(K.loop()) == 1 &&
      (isLoadedBy(C.Start, L) || (IsOfTable && isLoadedBy(C.Limit, L))) &&
      !loopsOverPatches(L))
    return true;
  // A time loop may well walk along a table, and so is told by its writes.
  return runsFewerThan(K.loop(), Short) && !runsFewerThan(L, 2 * Short) &&
         iterations(L).value_or(Short) > iterations(K.loop()) &&
         !findIn<Access>(
             K.loop(),
             [&](const Access &A) {
               return A.IsWrite && A.At.isElement() && isOuter(*A.At.Var, L) &&
                      llvm::none_of(A.At.Subscripts, [&](const Expr &E) {
                        return llvm::any_of(E.terms(), [&](const Term &T) {
                          return llvm::any_of(
                              T.Factors, [&](const AtomRef &Part) {
                                return Part->Sym == Row->Counter;
                              });
                        });
                      });
             }) &&
         findIn<Access>(K.loop(), [](const Access &A) {
           return A.IsWrite && A.At.isElement();
         });
}

} // namespace looplift
