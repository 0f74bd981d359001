#include "Shape.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

bool gathers(const Stmt &L) {
  auto IsLoaded = [&](const Symbol &S) {
    return S.DefinedAt && L.body().contains(*S.DefinedAt) &&
           S.DefinedAt->as<Access>() &&
           S.DefinedAt->as<Access>()->At.isElement();
  };
  return findIn<Access>(L.body(), [&](const Access &A) {
    return llvm::any_of(A.At.Subscripts,
                        [&](const Expr &E) { return E.anySymbol(IsLoaded); });
  });
}

int contiguity(const Stmt &L, const Stmt &Body) {
  const Symbol &Counter = *L.counting()->Counter;
  int Score = 0;
  forEach<Access>(Body, [&](const Stmt &, const Access &A) {
    auto Moves = [&](const Expr &E) { return E.mentions(Counter); };
    if (!A.At.isElement() || !isOuter(*A.At.Var, L) ||
        llvm::none_of(A.At.Subscripts, Moves))
      return;
    const bool IsNear =
        llvm::none_of(llvm::drop_end(A.At.Subscripts), Moves) &&
        llvm::all_of(withoutAssumptions(A.At.Subscripts.back()).terms(),
                     [&](const Term &T) {
                       return !Moves(Expr(std::vector{T})) ||
                              (T.Factors.size() == 1 &&
                               std::abs(T.Coefficient) <= 4);
                     });
    // A scattered write costs a read of the line as well.
    Score += (IsNear ? 1 : -1) * (A.IsWrite ? 2 : 1);
  });
  return Score;
}

int contiguity(const Stmt &L, llvm::ArrayRef<const Stmt *> Body) {
  int Score = 0;
  for (const Stmt *S : Body)
    Score += contiguity(L, *S);
  return Score;
}

bool suitsVectorUnits(const Stmt &L, const LoopFacts &Facts) {
  return !hasLoop(L.body()) && !L.loop().CallsMathLibrary &&
         L.spelling().IsEditable && suitsVectorUnits(Facts);
}

bool suitsVectorUnits(const LoopFacts &Facts) {
  return Facts.isPlain() && Facts.LastPrivate.empty() &&
         Facts.Atomics.empty() && Facts.ArrayReductions.empty() &&
         llvm::none_of(Facts.Private,
                       [](const Variable *V) {
                         return V->Is == Variable::Kind::Array || V->Within;
                       }) &&
         llvm::none_of(Facts.Reductions, [](const Reduction &R) {
           // A floating-point extremum needs -ffast-math.
           return R.At.isElement() || R.IsScaled || R.At.Var->Type.IsComplex ||
                  (R.At.Var->Type.Is == ValueType::Kind::Floating &&
                   (R.Op == ReductionOp::Min || R.Op == ReductionOp::Max));
         });
}

LoopVerdict::Kind verdictIn(const KernelShape &Shape, const Stmt &L) {
  using Kind = LoopVerdict::Kind;
  const size_t Level = llvm::find(Shape.Order, &L) - Shape.Order.begin();
  return Level == 0                               ? Kind::Kernel
         : Level < Shape.Collapse                 ? Kind::Collapsed
         : &L == Shape.Order.back() && Shape.Simd ? Kind::Vectorised
                                                  : Kind::InKernel;
}

LoopVerdict::Kind verdictIn(llvm::ArrayRef<LoopNest> Parts, const Stmt &L) {
  return llvm::any_of(Parts,
                      [&](const LoopNest &F) {
                        return llvm::is_contained(F.Shared, &L) ||
                               (F.Waves && llvm::is_contained(F.Body, &L));
                      })
             ? LoopVerdict::Kind::Collapsed
             : LoopVerdict::Kind::InKernel;
}

bool canReorder(llvm::ArrayRef<const Stmt *> Nest) {
  return llvm::all_of(Nest, [&](const Stmt *L) {
    const Variable &Counter = *L->counting()->Counter->Var;
    auto IsHiddenByCounter = [&](const Stmt &S) {
      const Access *A = S.as<Access>();
      return A && !L->contains(S) && A->At.Var &&
             A->At.Var->root().Name == Counter.Name;
    };
    return !L->loop().Header.empty() && !L->loop().Range &&
           L->loop().isPlain() && !findIn(*Nest.front(), IsHiddenByCounter);
  });
}

KernelShape chooseShape(const Kernel &K, const Target &For) {
  const LaunchClauses &Pinned = K.Pinned;
  const auto Depth = static_cast<unsigned>(K.Nest.size());
  KernelShape Shape{K.Nest, Pinned.Collapse ? Pinned.Collapse : Depth, false,
                    Pinned.Teams, Pinned.Threads};
  if (For.Device == Target::Kind::Portable)
    return Shape;

  // The last loop runs across neighbouring threads, or across vector lanes.
  const Stmt &Innermost = *K.Nest.back();
  if (Shape.Collapse == Depth && canReorder(K.Nest)) {
    auto Best = Shape.Order.end() - 1;
    for (auto It = Shape.Order.begin(); It != Shape.Order.end(); ++It)
      if (contiguity(**It, Innermost.body()) >
          contiguity(**Best, Innermost.body()))
        Best = It;
    std::rotate(Best, Best + 1, Shape.Order.end());
  }
  if (For.Device != Target::Kind::Cpu)
    return Shape;
  // Recovering collapsed counters takes a division, so do it once for each row.
  if (!Pinned.Collapse && Depth > 1 && !hasLoop(Innermost.body()) &&
      Innermost.spelling().IsEditable)
    Shape.Collapse = Depth - 1;
  Shape.Simd = suitsVectorUnits(Innermost, K.Facts);
  return Shape;
}

} // namespace looplift
