// Writes the loop nests of a kernel, one launch after the other.
#include "Nests.h"

namespace looplift {

Code NestContext::copy(llvm::ArrayRef<const Stmt *> Statements) const {
  Code Result;
  for (const Stmt *S : Statements)
    Result += Text.of(*S);
  return Result;
}

OmpDirective NestContext::directive(const Clauses &OfLoop) const {
  return {Combined, OfLoop + launchSizes(Shape) + Copies + Maps,
          F.Shared.empty() ? nullptr : F.Shared.front(),
          IsGpu && !F.Simd && !F.Tiled && !F.Jammed, Shape.Line};
}

Code headersOf(llvm::ArrayRef<const Stmt *> Loops) {
  Code Result;
  for (const Stmt *L : Loops) {
    const std::string Header = newHeader(*L, Result);
    Result += Header;
  }
  return Result;
}

Code serialPart(const NestContext &In) {
  return {headersOf(In.F.Serial),
          block({In.copy(In.F.Setup), In.copy(In.F.Body)})};
}

static Code parallelNest(const NestContext &In) {
  const LoopNest &F = In.F;
  const llvm::ArrayRef All(F.Shared);
  // Recovering collapsed counters takes a division, so a CPU keeps its rows.
  const size_t Rows = F.Simd && All.size() > 1 ? 1 : 0;
  const size_t Count = std::min<size_t>(F.Collapse, All.size() - Rows);
  const Code Work =
      block({In.Objects, headersOf(All.drop_front(Count).drop_back(Rows)),
             only(Rows, OmpDirective{"simd", copyClauses(F.Facts)}),
             headersOf(All.take_back(Rows)), serialPart(In)});
  if (In.IsGpu && Count > 1)
    return linearizedLaunch(All.take_front(Count), {}, {}, {}, In.directive(),
                            Work);
  OmpDirective Directive = In.directive(collapse(Count));
  Directive.Name += F.Simd && !Rows ? " simd" : "";
  return {Directive, headersOf(All.take_front(Count)), Work};
}

static Code tiledNest(const NestContext &In) {
  // The lines of two arrays then fit in the first cache.
  constexpr const char *Side = "32";
  const llvm::ArrayRef Shared(In.F.Shared);
  Code Tiles;
  Code Points;
  for (const auto &[Index, L] : llvm::enumerate(Shared.take_back(2))) {
    const Interval All = positionsOf(*L);
    const std::string First = format("looplift_tile{0}", Index + 1);
    const std::string Step = format("looplift_step{0}", Index + 1);
    Tiles += format("for (long {0} = {1}; {0} < {2}; {0} += {3})", First,
                    toC(All.First), toC(All.Last + 1), Step);
    Points += {only(Index == 1 && In.F.Simd,
                    OmpDirective{"simd", copyClauses(In.F.Facts)}),
               headerBetween(*L, First,
                             format("looplift_min({0} + {1}, {2})", First, Step,
                                    toC(All.Last + 1)))};
  }
  return block({format("const long looplift_step1 = {0}, looplift_step2 = {1};",
                       In.Shape.Height.empty() ? Side : In.Shape.Height,
                       In.Shape.Width.empty() ? Side : In.Shape.Width),
                In.directive(collapse(Shared.size())), Tiles,
                headersOf(Shared.drop_back(2)),
                block({In.Objects, Points, serialPart(In)})});
}

/// Its facts, with the counters from outside among the private variables.
static LoopFacts withCounters(const LoopNest &F, const Stmt &Whole) {
  LoopFacts Facts = F.Facts;
  for (const Stmt *L : llvm::concat<const Stmt *const>(F.Shared, F.Serial))
    if (const Variable *Counter = &counterOf(*L);
        isOuter(*Counter, Whole) && !llvm::is_contained(Facts.Private, Counter))
      Facts.Private.push_back(Counter);
  return Facts;
}

static Code onHost(const DataRegion &R, const LoopNest &F,
                   llvm::ArrayRef<Capture> Lent) {
  std::vector<Capture> Written;
  llvm::copy_if(Lent, std::back_inserter(Written),
                std::mem_fn(&Capture::IsWritten));
  return {updateSections(R, Lent, /*ToDevice=*/false), serialPart({F, {}, {}}),
          updateSections(R, Written, /*ToDevice=*/true)};
}

Code generateLoopNests(const DataContext &In, const KernelLaunch &L,
                       const KernelShape &Shape) {
  Edits Text;
  const Code Objects = replaceObjects(In.File, L, Text);
  Code Result;
  for (const auto &[Index, F] : llvm::enumerate(L.Of->LoopNests)) {
    LoopFacts Facts = withCounters(F, L.Of->loop());
    // These are mapped, which one thread needs and a reduction allows.
    const Clauses Maps = captureClauses(In.R, L, Facts, /*MapsSums=*/true);
    if (F.isSerial())
      Facts.Reductions.clear();
    const NestContext Nest{F,    Shape,    Text, Objects, copyClauses(Facts),
                           Maps, L.IsOnGpu};
    if (const auto Lent = L.OnHost.find(Index); Lent != L.OnHost.end())
      Result += onHost(In.R, F, Lent->second);
    else if (F.isSerial())
      Result += {OmpDirective{"target", Nest.Copies + Maps, nullptr, false,
                              Shape.Line},
                 block({Objects, serialPart(Nest)})};
    else
      Result += F.Waves      ? wavefrontNest(Nest)
                : F.Tiled    ? gemmNest(Nest)
                : F.Jammed   ? jammedNest(Nest)
                : F.HasTiles ? tiledNest(Nest)
                             : parallelNest(Nest);
  }
  return Result;
}

} // namespace looplift
