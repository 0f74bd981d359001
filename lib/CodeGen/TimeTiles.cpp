// Writes a time loop a second time, in tiles of several steps. The user's own
// body runs in each tile, with other bounds on its nests.
#include "Nests.h"
#include "TimeChunks.h"
#include "looplift/Schedule/Rewriting.h"

namespace looplift {

namespace {

using Kind = TiledStatement::Kind;

/// Shorter rows would spend too much of their time outside the vector loop.
constexpr int LeastInnermostWidth = 512, LeastWidth = 8;
constexpr std::array AxisNames{"rows", "columns"};
constexpr std::array ChunkLengths{
    "looplift_epoch_end - looplift_epoch",
    "looplift_rows_end - looplift_rows_first",
    "looplift_columns_end - looplift_columns_first"};

class TileWriter : TimeChunks {
public:
  using TimeChunks::TimeChunks;

  Code write() const {
    const Code Chunk{chunk(), catchUp()};
    // The tiles and the host each leave out some of the statements.
    const Code Tiled = quietly(
        {"long looplift_epoch;",
         withSides(block(
             format("for (looplift_epoch = looplift_from; looplift_epoch < "
                    "looplift_until; looplift_epoch += {0})",
                    StepsInTimeChunk),
             {changingSubobjectsFor(In, Chunk), Chunk}))});
    const Code Whole{
        extents(), block("if (" + test() + ")", Tiled),
        CodeNode{CodeNode::Block{"else { /* One step at a time. */", "}", true},
                 hole()}};
    return block({changingSubobjectsFor(In, Whole), Whole});
  }

private:
  std::string test() const {
    std::vector<std::string> Tests{
        ("looplift_choose(looplift_all_rows, looplift_all_columns, 1, 1, 2, "
         "0).steps == 2"),
        "looplift_until - looplift_from > 1"};
    llvm::append_range(Tests, testsOfData());
    return llvm::join(Tests, " && ");
  }

  SkewedLevel level(size_t Level) const {
    return Level < B.Shifts.Levels.size() ? B.Shifts.Levels[Level]
                                          : SkewedLevel{0, {0}, {{0, 0}}};
  }

  /// What \p Of gives for the shifts of \p Level that hold at run time.
  std::string shift(size_t Level,
                    llvm::function_ref<int64_t(const SkewedLevel &)> Of) const {
    const int64_t Apart = Of(level(Level));
    const int64_t Aliased =
        B.SameOrApart.empty() || Level >= B.Shifts.Levels.size()
            ? Apart
            : Of(B.IfAliased->Levels[Level]);
    return Apart == Aliased
               ? std::to_string(Apart)
               : format("(looplift_is_aliased ? {0} : {1})", Aliased, Apart);
  }

  std::string lastOffset(size_t Level) const {
    return shift(Level,
                 [](const SkewedLevel &Along) { return Along.Offsets.back(); });
  }

  std::string axis(size_t Level) const {
    return format(
        "{{looplift_{0}_first, looplift_{0}_end, {1}, {2}}", AxisNames[Level],
        shift(Level, std::mem_fn(&SkewedLevel::Slope)), lastOffset(Level));
  }

  /// The extent of the steps, the side arrays, the rows and the columns.
  Code extents() const {
    Code Result = stepsAndSides();
    std::vector<std::string> AreSame;
    for (const auto &[One, Other] : B.SameOrApart)
      AreSame.push_back(
          format("{0}.array == {1}.array", span(*One), span(*Other)));
    Result += only(!AreSame.empty(),
                   "const int looplift_is_aliased __attribute__((unused)) = " +
                       llvm::join(AreSame, " || ") + ";");
    for (const auto &[Level, Name] : llvm::enumerate(AxisNames)) {
      const SkewedLevel Along = level(Level);
      Interval All = Along.Ranges.front();
      // Bounds that differ by a constant need no test.
      std::vector<Interval> Others;
      for (const Interval &Range : Along.Ranges)
        if ((Range.First - All.First).constant() &&
            (Range.Last - All.Last).constant())
          All = {minimum(All.First, Range.First),
                 maximum(All.Last, Range.Last)};
        else
          Others.push_back(Range);
      std::string First = toC(All.First);
      std::string End = toC(All.Last + 1);
      for (const Interval &Range : Others) {
        First = format("looplift_min({0}, {1})", First, toC(Range.First));
        End = format("looplift_max({0}, {1})", End, toC(Range.Last + 1));
      }
      Result +=
          lines(R"(const long looplift_{0}_first = {1}, looplift_{0}_end = {2};
          const looplift_axis looplift_all_{0} = {3};)",
                Name, First, End, axis(Level));
    }
    return Result;
  }

  /// The loop that aligns a row costs a short row a tenth of its time, even
  /// where it does nothing. Nests of three loops often have such rows, and get
  /// a version without it. Returns the test for that one, if there is to be
  /// one.
  std::string shortRowsTest() const {
    std::set<std::string> Tests;
    for (const TiledStatement &S : B.Statements) {
      if (S.Is != Kind::Sweep)
        continue;
      const Kernel &K = kernelOf(S);
      if (!K.alignsRowsIn(shapeInTile(K)))
        continue;
      const Expr Length = positionsOf(*K.Aligned->Loop).length();
      if (K.Nest.size() < 3 || Length.any([&](const Atom &A) {
            return !A.Sym || A.Sym->Var->LoadedFrom ||
                   (A.Sym->DefinedAt && B.loop().contains(*A.Sym->DefinedAt));
          }))
        return "";
      Tests.insert(format("(long)({0}) < LOOPLIFT_ALIGNED_ROW", toC(Length)));
    }
    return llvm::join(Tests, " && ");
  }

  /// Gives the loops of the sweep \p S the bounds of its tile.
  void cutLoops(const TiledStatement &S, bool Aligns, Edits &Text) const {
    Tile Cut{{}, S.IsWide, S.Interleaves, Aligns};
    for (const auto &[Name, Loop, Level] :
         llvm::zip(AxisNames, S.Loops, B.Shifts.Levels))
      if (Loop)
        Cut.Bounds[Loop] = {local(format("looplift_own_{0}.first", Name)),
                            local(format("looplift_own_{0}.end", Name)) - 1};
    editForTile(In, R.Launches[S.Launch], Cut, Text);
  }

  /// One of the nests that fission has made, with the bounds of its tile.
  Code cutPart(const TiledStatement &S) const {
    const KernelLaunch &L = R.Launches[S.Launch];
    const LoopNest &F = L.Of->LoopNests[*S.Part];
    Edits Text;
    Code Loops = replaceObjects(In.File, L, Text);
    for (const auto &[Level, Loop] : llvm::enumerate(S.Loops)) {
      if (!Loop)
        continue;
      Loops += only(F.Simd && Loop == F.Shared.back(),
                    OmpDirective{"simd", copyClauses(F.Facts)});
      Loops +=
          Level < B.Shifts.Levels.size()
              ? headerBetween(
                    *Loop, format("looplift_own_{0}.first", AxisNames[Level]),
                    format("looplift_own_{0}.end", AxisNames[Level]))
              : headersOf(Loop);
    }
    return {Loops, serialPart({F, {}, Text})};
  }

  /// Runs \p Body if the tile has a share of the stage \p Stage.
  Code inTile(size_t Stage, const Code &Body) const {
    Code Shares;
    std::vector<std::string> Tests;
    for (const auto &[Level, Along] : llvm::enumerate(B.Shifts.Levels)) {
      const char *Name = AxisNames[Level];
      Shares += format(
          "const looplift_stretch looplift_own_{0} = looplift_tile_{0}("
          "&looplift_at, (long){1} - looplift_base, {2}, {3}, {4});",
          Name, Step,
          shift(Level,
                [&](const SkewedLevel &Each) { return Each.Offsets[Stage]; }),
          toC(Along.Ranges[Stage].First), toC(Along.Ranges[Stage].Last + 1));
      Tests.push_back(
          format("looplift_own_{0}.first < looplift_own_{0}.end", Name));
    }
    return block(
        {Shares, block("if (" + llvm::join(Tests, " && ") + ")", Body)});
  }

  /// One tile's share of the steps up to \p End, on copies of what they change.
  Code stepsOfTile(const std::string &End, bool Aligns) const {
    Edits Text;
    Text.replace(B.loop().loop().Header,
                 headerBetween(B.loop(), "looplift_epoch", End));
    size_t Stage = 0;
    for (const TiledStatement &S : B.Statements) {
      const Span Own = S.Code->spelling().Text;
      if (S.Part) {
        const Code Part = inTile(Stage++, cutPart(S));
        Text.wrapStatement(*S.Code, *S.Part == 0 ? Part : Code{hole(), Part});
        continue;
      }
      if (S.Is == Kind::Host || S.Is == Kind::Fused)
        Text.replace(Own, "{}");
      else if (S.Is == Kind::Exchange)
        Text.replace(Own, exchangeText(S));
      else if (S.Is == Kind::Sweep)
        cutLoops(S, Aligns, Text);
      sumBySteps(S, Text);
      if (S.isStage())
        Text.wrap(Own, inTile(Stage++, hole()));
    }
    return onCopies(Text.of(B.loop()), /*InTile=*/true);
  }

  /// The arguments of looplift_choose() that tuning sets.
  std::string tunedSizes() const {
    auto Chosen = [&](auto Of, unsigned Knob, long Unit) {
      std::string Text;
      for (const TimeTileSizes &Each : B.Sizes)
        Text += (Each.Below > 0 ? format("looplift_points < {0} ? ", Each.Below)
                                : "") +
                std::to_string(Each.*Of * Unit) + (Each.Below > 0 ? " : " : "");
      Text = Text.empty() ? "0" : Text;
      return B.Whole->Tried
                 ? format("looplift_try.variant ? looplift_try.knob[{0}] * "
                          "{1} : {2}",
                          Knob, Unit, Text)
                 : Text;
    };
    return Chosen(&TimeTileSizes::Steps, 0, 1) + ", " +
           Chosen(&TimeTileSizes::TileKibibytes, 1, 1024);
  }

  Code sizes() const {
    std::string Bytes = "0";
    for (const auto &[Array, Use] : B.Launch->Uses)
      Bytes += format(" + (double){0}.length * (double){0}.size", span(*Array));
    const bool CutsInnermost =
        llvm::all_of(B.Statements, [&](const TiledStatement &S) {
          return S.Loops.size() <= 2;
        });
    return {only(B.Sizes.size() > 1, "const long looplift_points = (" +
                                         llvm::join(ChunkLengths, ") * (") +
                                         ");"),
            lines(R"(const double looplift_bytes = {0};
            const looplift_sizes looplift_size = looplift_choose(looplift_all_rows, looplift_all_columns, {1}, looplift_bytes, {2});
            const long looplift_parts = looplift_size.parts, looplift_height = looplift_size.height, looplift_width = looplift_size.width, looplift_block = looplift_size.steps;)",
                  Bytes, CutsInnermost ? LeastInnermostWidth : LeastWidth,
                  tunedSizes())};
  }

  /// One thread's part of the rows, through one block of steps.
  Code part() const {
    const std::string End = "(looplift_base + looplift_steps)";
    const std::string IsShort = shortRowsTest();
    return {
        lines(
            R"(looplift_tile looplift_at = {{{0}, {1}, looplift_steps, looplift_height, looplift_width, looplift_grows, 0, 0, 0, 0};
            looplift_first_tile(&looplift_at, looplift_part, looplift_parts);
            while (looplift_next_tile(&looplift_at)))",
            axis(0), axis(1)),
        IsShort.empty()
            ? Code()
            : Code{"if (" + IsShort + ")", stepsOfTile(End, false), "else"},
        stepsOfTile(End, true)};
  }

  /// The launch that takes the device through one chunk.
  Code launchTiles(const ListItems &Sums) const {
    return block(
        {sizes(),
         OmpDirective{"target parallel", copyClauses(B.Whole->Facts) +
                                             clause("reduction", Sums, "+") +
                                             clause("map", Sums, "tofrom") +
                                             captures()},
         "for (long looplift_base = looplift_epoch; looplift_base < "
         "looplift_epoch_end; looplift_base += looplift_block)",
         block(format("for (long looplift_grows = 0; looplift_grows < {0}; "
                      "++looplift_grows)",
                      lastOffset(0) != "0" ? "2"
                                           : "looplift_min(looplift_block, 2)"),
               {"const long looplift_steps = looplift_min(looplift_block, "
                "looplift_epoch_end - looplift_base);",
                OmpDirective{"for", clause("schedule", "static")},
                block("for (long looplift_part = 0; looplift_part < "
                      "looplift_parts; "
                      "++looplift_part)",
                      part())})});
  }

  Code chunk() const {
    const Code Result =
        format("const long looplift_epoch_end = looplift_min(looplift_epoch "
               "+ {0}, looplift_until);",
               StepsInTimeChunk);
    ListItems Sums;
    for (const TiledStatement &S : B.Statements)
      for (const auto &[Sum, Steps] : sumsOf(S))
        Sums.emplace_back(Steps);
    const Code Launch = kernelEvent(
        In, B.Whole->Name, B.loop(), !Sums.empty(),
        [&] { return bytesOfChunk(); }, launchTiles(Sums));
    return {Result, declareSums(StepsInTimeChunk),
            B.Whole->Tried ? trial(llvm::join(ChunkLengths, ", "), Launch,
                                   StepsInTimeChunk, /*MapsSides=*/false)
                           : Launch};
  }
};

} // namespace

Code generateTimeTiles(const DataContext &In, const TiledTimeLoop &B) {
  return TileWriter(In, B).write();
}

} // namespace looplift
