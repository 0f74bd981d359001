#include "Snippet.h"
#include "looplift/Data/DataPlan.h"

namespace looplift {
namespace {

const std::string Kernel = ForI + "p[i] += 1;";

/// What \p Host asks of the data manager, after a kernel.
std::string requests(const std::string &Host) {
  Snippet In("void unknown(void), free(void *); " + Kernel + Host);
  const Schedule Kernels = selectKernels(In.R, {}, In.S, {});
  const auto Data =
      std::get<DataPlan>(planDynamicData(In.File, In.R, Kernels, In.S));
  return listed(Data.Kept->Steps, [&](const ManagerStep &Step) {
    if (Step.Pauses != ManagerStep::Pause::None)
      return std::string(
          Step.Pauses == ManagerStep::Pause::All ? "pause" : "pause escaped");
    return listed(Step.HostAccesses, [&](const HostAccess &L) {
      constexpr std::array Uses{"read ", "write ", "overwrite ", "evict ",
                                "forget "};
      std::string Text = Uses.at(static_cast<size_t>(L.Is));
      if (L.Where == HostAccess::Form::Range)
        return Text + L.Var->Name + "[" + toC(L.Range.Touched.First) + ":" +
               toC(L.Range.Touched.length()) + "]";
      return Text +
             (L.Lvalue.empty() ? "all" : In.File.Source.slice(L.Lvalue).str());
    });
  });
}

TEST(DynamicDataPlan, BorrowsSingleElements) {
  EXPECT_EQ(requests("x = p[k];"), "read p[k]");
  EXPECT_EQ(requests("p[k] = x;"), "overwrite p[k]");
  EXPECT_EQ(requests("p[k] += x;"), "write p[k]");
  EXPECT_EQ(requests("x = y;"), "");
}

TEST(DynamicDataPlan, ReadsSubscriptsFirstAndOverwritesLast) {
  EXPECT_EQ(requests("p[0] = q[v[k]];"),
            "read v[k], read q[v[k]], overwrite p[0]");
}

TEST(DynamicDataPlan, BorrowsOneRangeForALoop) {
  EXPECT_EQ(requests(ForJ + "x = x / 2 + p[j + 2];"), "read p[2:m]");
}

TEST(DynamicDataPlan, DividesALoopThatGathers) {
  EXPECT_EQ(requests(ForJ + "x = x / 2 + p[v[j]];"), "read v[j], read p[v[j]]");
}

TEST(DynamicDataPlan, BorrowsAllWhereItCannotTell) {
  EXPECT_EQ(requests("k = x, y = p[k];"), "read all");
  EXPECT_EQ(requests("unknown();"), "pause escaped");
}

TEST(DynamicDataPlan, ForgetsWhatIsFreed) {
  EXPECT_EQ(requests("free(q);"), "forget q");
}

/// What is known of the local array `w`.
std::string lifetime(const std::string &Inside, const std::string &After) {
  const Snippet In("extern double *kept; void unknown(double *); w[0] = x; " +
                       Inside,
                   "extern double *kept; " + After);
  const std::optional<EscapeInfo> &Own = In.variable("w").Confined;
  return !Own ? "escapes" : Own->IsUsedLater ? "live" : "dead";
}

TEST(EscapeInfo, FollowsUsesAndAddresses) {
  EXPECT_EQ(lifetime("", ""), "dead");
  EXPECT_EQ(lifetime("", "y = w[0];"), "live");
  EXPECT_EQ(lifetime("kept = w;", ""), "escapes");
  EXPECT_EQ(lifetime("double *alias = w + 1; unknown(alias);", ""), "escapes");
  EXPECT_EQ(lifetime("", "kept = w;"), "live");
}

} // namespace
} // namespace looplift
