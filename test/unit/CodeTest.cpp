#include "looplift/CodeGen/Code.h"
#include "gtest/gtest.h"

namespace looplift {
namespace {

std::string sorted(const llvm::StringSet<> &Names) {
  const std::set<llvm::StringRef> All(Names.keys().begin(), Names.keys().end());
  return llvm::join(All, " ");
}

TEST(Code, ADeclarationBindsItsNameToTheEndOfItsBlock) {
  const Code Inner = block({declaration("a", "a = b"), "a + c"});
  EXPECT_EQ(sorted(freeNames(Inner)), "b c");
  EXPECT_EQ(sorted(freeNames({Inner, "a"})), "a b c");
}

TEST(Code, StringsNameNothing) {
  EXPECT_EQ(sorted(freeNames("f(\"g\", h)")), "f h");
}

TEST(Code, DeclarationsAreKeptForEachOther) {
  llvm::StringSet<> Names{"c"};
  const Code Kept = neededBy(
      {declaration("a", "a"), declaration("b", "b"), declaration("c", "c = a")},
      Names);
  EXPECT_EQ(Kept.size(), 2U);
  EXPECT_EQ(sorted(Names), "a c");
}

TEST(Code, BothHalvesOfASplitDirectiveReduce) {
  const auto [Teams, Loop] =
      OmpDirective{Combined, clause("collapse", "2") +
                                 clause("reduction", {std::string("s")}, "+") +
                                 clause("map", {std::string("a")}, "to")}
          .split("distribute parallel for");
  EXPECT_EQ(Teams.text(),
            "#pragma omp target teams reduction(+: s) map(to: a)");
  EXPECT_EQ(Loop.text(),
            "#pragma omp distribute parallel for collapse(2) reduction(+: s)");
}

} // namespace
} // namespace looplift
