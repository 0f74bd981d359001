// The host's part of overlapped tiles. A pass must not overwrite what other
// teams still read, so the live fields go back and forth between their own
// memory and a spare.
#include "Passes.h"
#include <numeric>

namespace looplift {
namespace {

class PassWriter : Passes {
public:
  using Passes::Passes;

  /// The hole() in it is the user's loop.
  Code write() const {
    const Code Tiled{describeFields(),
                     B.Whole->Tried
                         ? withFields({}, trials())
                         : bySize([&](const PassShape &Shape) {
                             return withFields(isWorthIt(*Shape.Tiles, 2),
                                               passes(Shape, catchUp()));
                           })};
    const Code Whole{stepsAndSides(), "long looplift_epoch = looplift_from;",
                     ifTiled(block(quietly(Tiled)))};
    return block({changingSubobjectsFor(In, Whole), Whole, hole()});
  }

private:
  std::string lengths(const char *Between) const {
    std::vector<std::string> Sides;
    for (const Interval &Side : Of.Grid.Sides)
      Sides.push_back("(long)(" + toC(Side.length()) + ")");
    return llvm::join(Sides, Between);
  }

  /// What \p Run makes of the shape that suits the grid, if that has tiles.
  Code bySize(llvm::function_ref<Code(const PassShape &)> Run) const {
    Code Branches;
    for (const PassShape &Shape : B.Passes) {
      const Code Own = Shape.Tiles ? Run(Shape) : Code();
      if (Shape.Below > 0)
        addBranch(Branches, format("{0} < {1}", lengths(" * "), Shape.Below),
                  Own);
      else
        Branches += Branches.empty() ? Own : orElse(Own);
    }
    return Branches;
  }

  std::string isWorthIt(const OverlappedTiles &T, int LeastPasses) const {
    return format("{0} >= {1} && looplift_bare_threads() >= {2}", passCount(T),
                  LeastPasses, T.threads());
  }

  /// Runs \p Body with the spares, if \p Test holds and the data allows it.
  Code withFields(const std::string &Test, const Code &Body) const {
    std::vector<std::string> Tests = testsOfPasses();
    Tests.push_back(Test.empty() ? "looplift_bare_threads() > 0" : Test);
    Tests.push_back(
        format("looplift_open_fields(looplift_fields, {0})", Fields.size()));
    return block("if (" + llvm::join(Tests, " && ") + ")",
                 {Body, format("looplift_close_fields(looplift_fields, {0});",
                               Fields.size())});
  }

  /// After an odd number of passes, the results are home if they started away.
  Code startAway() const {
    Code Copies;
    for (const auto &[Index, F] : llvm::enumerate(Fields))
      if (F.IsLive)
        Copies += block(
            {lines(
                 R"({0} *const looplift_home = ({0} *)looplift_fields[{1}].home + looplift_fields[{1}].first_written;
                   {0} *const looplift_spare = ({0} *)looplift_fields[{1}].spare + looplift_fields[{1}].first_written;
                   const long looplift_length = looplift_fields[{1}].length_written;)",
                 F.Array->Type.Name, Index),
             OmpDirective{Combined, clause("is_device_ptr",
                                           "looplift_home, looplift_spare")},
             block(
                 "for (long looplift_at = 0; looplift_at < looplift_length; "
                 "++looplift_at)",
                 "looplift_spare[looplift_at] = looplift_home[looplift_at];")});
    return block("if (looplift_passes % 2)", Copies);
  }

  /// Moves `looplift_epoch` on by as many passes as fit. \p After follows each.
  Code passes(const PassShape &Shape, const Code &After) const {
    const OverlappedTiles &T = *Shape.Tiles;
    StreamingKernel Teams(In, B, T);
    const Code Sums = declareSums(T.Steps);
    const Code Pass{
        format("const long looplift_epoch_end = looplift_epoch + {0};",
               T.Steps),
        Sums,
        format("looplift_turn_fields(looplift_fields, {0}, looplift_pass % 2);",
               Fields.size()),
        kernelEvent(
            In, B.Whole->Name, B.loop(), !Sums.empty(),
            [&] { return bytesOfChunk(); }, Teams.launch(Shape.Line)),
        After,
        "looplift_epoch = looplift_epoch_end;"};
    return {format("const long looplift_passes = {0};", passCount(T)),
            sizes(T, Shape.Rows, Teams), startAway(),
            withSides(block("for (long looplift_pass = looplift_passes; "
                            "looplift_pass > 0; --looplift_pass)",
                            {changingSubobjectsFor(In, Pass), Pass}))};
  }

  /// In a trial, what follows a pass: it keeps the sums, and moves the copies
  /// on.
  Code keepPass() const {
    Edits Text;
    Text.replace(
        B.loop().loop().Header,
        headerBetween(B.loop(), "looplift_epoch", "looplift_epoch_end"));
    for (const TiledStatement &S : B.Statements) {
      std::string Sums;
      for (const auto &[Sum, Steps] : sumsOf(S))
        Sums +=
            format(" {0}_kept[(long){1} - looplift_start] = {0}[(long){1} - "
                   "looplift_epoch]; ",
                   Steps, Step);
      if (S.Is != TiledStatement::Kind::Shared)
        Text.replace(S.Code->spelling().Text, "{" + Sums + "}");
    }
    return Text.of(B.loop());
  }

  /// The steps of one trial: passes, and single steps for the rest.
  Code turn() const {
    auto Run = [&](const PassShape &Shape) {
      return block("if (" + isWorthIt(*Shape.Tiles, 1) + ")",
                   passes(Shape, keepPass()));
    };
    Code Branches;
    addBranch(Branches, "looplift_try.variant == 0", bySize(Run));
    for (const auto &[Number, Shape] : B.TriedPasses)
      if (Shape.Tiles)
        addBranch(Branches, format("looplift_try.variant == {0}", Number),
                  Run(Shape));
    Code Kept;
    for (const TiledStatement &S : B.Statements)
      for (const auto &[Sum, Steps] : sumsOf(S))
        Kept += format("{0} *const {1}_kept = {1};", Sum->Type.Name, Steps);
    Edits Text;
    addLaunches(In, B.loop().body().spelling().Text, /*HasTrials=*/false, Text);
    return onCopies({"const long looplift_start = looplift_epoch;",
                     "const long looplift_until = looplift_epoch_end;",
                     "long looplift_rest;", Kept,
                     block({"long looplift_epoch = looplift_start;", Branches,
                            "looplift_rest = looplift_epoch;"}),
                     withoutHost(Text, "looplift_rest", "looplift_epoch_end")},
                    /*InTile=*/false);
  }

  /// A trial has whole periods, and all its steps but those that refill can be
  /// in passes. The last step is left to the kernels, which have their own.
  Code trials() const {
    constexpr int64_t Least = StepsInTrial / 4;
    const int64_t Unit = std::lcm(Least, Of.Period);
    const int64_t Refill = Of.Refill > 0 ? Of.Period : 0;
    const Code Trial{
        format("const long looplift_epoch_end = looplift_epoch + {0} + "
               "looplift_min({1}, (looplift_until - looplift_epoch - {2}) / "
               "{3} * {3});",
               Refill, StepsInTrial, Refill + 1, Unit),
        declareSums(StepsInTrial + Refill),
        trial(lengths(", "), turn(), StepsInTrial + Refill, /*MapsSides=*/true),
        catchUp(), "looplift_epoch = looplift_epoch_end;"};
    return block(
        format("while (looplift_until - looplift_epoch > {0})", Unit + Refill),
        {changingSubobjectsFor(In, Trial), Trial});
  }
};

} // namespace

void generateTiledPasses(const DataContext &In, const TiledTimeLoop &B,
                         Edits &Text) {
  const Loop &Time = B.loop().loop();
  Text.replace(Time.Header,
               headerBetween(B.loop(), "looplift_epoch", "looplift_until",
                             Time.DeclaresCounter));
  Text.wrap(B.loop().spelling().Text, PassWriter(In, B).write());
}

} // namespace looplift
