#include "Snippet.h"
#include <limits>

namespace looplift {
namespace {

using Exprs = Symbols;

TEST_F(Exprs, EqualPolynomialsAreEqual) {
  EXPECT_EQ(N + M, M + N);
  EXPECT_EQ((N + 1) * (N - 1), N * N - 1);
  EXPECT_EQ((N + 3 - N).constant(), 3);
  EXPECT_EQ((N + 3).constant(), std::nullopt);
  EXPECT_EQ((N * M - 4).constantTerm(), -4);
  EXPECT_NE(N, M);
}

TEST_F(Exprs, AreSimplerAsFormulas) {
  EXPECT_EQ(toFormula(N * M * 8 - N + 3), "8 * n * m - n + 3");
  EXPECT_EQ(toFormula(minimum(N, M + 1)), "min(n, m + 1)");
  EXPECT_EQ(toFormula(atLeast(N, maximum(Expr(3) - N, N + 3) - 3)), "n >= 0");
  EXPECT_EQ(toFormula(atLeast(minimum(N, M), 2)), "n >= 2 && m >= 2");
}

TEST_F(Exprs, OverflowIsUnknown) {
  const Expr Largest = std::numeric_limits<int64_t>::max();
  EXPECT_TRUE((Largest + 1).hasUnknown());
  EXPECT_TRUE((N * Largest * 2).hasUnknown());
  EXPECT_NE(Expr::unknown(), Expr::unknown());
}

TEST_F(Exprs, DivisionRoundsAsItsNameSays) {
  EXPECT_EQ(floorDiv(-7, 2), Expr(-4));
  EXPECT_EQ(truncDiv(-7, 2), Expr(-3));
  EXPECT_EQ(truncRem(-7, 2), Expr(-1));
  EXPECT_EQ(floorDiv(N * 2 + 1, 2), N);
  EXPECT_NE(truncDiv(N * 2 + 1, 2), N);
  EXPECT_EQ(truncDiv(1, 0).constant(), std::nullopt);
}

TEST_F(Exprs, DivideSplitsAFlatSubscript) {
  const auto [Quotient, Remainder] = divide(N * M + M * 2 + 5, M);
  EXPECT_EQ(Quotient, N + 2);
  EXPECT_EQ(Remainder, Expr(5));
}

TEST_F(Exprs, ChoicesFold) {
  EXPECT_EQ(minimum(N, N + 1), N);
  EXPECT_EQ(maximum(N, N + 1), N + 1);
  EXPECT_EQ(select(1, N, M), N);
  EXPECT_EQ(select(below(N, 0), M, M), M);
}

TEST_F(Exprs, ConditionsHaveOneForm) {
  EXPECT_EQ(negation(below(N, M)), atLeast(N, M));
  EXPECT_EQ(negation(negation(equal(N, M))), equal(M, N));
  EXPECT_EQ(both(1, below(N, M)), below(N, M));
  EXPECT_TRUE(both(0, below(N, M)).isFalse());
  EXPECT_TRUE(either(1, below(N, M)).isTrue());
  EXPECT_TRUE(below(N, N + 1).isTrue());
}

TEST_F(Exprs, RequireAddsEachConjunctOnce) {
  std::vector<Expr> Conditions{below(0, N)};
  require(Conditions, both(below(0, N), below(0, M)));
  require(Conditions, 1);
  EXPECT_EQ(Conditions, (std::vector{below(0, N), below(0, M)}));
}

TEST_F(Exprs, SubstitutionSimplifiesAtEveryDepth) {
  const Symbol &S = *N.atom()->Sym;
  EXPECT_EQ((minimum(N, 4) * M).substitute(S, 9), M * 4);
  EXPECT_TRUE(minimum(N, 4).mentions(S));
  EXPECT_FALSE(M.mentions(S));
}

TEST_F(Exprs, AssumptionsCanBeDropped) {
  EXPECT_EQ(provided(N, 1), N);
  EXPECT_NE(provided(N, below(0, M)), N);
  EXPECT_EQ(withoutAssumptions(provided(N, below(0, M)) + 1), N + 1);
}

TEST_F(Exprs, PrintAsAPersonWould) {
  EXPECT_EQ(toC(N - 1), "n - 1");
  EXPECT_EQ(toC(atLeast(N, 1)), "n > 0");
  EXPECT_EQ(toC(atMost(N, 64)), "n <= 64");
  EXPECT_EQ(toC(below(N, M)), "m > n");
  EXPECT_EQ(toC(truncDiv(N - 1, 2)), "(n - 1) / 2");
  EXPECT_EQ(toC(minimum(N, M)), "(n < m ? n : m)");
}

TEST_F(Exprs, PrintWithoutWrappingOrTrapping) {
  EXPECT_EQ(toC(N + 1), "n + 1L");
  EXPECT_EQ(toC(N * M), "(long)n * m");
  EXPECT_EQ(toC(N * 2), "2L * n");
  EXPECT_EQ(toC(declare("u", 32, false) - 1), "(long)u - 1");
  EXPECT_EQ(toC(declare("wide", 64) + 1), "wide + 1");
  EXPECT_EQ(toC(truncDiv(N, M)), "(m != 0 ? n / m : 0)");
}

} // namespace
} // namespace looplift
