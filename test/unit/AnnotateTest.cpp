#include "looplift/Project/Annotate.h"
#include "gtest/gtest.h"

namespace looplift {
namespace {

/// Puts "#p" at each of \p Places.
std::string annotated(llvm::StringRef Text,
                      llvm::ArrayRef<std::pair<unsigned, unsigned>> Places) {
  std::vector<Annotation> Pragmas;
  for (const auto &[Line, Column] : Places)
    Pragmas.push_back({"a.c", Line, Column, "#p"});
  llvm::Expected<std::string> Result = annotate(Text, Pragmas);
  return Result ? *Result : toString(Result.takeError());
}

TEST(Annotate, KeepsIndentation) {
  EXPECT_EQ(annotated("{\n\t for\n}\n", {{2, 3}}), "{\n\t #p\n\t for\n}\n");
  EXPECT_EQ(annotated("{\n  for\n", {{2, 1}}), "{\n  #p\n  for\n");
  EXPECT_EQ(annotated("a\nb\n", {{1, 1}, {2, 1}}), "#p\na\n#p\nb\n");
}

TEST(Annotate, BreaksALine) {
  EXPECT_EQ(annotated("  if (x) for\n", {{1, 10}}), "  if (x)\n  #p\n  for\n");
  EXPECT_EQ(annotated(" a; b;\n", {{1, 2}, {1, 5}}), " #p\n a;\n #p\n b;\n");
}

TEST(Annotate, StacksPragmasAtOnePlace) {
  EXPECT_EQ(annotated(" a; b\n", {{1, 5}, {1, 5}}), " a;\n #p\n #p\n b\n");
}

TEST(Annotate, KeepsLineEndings) {
  EXPECT_EQ(annotated("a\nb\r\n", {{2, 1}}), "a\n#p\r\nb\r\n");
  EXPECT_EQ(annotated("a\r\nb; c", {{2, 4}}), "a\r\nb;\r\n#p\r\nc");
  EXPECT_EQ(annotated("a\rb\r", {{2, 1}}), "a\r#p\rb\r");
}

TEST(Annotate, CountsColumnsAfterAByteOrderMark) {
  EXPECT_EQ(annotated("\xEF\xBB\xBF{ x", {{1, 3}}), "\xEF\xBB\xBF{\n#p\nx");
}

TEST(Annotate, EndsAContinuedLine) {
  EXPECT_EQ(annotated("a; \\\n b\n", {{2, 2}}), "a; \\\n\n #p\n b\n");
}

TEST(Annotate, RejectsAPlaceOutsideTheText) {
  EXPECT_EQ(annotated("a\n", {{2, 1}}),
            "cannot annotate a.c:2:1: there is no such place");
  EXPECT_EQ(annotated("a\n", {{1, 3}}),
            "cannot annotate a.c:1:3: there is no such place");
}

} // namespace
} // namespace looplift
