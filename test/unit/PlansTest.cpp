#include "Snippet.h"
#include "looplift/Data/DataPlan.h"

namespace looplift {
namespace {

using Device = Target::Kind;

const std::string Rows = "for (int i = 0; i < 100; i++) ";
const std::string Columns = "for (int j = 0; j < 100; j++) ";
const std::string Steps = "for (int t = 0; t < n; t++) ";

/// Each kernel's counters in order, with those that are shared out in brackets.
std::string shapes(const std::string &Code, Device For = Device::Portable) {
  Snippet In(Code);
  return listed(selectKernels(In.R, {}, In.S, {{For}}).Kernels,
                [](const Kernel &K) {
                  std::string Text;
                  for (const Stmt *L : K.Shape.Order)
                    Text += L->counting()->Counter->Var->Name;
                  return "[" + Text.insert(K.Shape.Collapse, "]") +
                         (K.Shape.Simd ? " simd" : "");
                });
}

/// What \p Describe says of each data region.
std::string
residencies(const std::string &Code,
            llvm::function_ref<std::string(const DataRegion &)> Describe) {
  Snippet In(Code);
  const Schedule Kernels = selectKernels(In.R, {}, In.S, {});
  const DataPlan Data = planData(In.File, In.R, Kernels, In.S);
  EXPECT_TRUE(Data.Refused.empty()) << Code;
  return llvm::join(llvm::map_range(Data.DataRegions, Describe), "; ");
}

std::string sections(const std::string &Code) {
  return residencies(Code, [](const DataRegion &R) {
    return listed(R.Sections, [](const Section &Part) {
      return Part.Array->Name + (Part.CopiesIn ? " in" : "") +
             (Part.CopiesOut ? " out" : "");
    });
  });
}

std::string guards(const std::string &Code) {
  return residencies(Code, [](const DataRegion &R) {
    std::string Text = listed(R.Guard, [](const Expr &E) { return toC(E); });
    for (const NoAliasCheck &Pair : R.NoAliasChecks)
      Text += " apart(" + Pair.A->Name + ", " + Pair.B->Name + ")";
    return Text;
  });
}

/// The transfers around \p Host, in a time loop whose kernel does `a += b`.
std::string transfers(const std::string &Host) {
  return residencies(Steps + "{" + Rows + "a[i] += b[i];" + Host + "}",
                     [](const DataRegion &R) {
                       std::vector<Transfer> All;
                       for (const HostStep &Step : R.Steps) {
                         llvm::append_range(All, Step.Before);
                         llvm::append_range(All, Step.After);
                       }
                       return listed(All, [](const Transfer &T) {
                         constexpr std::array Names{"fetch", "store", "leave",
                                                    "suspend", "resume"};
                         std::string Text = Names.at(static_cast<size_t>(T.Is));
                         if (T.Array)
                           Text += " " + T.Array->Name;
                         if (T.Range)
                           Text += "[" + toC(T.Range->Touched.First) + ":" +
                                   toC(T.Range->Touched.length()) + "]";
                         return Text;
                       });
                     });
}

TEST(Kernels, CoverTheOutermostParallelLoops) {
  EXPECT_EQ(shapes(Rows + Columns + "g[i][j] = 0;"), "[ij]");
  EXPECT_EQ(shapes(Steps + Rows + "a[i] = a[i] * a[i];"), "[i]");
  EXPECT_EQ(shapes(Rows + "a[i] = 0;" + Columns + "b[j] = 0;"), "[i], [j]");
  EXPECT_EQ(shapes(Rows + "a[i] = a[0] + 1;"), "");
}

TEST(Kernels, CollapseOnlyPerfectRectangularParallelNests) {
  EXPECT_EQ(shapes(Rows + "{ a[i] = 0;" + Columns + "g[i][j] = 0; }"), "[i]");
  EXPECT_EQ(shapes(Rows + "for (int j = 0; j < i; j++) g[i][j] = 0;"), "[i]");
  EXPECT_EQ(shapes(Rows + Columns + "g[i][j] = g[i][0] + 1;"), "[i]");
  EXPECT_EQ(shapes(Rows + Columns + "a[i] += g[i][j];"), "[i]");
}

TEST(Kernels, TunedTargetsPutTheUnitStrideLast) {
  const std::string ByColumns = Columns + Rows + "g[i][j] = 0;";
  EXPECT_EQ(shapes(ByColumns), "[ji]");
  EXPECT_EQ(shapes(ByColumns, Device::Nvidia), "[ij]");
  EXPECT_EQ(shapes(ByColumns, Device::Amd), "[ij]");
  EXPECT_EQ(shapes(ByColumns, Device::Cpu), "[i]j simd");
}

TEST(Kernels, ARefusedLoopGivesWayToTheOneInside) {
  Snippet In(Rows + Columns + "g[i][j] = 0;");
  const Schedule Plan = selectKernels(In.R, {{&In.loop(), {"no"}}}, In.S, {});
  ASSERT_EQ(Plan.Kernels.size(), 1U);
  EXPECT_EQ(&Plan.Kernels[0].loop(), &In.loop(1));
  EXPECT_EQ(Plan.Verdicts.at(0).Is, LoopVerdict::Kind::Launches);
}

TEST(Kernels, FinalCounters) {
  auto Final = [](const std::string &Header) {
    return toC(finalCounter(*Snippet(Header + ";").loop().counting()));
  };
  EXPECT_EQ(Final("for (k = 0; k < 10; k += 4)"), "12");
  EXPECT_EQ(Final("for (k = 9; k >= 0; k--)"), "-1");
  EXPECT_EQ(Final("for (k = 5; k < 2; k++)"), "5");
}

TEST(Data, Directions) {
  EXPECT_EQ(sections(Rows + "a[i] = b[i];"), "a out, b in");
  EXPECT_EQ(sections(Rows + "a[i] += 1;"), "a in out");
  EXPECT_EQ(sections(Rows + "a[i] = 0;" + Rows + "b[i] = a[i];"),
            "a out, b out");
  EXPECT_EQ(sections(Rows + "{ w[0] = i; a[i] = w[0]; }"), "a out");
}

TEST(Data, SwappedPointersBothMove) {
  EXPECT_EQ(sections(Steps + "{" + Rows +
                     "p[i] = q[i]; double *old = p; p = q; q = old; }"),
            "p in out, q in out");
}

TEST(Data, AResidencyEndsWhereAPointerIsLost) {
  EXPECT_EQ(sections(Rows + "p[i] += 1; p = (double *)f;" + Rows + "p[i] = 0;"),
            "p in out; p out");
}

TEST(Data, Guards) {
  EXPECT_EQ(guards(Rows + "a[i] = b[i];"), "");
  EXPECT_EQ(guards(ForI + "p[i] = 0;"), "n > 0");
  EXPECT_EQ(guards(ForI + "p[i] = q[i + 1];"), "n > 0 apart(q, p)");
}

TEST(Data, TheHostBorrowsWhatItTouches) {
  EXPECT_EQ(transfers("x += a[5];"), "fetch a[5:1]");
  EXPECT_EQ(transfers("x += b[5];"), "");
  EXPECT_EQ(transfers("a[5] = 0;"), "store a[5:1]");
  EXPECT_EQ(transfers("a[5] *= 2;"), "fetch a[5:1], store a[5:1]");
  EXPECT_EQ(transfers("b[5] *= 2;"), "store b[5:1]");
}

TEST(Data, LeavingAndUnknownCallsUnmap) {
  EXPECT_EQ(transfers("if (t == m) return;"), "leave");
  EXPECT_EQ(transfers("if (t == m) break;"), "");
  EXPECT_EQ(transfers("unknown();"), "suspend, resume");
}

} // namespace
} // namespace looplift
