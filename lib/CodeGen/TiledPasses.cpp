// The host's part of overlapped tiles. A pass must not overwrite what other
// teams still read, so the live fields go back and forth between their own
// memory and a spare.
#include "StreamingKernel.h"

namespace looplift {
namespace {

std::string listOf(llvm::ArrayRef<Expr> Values) {
  return "{" +
         llvm::join(llvm::map_range(
                        Values,
                        [](const Expr &E) { return "(long)(" + toC(E) + ")"; }),
                    ", ") +
         "}";
}

std::string cornersOf(const Box &Points) {
  std::vector<Expr> Firsts, Lasts;
  for (const Interval &Side : Points.Sides) {
    Firsts.push_back(Side.First);
    Lasts.push_back(Side.Last);
  }
  return format("{{{0}, {1}}", listOf(Firsts), listOf(Lasts));
}

class PassWriter : TimeChunks {
public:
  PassWriter(const DataContext &In, const TiledTimeLoop &B)
      : TimeChunks(In, B), T(*B.Overlapped), Fields(T.Of.Fields) {}

  /// The hole() in it is the user's loop.
  Code write() const {
    std::vector<std::string> Tests{"looplift_passes >= 2"};
    if (B.IsRepeated)
      Tests.push_back(format("looplift_earns_spares(looplift_fields, {0}, "
                             "looplift_until - looplift_from)",
                             Fields.size()));
    llvm::append_range(Tests, testsOfData());
    Tests.push_back(format("looplift_bare_threads() >= {0}", T.threads()));
    Tests.push_back(
        format("looplift_open_fields(looplift_fields, {0})", Fields.size()));
    const Code Passes{
        format("const long looplift_passes = (looplift_until - looplift_from - "
               "{0}) / {1};",
               T.Of.Refill, T.Steps),
        describeFields(),
        block("if (" + llvm::join(Tests, " && ") + ")", passes())};
    const Code Whole{stepsAndSides(), "long looplift_epoch = looplift_from;",
                     "#if defined(LOOPLIFT_HAS_BARE_KERNELS) && "
                     "!defined(LOOPLIFT_NO_TIME_TILES)",
                     block(quietly(Passes)), "#endif"};
    return block({changingSubobjectsFor(In, Whole), Whole, hole()});
  }

private:
  Code describeFields() const {
    Code List;
    for (const auto &[F, Homes] : llvm::zip_equal(Fields, B.Homes)) {
      std::string Home;
      for (const Variable *Each : Homes)
        Home +=
            format("(const void *){0} == {1}.array ? &{1} : ", F.Array->Name,
                   span(*Each));
      List += F.IsContracted
                  ? "{0},"
                  : format("{{{0}, {1}(const looplift_span *)0, {2}, {3}, "
                           "(long)({4}), {5}, {6}, {7}},",
                           F.Array->Type.Bits / 8, Home, F.IsLive ? 1 : 0,
                           T.Of.Rank, toC(F.Origin), listOf(F.Strides),
                           cornersOf(F.Written), cornersOf(F.Used));
    }
    return enclosed("looplift_field looplift_fields[] = {", List, "};");
  }

  Code sizes(const StreamingKernel &Teams) const {
    Code Result;
    std::vector<std::string> Across;
    const std::string Rows = toC(T.Of.Grid.Sides[0].length());
    for (size_t D = 1; D < T.Of.Rank; ++D) {
      Across.push_back(format("looplift_across{0}", D));
      Result +=
          format("const unsigned {0} = (unsigned)looplift_pieces({1}, {2});",
                 Across.back(), toC(T.Of.Grid.Sides[D].length()), T.owned(D));
    }
    return {
        Result,
        lines(
            R"(const int looplift_height = looplift_tile_height({0}, (long){1} * {2}, {3});
                  const unsigned looplift_tiles = {1} * (unsigned)looplift_pieces({0}, looplift_height);)",
            Rows, llvm::join(Across, " * "), T.threads(),
            Teams.rowsBefore() + Teams.rowsAfter())};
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

  Code passes() const {
    StreamingKernel Teams(In, B);
    Code Sums;
    for (const TiledStatement &S : B.Statements)
      for (const auto &[Sum, Steps] : sumsOf(S))
        Sums += format("{0} {1}[{2}] = {{0};", Sum->Type.Name, Steps, T.Steps);
    const Code Pass{
        format("const long looplift_epoch_end = looplift_epoch + {0};",
               T.Steps),
        Sums,
        format("looplift_turn_fields(looplift_fields, {0}, looplift_pass % 2);",
               Fields.size()),
        kernelEvent(
            In, B.Whole->Name, B.loop(), !Sums.empty(),
            [&] { return bytesOfChunk(); }, Teams.launch()),
        catchUp(),
        "looplift_epoch = looplift_epoch_end;"};
    return {
        sizes(Teams), startAway(),
        withSides(block("for (long looplift_pass = looplift_passes; "
                        "looplift_pass > 0; --looplift_pass)",
                        {changingSubobjectsFor(In, Pass), Pass})),
        format("looplift_close_fields(looplift_fields, {0});", Fields.size())};
  }

  const OverlappedTiles &T;
  const std::vector<Field> &Fields;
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
