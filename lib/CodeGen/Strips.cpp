// Writes a jammed nest: each statement runs for a whole strip of the last
// shared loop before the next one does.
#include "Nests.h"
#include "looplift/Schedule/Rewriting.h"

namespace looplift {

/// A contiguous strip fills pages, and its sums stay in the first cache.
constexpr int64_t MostLanes = 1024, VectorLanes = 16, InterleavedLanes = 8;

Code laneOf(const NestContext &In, llvm::ArrayRef<const Stmt *> Setup,
            llvm::ArrayRef<const Stmt *> Run,
            llvm::function_ref<std::string(const Variable &)> Storage) {
  Code Loads;
  Code Stores;
  const Stmt &First = *Run.front();
  for (const Variable *V : In.F.Jammed->Expanded) {
    const Stmt *Declared = V->DeclaredAt;
    const bool IsDeclaredHere = StmtRun(First, *Run.back()).contains(Declared);
    const bool IsInScope =
        !Declared || (Declared->Id < First.Id && V->Scope->contains(First));
    if (!IsDeclaredHere && IsInScope)
      Loads += format("{0} {1} = {2};", V->Type.Name, V->Name, Storage(*V));
    if (IsDeclaredHere || (IsInScope && llvm::any_of(Run, [&](const Stmt *S) {
                             return llvm::is_contained(assignedIn(*S), V);
                           })))
      Stores += format("{0} = {1};", Storage(*V), V->Name);
  }
  return {In.copy(Setup), Loads, In.copy(Run), Stores};
}

static std::string lanesOf(const Variable &V) {
  return format("looplift_lanes{0}_{1}", V.Id, V.Name);
}

static Code eachLane(const NestContext &In, const Statements &Setup,
                     const Statements &Run) {
  const UnrollAndJam &J = *In.F.Jammed;
  if (llvm::all_of(Run, [&](const Stmt *S) { return J.Repeated.contains(S); }))
    return {};
  const Stmt &Lanes = *In.F.Shared.back();
  return {
      only(J.IsContiguous &&
               llvm::none_of(Run, [](const Stmt *S) { return hasLoop(*S); }),
           OmpDirective{"simd"}),
      block(headerBetween(Lanes, "looplift_strip", "looplift_strip_end"),
            laneOf(In, Setup, Run, [&](const Variable &V) {
              return format("{0}[(long){1} - looplift_strip]", lanesOf(V),
                            counterOf(Lanes).Name);
            }))};
}

static Code jammed(const NestContext &In, Statements Setup,
                   const Statements &Body) {
  const UnrollAndJam &J = *In.F.Jammed;
  Code Result;
  Statements Run;
  for (const Stmt *S : Body) {
    if (!J.Uniform.contains(S)) {
      Run.push_back(S);
      continue;
    }
    Result += eachLane(In, Setup, Run);
    llvm::copy_if(std::exchange(Run, {}), std::back_inserter(Setup),
                  [&](const Stmt *Each) { return J.Repeated.contains(Each); });
    Result += {headersOf(S), block(jammed(In, Setup, statementsOf(*S)))};
  }
  return {Result, eachLane(In, Setup, Run)};
}

Code jammedNest(const NestContext &In) {
  const LoopNest &F = In.F;
  const UnrollAndJam &J = *F.Jammed;
  const Interval All = positionsOf(*F.Shared.back());
  const auto Outer = llvm::ArrayRef(F.Shared).drop_back();
  const int64_t Most = J.IsContiguous ? MostLanes : InterleavedLanes;
  const std::string Width =
      !In.Shape.Width.empty()
          ? format("looplift_min({0}, {1})", In.Shape.Width, Most)
      : J.IsContiguous && Outer.empty()
          ? format("looplift_fair({0}, {1}, {2})", toC(All.length()),
                   VectorLanes, Most)
          : std::to_string(Most);
  Code Strip{
      format("const long looplift_strip_end = looplift_min(looplift_strip "
             "+ looplift_width, {0});",
             toC(All.Last + 1)),
      In.Objects};
  for (const Variable *V : J.Expanded)
    Strip +=
        format("{0} {1}[{2}] = {{({0})0};", V->Type.Name, lanesOf(*V), Most);
  return block(
      {format("const long looplift_width = {0};", Width),
       In.directive(collapse(F.Collapse)), headersOf(Outer),
       block(
           format("for (long looplift_strip = {0}; looplift_strip < {1}; "
                  "looplift_strip += looplift_width)",
                  toC(All.First), toC(All.Last + 1)),
           {Strip, headersOf(F.Serial), block(jammed(In, F.Setup, F.Body))})});
}

} // namespace looplift
