// Writes a jammed nest: each statement runs for a whole strip of the last
// shared loop before the next one does.
#include "Nests.h"
#include "looplift/Schedule/Rewriting.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

/// A contiguous strip fills pages, and its sums stay in the first cache.
constexpr int64_t MostLanes = 1024, VectorLanes = 16, InterleavedLanes = 8;

Lines laneText(const FragmentText &T, llvm::ArrayRef<const Stmt *> Setup,
               llvm::ArrayRef<const Stmt *> Code,
               llvm::function_ref<std::string(const Variable &)> Storage) {
  Lines Result = T.copy(Setup);
  Lines Stores;
  const StmtRun Run(*Code.front(), *Code.back());
  for (const Variable *V : T.F.Jammed->Expanded) {
    const Stmt *Declared = V->DeclaredAt;
    const bool IsDeclaredHere = Run.contains(Declared);
    const bool IsInScope = !Declared || (Declared->Id < Run.First->Id &&
                                         V->Scope->contains(*Run.First));
    if (!IsDeclaredHere && IsInScope)
      Result.emplace_back(
          format("{0} {1} = {2};", V->Type.Name, V->Name, Storage(*V)));
    if (IsDeclaredHere || (IsInScope && llvm::any_of(Code, [&](const Stmt *S) {
                             return llvm::is_contained(assignedIn(*S), V);
                           })))
      Stores.emplace_back(format("{0} = {1};", Storage(*V), V->Name));
  }
  append(Result, T.copy(Code));
  append(Result, Stores);
  return Result;
}

static std::string lanesOf(const Variable &V) {
  return format("looplift_lanes{0}_{1}", V.Id, V.Name);
}

static void writeLanes(const FragmentText &T, const Statements &Setup,
                       const Statements &Code, Lines &Out) {
  const UnrollAndJam &J = *T.F.Jammed;
  if (llvm::all_of(Code, [&](const Stmt *S) { return J.Repeated.contains(S); }))
    return;
  const Stmt &Lanes = *T.F.Shared.back();
  if (J.IsContiguous &&
      llvm::none_of(Code, [](const Stmt *S) { return hasLoop(*S); }))
    Out.emplace_back("#pragma omp simd");
  Out.emplace_back(
      headerBetween(Lanes, "looplift_strip", "looplift_strip_end") + " {");
  append(Out, laneText(T, Setup, Code, [&](const Variable &V) {
           return format("{0}[(long){1} - looplift_strip]", lanesOf(V),
                         counterOf(Lanes).Name);
         }));
  Out.emplace_back("}");
}

static void writeBody(const FragmentText &T, Statements Setup,
                      const Statements &Body, Lines &Out) {
  const UnrollAndJam &J = *T.F.Jammed;
  Statements Run;
  for (const Stmt *S : Body) {
    if (!J.Uniform.contains(S)) {
      Run.push_back(S);
      continue;
    }
    writeLanes(T, Setup, Run, Out);
    llvm::copy_if(std::exchange(Run, {}), std::back_inserter(Setup),
                  [&](const Stmt *Each) { return J.Repeated.contains(Each); });
    append(Out, headersOf(S));
    Out.back().Text += " {";
    writeBody(T, Setup, statementsOf(*S), Out);
    Out.emplace_back("}");
  }
  writeLanes(T, Setup, Run, Out);
}

Lines jammedNest(const FragmentText &T) {
  const LoopNest &F = T.F;
  const UnrollAndJam &J = *F.Jammed;
  T.Used.add(Helper::Threads);
  const Interval All = positionsOf(*F.Shared.back());
  const Statements Outer(F.Shared.begin(), F.Shared.end() - 1);
  const int64_t Most = J.IsContiguous ? MostLanes : InterleavedLanes;
  const std::string Width =
      !T.Shape.Width.empty()
          ? format("looplift_min({0}, {1})", T.Shape.Width, Most)
      : J.IsContiguous && Outer.empty()
          ? format("looplift_fair({0}, {1}, {2})", toC(All.length()),
                   VectorLanes, Most)
          : std::to_string(Most);
  Lines Out{
      "{", format("const long looplift_width = {0};", Width),
      T.directive(F.Collapse > 1 ? format(" collapse({0})", F.Collapse) : "")};
  append(Out, headersOf(Outer));
  append(
      Out,
      {format("for (long looplift_strip = {0}; looplift_strip < {1}; "
              "looplift_strip += looplift_width) {{",
              toC(All.First), toC(All.Last + 1)),
       format("const long looplift_strip_end = looplift_min(looplift_strip + "
              "looplift_width, {0});",
              toC(All.Last + 1))});
  append(Out, T.Objects);
  for (const Variable *V : J.Expanded)
    Out.emplace_back(
        format("{0} {1}[{2}] = {{({0})0};", V->Type.Name, lanesOf(*V), Most));
  append(Out, headersOf(F.Serial));
  Out.emplace_back("{");
  writeBody(T, F.Setup, F.Body, Out);
  Out.emplace_back("} } }");
  return Out;
}

} // namespace looplift
