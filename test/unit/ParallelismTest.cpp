#include "looplift/Analysis/Parallelism.h"
#include "Snippet.h"

namespace looplift {
namespace {

LoopFacts analyze(Snippet &In, const AnalysisOptions &Options = {}) {
  Liveness Live(In.R, In.S);
  return analyzeLoop(In.loop(), nullptr, Live, In.S, Options);
}

/// The verdict on the first loop, with all that it takes to run it in parallel.
std::string verdict(const std::string &Code, const std::string &After = "",
                    const AnalysisOptions &Options = {}) {
  Snippet In(Code, After);
  const LoopFacts Facts = analyze(In, Options);
  if (Facts.Blocker)
    return Facts.IsDisproved ? "dependent" : "unproved";
  std::string Text = "parallel";
  if (!Facts.Requires.empty())
    Text += " if " + listed(Facts.Requires, toC);
  for (const Variable *V : Facts.Private)
    Text += " private(" + V->Name + ")";
  for (const LastValue &Last : Facts.LastPrivate)
    Text += " last(" + Last.Var->Name + ")";
  for (const Reduction &Sum : Facts.Reductions)
    Text += " " + spelling(Sum.Op).str() + "(" + Sum.Text + ")";
  for (const Variable *V : Facts.Inspected)
    Text += " inspected(" + V->Name + ")";
  return Text;
}

/// What the overlap of each pair of arrays must be tested for.
std::string aliases(const std::string &Body) {
  Snippet In(ForI + Body);
  const LoopFacts Facts = analyze(In);
  EXPECT_FALSE(Facts.Blocker) << Body;
  return listed(Facts.Aliases, [](const AliasPair &Pair) {
    return Pair.Written->Name +
           (Pair.MayBeSame.isTrue() ? " same as or apart from "
                                    : " apart from ") +
           Pair.Other->Name;
  });
}

bool isLiveAfterLoop(const std::string &Rest, const std::string &After = "") {
  Snippet In(ForI + "x = a[i];" + Rest, After);
  return Liveness(In.R, In.S).isLive(In.variable("x"), In.loop());
}

TEST(Dependences, Offsets) {
  EXPECT_EQ(verdict(ForI + "a[i] = a[i] + b[i + 1];"), "parallel");
  EXPECT_EQ(verdict(ForI + "a[i + 1] = a[i];"), "dependent");
  EXPECT_EQ(verdict(ForI + "a[i] = a[i + 1];"), "dependent");
  EXPECT_EQ(verdict(ForI + "a[i / 2] = i;"), "dependent");
}

TEST(Dependences, RespectBounds) {
  EXPECT_EQ(verdict(ForI + "p[i] = p[i + n];"), "parallel");
  EXPECT_EQ(verdict("for (int i = 0; i < 50; i++) a[i] = a[99 - i];"),
            "parallel");
  EXPECT_EQ(verdict("for (int i = 0; i < 51; i++) a[i] = a[99 - i];"),
            "dependent");
}

TEST(Dependences, StridesAndParity) {
  EXPECT_EQ(verdict(ForI + "a[2 * i] = a[2 * i + 1];"), "parallel");
  EXPECT_EQ(verdict("for (int i = 1; i < n; i += 2) a[i] = a[i - 1];"),
            "parallel");
  EXPECT_EQ(verdict("for (int i = 2; i < n; i += 2) a[i] = a[i - 2];"),
            "dependent");
  EXPECT_EQ(verdict(ForI + "if (i % 2) a[i] = a[i - 1];"), "parallel");
  EXPECT_EQ(verdict(ForI + "if (i & 1) a[i] = a[i + 1];"), "parallel");
}

TEST(Dependences, Guards) {
  EXPECT_EQ(verdict(ForI + "if (i > 0) a[i] = a[0];"), "parallel");
  EXPECT_EQ(verdict(ForI + "{ if (i == 0) continue; a[i] = a[0]; }"),
            "parallel");
  EXPECT_EQ(verdict(ForI + "a[i] = a[0] + 1;"), "dependent");
  EXPECT_EQ(verdict(ForI + "if (b[i] > 0) a[i + 1] = a[i];"), "unproved");
}

TEST(Dependences, SubscriptsInLocals) {
  EXPECT_EQ(verdict(ForI + "{ int e = 2 * i, o = e + 1; a[e] = a[o]; }"),
            "parallel");
  EXPECT_EQ(verdict(ForI + "{ int next = i + 1; a[next] = a[i]; }"),
            "dependent");
  EXPECT_EQ(verdict(ForI + "a[v[i]] = i;"), "parallel inspected(a)");
  EXPECT_EQ(verdict(ForI + "a[(int)b[i]] = i;"), "unproved");
}

TEST(Dependences, RunTimeStrides) {
  EXPECT_EQ(verdict(ForI + ForJ + "p[i * m + j] += 1;"), "parallel");
  EXPECT_EQ(verdict(ForI + ForJ + "p[i * k + j] += 1;"),
            "parallel if m <= 0 || n <= 0 || k >= m");
  EXPECT_NE(verdict(ForI + ForJ + "p[(i + 1) * m + j] = p[i * m + j];"),
            "parallel");
}

TEST(Dependences, AStarvedSolverProvesNothing) {
  Snippet In(ForI + "a[2 * i] = a[2 * i + 1];");
  Solver Starved(1);
  Liveness Live(In.R, Starved);
  const LoopFacts Facts = analyzeLoop(In.loop(), nullptr, Live, Starved, {});
  ASSERT_TRUE(Facts.Blocker);
  EXPECT_EQ(Facts.Blocker->Message, "its analysis exceeds the limit on effort");
  EXPECT_FALSE(Facts.IsDisproved);
}

TEST(Aliases, NeedATest) {
  EXPECT_EQ(aliases("p[i] = q[i];"), "p same as or apart from q");
  EXPECT_EQ(aliases("p[i] = q[i + 1];"), "p apart from q");
  EXPECT_EQ(aliases("a[i] = p[i];"), "a same as or apart from p");
  // One buffer may hold both types, and sections are copied as bytes.
  EXPECT_EQ(aliases("p[i] = f[i + 1];"), "p apart from f");
}

TEST(Aliases, NeedNoTest) {
  EXPECT_EQ(aliases("a[i] = b[i + 1];"), "");
  EXPECT_EQ(aliases("r[i] = q[i + 1];"), "");
  EXPECT_EQ(aliases("x += p[i] * q[i];"), "");
}

TEST(Privates, Scalars) {
  EXPECT_EQ(verdict(ForI + "{ x = a[i]; b[i] = x; }"), "parallel private(x)");
  EXPECT_EQ(verdict(ForI + "{ if (v[i]) x = 1; else x = 2; b[i] = x; }"),
            "parallel private(x)");
  EXPECT_EQ(verdict(ForI + "{ if (v[i]) x = 1; b[i] = x; }"), "unproved");
  EXPECT_EQ(verdict(ForI + "{ b[i] = x; x = a[i]; }"), "dependent");
}

TEST(Privates, Arrays) {
  EXPECT_EQ(verdict(ForI + "{ w[0] = i; w[1] = 1; a[i] = w[0] + w[1]; }"),
            "parallel private(w)");
  EXPECT_EQ(verdict(ForI + "{ w[0] = w[1]; w[1] = i; a[i] = w[0]; }"),
            "dependent");
}

TEST(Privates, ReadAfterTheLoop) {
  EXPECT_EQ(verdict(ForI + "x = a[i];", "*p = x;"), "parallel last(x)");
  EXPECT_EQ(verdict(ForI + "if (v[i]) x = a[i];", "*p = x;"), "unproved");
  EXPECT_EQ(verdict(ForI + "if (v[i]) x = a[i];"), "parallel private(x)");
}

TEST(Liveness, InTheRegion) {
  EXPECT_FALSE(isLiveAfterLoop(""));
  EXPECT_TRUE(isLiveAfterLoop("b[0] = x;"));
  EXPECT_FALSE(isLiveAfterLoop("x = 0; b[0] = x;"));
  EXPECT_TRUE(isLiveAfterLoop("if (v[0]) x = 0; b[0] = x;"));
}

TEST(Liveness, AfterTheRegion) {
  EXPECT_TRUE(isLiveAfterLoop("", "*p = x;"));
  EXPECT_FALSE(isLiveAfterLoop("", "x = 0; *p = x;"));
  EXPECT_FALSE(isLiveAfterLoop("x = 0;", "*p = x;"));
  EXPECT_TRUE(isLiveAfterLoop("", "p = &x;"));
}

/// The verdict on a loop with \p Body, whose accumulators are all read later.
std::string reduces(const std::string &Body, bool StrictFP = false) {
  return verdict(ForI + Body, "*p = x + y + k;", {StrictFP});
}

TEST(Reductions, Arithmetic) {
  EXPECT_EQ(reduces("x += a[i];"), "parallel +(x)");
  EXPECT_EQ(reduces("x = b[i] + x - a[i];"), "parallel +(x)");
  EXPECT_EQ(reduces("if (a[i] > 0) k++;"), "parallel +(k)");
  EXPECT_EQ(reduces("{ x *= a[i]; k ^= v[i]; }"), "parallel *(x) ^(k)");
  EXPECT_EQ(reduces("b[0] += a[i];"), "parallel +(b[0])");
}

TEST(Reductions, Extremes) {
  EXPECT_EQ(reduces("if (a[i] > x) x = a[i];"), "parallel max(x)");
  EXPECT_EQ(reduces("if (x > a[i]) x = a[i];"), "parallel min(x)");
  EXPECT_EQ(reduces("x = x < a[i] ? x : a[i];"), "parallel min(x)");
  EXPECT_EQ(reduces("x = __builtin_fmax(a[i], x);"), "parallel max(x)");
}

TEST(Reductions, Flags) {
  EXPECT_EQ(reduces("k = k && v[i];"), "parallel &&(k)");
  EXPECT_EQ(reduces("if (v[i]) k = 1;"), "parallel ||(k)");
}

TEST(Reductions, LookAlikes) {
  EXPECT_EQ(reduces("x = a[i] - x;"), "dependent");
  EXPECT_EQ(reduces("{ x += a[i]; b[i] = x; }"), "dependent");
  EXPECT_EQ(reduces("{ x += a[i]; x *= b[i]; }"), "dependent");
  EXPECT_EQ(reduces("k += a[i];"), "dependent");
  EXPECT_EQ(reduces("if (a[i] > x) x = b[i];"), "unproved");
}

TEST(Reductions, StrictFPStopsOnlyWhatRounds) {
  EXPECT_EQ(reduces("x += a[i];", true), "unproved");
  EXPECT_EQ(reduces("k += v[i];", true), "parallel +(k)");
  EXPECT_EQ(reduces("if (a[i] > x) x = a[i];", true), "parallel max(x)");
}

} // namespace
} // namespace looplift
