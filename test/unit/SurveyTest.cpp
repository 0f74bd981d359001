#include "looplift/Report/Survey.h"
#include "gtest/gtest.h"

namespace looplift {
namespace {

SourceReport reportOf(const std::string &Source, const std::string &Region) {
  return {Source, "/project",
          llvm::cantFail(llvm::json::parse(
              R"({"file": ")" + Source + R"(", "regions": [{"file": "a.h", )" +
              Region + "}]}"))};
}

TEST(Survey, CountsNeitherChoicesNorRacesAsBlockers) {
  const Survey Found = surveyOf(reportOf("a.c", R"("declined": "no", "loops": [
      {"line": 1, "verdict": "host", "reason": "tiny", "by_choice": true},
      {"line": 2, "verdict": "host", "reason": "shared", "race": true},
      {"line": 3, "verdict": "host", "reason": "it throws 'e'", "reason_kind": "it throws"}])"));
  EXPECT_EQ(Found.count(Fate::ByChoice), 1U);
  EXPECT_EQ(Found.count(Fate::Race), 1U);
  ASSERT_EQ(Found.Blockers.size(), 1U);
  EXPECT_EQ(Found.Blockers[0].Kind, "it throws");
}

TEST(Survey, TakesAMissingReasonFromTheRegion) {
  const Survey Found = surveyOf(reportOf(
      "a.c",
      R"("declined": "why", "loops": [{"line": 1, "verdict": "host"}])"));
  ASSERT_EQ(Found.Blockers.size(), 1U);
  EXPECT_EQ(Found.Blockers[0].Kind, "why");
}

TEST(Survey, CountsASharedLoopAsOffloadedIfAnySourceOffloadsIt) {
  const Survey Found =
      surveyOf({reportOf("a.c", R"("loops": [{"line": 1, "verdict": "host"}])"),
                reportOf("b.c", R"("size_test": true, "loops": [
           {"line": 1, "verdict": "kernel", "kernel": {"name": "k"}}])")});
  ASSERT_EQ(Found.Loops.size(), 1U);
  EXPECT_EQ(Found.Loops[0].Path, "/project/a.h");
  EXPECT_EQ(Found.Loops[0].Verdict, "kernel k, if the sizes are large enough");
  EXPECT_TRUE(Found.Blockers.empty());
}

} // namespace
} // namespace looplift
