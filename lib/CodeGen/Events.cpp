// What instrumented code tells the runtime, other than its transfers.
#include "DataRegions.h"
#include "looplift/Schedule/Variants.h"

namespace looplift {

Code located(const RegionContext &In, unsigned At) {
  return only(In.instruments(),
              "looplift_locate_at(" + siteText(In.File, At) + ");");
}

Code noteScratch(const RegionContext &In, const Variable &Array) {
  return only(In.checks() && Array.IsScratch,
              format("looplift_check_scratch({0}, {1}, {2});",
                     literal(In.File.Source.path()), In.Of.At, Array.Name));
}

/// A loop along an edge touches much less than its sections hold.
std::string bytesOf(const DataRegion &R, const KernelLaunch &L,
                    bool CountsPoints) {
  std::string Points = "1.0";
  for (const Expr &Length : lengthsOf(*L.Of)) {
    CountsPoints &= isNameable(Length);
    Points += " * (double)(" + toC(maximum(Length, 0)) + ")";
  }
  std::vector<std::string> Terms;
  for (const auto &[Array, Use] : L.Uses) {
    const Section *Part = R.section(Array);
    if (!Part || Part->IsContracted || Use.Passes == 0)
      continue;
    Terms.push_back(format("{0}.0 * (double)({1}.length * {1}.size)",
                           Use.Passes, span(*Array)));
    if (CountsPoints && Use.PerIteration > 0)
      Terms.back() = format("looplift_least({0}, {1} * (double)({2} * {3}))",
                            Terms.back(), Points, Use.PerIteration,
                            identifier("looplift_size_", Array->Name));
  }
  std::set<std::pair<const Variable *, bool>> Passes;
  int64_t RowBytes = 0;
  forEach<Access>(L.Of->loop(), [&](const Stmt &, const Access &A) {
    const Variable *V = A.At.Var;
    if (A.At.isElement() && V->Rows && !V->Type.HoldsAddress &&
        Passes.emplace(V, A.IsWrite).second)
      RowBytes += V->Type.Bits / 8;
  });
  if (CountsPoints && RowBytes > 0)
    Terms.push_back(format("{0} * {1}", Points, RowBytes));
  return Terms.empty() ? "0" : llvm::join(Terms, " + ");
}

Code kernelEvent(const RegionContext &In, const std::string &Name,
                 const Stmt &Loop, bool Reduces,
                 llvm::function_ref<std::string()> Bytes, const Code &Launch) {
  if (!In.instruments())
    return Launch;
  return {format("looplift_begin_kernel({0}, {1}, looplift_run, {2}, {3});",
                 literal(Name), siteText(In.File, Loop.At), Reduces ? 1 : 0,
                 Bytes()),
          Launch, "looplift_end_kernel();"};
}

Code fallbackEvent(const DataContext &In, llvm::ArrayRef<GuardTest> Tests,
                   const std::string &Otherwise, const Stmt &At) {
  if (!In.instruments())
    return {};
  std::string Why = literal(Otherwise);
  for (const GuardTest &Test : llvm::reverse(Tests)) {
    const std::string Failure = literal(In.Of.inUserTerms(Test.Failure));
    Why = &Test == &Tests.back() && Otherwise.empty()
              ? Failure
              : format("!({0}) ? {1} : {2}", Test.Code, Failure, Why);
  }
  // Outside a region, a called function is meant to run on the host.
  return format("void *looplift_fallback __attribute__((cleanup("
                "looplift_end_fallback), unused)) = "
                "{0}looplift_begin_fallback({1}, {2}, {3});",
                In.R.Is == DataRegion::Kind::Kept ? "!looplift_kept3 ? 0 : "
                                                  : "",
                literal(In.Of.Name), siteText(In.File, At.At), Why);
}

Code labelSections(const DataContext &In) {
  Code Result = located(In, In.R.Code.First->At);
  for (const Section &Part : In.R.Sections)
    if (In.instruments() && !Part.IsContracted)
      Result += format("looplift_label({0}, LOOPLIFT_BYTES_OF({1}));",
                       literal(In.Of.inUserTerms(Part.Array->Name)),
                       span(*Part.Array));
  return Result;
}

Code labelRows(const DataContext &In) {
  return only(In.instruments(),
              format("looplift_label({0}, looplift_mapped.row->begin, "
                     "looplift_mapped.row[looplift_mapped.count - 1].reach - "
                     "looplift_mapped.row->begin);",
                     literal("rows of " + In.Of.inUserTerms(
                                              In.R.Rows.front().Table->Name))));
}

} // namespace looplift
