#include "looplift/Support/OutputComparison.h"
#include "gtest/gtest.h"

namespace looplift {
namespace {

bool same(llvm::StringRef Want, llvm::StringRef Got,
          const ComparisonRules &Rules = {}) {
  return !compareOutputs(Want, Got, Rules).First;
}

ComparisonRules tolerating(double Relative, double Absolute = 0) {
  return {Relative, Absolute, /*AllowLastDigit=*/false, {}, {}};
}

TEST(BinaryComparison, AllowsRoundingInRealsAlone) {
  auto File = [](int Count, float Narrow, double Wide) {
    auto Bytes = [](auto Value) {
      return std::string(reinterpret_cast<const char *>(&Value), sizeof Value);
    };
    return "odd" + Bytes(Count) + Bytes(0) + Bytes(Narrow) + Bytes(Narrow) +
           Bytes(Narrow) + Bytes(Wide);
  };
  const std::string Want = File(5, 0.1F, 0.3);
  EXPECT_EQ(compareBinary(Want, Want, tolerating(0, 0)), std::nullopt);
  EXPECT_EQ(compareBinary(Want, File(5, 0.10000001F, 0.3 + 1e-12), {}),
            std::nullopt);
  EXPECT_EQ(compareBinary(Want, File(6, 0.1F, 0.3), {}), 3U);
  EXPECT_NE(compareBinary(Want, File(5, 0.11F, 0.3), {}), std::nullopt);
  EXPECT_NE(compareBinary(Want, File(5, 0.1F, 0.31), {}), std::nullopt);
  EXPECT_EQ(compareBinary(Want, Want + "more", {}), Want.size());
}

TEST(OutputComparison, WhiteSpaceOnlySeparates) {
  EXPECT_TRUE(same("a  b\r\n", "a b"));
  EXPECT_TRUE(same("x= 0.000", "x=-0.000"));
  EXPECT_FALSE(same("a b", "ab"));
  EXPECT_FALSE(same("1 2", "12"));
}

TEST(OutputComparison, FindsNumbersInsideWords) {
  EXPECT_TRUE(same("x=1.50000001,(2e+00)ms", "x=1.50000002,(2.0000001)ms"));
  EXPECT_TRUE(same("is 1.00000001.", "is 1.00000002."));
  EXPECT_FALSE(same("x=1.5,", "y=1.5,"));
  EXPECT_FALSE(same("x=1.5", "x=-1.5"));
}

TEST(OutputComparison, AppliesBothTolerances) {
  EXPECT_TRUE(same("100.0", "100.9", tolerating(0.01)));
  EXPECT_FALSE(same("100.0", "101.1", tolerating(0.01)));
  EXPECT_FALSE(same("1e-20", "2e-20"));
  EXPECT_TRUE(same("1e-20", "-2e-20", tolerating(0, 1e-15)));
  EXPECT_TRUE(same("0x1.0000000000001p+1", "0x1p+1"));
}

TEST(OutputComparison, IntegersAndChecksumsAreExact) {
  ComparisonRules Loose = tolerating(0.5, 10);
  EXPECT_FALSE(same("1000000000", "1000000001", Loose));
  EXPECT_FALSE(same("123456789012345678901234567890",
                    "123456789012345678901234567891", Loose));
  EXPECT_FALSE(same("12345678e1", "12345679e1", Loose));
  EXPECT_FALSE(same("0x10000000", "0x10000001", Loose));
  EXPECT_TRUE(same("0", "-0"));
  EXPECT_TRUE(same("2", "2.0000000001"));
}

TEST(OutputComparison, NanAndInfinityMatchOnlyThemselves) {
  EXPECT_TRUE(same("nan", "-nan"));
  EXPECT_TRUE(same("inf", "INFINITY"));
  EXPECT_FALSE(same("inf", "-inf"));
  EXPECT_FALSE(same("inf", "1e+308", tolerating(2)));
  EXPECT_FALSE(same("1.0", "nan", tolerating(2)));
  EXPECT_FALSE(same("info", "INFO"));
}

TEST(OutputComparison, AllowsTheLastDigitToFlip) {
  EXPECT_TRUE(same("0.1234", "0.1235"));
  EXPECT_TRUE(same("9.999e-05", "1.000e-04"));
  EXPECT_TRUE(same("1.5", "1.50001"));
  EXPECT_FALSE(same("0.1234", "0.1236"));
  EXPECT_FALSE(same("0.5", "0.6"));
  EXPECT_FALSE(same("0.000001", "0.000002"));
  EXPECT_FALSE(same("0.1234", "0.1235", tolerating(1e-6)));
}

TEST(OutputComparison, LocatesADifferenceAmongIgnoredLines) {
  ComparisonRules Rules;
  Rules.IgnoredLines = {"^time", "s$"};
  OutputVerdict Result =
      compareOutputs("time 1\na 1.0\n", "time 2\n3 s\na 4.0\n", Rules);
  ASSERT_TRUE(Result.First);
  EXPECT_EQ(Result.First->Want.LineNumber, 2U);
  EXPECT_EQ(Result.First->Got.LineNumber, 3U);
  EXPECT_EQ(Result.First->Got.Value.str(), "4.0");
  EXPECT_EQ(Result.First->Got.Line.str(), "a 4.0");
  EXPECT_EQ(Result.First->AbsoluteError, 3.0);
  EXPECT_EQ(Result.First->RelativeError, 0.75);
}

TEST(OutputComparison, NoticesMissingAndBinaryOutput) {
  EXPECT_FALSE(same("a b", "a"));
  EXPECT_FALSE(same("", "0"));
  EXPECT_FALSE(same({"\0\xff\1", 3}, {"\0\xff\2", 3}));
}

TEST(OutputComparison, CountsWhatItCompared) {
  OutputVerdict Result = compareOutputs("a 1.00000001 2", "a 1.00000002 2", {});
  EXPECT_EQ(Result.Compared, 3U);
  EXPECT_EQ(Result.Rounded, 1U);
  EXPECT_EQ(compareOutputs(" \n", "", {}).Compared, 0U);
}

} // namespace
} // namespace looplift
