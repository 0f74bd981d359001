// Neighbouring rows of a box stencil read mostly the same elements. A compiler
// loads those once if it sees all the rows ahead of their stores.
#include "Restructure.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

/// With more of the loads left, the registers and the extra streams cost what
/// the others save.
constexpr double MostLoadsLeft = 2.0 / 3;

static const Access *findJammedStore(const Kernel &K) {
  if (!K.Shape.Simd || K.Nest.size() < 2 || K.Shape.Order != K.Nest ||
      !K.canBeShaped() || !K.Facts.Reductions.empty() ||
      !llvm::all_of(K.Nest, [&](const Stmt *L) {
        return countsUpByOne(*L) && !L->loop().Header.empty() &&
               canRebuild(*L, K.loop(), {}, /*KeepsBody=*/true);
      }))
    return nullptr;
  const Statements All = readsThenStore(&K.Nest.back()->body(), K.loop());
  if (All.empty())
    return nullptr;
  const Stmt &Rows = *K.Nest[K.Nest.size() - 2];
  const Access &Store = *All.back()->as<Access>();
  std::set<std::pair<unsigned, std::vector<Expr>>> Loads;
  size_t OfOneRow = 0;
  for (int64_t Row = 0; Row < JammedRows; ++Row) {
    for (const Stmt *At : llvm::drop_end(All)) {
      Place Read = At->as<Access>()->At;
      // In an update, one text is both the read and the store.
      if (Read == Store.At)
        return nullptr;
      for (Expr &E : Read.Subscripts)
        E = E + stepOf(E, Rows) * Row;
      Loads.emplace(Read.Var->Id, Read.Subscripts);
    }
    OfOneRow = Row == 0 ? Loads.size() : OfOneRow;
  }
  return OfOneRow >= 2 * JammedRows &&
                 static_cast<double>(Loads.size()) <
                     MostLoadsLeft * static_cast<double>(OfOneRow * JammedRows)
             ? &Store
             : nullptr;
}

void jamRows(Schedule &Plan, Solver &) {
  if (Plan.Options.restructures() && !Plan.Options.For.isGpu())
    for (Kernel &K : Plan.Kernels)
      K.Jammed = findJammedStore(K);
}

} // namespace looplift
