#include "looplift/Support/Patch.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "gtest/gtest.h"
#include <random>

namespace looplift {
namespace {

std::string hunks(llvm::StringRef Old, llvm::StringRef New) {
  return llvm::StringRef(patchFor("f", Old, New)).split("b/f\n@").second.str();
}

TEST(Patch, IsEmptyForEqualTexts) { EXPECT_EQ(patchFor("f", "a", "a"), ""); }

TEST(Patch, SplitsDistantChanges) {
  EXPECT_EQ(
      hunks("a\n1\n2\n3\n4\n5\n6\n7\n", "1\n2\n3\n4\n5\n6\n7\nb\n"),
      "@ -1,4 +1,3 @@\n-a\n 1\n 2\n 3\n@@ -6,3 +5,4 @@\n 5\n 6\n 7\n+b\n");
}

TEST(Patch, MarksAMissingNewline) {
  EXPECT_EQ(hunks("a", "a\n"),
            "@ -1,1 +1,1 @@\n-a\n\\ No newline at end of file\n+a\n");
}

TEST(Patch, StartsFromAnEmptyFile) {
  EXPECT_EQ(hunks("", "a\n"), "@ -0,0 +1,1 @@\n+a\n");
}

/// Applies a patch to a text whose lines are one letter each.
std::string applied(llvm::StringRef Patch, llvm::StringRef Old) {
  llvm::SmallVector<llvm::StringRef> Lines;
  Patch.split(Lines, '\n', -1, /*KeepEmpty=*/false);
  std::string New;
  size_t At = 0;
  for (llvm::StringRef Line : llvm::ArrayRef(Lines).drop_front(3)) {
    if (size_t First = 0; Line.consume_front("@@ -")) {
      Line.consumeInteger(10, First);
      const size_t Start = First == 0 ? 0 : 2 * (First - 1);
      New += Old.slice(std::exchange(At, Start), Start);
      continue;
    }
    const std::string Text = Line.drop_front().str() + "\n";
    if (Line.front() != '-')
      New += Text;
    if (Line.front() != '+') {
      EXPECT_EQ(Old.substr(std::exchange(At, At + 2), 2), Text);
    }
  }
  return New + Old.substr(At).str();
}

TEST(Patch, TurnsAnyTextIntoAnyOther) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure has to repeat.
  std::mt19937 Random(1);
  auto SomeText = [&] {
    std::string Text;
    const unsigned Letters = 1 + (Random() % 4);
    for (unsigned Lines = Random() % 40; Lines > 0; --Lines)
      Text += {static_cast<char>('a' + (Random() % Letters)), '\n'};
    return Text;
  };
  for (int Round = 0; Round < 5000; ++Round) {
    const std::string Old = SomeText(), New = SomeText() + "z\n" + SomeText();
    ASSERT_EQ(applied(patchFor("f", Old, New), Old), New);
    ASSERT_EQ(applied(patchFor("f", New, Old), New), Old);
  }
}

} // namespace
} // namespace looplift
