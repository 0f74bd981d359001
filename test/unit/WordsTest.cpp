#include "looplift/Support/Words.h"
#include "gtest/gtest.h"

namespace looplift {
namespace {

Words split(llvm::StringRef Text) { return llvm::cantFail(splitWords(Text)); }

TEST(Words, SplitsAsAShellDoes) {
  EXPECT_EQ(split("  "), Words());
  EXPECT_EQ(split(" a\tb  c "), Words({"a", "b", "c"}));
  EXPECT_EQ(split(R"(a\ b 'c d'"e" '')"), Words({"a b", "c de", ""}));
  EXPECT_EQ(split(R"('\n' "\n\"" $HOME *)"),
            Words({"\\n", "\\n\"", "$HOME", "*"}));
}

TEST(Words, RejectsAnOpenQuote) {
  EXPECT_EQ(toString(splitWords("a \"b").takeError()),
            "the quote \" is not closed");
}

TEST(Words, JoinsReversibly) {
  EXPECT_EQ(joinWords({"-Wl,-rpath,/a", "b c"}), "-Wl,-rpath,/a 'b c'");
  Words Awkward = {"", "it's", "'", "a\\b", "\"$x\""};
  EXPECT_EQ(split(joinWords(Awkward)), Awkward);
}

} // namespace
} // namespace looplift
