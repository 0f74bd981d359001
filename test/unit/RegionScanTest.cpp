#include "looplift/Toolchain/RegionScan.h"
#include "gtest/gtest.h"

namespace looplift {
namespace {

TEST(RegionScan, MentionsAreWholeWords) {
  for (const char *Text :
       {"#pragma looplift offload", "_Pragma(\"looplift serial\")",
        "PRAGMA(scop)", "#pragma/**/looplift/**/offload", "#pragma scop// a"})
    EXPECT_TRUE(mentionsPragma(Text)) << Text;
  for (const char *Text :
       {"", "scope telescopic", "-I/src/looplift/include", "looplift_copy"})
    EXPECT_FALSE(mentionsPragma(Text)) << Text;
}

TEST(RegionScan, IgnoresPragmasOfSystemHeaders) {
  const std::string InSystem = "# 1 \"a.c\"\n"
                               "# 1 \"/s/1.h\" 1 3 4\n"
                               "#pragma looplift offload\n"
                               "# 2 \"a.c\" 2\n";
  EXPECT_FALSE(showsPragma(InSystem));
  EXPECT_TRUE(showsPragma(InSystem + "#pragma scop\n"));
  EXPECT_TRUE(showsPragma("# 1 \"3.h\" 1\n  #pragma looplift offload\n"));
  EXPECT_TRUE(showsPragma("# 4 \"a.c\" 3 4\n#pragma looplift offload\n"));
  EXPECT_FALSE(showsPragma("puts(\"#pragma looplift\");\n#pragma scoped\n"));
}

TEST(RegionScan, UnescapesPrerequisites) {
  EXPECT_EQ(prerequisitesOf("a\\ b.o: a\\ b.c c$$d.h \\\n  e\\#f.h\n"),
            (Words{"a b.c", "c$d.h", "e#f.h"}));
  EXPECT_EQ(prerequisitesOf(""), Words());
}

} // namespace
} // namespace looplift
