// A vector that straddles two lines of the cache costs two accesses. Where the
// data is in the cache, those accesses are what bounds a stencil.
#include "Restructure.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

static std::optional<Alignment> findAlignment(const Kernel &K) {
  const Stmt &Row = *K.Shape.Order.back();
  // The order of a sum must not depend on an address.
  if (!K.Shape.Simd || K.Nest.size() < 2 || !K.Facts.Reductions.empty() ||
      isPinned(K.Pinned) || !countsUpByOne(Row) || Row.loop().Header.empty() ||
      K.Nest.back()->loop().Header.empty() ||
      tripCount(*Row.counting()).constant().value_or(AlignedRow) < AlignedRow ||
      !canRebuild(Row, K.loop(), {}, /*KeepsBody=*/true))
    return std::nullopt;
  auto IsKnown = [&](const Expr &Subscript) {
    return isKnownInside(Subscript, K.loop(), K.Nest) &&
           !Subscript.anySymbol(
               [](const Symbol &S) { return S.DefinedAt && !S.isCounter(); });
  };
  const Stmt *Found = findIn(K.Nest.back()->body(), [&](const Stmt &At) {
    const Access *A = At.as<Access>();
    if (!A || !A->IsWrite || !A->At.isElement() || !A->At.isWhole())
      return false;
    const Variable &Array = *A->At.Var;
    const llvm::ArrayRef Subscripts(A->At.Subscripts);
    return isOuter(Array, K.loop()) && !Array.Rows && !Array.IsTemporary &&
           !Array.IsIterator && !Array.HasClassRows &&
           !Array.mayBeContracted() && Subscripts.size() == Array.rank() &&
           llvm::all_of(Subscripts, IsKnown) &&
           stepOf(Subscripts.back(), Row) == 1 &&
           llvm::all_of(Subscripts.drop_back(), [&](const Expr &E) {
             return stepOf(E, Row).isFalse();
           });
  });
  if (!Found || !hasClearNames(K.loop()))
    return std::nullopt;
  return Alignment{&Row, Found->as<Access>()};
}

void alignStores(Schedule &Plan, Solver &) {
  if (Plan.Options.restructures() && !Plan.Options.For.isGpu())
    for (Kernel &K : Plan.Kernels)
      K.Aligned = findAlignment(K);
}

} // namespace looplift
