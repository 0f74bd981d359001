#include "looplift/Analysis/Footprint.h"
#include "Snippet.h"

namespace looplift {
namespace {

std::string footprint(const std::string &Code, const std::string &Array = "p") {
  Snippet In(Code);
  const std::optional<Footprint> Found =
      RunAnalysis(In.S, *In.R.Body)
          .footprint(In.accesses(Array), In.variable(Array).Bounds);
  if (!Found)
    return "unknown";
  return listed(Found->Pieces, [](const Piece &P) {
    return toC(P.Touched.First) + " to " + toC(P.Touched.Last) +
           (P.When.isTrue() ? "" : " if " + toC(P.When));
  });
}

/// Whether \p Code fills all that it touches of `a` before it reads any.
bool overwrites(const std::string &Code) {
  Snippet In(Code);
  const Variable &Array = In.variable("a");
  RunAnalysis Run(In.S, *In.R.Body);
  return Run.overwrites(Array,
                        Run.footprint(In.accesses("a"), Array.Bounds).value(),
                        [](const Stmt &) { return false; });
}

TEST(Footprints, FollowTheSubscripts) {
  EXPECT_EQ(footprint(ForI + "p[i] = 0;"), "0 to n - 1 if n > 0");
  EXPECT_EQ(footprint(ForI + "x += p[i - 1] + p[i + 1];"), "-1 to n if n > 0");
  EXPECT_EQ(footprint(ForI + "p[n - i] = 0;"), "1 to n if n > 0");
  EXPECT_EQ(footprint("p[3] = p[7];"), "3 to 7");
}

TEST(Footprints, EndAtTheLastIteration) {
  EXPECT_EQ(footprint("for (int i = 1; i < 10; i += 4) p[i] = 0;"), "1 to 9");
  EXPECT_EQ(footprint("for (int i = 1; i < 9; i += 4) p[i] = 0;"), "1 to 5");
  EXPECT_EQ(footprint("for (int i = 9; i > 1; i -= 4) p[i] = 0;"), "5 to 9");
  EXPECT_EQ(footprint("for (int i = 0; i < 0; i++) p[i] = 0;"), "");
}

TEST(Footprints, RespectGuards) {
  EXPECT_EQ(footprint(ForI + "if (i > 0) p[i - 1] = 0;"),
            "0 to n - 2 if n >= 2");
  EXPECT_EQ(footprint("if (k > 0) p[0] = 0;"), "0 to 0 if k > 0");
}

TEST(Footprints, FlatArrays) {
  EXPECT_EQ(footprint(ForI + "for (int j = 0; j < n; j++) p[i * n + j] = 0;"),
            "0 to (long)n * n - 1 if n > 0");
}

TEST(Footprints, IndirectionNeedsDeclaredBounds) {
  EXPECT_EQ(footprint(ForI + "p[v[i]] = 0;"), "unknown");
  EXPECT_EQ(footprint(ForI + "a[v[i]] = 0;", "a"), "0 to 99");
}

TEST(Footprints, Overwriting) {
  EXPECT_TRUE(overwrites(ForI + "a[i] = 0;"));
  EXPECT_TRUE(overwrites(ForI + "{ a[2 * i] = 0; a[2 * i + 1] = a[2 * i]; }"));
  EXPECT_FALSE(overwrites(ForI + "a[i] += 1;"));
  EXPECT_FALSE(overwrites(ForI + "a[2 * i] = 0;"));
  EXPECT_FALSE(overwrites(ForI + "if (v[i]) a[i] = 0;"));
  EXPECT_FALSE(overwrites(ForI + "a[i] = 0; x = a[n];"));
}

using Pieces = Symbols;

TEST_F(Pieces, MergeOnlyWhereNothingIsLost) {
  Solver S;
  Footprint F;
  F.add({below(0, N), {0, N - 1}}, S);
  F.add({below(0, N), {1, N}}, S);
  ASSERT_EQ(F.Pieces.size(), 1U);
  EXPECT_EQ(F.Pieces[0].Touched, (Interval{0, N}));
  F.add({below(0, M), {0, M}}, S);
  EXPECT_EQ(F.Pieces.size(), 2U);
}

TEST_F(Pieces, CoverOnlyWhereTheirConditionHolds) {
  Solver S;
  const Footprint Outer{{{below(0, N), {0, N}}}, {}};
  EXPECT_TRUE(Outer.covers({{{below(1, N), {1, N - 1}}}, {}}, S));
  EXPECT_FALSE(Outer.covers({{{below(1, N), {1, N + 1}}}, {}}, S));
  EXPECT_FALSE(Outer.covers({{{1, {0, 0}}}, {}}, S));
  EXPECT_TRUE(Outer.covers({{{1, {0, 0}}}, {}}, S, below(0, N)));
}

} // namespace
} // namespace looplift
