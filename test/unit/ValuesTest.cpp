#include "Snippet.h"

namespace looplift {
namespace {

/// The subscript of the first access to `a`.
std::string subscript(const std::string &Code) {
  const Snippet In(Code);
  const Expr E = In.accesses("a").at(0)->as<Access>()->At.Subscripts.at(0);
  const bool IsLost = E.hasUnknown() || E.anySymbol([](const Symbol &S) {
    return S.DefinedAt && !S.isCounter();
  });
  return IsLost ? "unknown" : toC(E);
}

/// How the loop with \p Header counts, or why it does not.
std::string count(const std::string &Header, const std::string &Body = ";") {
  const Snippet In(Header + Body);
  if (!In.loop().loop().WhyUncounted.empty())
    return In.loop().loop().WhyUncounted.text();
  const InductionInfo &C = *In.loop().counting();
  return toC(C.Start) + (C.Downward ? " down to " : " to ") + toC(C.Limit) +
         " by " + toC(C.Stride);
}

TEST(Values, LookThroughLocals) {
  EXPECT_EQ(subscript(ForI + "{ int left = i - 1; a[left] = 0; }"), "i - 1");
  EXPECT_EQ(subscript("k = 3; k *= 2; k++; a[k] = 0;"), "7");
  EXPECT_EQ(subscript("k = n; m = k; k = 0; a[m + k] = 0;"), "n");
}

TEST(Values, LookThroughPointers) {
  EXPECT_EQ(subscript(ForI + "*(a + i - 2) = 0;"), "i - 2");
  EXPECT_EQ(subscript(ForI + "{ double *at = &a[i]; at[-1] = 0; }"), "i - 1");
}

TEST(Values, BranchesJoin) {
  EXPECT_EQ(subscript("if (n > 0) k = 1; else k = 2; a[k] = 0;"),
            "(n > 0 ? 1 : 2)");
  EXPECT_EQ(subscript("if (b[0] > 0) k = 1; else k = 1; a[k] = 0;"), "1");
}

TEST(Values, ALoopForgetsWhatItChanges) {
  EXPECT_EQ(subscript("k = 0;" + ForI + "{ a[k] = 0; k = v[i]; }"), "unknown");
  EXPECT_EQ(subscript("k = 5;" + ForI + "a[k] = 0;"), "5");
  EXPECT_EQ(subscript(ForI + "a[v[i]] = 0;"), "unknown");
}

TEST(Values, NarrowingIsNotIgnored) {
  EXPECT_EQ(subscript("for (int i = 0; i < 99; i++) a[(unsigned char)i] = 0;"),
            "i");
  EXPECT_EQ(subscript("for (int i = 0; i < 300; i++) a[(unsigned char)i] = 0;"),
            "unknown");
}

TEST(InductionInfo, Bounds) {
  EXPECT_EQ(count(ForI), "0 to n - 1 by 1");
  EXPECT_EQ(count("for (k = 1; k <= n; ++k)"), "1 to n by 1");
  EXPECT_EQ(count("for (k = 0; n > k; k = k + 1)"), "0 to n - 1 by 1");
  EXPECT_EQ(count("for (k = 0; k != n; k++)"), "0 to n - 1 by 1");
  EXPECT_EQ(count("for (k = 0; 2 * k < 9; k++)"), "0 to 4 by 1");
  EXPECT_EQ(count("for (k = 0; k <= n && k <= m; k++)"),
            "0 to (n < m ? n : m) by 1");
}

TEST(InductionInfo, Steps) {
  EXPECT_EQ(count("for (k = 0; k < n; k += 3)"), "0 to n - 1 by 3");
  EXPECT_EQ(count("for (k = 0; k < n; k += m)"), "0 to n - 1 by m");
  EXPECT_EQ(count("for (k = n; k > 0; k -= 2)"), "n down to 1 by 2");
  EXPECT_EQ(count("for (u = 9; u > 0; u--)"), "9 down to 1 by 1");
}

TEST(InductionInfo, Failures) {
  EXPECT_EQ(count("for (k = 1; k < n; k *= 2)"),
            "its counter 'k' does not move by a fixed step");
  EXPECT_EQ(count(ForI, "i += v[i];"),
            "its counter 'i' may change in the body");
  EXPECT_EQ(count(ForI, "n--;"), "its test is not a fixed bound on 'i'");
  EXPECT_EQ(count("for (u = 9; u >= 0; u--)"),
            "its counter or its bounds may wrap around");
}

} // namespace
} // namespace looplift
