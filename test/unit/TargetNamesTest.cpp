#include "looplift/Toolchain/TargetNames.h"
#include "gtest/gtest.h"

namespace looplift {
namespace {

TEST(TargetNames, ParsesEachKind) {
  EXPECT_EQ(parseTarget("portable")->Device, Target::Kind::Portable);
  EXPECT_EQ(parseTarget("cpu")->Device, Target::Kind::Cpu);
  EXPECT_EQ(parseTarget("sm_90a")->Device, Target::Kind::Nvidia);
  EXPECT_EQ(parseTarget("gfx1100")->Device, Target::Kind::Amd);
  EXPECT_EQ(parseTarget("gfx90a")->Name, "gfx90a");
}

TEST(TargetNames, RejectsMalformedNames) {
  for (const char *Name : {"", "native", "sm_", "sm_9", "sm90", "sm_90x",
                           "sm_9000", "gfx", "gfx9", "gfx90z"})
    EXPECT_FALSE(parseTarget(Name)) << Name;
}

std::string built(const char *Gpu, llvm::ArrayRef<std::string> Known,
                  bool IsPtx = false) {
  return architectureFor(*parseTarget(Gpu), Known, IsPtx).value_or("none");
}

TEST(TargetNames, FallsBackOnlyToAnImageThatLoads) {
  EXPECT_EQ(built("sm_80", {"sm_75", "sm_80", "sm_86", "sm_90"}), "sm_80");
  EXPECT_EQ(built("sm_89", {"sm_86", "sm_75", "sm_80", "sm_90"}), "sm_86");
  EXPECT_EQ(built("sm_90a", {"sm_90", "sm_90a"}), "sm_90");
  EXPECT_EQ(built("sm_100", {"sm_75", "sm_90"}), "none");
  EXPECT_EQ(built("sm_70", {"sm_75", "sm_90"}), "none");
  EXPECT_EQ(built("gfx90a", {"gfx908", "gfx90a"}), "gfx90a");
  EXPECT_EQ(built("gfx90c", {"gfx908", "gfx90a", "gfx1030"}), "none");
}

TEST(TargetNames, PtxRunsOnAnyNewerGpu) {
  EXPECT_EQ(built("sm_100", {"sm_70", "sm_80"}, true), "sm_80");
  EXPECT_EQ(built("sm_60", {"sm_70", "sm_80"}, true), "none");
}

} // namespace
} // namespace looplift
