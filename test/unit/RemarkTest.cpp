#include "looplift/IR/Remark.h"
#include "gtest/gtest.h"

namespace looplift {
namespace {

TEST(Remark, HasTheKindOfItsFirstCallee) {
  const Remark Said =
      "it calls " + quoteCallee("log") + ", which calls " + quoteCallee("puts");
  EXPECT_EQ(Said.text(), "it calls 'log', which calls 'puts'");
  EXPECT_EQ(Said.kind(), "it calls 'log'");
}

TEST(Remark, LeavesOnlyItsArgumentsOutOfItsKind) {
  EXPECT_EQ(("it uses " + quote("a['x']") + " in a 'while' loop").kind(),
            "it uses '...' in a 'while' loop");
}

TEST(Remark, ReplacesAnArgumentAndNoWord) {
  Remark Said = "'sum' is not " + quote("sum");
  EXPECT_FALSE(Said.replace("is", "was"));
  EXPECT_TRUE(Said.replace("sum", "its result"));
  EXPECT_EQ(Said.text(), "'sum' is not its result");
}

} // namespace
} // namespace looplift
