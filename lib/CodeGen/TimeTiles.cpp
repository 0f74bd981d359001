// Writes a time loop a second time, in blocks of several steps. The user's own
// body runs in each tile, with other bounds on its nests.
#include "Writer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace looplift {

using Kind = TiledStatement::Kind;

/// Shorter rows would spend too much of their time outside the vector loop.
constexpr int LeastInnermostWidth = 512, LeastWidth = 8;
constexpr std::array AxisNames{"rows", "columns"};

static std::string sumsName(const TiledStatement &S, const Variable &Sum) {
  return identifier(format("looplift_sums{0}_", S.Launch + 1), Sum.Name);
}

static std::string sideSpan(const Variable &V) {
  return identifier("looplift_side_", V.Name);
}

std::string Writer::spanInBlocks(const Variable &V) {
  return R.section(&V) ? span(V) : sideSpan(V);
}

std::string Writer::timeTilingTest(const TiledTimeLoop &B) {
  std::vector<std::string> Tests{
      ("looplift_choose(looplift_all_rows, "
       "looplift_all_columns, 1, 1, 2, 0).steps == 2"),
      "looplift_until - looplift_from > 1"};
  for (const Expr &Condition : B.Shifts.Requires)
    Tests.push_back("(" + toC(Condition) + ")");
  for (const auto &[One, Other] : B.Apart) {
    Used.add(Helper::Apart);
    Tests.push_back(format("looplift_apart({0}, {1})", spanInBlocks(*One),
                           spanInBlocks(*Other)));
  }
  for (const auto &[Array, Bounds] : B.Inside)
    Tests.push_back(format(
        "{0}.first <= (long)({1}) && (long)({2}) < {0}.first + {0}.length",
        span(*Array), toC(Bounds.First), toC(Bounds.Last)));
  // A guess could take in an array that only the tiles map.
  for (const Section &Part : R.Sections)
    if (Part.isGuessed() &&
        llvm::any_of(B.Sides, std::mem_fn(&SideArray::IsMapped)))
      for (const SideArray &Side : B.Sides) {
        Used.add(Helper::Apart);
        if (Side.IsMapped)
          Tests.push_back(format("looplift_apart({0}, {1})",
                                 sideSpan(*Side.Array), span(*Part.Array)));
      }
  return llvm::join(Tests, " && ");
}

/// The extent of the steps, the rows, the columns and the side arrays.
static Lines extents(const TiledTimeLoop &B) {
  const InductionInfo &C = *B.loop().counting();
  Lines Result{format("const long looplift_from = {0}, looplift_until = {1};",
                      toC(withoutAssumptions(C.Start)),
                      toC(withoutAssumptions(C.Limit) + 1))};
  for (const auto &[Level, Name] : llvm::enumerate(AxisNames)) {
    const SkewedLevel Along = Level < B.Shifts.Levels.size()
                                  ? B.Shifts.Levels[Level]
                                  : SkewedLevel{0, {0}, {{0, 0}}};
    Interval All = Along.Ranges.front();
    // Bounds that differ by a constant need no test.
    std::vector<Interval> Others;
    for (const Interval &Range : Along.Ranges)
      if ((Range.First - All.First).constant() &&
          (Range.Last - All.Last).constant())
        All = {minimum(All.First, Range.First), maximum(All.Last, Range.Last)};
      else
        Others.push_back(Range);
    std::string First = toC(All.First);
    std::string End = toC(All.Last + 1);
    for (const Interval &Range : Others) {
      First = format("looplift_min({0}, {1})", First, toC(Range.First));
      End = format("looplift_max({0}, {1})", End, toC(Range.Last + 1));
    }
    Result.emplace_back(
        format("const long looplift_{0}_first = {1}, looplift_{0}_end = {2};",
               Name, First, End));
    Result.emplace_back(
        format("const looplift_axis looplift_all_{0} = "
               "{{looplift_{0}_first, looplift_{0}_end, {1}, {2}};",
               Name, Along.Slope, Along.Offsets.back()));
  }
  for (const SideArray &Side : B.Sides)
    Result.emplace_back(
        format("const looplift_span {0} __attribute__((unused)) = {{{4}{1}, "
               "(long)({2}), "
               "(long)({3}), (long)sizeof *{1}, 0};",
               sideSpan(*Side.Array), Side.Array->Name, toC(Side.Bounds.First),
               toC(Side.Bounds.length()), Side.Array->IsIterator ? "&*" : ""));
  return Result;
}

static KernelShape shapeInTile(const Kernel &K) {
  KernelShape Shape = K.Shape;
  Shape.Collapse = K.Nest.size() - 1;
  return Shape;
}

/// The loop that aligns a row costs a short row a tenth of its time, even where
/// it does nothing. Nests of three loops often have such rows, and get a
/// version without it. Returns the test for that one, if there is to be one.
std::string Writer::shortRowsTest(const TiledTimeLoop &B) const {
  std::set<std::string> Tests;
  for (const TiledStatement &S : B.Statements) {
    if (S.Is != Kind::Sweep)
      continue;
    const Kernel &K = *R.Launches[S.Launch].Of;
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

/// Gives \p S, the stage \p Stage, the bounds of its tile. Returns what that
/// adds.
Lines Writer::cutToTile(const TiledTimeLoop &B, const TiledStatement &S,
                        size_t Stage, bool Aligns) {
  Lines Before{"{"};
  std::vector<std::string> Tests;
  Headers Cut;
  for (const auto &[Level, Along] : llvm::enumerate(B.Shifts.Levels)) {
    const std::string Range = format("looplift_own_{0}", AxisNames[Level]);
    Before.emplace_back(format(
        "const looplift_stretch {0} = looplift_tile_{1}(&looplift_at, "
        "(long){2} - looplift_base, {3}, {4}, {5});",
        Range, AxisNames[Level], counterOf(B.loop()).Name, Along.Offsets[Stage],
        toC(Along.Ranges[Stage].First), toC(Along.Ranges[Stage].Last + 1)));
    Tests.push_back(format("{0}.first < {0}.end", Range));
    if (Level < S.Loops.size() && S.Loops[Level]) {
      const Stmt &L = *S.Loops[Level];
      Cut[&L] = headerBetween(L, Range + ".first", Range + ".end",
                              L.loop().DeclaresCounter, S.IsWide);
    }
  }
  Before.emplace_back("if (" + llvm::join(Tests, " && ") + ") {");
  Text.surround(S.Code->spelling().Text, Before, {"} }"});
  if (S.Is != Kind::Sweep)
    return Before;
  sumBySteps(B, S);
  const KernelLaunch &L = R.Launches[S.Launch];
  const KernelShape Shape = shapeInTile(*L.Of);
  if (Aligns && L.Of->alignsRowsIn(Shape)) {
    const Stmt *Row = L.Of->Aligned->Loop;
    Interval Own = positionsOf(*Row);
    for (const auto &[Name, Along] : llvm::zip(AxisNames, S.Loops))
      if (Along == Row && Cut.contains(Row))
        Own = {local(format("looplift_own_{0}.first", Name)),
               local(format("looplift_own_{0}.end", Name)) - 1};
    Cut[Row] = alignRows(*L.Of, Own.First, Own.Last + 1,
                         S.IsWide || L.Of->HasWideCounters, Before);
  }
  Lines Unused;
  llvm::append_range(Before, writeBody(L, Shape, Unused, Cut));
  if (S.Interleaves && Shape.Simd)
    Text.surround(L.Of->Nest.back()->spelling().Text,
                  {"#ifdef __clang__", "#pragma clang loop interleave_count(4)",
                   "#endif"},
                  {});
  return Before;
}

/// Each step has its own sums, which the host adds up in its turn.
void Writer::sumBySteps(const TiledTimeLoop &B, const TiledStatement &S) {
  for (const Reduction &Each : R.Launches[S.Launch].Of->Facts.Reductions) {
    const Variable &Sum = *Each.At.Var;
    Text.surround(S.Code->spelling().Text,
                  {"{", format("{0} {1} = 0;", Sum.Type.Name, Sum.Name)},
                  {format("{0}[(long){1} - looplift_epoch] += {2};",
                          sumsName(S, Sum), counterOf(B.loop()).Name, Sum.Name),
                   "}"});
  }
}

static std::string exchangeText(const TiledStatement &S) {
  std::string Saves;
  std::string Stores;
  for (const auto &[Index, Move] : llvm::enumerate(S.Moves)) {
    Saves += format("__typeof__({0}) const looplift_moved{1} = {0}; ",
                    Move.second->Name, Index);
    Stores += format("{0} = looplift_moved{1}; ", Move.first->Name, Index);
  }
  return "{ " + Saves + Stores + "}";
}

/// The steps of an epoch up to \p End, on copies of what they change.
Lines Writer::stepsOnCopies(const TiledTimeLoop &B, const std::string &End,
                            Share Runs, Lines &Using) {
  const bool InTile = Runs != Share::All;
  auto Copy = std::make_shared<Editor>(File, /*LineDirectives=*/false);
  Writer Inner(File, Of, R, *Copy, Used);
  Copy->replace(B.loop().loop().Header,
                headerBetween(B.loop(), "looplift_epoch", End));
  size_t Stage = 0;
  for (const TiledStatement &S : B.Statements)
    if (S.Is == Kind::Host || (S.Is == Kind::Fused && InTile))
      Copy->replace(S.Code->spelling().Text, "{}");
    else if (S.Is == Kind::Exchange && InTile)
      Copy->replace(S.Code->spelling().Text, exchangeText(S));
    else if (S.isStage() && InTile)
      llvm::append_range(
          Using, Inner.cutToTile(B, S, Stage++, Runs == Share::AlignedTile));
    else if (S.Is == Kind::Sweep)
      Inner.sumBySteps(B, S);
  Lines Starts;
  Lines Result{"{"};
  for (const Variable *V : B.Carried) {
    if (V->Within && !InTile)
      continue;
    const std::string Start = identifier("looplift_start_", V->Name);
    Starts.emplace_back(format("__typeof__({0}) {1} = {0};", V->Name, Start));
    Result.emplace_back(format("__typeof__({1}) {0} = {1};", V->Name, Start));
  }
  Result.insert(Result.begin() + 1, Starts.begin(), Starts.end());
  if (!Starts.empty())
    Result.insert(Result.begin() + 1 + static_cast<ptrdiff_t>(Starts.size()),
                  "{");
  Result.emplace_back(B.loop().spelling().Text, Copy);
  Result.emplace_back(Starts.empty() ? "}" : "} }");
  return Result;
}

/// What the host still has to do for the steps of an epoch; nothing if they
/// leave no trace on it.
Lines Writer::catchUp(const TiledTimeLoop &B) const {
  auto Copy = std::make_shared<Editor>(File, /*LineDirectives=*/false);
  const bool Declares = B.loop().loop().DeclaresCounter;
  Copy->replace(B.loop().loop().Header,
                headerBetween(B.loop(), "looplift_epoch", "looplift_epoch_end",
                              Declares));
  bool IsNeeded = !Declares;
  for (const TiledStatement &S : B.Statements) {
    std::string Sums;
    if (S.Is == Kind::Sweep)
      for (const Reduction &Sum : R.Launches[S.Launch].Of->Facts.Reductions)
        Sums += format(" {0} += {1}[(long){2} - looplift_epoch]; ",
                       Sum.At.Var->Name, sumsName(S, *Sum.At.Var),
                       counterOf(B.loop()).Name);
    const bool IsDone = S.isStage() || S.Is == Kind::Fused;
    if (IsDone)
      Copy->replace(S.Code->spelling().Text, "{" + Sums + "}");
    IsNeeded |= !IsDone || !Sums.empty();
  }
  return IsNeeded ? Lines{Line(B.loop().spelling().Text, Copy)} : Lines{};
}

static std::string
sideSections(const TiledTimeLoop &B, const char *Opening,
             llvm::function_ref<bool(const SideArray &)> Test) {
  std::vector<std::string> Sections;
  for (const SideArray &Side : B.Sides) {
    const Expr First = Expr::opaque(sideSpan(*Side.Array) + ".first", {});
    const Expr Length = Expr::opaque(sideSpan(*Side.Array) + ".length", {});
    if (Side.IsMapped && Test(Side))
      Sections.push_back(sectionText(Side.Array->Name, *Side.Array,
                                     {First, First + Length - 1}));
  }
  return clause(Opening, Sections);
}

constexpr const char *EpochLengths =
    "looplift_epoch_end - looplift_epoch, looplift_rows_end - "
    "looplift_rows_first, "
    "looplift_columns_end - looplift_columns_first";

/// The arguments of looplift_choose() that tuning sets.
static std::string tunedSizes(const TiledTimeLoop &B) {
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

/// The launches that take the device through one epoch.
Lines Writer::launchBlocks(const TiledTimeLoop &B,
                           llvm::ArrayRef<std::string> Sums, Lines &Using) {
  Lines Result{"const double looplift_bytes = 0"};
  for (const auto &[Array, Use] : B.Launch->Uses)
    Result.emplace_back(
        format("    + (double){0}.length * (double){0}.size", span(*Array)));
  Result.back().Text += ";";
  const bool CutsInnermost =
      llvm::all_of(B.Statements, [&](const TiledStatement &S) {
        return S.Loops.size() <= 2;
      });
  std::vector<std::string> Private;
  for (const Variable *V : B.Whole->Facts.Private)
    Private.push_back(V->Name);
  auto Axis = [&](size_t Level) {
    const bool IsCut = Level < B.Shifts.Levels.size();
    return format("{{looplift_{0}_first, looplift_{0}_end, {1}, {2}}",
                  AxisNames[Level], IsCut ? B.Shifts.Levels[Level].Slope : 0,
                  IsCut ? B.Shifts.Levels[Level].Offsets.back() : 0);
  };
  const Lines Launches{
      format("const looplift_sizes looplift_size = "
             "looplift_choose(looplift_all_rows, "
             "looplift_all_columns, {0}, looplift_bytes, {1});",
             CutsInnermost ? LeastInnermostWidth : LeastWidth, tunedSizes(B)),
      ("const long looplift_parts = looplift_size.parts, looplift_height = "
       "looplift_size.height, looplift_width = looplift_size.width, "
       "looplift_block = looplift_size.steps;"),
      "#pragma omp target parallel" + clause("private(", Private) +
          clause("reduction(+: ", Sums) + clause("map(tofrom: ", Sums) +
          captureClauses(*B.Launch, {}) +
          sideSections(B,
                       "map(alloc: ", [](const SideArray &) { return true; }),
      ("for (long looplift_base = looplift_epoch; looplift_base < "
       "looplift_epoch_end; looplift_base += looplift_block)"),
      format("for (long looplift_grows = 0; looplift_grows < {0}; "
             "++looplift_grows) {{",
             B.Shifts.Levels.front().Offsets.back() > 0
                 ? "2"
                 : "looplift_min(looplift_block, 2)"),
      ("const long looplift_steps = looplift_min(looplift_block, "
       "looplift_epoch_end - looplift_base);"),
      "#pragma omp for schedule(static)",
      ("for (long looplift_part = 0; looplift_part < looplift_parts; "
       "++looplift_part) {"),
      format("looplift_tile looplift_at = {{{0}, {1}, looplift_steps, "
             "looplift_height, "
             "looplift_width, looplift_grows, 0, 0, 0, 0};",
             Axis(0), Axis(1)),
      "looplift_first_tile(&looplift_at, looplift_part, looplift_parts);",
      "while (looplift_next_tile(&looplift_at))"};
  llvm::append_range(Result, Launches);
  if (B.Sizes.size() > 1)
    Result.insert(
        Result.begin(),
        "const long looplift_points = (looplift_epoch_end - looplift_epoch) * "
        "(looplift_rows_end - looplift_rows_first) * "
        "(looplift_columns_end - looplift_columns_first);");
  llvm::append_range(Using, Result);
  for (const Variable *V : B.Carried)
    Using.emplace_back(V->Name);
  const std::string End = "(looplift_base + looplift_steps)";
  if (const std::string Test = shortRowsTest(B); !Test.empty()) {
    Result.emplace_back("if (" + Test + ")");
    Using.push_back(Result.back());
    llvm::append_range(Result, stepsOnCopies(B, End, Share::Tile, Using));
    Result.emplace_back("else");
  }
  llvm::append_range(Result, stepsOnCopies(B, End, Share::AlignedTile, Using));
  Result.insert(Result.begin(), "{");
  Result.emplace_back("} } }");
  return Result;
}

Lines Writer::epoch(const TiledTimeLoop &B, Lines &Using) {
  Lines Result{
      format("const long looplift_epoch_end = looplift_min(looplift_epoch + "
             "{0}, looplift_until);",
             StepsInTimeChunk)};
  std::vector<std::string> Sums;
  Lines Memory;
  for (const TiledStatement &S : B.Statements)
    if (S.Is == Kind::Sweep)
      for (const Reduction &Each : R.Launches[S.Launch].Of->Facts.Reductions) {
        const Variable &Sum = *Each.At.Var;
        const std::string Name = sumsName(S, Sum);
        Result.emplace_back(format("{0} {1}[{2}] = {{0};", Sum.Type.Name, Name,
                                   StepsInTimeChunk));
        Sums.push_back(Name);
        describeMemory(
            Sum, *B.Whole,
            format("{0}, 0, {1}, (long)sizeof *{0}", Name, StepsInTimeChunk),
            Mapped::No, {true}, Memory);
      }
  auto [Launches,
        Ending] = kernelEvent(B.Whole->Name, B.loop(), !Sums.empty(), [&] {
    std::string Step = "0";
    for (const TiledStatement &S : B.Statements)
      if (S.Is == Kind::Sweep)
        Step += " + " + bytesOf(R.Launches[S.Launch],
                                /*CountsPoints=*/S.Loops.size() > 1 &&
                                    !llvm::all_of(S.Loops, std::identity()));
    return "(double)(looplift_epoch_end - looplift_epoch) * (" + Step + ")";
  });
  append(Using, Launches);
  append(Launches, launchBlocks(B, Sums, Using));
  append(Launches, Ending);
  if (!B.Whole->Tried) {
    llvm::append_range(Result, Launches);
    return Result;
  }
  for (const SideArray &Side : B.Sides)
    if (Side.IsMapped)
      describeMemory(*Side.Array, *B.Whole,
                     spanArguments(sideSpan(*Side.Array)), Mapped::Yes,
                     {Side.IsWritten}, Memory);
  TrialCopies None;
  llvm::append_range(Memory, listMemory(*B.Launch, None));
  Result.emplace_back("{");
  llvm::append_range(Result, openTrial(*B.Whole, EpochLengths, Memory, {}));
  // The reference exchanges the user's own containers. That does no harm, since
  // the tuner ends the program there, and the tiles' pointers are read first.
  Result.emplace_back("if (looplift_try.variant < 0)");
  Lines Unused;
  llvm::append_range(
      Result, stepsOnCopies(B, "looplift_epoch_end", Share::All, Unused));
  Result.emplace_back("else {");
  llvm::append_range(Result, Launches);
  Result.emplace_back("} } }");
  return Result;
}

void Writer::writeTimeTiled(const TiledTimeLoop &B) {
  Used.add(Helper::Span);
  Used.add(Helper::Blocks);
  Lines Before = extents(B);
  Before.emplace_back("if (" + timeTilingTest(B) + ") {");
  const Lines Defined = definitions(Before);
  Before.insert(Before.begin(), Defined.begin(), Defined.end());
  // The tiles and the host each leave out some of the statements.
  append(Before, quietly());
  Before.emplace_back("long looplift_epoch;");
  auto HasTwin = [&](const SideArray &Side) {
    return R.IsShared && Side.IsMapped && Side.IsWritten;
  };
  const std::string In = sideSections(B, "map(to: ", std::not_fn(HasTwin)) +
                         sideSections(B, "map(alloc: ", HasTwin);
  if (!In.empty())
    Before.emplace_back("#pragma omp target enter data" + In);
  for (const SideArray &Side : llvm::make_filter_range(B.Sides, HasTwin))
    Before.emplace_back(
        format("looplift_copy_in({0}, {0}, {1});", sideSpan(*Side.Array),
               twinFlags(WriteBack::Changes, Side.Array->Type)));
  Before.emplace_back(
      format("for (looplift_epoch = looplift_from; looplift_epoch < "
             "looplift_until; looplift_epoch += {0}) {{",
             StepsInTimeChunk));
  Lines Using;
  const Lines OnDevice = epoch(B, Using);
  llvm::append_range(Before, definitions(Using));
  llvm::append_range(Before, OnDevice);
  llvm::append_range(Before, catchUp(B));
  Before.emplace_back("}");
  for (const SideArray &Side : llvm::make_filter_range(B.Sides, HasTwin))
    Before.emplace_back(format(
        "looplift_copy_out({0}), looplift_drop_twins(looplift_range_of(&{0}));",
        sideSpan(*Side.Array)));
  auto ComesBack = [&](const SideArray &Side) {
    return Side.IsWritten && !HasTwin(Side);
  };
  if (!In.empty())
    Before.emplace_back(
        "#pragma omp target exit data" +
        sideSections(B, "map(from: ", ComesBack) +
        sideSections(B, "map(release: ", std::not_fn(ComesBack)));
  Before.insert(Before.end(),
                {EndQuietly, "} else { /* One step at a time. */"});
  surround(B.loop(), std::move(Before), {"}"}, /*NeedsBraces=*/true);
}

} // namespace looplift
