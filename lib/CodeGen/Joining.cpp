// Writes kernels that become one: fused into their consumers, or side by side
// in one launch.
#include "Writer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace looplift {

/// One team takes all the loops of a shared launch, so that a barrier between
/// them is enough.
constexpr int SharedThreads = 512;

Lines Writer::fusedValues(const KernelLaunch &L, Respellings &Into) {
  Lines Result;
  for (const auto &[Index, Value] : llvm::enumerate(L.Fused)) {
    const KernelLaunch &From = R.Launches[Value.Producer];
    const Variable &Array = *From.Produces->At.Var;
    const std::string Name =
        format("{0}_{1}_{2}", identifier("looplift_", Array.Name),
               &L - R.Launches.data() + 1, Index + 1);
    Result.emplace_back(format("{0} {1};", Array.Type.Name, Name));
    Lines Counters{"{"};
    Result.emplace_back("{");
    for (const auto &[Level, Offset] : llvm::enumerate(Value.Offsets)) {
      const Stmt &Own = *L.Of->Shape.Order[Level];
      const Stmt &Other = *From.Of->Shape.Order[Level];
      const bool IsWide = From.Of->HasWideCounters;
      const std::string Type = IsWide ? "long" : counterOf(Other).Type.Name;
      const std::string At = format("looplift_there{0}", Level + 1);
      Result.emplace_back(format(
          "const {0} {1} = ({0})(({0}){2}{3});", Type, At, counterOf(Own).Name,
          Offset == 0
              ? ""
              : format(" {0} {1}", Offset > 0 ? '+' : '-', std::abs(Offset))));
      Counters.emplace_back(counterAt(Other, At, IsWide));
    }
    append(Result, Counters);
    Editor Body(File, /*LineDirectives=*/false);
    Writer Inner(File, Of, R, Body, Used);
    append(Result, Inner.replaceObjects(From));
    Respellings Elements{{From.Produces, Name}};
    append(Result, Inner.fusedValues(From, Elements));
    respell(Body, Elements);
    const Span Code = From.Of->Nest.back()->body().spelling().Text;
    Result.emplace_back(Code, Body.part(Code));
    Result.emplace_back("} }");
    for (const Access *Read : Value.Reads)
      Into.emplace_back(Read, Name);
  }
  return Result;
}

void Writer::writeShared(llvm::ArrayRef<KernelLaunch> Group) {
  KernelLaunch All{Group.front().Of, {}};
  Lines Before;
  Lines Using;
  for (const KernelLaunch &L : Group) {
    for (const Capture &C : L.Captures)
      if (const auto Old = llvm::find_if(
              All.Captures,
              [&](const Capture &Each) { return Each.Var == C.Var; });
          Old == All.Captures.end())
        All.Captures.push_back(C);
      else
        Old->IsWritten |= C.IsWritten;
    append(Using, writeBody(L, L.Of->Shape, Before));
    Text.surround(L.Of->loop().spelling().Text,
                  {"#pragma omp for" +
                   lanesFor(L.Of->loop(), L.Of->Facts, Used) +
                   copyClauses(L.Of->Facts)},
                  {});
  }
  auto [Opening, Closing] = kernelEvent(
      format("{0} and {1} more", Group.front().Of->Name, Group.size() - 1),
      Group.front().Of->loop(), /*Reduces=*/false, [&] {
        std::vector<std::string> Each;
        for (const KernelLaunch &L : Group)
          Each.push_back(bytesOf(L));
        return llvm::join(Each, " + ");
      });
  Closing.insert(Closing.begin(), "}");
  const Lines Directives{
      format("#pragma omp target teams num_teams(1) thread_limit({0}){1}",
             SharedThreads, captureClauses(All, {})),
      "#pragma omp parallel", "{"};
  append(Opening, Directives);
  append(Using, Opening);
  Before = definitions(Using);
  const bool NeedsBraces = !Before.empty();
  append(Before, Opening);
  surround({Group.front().Of->loop(), Group.back().Of->loop()},
           std::move(Before), std::move(Closing), NeedsBraces);
}

} // namespace looplift
