#include "looplift/Toolchain/LaunchFlags.h"
#include "gtest/gtest.h"

namespace looplift {
namespace {

Words words(llvm::StringRef Text) { return llvm::cantFail(splitWords(Text)); }

std::string chosen(llvm::StringRef Flags) {
  std::optional<Target> Device = deviceChosenBy(words(Flags));
  return Device ? Device->Name : "none";
}

TEST(LaunchFlags, RecognisesTheUsersDevice) {
  EXPECT_EQ(chosen("-fopenmp -march=native"), "none");
  EXPECT_EQ(chosen("-fopenmp-targets=x86_64-pc-linux-gnu -march=native"),
            "cpu");
  EXPECT_EQ(chosen("-foffload=disable"), "cpu");
  EXPECT_EQ(chosen("--offload-arch=gfx90a:xnack-"), "gfx90a");
  EXPECT_EQ(chosen("-foffload=nvptx-none -foffload-options=-misa=sm_80"),
            "sm_80");
  EXPECT_EQ(chosen("--offload-arch=native"), "portable");
}

TEST(LaunchFlags, AddsOnlyWhatIsMissing) {
  const Words Needed = words("-fopenmp -fopenmp-targets=x -Wl,-rpath,/l -Wq");
  EXPECT_EQ(missingFlags(Needed, {}, true), Needed);
  EXPECT_EQ(missingFlags(Needed, Needed, true), Words());
  EXPECT_EQ(missingFlags(Needed, words("-fopenmp=libomp --offload-arch=sm_80"),
                         false),
            words("-Wq"));
}

TEST(LaunchFlags, KnowsTheSpellingsOfOtherCompilers) {
  EXPECT_EQ(chosen("-qopenmp -fopenmp-targets=spir64"), "spir64");
  EXPECT_EQ(chosen("-mp=gpu -gpu=lineinfo,cc90"), "sm_90");
  EXPECT_EQ(chosen("-mp=gpu"), "portable");
  EXPECT_EQ(chosen("-acc -gpu=cc90"), "none");
  EXPECT_EQ(missingFlags(words("-mp=gpu -gpu=cc90"), words("-gpu=cc80"), true),
            words("-mp=gpu"));
  EXPECT_EQ(missingFlags(words("-fiopenmp"), words("-qopenmp"), true), Words());
  EXPECT_TRUE(turnsOpenMPOff(words("-mp -nomp")));
}

TEST(LaunchFlags, KeepsAFlagWithItsValue) {
  const Words Needed = words("-Xopenmp-target=t -Xclang=-O3 -L/l -lgpu");
  EXPECT_EQ(missingFlags(Needed, words("-Xopenmp-target=t -march=a"), false),
            words("-Xopenmp-target=t -Xclang=-O3"));
}

TEST(LaunchFlags, TheLastWordOnOpenMPCounts) {
  EXPECT_TRUE(turnsOpenMPOff(words("-fopenmp -fno-openmp")));
  EXPECT_FALSE(turnsOpenMPOff(words("-fno-openmp -fopenmp")));
}

TEST(LaunchFlags, ReadingWritesNothing) {
  EXPECT_EQ(
      flagsForReading(words("-c -MD -MF a.d -P -DN=1 -lm -save-temps "
                            "--offload-arch=sm_80 -Xclang -emit-pch -O2")),
      words("-DN=1 -O2"));
}

} // namespace
} // namespace looplift
