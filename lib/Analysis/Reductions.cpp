// What it takes for a floating-point reduction to give the serial result.
#include "looplift/Analysis/Parallelism.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

bool canFollow(const Stmt &At) {
  const Stmt &Own = *At.written();
  if (Own.as<Loop>() || (Own.Parent->as<Loop>() && Own.Parent->loop().Library))
    return (Own.as<Loop>() ? Own : *Own.Parent).loop().Library.has_value();
  for (const Stmt *Up = &At; Up != &Own; Up = Up->Parent)
    if (Up->as<Loop>())
      return false;
  return Own.as<Block>() && Own.spelling().IsEditable &&
         !Own.spelling().IsJump && !findIn(Own, [&](const Stmt &Other) {
           const Access *A = Other.as<Access>();
           const Declaration *D = Other.as<Declaration>();
           return (D && Other.Parent == &Own) ||
                  (A && &Other != &At && A->IsWrite &&
                   A->At.Var == At.as<Access>()->At.Var);
         });
}

std::optional<Reduction> reductionOf(ReductionOp Op,
                                     llvm::ArrayRef<const Stmt *> Writes,
                                     bool StartsFinite) {
  const Access &First = *Writes.front()->as<Access>();
  Reduction Sum{Op, First.At, First.Text};
  if (First.Type.Is != ValueType::Kind::Floating)
    return Sum;
  Sum.IsScaled = Op == ReductionOp::Multiply && First.Type.Bits <= 64;
  if (Op != ReductionOp::Min && Op != ReductionOp::Max)
    return Sum;
  Sum.MayLoseStart = !StartsFinite;
  Comparison &All = Sum.Compares = First.Compares;
  bool TiesDiffer = false;
  for (const Stmt *At : Writes) {
    const Comparison &Own = At->as<Access>()->Compares;
    if (Own.HidesNaN || Own.TakesNaN != All.TakesNaN ||
        (Own.TakesNaN && !canFollow(*At)))
      return std::nullopt;
    if (All.IsSymmetric)
      All.TakesTies = Own.TakesTies;
    TiesDiffer |= !Own.IsSymmetric && Own.TakesTies != All.TakesTies;
    All.IsSymmetric &= Own.IsSymmetric;
    All.IsOfMagnitudes &= Own.IsOfMagnitudes;
  }
  Sum.OrdersNaN = All.TakesNaN;
  Sum.OrdersZeros = !All.IsSymmetric && !All.IsOfMagnitudes;
  if (Sum.OrdersZeros && TiesDiffer)
    return std::nullopt;
  return Sum;
}

std::vector<const Variable *> LoopFacts::results() const {
  std::vector<const Variable *> Found;
  for (const Reduction &Sum : Reductions)
    if (Sum.At.isVariable())
      Found.push_back(Sum.At.Var);
  for (const LastValue &Last : LastPrivate)
    Found.push_back(Last.Var);
  for (const Selection &Best : Selections) {
    Found.push_back(Best.Var);
    llvm::append_range(Found, Best.Companions);
  }
  if (Compacts)
    Found.push_back(Compacts->Count);
  return Found;
}

bool LoopFacts::isPlain() const {
  return Inductions.empty() && FirstPrivate.empty() && Selections.empty() &&
         !needsChunks() && Exits.empty() && Inspected.empty();
}

} // namespace looplift
