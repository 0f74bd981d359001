#include "Order.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

bool Kernel::isOrdered() const {
  return SetsErrno ||
         llvm::any_of(Facts.Reductions, std::mem_fn(&Reduction::isOrdered));
}

bool Kernel::bodyStartsInMacro() const {
  return Nest.size() == 1 && loop().spelling().InMacro &&
         needsNewHeader(loop()) && loop().spelling().InExpansion.Begin == 0 &&
         !loop().body().spelling().IsEditable;
}

bool Kernel::canBeReplayed() const {
  return Facts.Exits.empty() &&
         llvm::none_of(Facts.Inductions,
                       [&](const Induction &Each) {
                         return isOuter(*Each.Var, loop());
                       }) &&
         !(loop().loop().IsRebuilt && isOuter(counterOf(loop()), loop()));
}

bool Kernel::storesValues() const {
  return !IsRepeatable &&
         llvm::any_of(Facts.Reductions, std::mem_fn(&Reduction::OrdersNaN));
}

/// Whether the iteration that makes \p Read has stored that element before.
static bool followsOwnWrite(const Stmt &Read, const Stmt &L) {
  auto Stores = [&](const Stmt &At, const Stmt &In) {
    const Access *A = At.as<Access>();
    if (!A || !A->IsWrite || At.Id > Read.Id || A->At != Read.as<Access>()->At)
      return false;
    const Stmt *Up = At.Parent;
    while (Up != &In && Up->as<Block>())
      Up = Up->Parent;
    return Up == &In;
  };
  for (const Stmt *Up = Read.Parent; Up != &L; Up = Up->Parent)
    if (Up->as<Block>() &&
        findIn(*Up, [&](const Stmt &At) { return Stores(At, *Up); }))
      return true;
  return false;
}

static bool isRepeatable(const Kernel &K) {
  return llvm::all_of(
             K.Facts.Aliases,
             [](const AliasPair &P) { return P.MayBeSame.isFalse(); }) &&
         llvm::none_of(K.Nest,
                       [](const Stmt *L) {
                         return L->loop().Pragma.Is ==
                                LoopPragma::Kind::Parallel;
                       }) &&
         !findIn(K.loop(), [&](const Stmt &At) {
           const Access *A = At.as<Access>();
           return A && !A->IsWrite && A->At.isElement() &&
                  K.Summary.writes(A->At.Var) &&
                  !llvm::is_contained(K.Facts.Private, A->At.Var) &&
                  !followsOwnWrite(At, K.loop());
         });
}

std::optional<Reason> settleOrder(Kernel &K) {
  K.SetsErrno = findIn<Block>(K.Nest.back()->body(), [](const Block &B) {
    return !B.Fallible.empty();
  });
  LoopFacts Visible = K.Facts;
  Visible.Inspected.clear();
  if (!K.isOrdered() && Visible.isPlain())
    return std::nullopt;
  const Stmt &Innermost = *K.Nest.back();
  std::set<std::string> Counters;
  if ((!Innermost.loop().Library &&
       !writtenBody(Innermost).spelling().IsEditable) ||
      llvm::any_of(K.Nest, [&](const Stmt *L) {
        return !isNameable(tripCount(*L->counting())) ||
               (K.Facts.needsChunks() &&
                (L->loop().Header.empty() ||
                 !isPlainNumber(counterOf(*L).Type))) ||
               !Counters.insert(counterOf(*L).Name).second;
      }))
    return Reason{"the order of its iterations matters to a result, and a "
                  "macro or its bound hides their positions"};
  K.IsRepeatable = isRepeatable(K);
  for (const Reduction &Sum : K.Facts.Reductions)
    if (Sum.OrdersNaN && K.storesValues() &&
        (Sum.At.Var->Type.Bits > 64 || K.Facts.needsChunks()))
      return Reason{"where a NaN comes decides the value of " +
                    quote(Sum.Text)};
  return std::nullopt;
}

} // namespace looplift
