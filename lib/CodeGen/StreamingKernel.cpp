#include "StreamingKernel.h"
#include "Orders.h"

namespace looplift {

using Kind = TiledStatement::Kind;

/// The register with the row of a version that has the age \p Age.
static std::string held(size_t Index, int64_t Age) {
  return format("looplift_v{0}_{1}", Index, Age);
}

static std::string totalOf(const std::string &Sums, unsigned Step) {
  return format("{0}_{1}", Sums, Step);
}

static std::string plus(const std::string &Name, int64_t Offset) {
  return Offset == 0 ? Name
                     : format("{0} {1} {2}", Name, Offset > 0 ? '+' : '-',
                              std::abs(Offset));
}

StreamingKernel::StreamingKernel(const DataContext &In, const TiledTimeLoop &B,
                                 const OverlappedTiles &T)
    : TimeChunks(In, B), T(T) {
  for (const Version &V : T.Versions)
    if (V.Slots > 0 && !llvm::is_contained(Rings, ringOf(V)))
      Rings.push_back(ringOf(V));
}

int64_t StreamingKernel::rowsBefore() const {
  int64_t Rows = 0;
  for (const Version &V : T.Versions)
    Rows = V.Needed ? std::max(Rows, V.Needed->Low[0] - V.Lag) : Rows;
  return Rows;
}

int64_t StreamingKernel::rowsAfter() const {
  int64_t Rows = 0;
  for (const StageInstance &I : T.Instances)
    Rows = I.Needed ? std::max(Rows, I.Lag) : Rows;
  return Rows;
}

std::string StreamingKernel::argument(const Expr &Value, const char *Type) {
  if (Value.constant())
    return toC(Value);
  const std::string Text = format("({0})({1})", Type, toC(Value));
  const auto [Name, IsNew] =
      Names.try_emplace(Text, format("looplift_given{0}", Names.size() + 1));
  if (IsNew)
    Arguments += format("const {0} {1} = {2};", Type, Name->second, Text);
  return Name->second;
}

std::string StreamingKernel::pointer(size_t Field, const char *Role) {
  std::string Name = format("looplift_{0}{1}", Role, Field);
  if (Names.try_emplace(Name).second) {
    Arguments += format("{0} *const {1} = ({0} *)looplift_fields[{2}].{3};",
                        T.Of.Fields[Field].Array->Type.Name, Name, Field, Role);
    Pointers.emplace_back(Name);
  }
  return Name;
}

const std::string &StreamingKernel::typeOf(const Version &V) const {
  return T.Of.Fields[V.Field].Array->Type.Name;
}

/// Leads to a thread's cell in the row that entered its ring \p Age rows ago.
std::string StreamingKernel::slot(const RingKind &Kind, int64_t Age) const {
  return format("looplift_slot{0}_{1}", llvm::find(Rings, Kind) - Rings.begin(),
                Age);
}

std::string StreamingKernel::inRing(size_t Index, int64_t Age,
                                    int64_t Lanes) const {
  const Version &V = T.Versions[Index];
  const int64_t Earlier = llvm::count_if(
      llvm::ArrayRef(T.Versions).take_front(Index),
      [&](const Version &Other) { return ringOf(Other) == ringOf(V); });
  return format("{0}[{1}]", slot(ringOf(V), Age - V.Published),
                Earlier * V.Slots * T.SlotLength + Lanes);
}

std::string StreamingKernel::valueOf(const StageInstance &I,
                                     const FieldAccess &A) const {
  if (T.Of.Stages[I.Stage].isOwn(A))
    return held(I.After[A.Field], 0);
  return leavesColumn(A.From)
             ? inRing(I.Before[A.Field], T.age(I, A), T.lanesTo(A.From))
             : held(I.Before[A.Field], T.age(I, A));
}

StreamingKernel::Point StreamingKernel::pointAt(int64_t Lag) const {
  Point At{plus("looplift_row", -Lag)};
  for (size_t D = 1; D < T.Of.Rank; ++D)
    At.push_back(format("looplift_at{0}", D));
  return At;
}

std::string StreamingKernel::isIn(const Box &Points, int64_t Lag) {
  std::vector<std::string> Tests;
  for (const auto &[At, Side] : llvm::zip_equal(pointAt(Lag), Points.Sides))
    Tests.push_back(format("((unsigned)({0} - ({1})) < (unsigned){2})", At,
                           argument(Side.First), argument(Side.length())));
  return "(" + llvm::join(Tests, " & ") + ")";
}

std::string StreamingKernel::isOwned(int64_t Lag) const {
  return format("((unsigned)({0} - looplift_top) < looplift_owned)",
                pointAt(Lag).front());
}

std::string StreamingKernel::indexOf(size_t Field, int64_t Lag) {
  std::vector<std::string> Terms;
  for (const auto &[At, Stride] :
       llvm::zip_equal(pointAt(Lag), T.Of.Fields[Field].Strides))
    Terms.push_back(format("(long)({0}) * {1}", At, argument(Stride, "long")));
  return llvm::join(Terms, " + ");
}

/// A section need not have the corners of a box. A rank's block does.
std::string StreamingKernel::ifExists(size_t Field, const std::string &Index) {
  if (R.OverRanks)
    return "";
  auto Bound = [&](const char *Name) {
    return argument(local(format("looplift_fields[{0}].{1}", Field, Name)),
                    "long");
  };
  return format("if ((unsigned long)({0} - {1}) < (unsigned long){2}) ", Index,
                Bound("first"), Bound("length"));
}

/// No stage writes the points outside Field::Written, so all versions find them
/// where they have always been.
Code StreamingKernel::readHome(size_t Index) {
  const Version &V = T.Versions[Index];
  const Field &F = T.Of.Fields[V.Field];
  if (F.IsContracted || F.Used.Sides == F.Written.Sides)
    return {};
  const std::string At = indexOf(V.Field, V.Lag);
  return format("if {0} {1}{2} = {3}[{4}];", isIn(F.Used, V.Lag),
                ifExists(V.Field, At), held(Index, 0), pointer(V.Field, "home"),
                At);
}

Code StreamingKernel::load(size_t Index) {
  const Version &V = T.Versions[Index];
  const std::string At = indexOf(V.Field, V.Lag);
  const Code Home = readHome(Index);
  return {block("if " + isIn(T.Of.Fields[V.Field].Written, V.Lag),
                format("{0}{1} = {2}[{3}];", ifExists(V.Field, At),
                       held(Index, 0), pointer(V.Field, "from"), At)),
          only(!Home.empty(), orElse(Home))};
}

Code StreamingKernel::store(size_t Index) {
  const Version &V = T.Versions[Index];
  const std::string At = indexOf(V.Field, V.Lag);
  return format("if ({0} & {1}) {2}{3}[{4}] = {5};", isOwned(V.Lag),
                isIn(T.Of.Fields[V.Field].Written, V.Lag),
                ifExists(V.Field, At), pointer(V.Field, "to"), At,
                held(Index, 0));
}

/// The user's own text, with registers and rings in place of the fields.
Code StreamingKernel::atPoint(const StageInstance &I) {
  const StencilStage &Stage = T.Of.Stages[I.Stage];
  const TiledStatement &S = B.Statements[Stage.Statement];
  Edits Text;
  Code Result;
  for (const auto &[L, At, Shift] :
       llvm::zip_equal(Stage.Loops, pointAt(I.Lag), Stage.Shifts))
    if (L)
      Result += counterAt(*L, format("{0} - ({1})", At, argument(Shift)));
  if (S.Is != Kind::Point)
    Result += replaceObjects(In.File, R.Launches[S.Launch], Text);
  Respellings Elements;
  for (const FieldAccess &A : Stage.Accesses)
    if (!hasText(Elements, *A.Is))
      Elements.emplace_back(A.Is, valueOf(I, A));
  useViews(R, *S.Code, Elements);
  respell(Text, Elements);
  if (S.Is == Kind::Point)
    return Text.of(*S.Code);
  Code Totals;
  for (const auto &[Sum, Sums] : sumsOf(S)) {
    Result += format("{0} {1} = 0;", Sum->Type.Name, Sum->Name);
    Totals += format("if ({0}) {1} += {2};", isOwned(I.Lag),
                     totalOf(Sums, I.Step), Sum->Name);
  }
  return {Result, once(Text.of(kernelOf(S).Nest.back()->body())), Totals};
}

Code StreamingKernel::stage(const StageInstance &I) {
  const StencilStage &Stage = T.Of.Stages[I.Stage];
  Code Starts;
  Code Outside;
  for (const auto &[Field, KeepsOld] : Stage.Outputs) {
    const size_t New = I.After[Field];
    if (KeepsOld)
      Starts += format(
          "{0} = {1};", held(New, 0),
          held(I.Before[Field], I.Lag - T.Versions[I.Before[Field]].Lag));
    else
      Outside += readHome(New);
  }
  const Code Whole{
      Starts,
      block(format("if ({0}{1})",
                   Stage.Outputs.empty() ? isOwned(I.Lag) + " & " : "",
                   isIn(Stage.Domain, I.Lag)),
            atPoint(I)),
      only(!Outside.empty(), orElse(Outside))};
  // A warp is one row of a patch, and can leave out what nobody needs.
  if (T.Of.Rank < 3)
    return block(Whole);
  return block(
      format("if ((unsigned)({0}) < {1})",
             plus("looplift_lane1", I.Needed->Low[1] - T.Overlap.Low[1]),
             T.owned(1) + I.Needed->Low[1] + I.Needed->High[1]),
      Whole);
}

Code StreamingKernel::step(unsigned Number) {
  Edits Text;
  for (const auto &[Index, S] : llvm::enumerate(B.Statements))
    if (S.Is == Kind::Host || T.Of.LeftOut.contains(Index))
      Text.replace(S.Code->spelling().Text, "{}");
    else if (S.Is == Kind::Exchange)
      Text.replace(S.Code->spelling().Text, exchangeText(S));
  for (const StageInstance &I : T.Instances)
    if (I.Step == Number)
      Text.wrap(
          B.Statements[T.Of.Stages[I.Stage].Statement].Code->spelling().Text,
          I.Needed ? stage(I) : "{}");
  return block({counterAt(B.loop(), plus("looplift_epoch", Number)),
                Text.of(B.loop().body())});
}

Code StreamingKernel::row() {
  Code Shifts, Loads, Steps, Stores, Turns;
  for (const auto &[Index, V] : llvm::enumerate(T.Versions)) {
    for (int64_t Age = V.Held; Age > 0; --Age)
      Shifts += format("{0} = {1};", held(Index, Age), held(Index, Age - 1));
    if (V.Needed && V.IsLoaded)
      Loads += load(Index);
    if (V.Slots > 0)
      Stores += format("{0} = {1};", inRing(Index, V.Published, 0),
                       held(Index, V.Published));
    if (V.IsStored)
      Stores += store(Index);
  }
  for (unsigned Number = 0; Number < T.Steps; ++Number)
    Steps += step(Number);
  for (const RingKind &Kind : Rings) {
    Code Turn = format("__auto_type looplift_oldest = {0};",
                       slot(Kind, Kind.second - 1));
    for (int64_t Age = Kind.second - 1; Age >= 0; --Age)
      Turn += format("{0} = {1};", slot(Kind, Age),
                     Age > 0 ? slot(Kind, Age - 1) : "looplift_oldest");
    Turns += block(Turn);
  }
  return {Shifts, Loads, onCopies(Steps, /*InTile=*/true),
          Stores, Turns, only(!Rings.empty(), "LOOPLIFT_BARRIER;")};
}

Code StreamingKernel::tile() {
  const Box &Grid = T.Of.Grid;
  Code Result;
  std::string Tile = "looplift_tile";
  std::string Owns;
  for (size_t D = T.Of.Rank - 1; D > 0; --D) {
    Result += format("const int looplift_at{0} = {1} + (int)({2} % "
                     "looplift_across{0}) * {3} + looplift_lane{0};",
                     D, argument(Grid.Sides[D].First - T.Overlap.Low[D]), Tile,
                     T.owned(D));
    Tile += format(" / looplift_across{0}", D);
    Owns += format("{0}(unsigned)(looplift_lane{1} - {2}) < {3}",
                   Owns.empty() ? "" : " && ", D, T.Overlap.Low[D], T.owned(D));
    // The points past a rank's share are those of other ranks.
    if (R.OverRanks)
      Owns +=
          format(" && looplift_at{0} <= {1}", D, argument(Grid.Sides[D].Last));
  }
  Result += lines(
      R"(const int looplift_top = {0} + (int)({1}) * looplift_height;
      const int looplift_rows = {2} - looplift_top < looplift_height ? {2} - looplift_top : looplift_height;
      const unsigned looplift_owned = {3} ? looplift_rows : 0;)",
      argument(Grid.Sides[0].First), Tile, argument(Grid.Sides[0].Last + 1),
      Owns);
  for (const auto &[Index, V] : llvm::enumerate(T.Versions)) {
    std::vector<std::string> Registers;
    for (int64_t Age = 0; Age <= V.Held; ++Age)
      Registers.push_back(held(Index, Age) + " = 0");
    Result += only(V.Needed || !V.IsLoaded,
                   format("{0} {1};", typeOf(V), llvm::join(Registers, ", ")));
  }
  return {Result, "#pragma nounroll",
          block(format("for (int looplift_row = {0}; looplift_row < {1}; "
                       "++looplift_row)",
                       plus("looplift_top", -rowsBefore()),
                       plus("looplift_top + looplift_rows", rowsAfter())),
                row())};
}

Code StreamingKernel::team() {
  Code Result = "const int looplift_thread = LOOPLIFT_THREAD;";
  Result += T.Of.Rank == 2
                ? "const int looplift_lane1 = looplift_thread;"
                : format("const int looplift_lane1 = looplift_thread / {0}, "
                         "looplift_lane2 = looplift_thread % {0};",
                         T.Shape[2]);
  const int64_t Gap = T.SlotLength - T.threads();
  for (const auto &[Index, Kind] : llvm::enumerate(Rings)) {
    const int64_t Count = llvm::count_if(
        T.Versions, [&](const Version &V) { return ringOf(V) == Kind; });
    Result += format("LOOPLIFT_OF_TEAM {0} looplift_rings{1}[{2}];", Kind.first,
                     Index, Gap + Count * Kind.second * T.SlotLength);
    for (int64_t Age = 0; Age < Kind.second; ++Age)
      Result += format("__auto_type {1} = looplift_rings{0} "
                       "+ {2} + looplift_thread;",
                       Index, slot(Kind, Age), Gap + Age * T.SlotLength);
  }
  Code Totals;
  for (const StageInstance &I : T.Instances)
    for (const auto &[Sum, Sums] :
         sumsOf(B.Statements[T.Of.Stages[I.Stage].Statement])) {
      Result += format("{0} {1} = 0;", Sum->Type.Name, totalOf(Sums, I.Step));
      Totals +=
          format("LOOPLIFT_ADD_UP({0}, {1}, {2}, {3}[{4}]);", Sum->Type.Name,
                 T.threads(), totalOf(Sums, I.Step), Sums, I.Step);
    }
  return {
      Result,
      only(!Totals.empty(),
           format("LOOPLIFT_OF_TEAM double looplift_parts[{0}];", T.threads())),
      block("for (unsigned looplift_tile = LOOPLIFT_TEAM; looplift_tile < "
            "looplift_tiles; looplift_tile += LOOPLIFT_TEAMS)",
            tile()),
      Totals};
}

Code StreamingKernel::launch(unsigned Line) {
  const Code Body = team();
  ListItems Sums;
  for (const TiledStatement &S : B.Statements)
    for (const auto &[Sum, Steps] : sumsOf(S))
      Sums.emplace_back(Steps);
  return block(
      {Arguments,
       OmpDirective{"target teams ompx_bare",
                    clause("num_teams", "looplift_tiles") +
                        clause("thread_limit", std::to_string(T.threads())) +
                        copyClauses(B.Whole->Facts) +
                        clause("is_device_ptr", Pointers) +
                        clause("map", Sums, "tofrom") + captures(),
                    nullptr, false, Line},
       block("if (LOOPLIFT_ON_GPU)", Body)});
}

} // namespace looplift
