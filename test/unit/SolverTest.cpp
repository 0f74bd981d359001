#include "Snippet.h"

namespace looplift {
namespace {

class Proofs : public Symbols {
protected:
  Solver S;
};

TEST_F(Proofs, Linear) {
  EXPECT_TRUE(S.implies(both(below(0, N), below(N, M)), below(1, M)));
  EXPECT_FALSE(S.implies(both(below(0, N), below(N, M)), below(2, M)));
  EXPECT_TRUE(S.implies(1, atMost(minimum(N, M), maximum(N, M))));
}

TEST_F(Proofs, Parity) {
  EXPECT_TRUE(S.implies(equal(N, M * 2), equal(truncRem(N, 2), 0)));
  EXPECT_FALSE(S.implies(1, atLeast(truncRem(N, 2), 0)));
}

TEST_F(Proofs, UseTheRangesOfTypes) {
  EXPECT_TRUE(S.implies(1, below(declare("byte", 8, false), 256)));
  EXPECT_FALSE(S.implies(1, atLeast(N, 0)));
}

TEST_F(Proofs, Products) {
  EXPECT_TRUE(S.implies(both(below(0, N), below(0, M)), atLeast(N * M, N)));
  EXPECT_FALSE(S.implies(below(0, N), atLeast(N * M, N)));
}

TEST_F(Proofs, SimplifyKeepsWhatIsOpen) {
  EXPECT_EQ(S.simplify(below(0, N), below(5, N)), Expr(1));
  EXPECT_EQ(S.simplify(below(N, 0), below(5, N)), Expr(0));
  EXPECT_EQ(S.simplify(both(below(0, N), below(0, M)), below(5, N)),
            below(0, M));
  EXPECT_EQ(S.simplify(either(below(0, N), below(3, N)), 1), below(0, N));
}

TEST_F(Proofs, ReduceMakesDecidedChoices) {
  EXPECT_EQ(S.reduce(maximum(N, 0), below(0, N)), N);
  EXPECT_EQ(S.reduce(select(below(N, 0), N, M), below(0, N)), M);
  EXPECT_EQ(S.reduce(floorDiv(N, 2), below(0, N)), truncDiv(N, 2));
  EXPECT_EQ(S.reduce(maximum(N, 0), 1), maximum(N, 0));
}

TEST_F(Proofs, ATinyBudgetProvesNothing) {
  Solver Starved(1);
  const Expr Given = both(below(0, N), below(N, M));
  EXPECT_FALSE(Starved.implies(Given, below(1, M)));
  EXPECT_FALSE(Starved.implies(Given, negation(below(1, M))));
  EXPECT_EQ(Starved.simplify(below(1, M), Given), below(1, M));
}

} // namespace
} // namespace looplift
