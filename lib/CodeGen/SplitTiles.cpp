// Overlapped tiles under --mpi. To the runtime, a pass is one kernel over the
// grid, whose stencil is as wide as the halo of all its steps.
#include "Passes.h"

namespace looplift {
namespace {

Halo haloOf(const OverlappedTiles &T, size_t Field) {
  Halo All{Offsets(T.Of.Rank), Offsets(T.Of.Rank)};
  for (const Version &V : T.Versions)
    for (size_t D = 0; V.Field == Field && V.Needed && D < T.Of.Rank; ++D) {
      All.Low[D] = std::max(All.Low[D], V.Needed->Low[D]);
      All.High[D] = std::max(All.High[D], V.Needed->High[D]);
    }
  return All;
}

/// The points of \p All that are within \p Around of the runtime's pass.
Box nearPass(Box All, const Halo &Around) {
  for (auto [D, Side] : llvm::enumerate(All.Sides)) {
    Side.First = maximum(Side.First, local(passLow(D)) - Around.Low[D]);
    Side.Last = maximum(minimum(Side.Last, local(passHigh(D)) + Around.High[D]),
                        Side.First - 1);
  }
  return All;
}

/// The one at each point of the grid, and \p Around it, of those in \p Points.
BlockView::Use useOf(const Field &F, const Box &Points, const Halo &Around) {
  BlockView::Use Result{.Dimensions = {{F.Origin, 1, {{.Offsets = {1, 1}}}}}};
  for (unsigned D = 0; D < F.Strides.size(); ++D)
    Result.Dimensions.push_back({F.Strides[D],
                                 {},
                                 {{1, D, 1, {-Around.Low[D], Around.High[D]}}},
                                 Points.Sides[D]});
  return Result;
}

/// Has \p View take in what the points of \p Around read.
void widen(BlockView &View, const Halo &Around) {
  for (BlockView::Use &Use : View.Uses)
    for (Subscript &S : Use.Dimensions) {
      IndexCase &C = S.Cases.front();
      const int64_t Before = -C.Slope * Around.Low[C.Loop];
      const int64_t After = C.Slope * Around.High[C.Loop];
      C.Offsets = {C.Offsets.First + std::min(Before, After),
                   C.Offsets.Last + std::max(Before, After)};
    }
}

class SplitPasses : Passes {
public:
  using Passes::Passes;

  /// Adds the steps that it takes to `looplift_taken`.
  Code write(const std::string &Guard) const {
    std::vector<std::string> Tests = testsOfPasses();
    std::string IsAble = format("looplift_bare_threads() >= {0}", T.threads());
    // A device's driver takes no faults.
    for (const SideArray &Side : B.Sides)
      if (Side.IsMapped)
        IsAble += format(" && !LOOPLIFT_IS_PAGED(looplift_begin({0}))",
                         sideSpan(*Side.Array));
    Tests.insert(
        Tests.end(),
        {passCount(T) + " >= 2",
         format("looplift_measure_fields(looplift_fields, {0})", Fields.size()),
         "looplift_split_may_tile(" + IsAble + ")"});
    const Code Pass = pass();
    const Code All{
        format("long looplift_passes = {0};", passCount(T)),
        borrowSides(/*AreMapped=*/true),
        withSides(block("for (; looplift_passes > 0; --looplift_passes)",
                        {changingSubobjectsFor(In, Pass), Pass})),
        "looplift_split_drop_spares();",
        "looplift_taken = looplift_epoch - looplift_from;"};
    const Code Guarded = block(
        "if (" + Guard + ")",
        {stepsAndSides(), "long looplift_epoch = looplift_from;",
         describeFields(), block("if (" + llvm::join(Tests, " && ") + ")", All),
         leaveDataRegion(In)});
    return ifTiled(block(quietly({definitionsFor(In, Guarded), Guarded})));
  }

private:
  Code borrowSides(bool AreMapped) const {
    Code Result;
    for (const SideArray &Side : B.Sides)
      if (Side.IsMapped == AreMapped)
        Result += format("looplift_borrow({0}, {1});",
                         spanArguments(sideSpan(*Side.Array)),
                         Side.IsWritten ? "LOOPLIFT_WRITE" : "LOOPLIFT_READ");
    return Result;
  }

  /// Those of the fields that have memory follow the others.
  std::vector<BlockView> views() const {
    std::vector<BlockView> All = R.OverRanks->Views;
    for (BlockView &Each : All)
      widen(Each, T.Overlap);
    const Offsets Here(Of.Rank);
    for (const auto &[Index, F] : llvm::enumerate(Fields)) {
      if (F.IsContracted)
        continue;
      BlockView &Own = All.emplace_back(BlockView{B.Homes[Index].front()});
      if (F.IsLive || F.Used.Sides != F.Written.Sides)
        Own.Uses.push_back(useOf(F, F.Used, haloOf(T, Index)));
      if (F.IsLive)
        Own.Uses.emplace_back(useOf(F, F.Written, {Here, Here})).IsWrite = true;
    }
    return All;
  }

  Code announce(bool HasSums) const {
    std::vector<Expr> Loops;
    Code Tiles;
    for (const auto &[D, Side] : llvm::enumerate(Of.Grid.Sides)) {
      Loops.insert(Loops.end(), {Side.First, Side.length(), 1});
      Tiles += format("looplift_split_tile({0}, {1});", D, D ? T.owned(D) : 1);
    }
    return announceLaunch(In, *B.Whole, Loops, views(),
                          HasSums ? "LOOPLIFT_HAS_RESULTS" : "0", Tiles);
  }

  /// The tiles of the runtime's pass, whose rims stay inside the blocks.
  OverlappedTiles onBlocks() const {
    OverlappedTiles Own = T;
    for (auto [D, Side] : llvm::enumerate(Own.Of.Grid.Sides))
      Side = {local(passLow(D)), local(passHigh(D))};
    for (auto [Index, F] : llvm::enumerate(Own.Of.Fields)) {
      F.Written = nearPass(F.Written, haloOf(T, Index));
      F.Used = nearPass(F.Used, haloOf(T, Index));
      for (auto [D, Stride] : llvm::enumerate(F.Strides))
        if (!isFixedStride(Stride))
          Stride = local(format("looplift_fields[{0}].stride[{1}]", Index, D));
    }
    if (!R.OverRanks->Views.empty())
      for (StencilStage &Stage : Own.Of.Stages)
        Stage.Domain = nearPass(Stage.Domain, T.Overlap);
    return Own;
  }

  std::string bytesOfPass() const {
    int64_t Bytes = 0;
    for (const TiledStatement &S : B.Statements)
      if (S.Is == TiledStatement::Kind::Sweep &&
          kernelOf(S).Nest.size() == Of.Rank)
        for (const auto &[Array, Use] : R.Launches[S.Launch].Uses)
          Bytes += Use.Passes * Array->Type.Bits / 8;
    std::string Product = format("{0}.0", Bytes * T.Steps);
    for (size_t D = 0; D < Of.Rank; ++D)
      Product += format(" * (double)({0} - {1} + 1)", passHigh(D), passLow(D));
    return Product;
  }

  Code launch(bool HasSums) const {
    const OverlappedTiles Own = onBlocks();
    StreamingKernel Teams(In, B, Own);
    Code Places;
    size_t View = R.OverRanks->Views.size();
    for (const auto &[Index, F] : llvm::enumerate(Fields))
      if (!F.IsContracted)
        Places += format("looplift_place_field(&looplift_fields[{0}], "
                         "&looplift_now.views[{1}]);",
                         Index, View++);
    return {declarePass(R, *B.Launch), Places,
            sizes(Own, B.Passes.back().Rows, Teams),
            kernelEvent(
                In, B.Whole->Name, B.loop(), HasSums,
                [&] { return bytesOfPass(); }, Teams.launch(/*Line=*/0))};
  }

  Code pass() const {
    Code Saves, Restores, Totals;
    for (const TiledStatement &S : B.Statements)
      for (const auto &[Sum, Sums] : sumsOf(S)) {
        Saves += lines(R"(__typeof__({0}) {0}_before;
            __builtin_memcpy({0}_before, {0}, sizeof {0});)",
                       Sums);
        Restores += format("if (!looplift_now.counts) __builtin_memcpy({0}, "
                           "{0}_before, sizeof {0});",
                           Sums);
        Totals += block(lines(R"(__typeof__({0}) looplift_other;
            while (looplift_split_reduce({0}, looplift_other, (long)sizeof {0}))
            for (int looplift_at = 0; looplift_at < {1}; ++looplift_at) {0}[looplift_at] += looplift_other[looplift_at];)",
                              Sums, T.Steps));
      }
    const char *IfRoomy = "if (looplift_epoch == looplift_from && "
                          "!looplift_split_spares_fit()) break;";
    return {format("const long looplift_epoch_end = looplift_epoch + {0};",
                   T.Steps),
            declareSums(T.Steps),
            announce(!Totals.empty()),
            IfRoomy,
            block("while (looplift_split_pass(&looplift_now))",
                  {Saves, launch(!Totals.empty()), Restores}),
            Totals,
            borrowSides(/*AreMapped=*/false),
            catchUp(/*OwnsCounter=*/true),
            "looplift_epoch = looplift_epoch_end;"};
  }

  /// A rank's share has another size than what was tuned, so this is the shape
  /// for the largest grids.
  const OverlappedTiles &T = *B.Overlapped;
};

} // namespace

void generateSplitTiles(const DataContext &In, const std::string &Guard,
                        Edits &Text) {
  const TiledTimeLoop &B = In.R.TimeTiled.front();
  if (!B.Passes.back().Tiles)
    return;
  // The header stays as it is, for the values that fail the guard.
  Text.wrapStatement(
      B.loop().body(),
      block({"if (looplift_taken > 0) --looplift_taken;", orElse(hole())}));
  Text.wrapStatement(B.loop(),
                     block({"long looplift_taken = 0;",
                            SplitPasses(In, B).write(Guard), hole()}));
}

} // namespace looplift
