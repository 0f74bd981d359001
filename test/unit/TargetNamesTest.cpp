#include "looplift/Driver/TargetNames.h"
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

TEST(TargetNames, FindsTheNearestArchitecture) {
  auto Nearest = [](const char *Name,
                    llvm::ArrayRef<llvm::StringRef> Supported) {
    return nearestArchitecture(*parseTarget(Name), Supported).str();
  };
  EXPECT_EQ(Nearest("sm_80", {"sm_75", "sm_80", "sm_90"}), "sm_80");
  EXPECT_EQ(Nearest("sm_89", {"sm_75", "sm_80", "sm_90"}), "sm_80");
  EXPECT_EQ(Nearest("sm_100", {"sm_75", "sm_90"}), "sm_90");
  EXPECT_EQ(Nearest("sm_60", {"sm_75", "sm_90"}), "sm_75");
  EXPECT_EQ(Nearest("gfx90c", {"gfx908", "gfx90a", "gfx1030"}), "gfx90a");
}

} // namespace
} // namespace looplift
