// What an instrumented data region tells the runtime, other than its transfers.
#include "Directives.h"
#include "Writer.h"
#include "looplift/Schedule/Variants.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace looplift {

Lines located(const Module &File, unsigned At, const Helpers &Used) {
  if (!Used.instruments())
    return {};
  return {"looplift_locate_at(" + siteText(File, At) + ");"};
}

std::string firstElement(const std::string &Name, const Variable &V) {
  return subscripted(Name, std::vector<Expr>(V.rank()));
}

std::string Writer::elementSize(const Variable &Array) {
  Sized.insert(&Array);
  return identifier("looplift_size_", Array.Name);
}

Lines Writer::sizeDefinitions() const {
  Lines Result;
  for (const Variable *V : Sized)
    Result.emplace_back(format("const long {0} = (long)sizeof {1};",
                               identifier("looplift_size_", V->Name),
                               firstElement(V->Name, *V)));
  return Result;
}

/// A loop along an edge touches much less than its sections hold.
std::string Writer::bytesOf(const KernelLaunch &L, bool CountsPoints) {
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
      Terms.back() =
          format("looplift_least({0}, {1} * (double)({2} * {3}))", Terms.back(),
                 Points, Use.PerIteration, elementSize(*Array));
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

Wrapping Writer::kernelEvent(const std::string &Name, const Stmt &Loop,
                             bool Reduces,
                             llvm::function_ref<std::string()> Bytes) {
  if (!Used.instruments())
    return {};
  return {{format("looplift_begin_kernel({0}, {1}, looplift_run, {2},",
                  literal(Name), siteText(File, Loop.At), Reduces ? 1 : 0),
           "    " + Bytes() + ");"},
          {"looplift_end_kernel();"}};
}

Lines Writer::fallbackEvent(llvm::ArrayRef<GuardTest> Tests,
                            const std::string &Otherwise,
                            const Stmt &At) const {
  if (!Used.instruments())
    return {};
  // Outside a region, a called function is meant to run on the host.
  Lines Result{
      "void *looplift_fallback __attribute__((cleanup("
      "looplift_end_fallback), unused)) =",
      format("    {0}looplift_begin_fallback({1}, {2},",
             R.Is == DataRegion::Kind::Kept ? "!looplift_kept2 ? 0 : " : "",
             literal(Of.Name), siteText(File, At.At))};
  for (const GuardTest &Test : Tests.drop_back(Otherwise.empty() ? 1 : 0)) {
    Result.emplace_back("    !(" + Test.Code + ") ?");
    Result.emplace_back("        " + literal(Of.inUserTerms(Test.Failure)) +
                        " :");
  }
  Result.emplace_back("    " +
                      literal(Otherwise.empty() && !Tests.empty()
                                  ? Of.inUserTerms(Tests.back().Failure)
                                  : Otherwise) +
                      ");");
  return Result;
}

Lines Writer::labels() {
  Lines Result;
  if (!Used.instruments())
    return Result;
  Result = located(File, R.Code.First->At, Used);
  for (const Section &Part : R.Sections)
    if (!Part.IsContracted)
      Result.emplace_back(format("looplift_label({0}, LOOPLIFT_BYTES_OF({1}));",
                                 literal(Of.inUserTerms(Part.Array->Name)),
                                 span(*Part.Array)));
  return Result;
}

Lines Writer::labelRows() const {
  if (!Used.instruments())
    return {};
  return {
      format("looplift_label({0}, looplift_mapped.row->begin, "
             "looplift_mapped.row[looplift_mapped.count - 1].reach - "
             "looplift_mapped.row->begin);",
             literal("rows of " + Of.inUserTerms(R.Rows.front().Table->Name)))};
}

std::string Writer::endScratch(const Variable &Name, const Section &Part) {
  return format("looplift_end_scratch({0}, {1}, LOOPLIFT_BYTES_OF({2}));",
                literal(Of.inUserTerms(Name.Name)), siteText(File, Of.At),
                span(*Part.Array));
}

} // namespace looplift
