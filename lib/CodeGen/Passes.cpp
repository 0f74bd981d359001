#include "Passes.h"

namespace looplift {

static std::string listOf(llvm::ArrayRef<Expr> Values) {
  return "{" +
         llvm::join(llvm::map_range(
                        Values,
                        [](const Expr &E) { return "(long)(" + toC(E) + ")"; }),
                    ", ") +
         "}";
}

static std::string cornersOf(const Box &Points) {
  std::vector<Expr> Firsts, Lasts;
  for (const Interval &Side : Points.Sides) {
    Firsts.push_back(Side.First);
    Lasts.push_back(Side.Last);
  }
  return format("{{{0}, {1}}", listOf(Firsts), listOf(Lasts));
}

Code Passes::ifTiled(const Code &Body) {
  return {"#if defined(LOOPLIFT_HAS_BARE_KERNELS) && "
          "!defined(LOOPLIFT_NO_TIME_TILES)",
          Body, "#endif"};
}

Code Passes::describeFields() const {
  Code List;
  for (const auto &[F, Homes] : llvm::zip_equal(Fields, B.Homes)) {
    std::string Home;
    for (const Variable *Each : Homes)
      Home += format("(const void *){0} == {1}.array ? &{1} : ", F.Array->Name,
                     span(*Each));
    List += F.IsContracted
                ? "{0},"
                : format("{{{0}, {1}(const looplift_span *)0, {2}, {3}, "
                         "(long)({4}), {5}, {6}, {7}},",
                         F.Array->Type.Bits / 8, Home, F.IsLive ? 1 : 0,
                         Of.Rank, toC(F.Origin), listOf(F.Strides),
                         cornersOf(F.Written), cornersOf(F.Used));
  }
  return enclosed("looplift_field looplift_fields[] = {", List, "};");
}

std::vector<std::string> Passes::testsOfPasses() const {
  std::vector<std::string> Tests = testsOfData();
  if (B.IsRepeated)
    Tests.push_back(format("looplift_earns_spares(looplift_fields, {0}, "
                           "looplift_until - looplift_from)",
                           Fields.size()));
  return Tests;
}

std::string Passes::passCount(const OverlappedTiles &T) const {
  return format("(looplift_until - looplift_epoch - {0}) / {1}", Of.Refill,
                T.Steps);
}

Code Passes::sizes(const OverlappedTiles &T, const std::string &Height,
                   const StreamingKernel &Teams) {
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
          R"(const int looplift_height = looplift_tile_height({0}, (long){1} * {2}, {3}, {4});
                  const unsigned looplift_tiles = {1} * (unsigned)looplift_pieces({0}, looplift_height);)",
          Rows, llvm::join(Across, " * "), T.threads(),
          Teams.rowsBefore() + Teams.rowsAfter(), Height)};
}

} // namespace looplift
