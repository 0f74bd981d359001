#include "Restructure.h"
#include "Shape.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

/// A nest with fewer iterations gains nothing from more launches.
constexpr int64_t SmallNest = 256;

static bool canRewrite(const Stmt &L, const ScheduleOptions &Options) {
  return Options.restructures() && !runsFewerThan(L, SmallNest) &&
         canTakeApart(L, *Options.File) && canRebuild(L, L, {});
}

/// Chooses the order of the shared loops of \p F, and how they run.
static void shape(LoopNest &F, const Subject &In,
                  llvm::ArrayRef<VectorLoop> Vectorised, bool MayLoad) {
  auto IsRectangular = [&](const Stmt *L) {
    return llvm::none_of(
        F.Shared, [&](const Stmt *Other) { return boundsFollow(*L, *Other); });
  };
  F.Collapse = llvm::find_if_not(F.Shared, IsRectangular) - F.Shared.begin();
  if (F.Shared.empty())
    return;
  if (F.Collapse == F.Shared.size()) {
    auto Best = F.Shared.end() - 1;
    for (auto It = F.Shared.begin(); It != F.Shared.end(); ++It)
      if (contiguity(**It, F.Body) > contiguity(**Best, F.Body))
        Best = It;
    std::rotate(Best, Best + 1, F.Shared.end());
  }
  if (In.Options.For.Device != Target::Kind::Cpu)
    return;
  jam(F, In, Vectorised, MayLoad);
  F.Simd = F.depth() == F.Shared.size() && suitsVectorUnits(F.Facts) &&
           llvm::none_of(F.Facts.Reductions,
                         std::mem_fn(&Reduction::MayLoseStart)) &&
           !F.Shared.back()->loop().CallsMathLibrary;
}

static size_t depthOf(llvm::ArrayRef<LoopNest> Parts) {
  size_t Deepest = 0;
  for (const LoopNest &F : Parts)
    Deepest = std::max(Deepest, F.depth());
  return Deepest;
}

/// Fragments take different arrays to be different memory.
static void keepArraysApart(Kernel &K) {
  const auto Arrays = llvm::make_first_range(K.Summary.Arrays);
  K.Facts.Aliases.clear();
  for (const Variable *Written : Arrays)
    for (const Variable *Other : Arrays)
      if (Written != Other && mayOverlap(*Written, *Other) &&
          !Written->IsRestrict && !Other->IsRestrict &&
          K.Summary.writes(Written))
        K.Facts.Aliases.push_back({Written, Other, 0});
}

static bool assume(Kernel &K, DependenceDistances &Arrays) {
  const std::optional<std::vector<Expr>> Tests = Arrays.assumptions();
  for (const Expr &Condition : Tests.value_or(std::vector<Expr>{}))
    require(K.Facts.Requires, Condition);
  return Tests.has_value();
}

bool assumeExactSubscripts(Kernel &K, Solver &S) {
  if (!findIn<Access>(K.loop(), [](const Access &A) {
        return llvm::any_of(A.At.Subscripts, [](const Expr &E) {
          return withoutAssumptions(E) != E;
        });
      }))
    return true;
  DependenceDistances Arrays(K.loop(), S, /*Compares=*/false);
  return assume(K, Arrays);
}

static bool adopt(Kernel &K, std::vector<LoopNest> Parts, const Subject &In) {
  if (!assume(K, In.Arrays))
    return false;
  K.LoopNests = std::move(Parts);
  K.Shape.IsRewritten = true;
  return true;
}

/// Whether the loop nests \p Parts should beat the kernel \p K as it is
/// written.
static bool areBetter(llvm::ArrayRef<LoopNest> Parts, const Kernel &K,
                      const Target &For) {
  const size_t Deepest = depthOf(Parts);
  return llvm::all_of(Parts,
                      [&](const LoopNest &F) {
                        return !F.isSerial() &&
                               llvm::is_contained(F.Shared, &K.loop());
                      }) &&
         llvm::any_of(Parts, [&](const LoopNest &F) {
           return F.depth() == Deepest &&
                  (For.isGpu() ? F.Collapse > K.Nest.size() &&
                                     F.Facts.Reductions.size() <=
                                         K.Facts.Reductions.size() &&
                                     !runsFewerThan(*F.Shared.back(), 8)
                               : F.Tiled.has_value());
         });
}

/// A transposition needs tiles. A nest in three dimensions may gain by them,
/// which is left to the tuner.
static void tile(Kernel &K, const ScheduleOptions &Options) {
  if (Options.For.Device != Target::Kind::Cpu || K.Nest.size() < 2 ||
      !K.Facts.Reductions.empty())
    return;
  const Statements &Order = K.Shape.Order;
  const Stmt &Rows = *Order[Order.size() - 2];
  const Stmt &Columns = *Order.back();
  const Stmt &Body = K.Nest.back()->body();
  const bool Transposes = findIn(Body, [&](const Stmt &At) {
    return At.as<Access>() && contiguity(Columns, At) < 0 &&
           contiguity(Rows, At) > 0;
  });
  const bool MayFuse = findIn<Access>(
      Body, [](const Access &A) { return A.At.Var->mayBeContracted(); });
  if ((!Transposes && (Order.size() != 3 || MayFuse)) || !countsUpByOne(Rows) ||
      !countsUpByOne(Columns) || !canRewrite(K.loop(), Options) ||
      !llvm::all_of(
          Order, [&](const Stmt *L) { return canRebuild(*L, K.loop(), {}); }))
    return;
  K.LoopNests = {{Order,
                  {},
                  {},
                  statementsOf(*K.Nest.back()),
                  K.Facts,
                  static_cast<unsigned>(Order.size()),
                  K.Shape.Simd,
                  true}};
  K.Shape.IsRewritten = Transposes;
}

/// Gives the parallel kernel \p K loop nests, if they should be faster.
static void improve(Kernel &K, const ScheduleOptions &Options, Liveness &Live,
                    Solver &S) {
  const LoopFacts &Facts = K.Facts;
  if (isPinned(K.Pinned) || !Facts.LastPrivate.empty() ||
      !Facts.Atomics.empty() || !Facts.ArrayReductions.empty() ||
      !Facts.LaunchIf.isTrue() ||
      !llvm::all_of(Facts.Reductions, std::mem_fn(&Reduction::isPlain)) ||
      !llvm::all_of(Facts.Private, [](const Variable *V) {
        return V->Is == Variable::Kind::Scalar && !V->Within;
      }))
    return;
  if (!hasLoop(K.Nest.back()->body())) {
    tile(K, Options);
    return;
  }
  if (!canRewrite(K.loop(), Options))
    return;
  DependenceDistances Arrays(K.loop(), S);
  const Subject In{K.loop(), Options, Live, Arrays};
  LoopNest Whole{K.Nest, {}, {}, statementsOf(*K.Nest.back()), Facts};
  if (llvm::all_of(K.Nest, [&](const Stmt *L) {
        return canRebuild(*L, K.loop(), K.Nest);
      }))
    shape(Whole, In, K.VectorLoops, /*MayLoad=*/false);
  std::vector<LoopNest> Parts;
  if (!Whole.Tiled && (Options.For.isGpu() || loopDepth(K.loop()) >= 3))
    Parts = distribute(In);
  for (LoopNest &F : Parts)
    shape(F, In, {}, /*MayLoad=*/true);
  const bool Splits = areBetter(Parts, K, Options.For);
  if (!Splits && !Whole.Jammed)
    return;
  if (adopt(K, Splits ? std::move(Parts) : std::vector{Whole}, In) &&
      (Splits || Whole.Tiled))
    keepArraysApart(K);
}

void restructureNests(Schedule &Plan, Solver &S) {
  Liveness Live(*Plan.Of, S);
  for (Kernel &K : Plan.Kernels) {
    if (!Plan.Options.restructures() || !K.canBeShaped())
      continue;
    improve(K, Plan.Options, Live, S);
    for (LoopVerdict &V : Plan.Verdicts)
      if (K.Shape.IsRewritten && K.loop().body().contains(*V.Loop))
        V = {V.Loop, verdictIn(K.LoopNests, *V.Loop)};
  }
}

/// Whether \p Parts keep what is parallel in the kernels \p Inside, and do the
/// deepest work in parallel.
static bool freesWork(llvm::ArrayRef<LoopNest> Parts,
                      llvm::ArrayRef<Kernel> Inside) {
  const size_t Deepest = depthOf(Parts);
  auto IsKept = [&](const Kernel &K) {
    return llvm::all_of(Parts, [&](const LoopNest &F) {
      const bool HasPart = llvm::any_of(F.Body, [&](const Stmt *S) {
        return K.loop().contains(*S) || S->contains(K.loop());
      });
      return !HasPart || llvm::is_contained(F.Shared, &K.loop()) ||
             (!F.isSerial() && !K.Facts.Reductions.empty());
    });
  };
  return llvm::all_of(Inside, IsKept) &&
         llvm::any_of(Parts, [&](const LoopNest &F) {
           return F.depth() == Deepest &&
                  llvm::any_of(F.Shared, [](const Stmt *L) {
                    return tripCount(*L->counting())
                               .constant()
                               .value_or(SmallNest) >= 32;
                  });
         });
}

/// What the data plan needs to know of the scalars of all loop nests together.
static void gatherScalars(Kernel &K) {
  for (const LoopNest &F : K.LoopNests)
    for (const Reduction &Sum : F.Facts.Reductions)
      if (llvm::none_of(K.Facts.Reductions,
                        [&](const Reduction &Old) { return Old.At == Sum.At; }))
        K.Facts.Reductions.push_back(Sum);
  for (const Variable *V : assignedIn(K.loop())) {
    const bool IsCarried = llvm::any_of(K.LoopNests, [&](const LoopNest &F) {
      return llvm::any_of(F.Facts.LastPrivate,
                          [&](const LastValue &Last) { return Last.Var == V; });
    });
    if (IsCarried)
      K.Facts.LastPrivate.push_back({V, 1});
    else if (V != &counterOf(K.loop()) &&
             llvm::none_of(K.Facts.Reductions, [&](const Reduction &Sum) {
               return Sum.At.Var == V;
             }))
      K.Facts.Private.push_back(V);
  }
}

std::optional<Kernel> restructure(const Stmt &L, llvm::ArrayRef<Kernel> Inside,
                                  bool LeavesWork,
                                  const ScheduleOptions &Options,
                                  Liveness &Live, Solver &S) {
  // Launches over two dimensions are long enough to be worth their cost.
  const bool LaunchesOften =
      llvm::all_of(Inside, [](const Kernel &K) { return K.Nest.size() == 1; });
  if (!LaunchesOften || !canRewrite(L, Options))
    return std::nullopt;
  DependenceDistances Arrays(L, S);
  const Subject In{L, Options, Live, Arrays};
  std::vector<LoopNest> Parts = distribute(In);
  if (!freesWork(Parts, Inside))
    Parts.clear();
  for (LoopNest &F : Parts)
    shape(F, In, {}, /*MayLoad=*/true);
  // A time loop, whose nests have the same bounds on each step, keeps them.
  const bool IsTriangular =
      llvm::any_of(
          Inside, [&](const Kernel &K) { return boundsFollow(K.loop(), L); }) &&
      llvm::any_of(Inside, [&](const Kernel &K) {
        return K.Shape.Collapse == 0 || !K.Facts.Reductions.empty() ||
               LeavesWork;
      });
  if (llvm::any_of(Parts, std::mem_fn(&LoopNest::isSerial)) || Parts.empty())
    if (Inside.empty() || IsTriangular)
      if (std::optional<LoopNest> Waves = planWavefront(In);
          Waves &&
          (Parts.empty() || llvm::any_of(Parts, [&](const LoopNest &F) {
             return F.isSerial() && F.depth() == Waves->depth();
           })))
        Parts = {std::move(*Waves)};
  Kernel K;
  K.Nest = {&L};
  K.Summary = KernelSummary(&L);
  K.Shape = {K.Nest, 0, false, {}, {}};
  if (Parts.empty() || !adopt(K, std::move(Parts), In))
    return std::nullopt;
  keepArraysApart(K);
  gatherScalars(K);
  if (isOuter(counterOf(L), L) && Live.isLive(counterOf(L), L))
    K.LiveCounters = {&L};
  if (checkExtents(L, K.Facts, S, {.Splits = Options.Splits}))
    return std::nullopt;
  return K;
}

} // namespace looplift
