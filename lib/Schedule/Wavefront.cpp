// Tiles for a nest in which no loop is parallel. They are legal if, once the
// columns are skewed, no dependence leads back a row or a column.
#include "Restructure.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

using Cell = Wavefront::Cell;

constexpr int64_t MaxSkew = 4;
constexpr size_t MaxStatements = 24;

static bool countsByOne(const Stmt &L) {
  return withoutAssumptions(L.counting()->Stride) == 1;
}

/// A statement between the loops goes with the column after the loop before it.
static std::vector<Cell> cellsOf(const Subject &In, const Statements &Body) {
  const Stmt &Rows = In.Whole;
  std::vector<Cell> Cells;
  for (const Stmt *S : Body) {
    if (canRebuild(*S, Rows, &Rows, /*KeepsBody=*/true) && countsByOne(*S) &&
        !isTiny(*S) && !In.Live.isLive(counterOf(*S), *S)) {
      Cells.push_back({S, statementsOf(*S), positionsOf(*S)});
      if (Cells.size() == 2 && !Cells.front().Loop)
        Cells.front().Columns = {Cells.back().Columns.First,
                                 Cells.back().Columns.First};
      continue;
    }
    if (!declarationsOf(*S).empty())
      return {};
    if (Cells.empty() || Cells.back().Loop) {
      const Expr Next = Cells.empty() ? 0 : Cells.back().Columns.Last + 1;
      Cells.push_back({nullptr, {}, {Next, Next}});
    }
    Cells.back().Body.push_back(S);
  }
  return Cells;
}

/// Each scalar has to be private to a point, or the same reduction throughout.
static std::optional<LoopFacts> factsOf(const Subject &In,
                                        llvm::ArrayRef<Cell> Cells) {
  LoopFacts All;
  std::map<const Variable *, std::optional<ReductionOp>> Roles;
  for (const Cell &C : Cells) {
    const std::optional<LoopFacts> Own = scalarFacts(In, C.Body);
    if (!Own || !Own->LastPrivate.empty())
      return std::nullopt;
    std::vector<const Variable *> Private = Own->Private;
    if (C.Loop && isOuter(counterOf(*C.Loop), In.Whole))
      Private.push_back(&counterOf(*C.Loop));
    for (const Variable *V : Private)
      if (Roles.try_emplace(V).second)
        All.Private.push_back(V);
      else if (Roles[V])
        return std::nullopt;
    for (const Reduction &Sum : Own->Reductions)
      if (Roles.try_emplace(Sum.At.Var, Sum.Op).second)
        All.Reductions.push_back(Sum);
      else if (Roles[Sum.At.Var] != Sum.Op)
        return std::nullopt;
  }
  for (const Reduction &Sum : All.Reductions)
    if (findIn<Access>(In.Whole, [&](const Access &A) {
          return A.At.Var == Sum.At.Var && !A.Reduction;
        }))
      return std::nullopt;
  return All;
}

static std::optional<int64_t> leastSkew(const Subject &In,
                                        llvm::ArrayRef<Cell> Cells) {
  std::vector<std::pair<const Cell *, DependenceDistances::Runs>> Points;
  for (const Cell &C : Cells)
    for (const Stmt *S : C.Loop ? Statements{&C.Loop->body()} : C.Body)
      Points.push_back({&C,
                        {S,
                         {positionIn(In.Whole),
                          C.Loop ? positionIn(*C.Loop) : C.Columns.First}}});
  const Expr Down = DependenceDistances::distance(0);
  const Expr Across = DependenceDistances::distance(1);
  int64_t Skew = 0;
  for (const auto &[From, A] : Points)
    for (const auto &[To, B] : Points) {
      if (From < To &&
          In.Arrays.meet(A, B, both(equal(Down, 0), below(Across, 0))))
        return std::nullopt;
      while (In.Arrays.meet(
          A, B, both(atLeast(Down, 1), below(Across + Down * Skew, 0))))
        if (++Skew > MaxSkew)
          return std::nullopt;
    }
  return Skew;
}

/// A point would otherwise wait for its neighbour's store to be loaded again.
static void carryResults(const Stmt &Rows, Wavefront &W) {
  const Cell &C = W.Cells.front();
  const Statements All = readsThenStore(C.Body, Rows);
  if (All.empty() || !countsUpByOne(Rows) || !countsUpByOne(*C.Loop))
    return;
  const Access &Store = *All.back()->as<Access>();
  for (const Stmt *At : llvm::drop_end(All)) {
    const Access &Read = *At->as<Access>();
    if (Read.At.Var != Store.At.Var || !canRespell(*At, Rows) ||
        llvm::any_of(Read.At.Subscripts,
                     [](const Expr &E) { return E != withoutAssumptions(E); }))
      continue;
    const auto Offsets = offsetsBetween(Store.At.Subscripts, Read.At.Subscripts,
                                        {&Rows, C.Loop});
    if (Offsets == std::vector<int64_t>{0, -1})
      W.FromLeft.push_back(&Read);
    else if (Offsets == std::vector<int64_t>{-1, W.Skew})
      W.FromAbove.push_back(&Read);
  }
  // Another store to one of these elements in between would need more skew.
  if (!W.FromLeft.empty())
    W.Carried = &Store;
}

std::optional<LoopNest> planWavefront(const Subject &In) {
  const Stmt &Rows = In.Whole;
  if (!canRebuild(Rows, Rows, {}) || !countsByOne(Rows))
    return std::nullopt;
  LoopNest F{{}, {&Rows}, {}, {}};
  for (const Stmt *S : statementsOf(Rows))
    (isSetup(*S, Rows, &Rows, F.Setup, /*MayLoad=*/true) ? F.Setup : F.Body)
        .push_back(S);
  Wavefront Waves{cellsOf(In, F.Body), 0, true};
  std::vector<bool> Directions;
  for (const Cell &C : Waves.Cells) {
    if (C.Loop)
      Directions.push_back(C.Loop->counting()->Downward);
    Waves.IsHeavy |= C.Loop && llvm::any_of(C.Body, [](const Stmt *S) {
                       return hasLoop(*S);
                     });
    // The first and the last row then show how far the columns reach.
    for (const Expr &Bound : {C.Columns.First, C.Columns.Last}) {
      if (!stepOf(Bound, Rows).constant())
        return std::nullopt;
      Waves.IsRectangular &= stepOf(Bound, Rows).isFalse();
    }
  }
  if (Directions.empty() || !llvm::all_equal(Directions) ||
      F.Body.size() > MaxStatements)
    return std::nullopt;
  const std::optional<LoopFacts> Facts = factsOf(In, Waves.Cells);
  const std::optional<int64_t> Skew =
      Facts ? leastSkew(In, Waves.Cells) : std::nullopt;
  if (!Facts || !Skew)
    return std::nullopt;
  F.Facts = *Facts;
  Waves.Skew = *Skew;
  Waves.HasWideCounters = !In.Options.For.isGpu() && F.Setup.empty() &&
                          llvm::all_of(Waves.Cells, [&](const Cell &C) {
                            return C.Loop && canWiden({&Rows, C.Loop}, C.Body);
                          });
  if (!In.Options.For.isGpu() && Waves.Cells.size() == 1)
    carryResults(Rows, Waves);
  F.Waves = std::move(Waves);
  return F;
}

} // namespace looplift
