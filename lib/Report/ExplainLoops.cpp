#include "ExplainLoops.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace looplift {

using Phrases = std::vector<std::string>;

static std::string counters(llvm::ArrayRef<const Stmt *> Loops) {
  return llvm::join(
      llvm::map_range(Loops, [](const Stmt *L) { return counterOf(*L).Name; }),
      ", ");
}

static std::string quotedNames(llvm::ArrayRef<const Variable *> Arrays) {
  const llvm::SetVector<const Variable *> Distinct(Arrays.begin(),
                                                   Arrays.end());
  return llvm::join(
      llvm::map_range(Distinct,
                      [](const Variable *V) { return "'" + V->Name + "'"; }),
      ", ");
}

static std::string arraysOf(llvm::ArrayRef<Window> Windows) {
  return quotedNames(llvm::map_to_vector(
      Windows, [](const Window &W) { return W.Centre->At.Var; }));
}

static std::string describe(const LoopNest &F, bool IsOnHost) {
  if (F.Waves)
    return llvm::formatv(
        "wavefront of tiles over {0} and the loops in it{1}",
        counters(F.Serial),
        F.Waves->Skew ? ", skewed by " + std::to_string(F.Waves->Skew) : "");
  if (F.isSerial())
    return "serial over " + counters(F.Serial) +
           (IsOnHost ? ", on the host, which borrows the arrays"
                     : ", on one thread");
  std::string Text = "parallel over " + counters(F.Shared);
  Statements All = F.Shared;
  llvm::append_range(All, F.Serial);
  if (!llvm::is_sorted(All, ById()))
    Text += ", by interchange";
  if (F.HasTiles)
    return Text + "; in tiles of " +
           counters(llvm::ArrayRef(F.Shared).take_back(2));
  if (F.Tiled)
    return Text + "; the sum over " + counters(F.Tiled->Depth) +
           " runs in cache and register tiles";
  if (F.Jammed)
    return Text + "; strips of " + counters(F.Shared.back()) +
           " are jammed into the loops inside";
  return Text;
}

static void describeReads(const KernelLaunch &L, const Reuse &Reads,
                          Phrases &Into) {
  const KernelShape &Shape = L.Of->Shape;
  Into.emplace_back("one 32-bit counter runs its loops");
  if (Shape.Streams)
    Into.push_back("threads march along " + counters(Shape.Order.front()) +
                   ", with " + arraysOf(Reads.Columns) + " in registers");
  if (Shape.Patches != KernelShape::Patch::None)
    Into.push_back(
        "each team covers a patch of " +
        counters(llvm::ArrayRef(Shape.Order).take_back(2)) +
        (Shape.Patches == KernelShape::Patch::Staged
             ? ", with " + arraysOf(Reads.Planes) + " in its own memory"
             : ""));
  if (Shape.CachesReads)
    Into.emplace_back("its inputs go through the read-only cache");
  if (!L.Tables.empty())
    Into.push_back(
        "passed by value: " +
        quotedNames(llvm::map_to_vector(L.Tables, std::mem_fn(&Table::Array))));
}

static Phrases describe(const SourceText &Source, const KernelLaunch &L) {
  const Kernel &K = *L.Of;
  if (L.Produces)
    return {"fused into the nests that read '" + L.Produces->At.Var->Name +
            "', which is contracted"};
  Phrases Result;
  if (K.Shape.IsRewritten)
    for (const auto &[Index, F] : llvm::enumerate(K.LoopNests))
      Result.push_back((K.LoopNests.size() == 1
                            ? ""
                            : llvm::formatv("fission, from line {0}: ",
                                            Source.line(F.Body.front()->At))
                                  .str()) +
                       describe(F, L.OnHost.contains(Index)));
  else if (K.Shape.Order != K.Nest)
    Result.push_back("interchanged, so that " + counters(K.Shape.Order.back()) +
                     " is innermost");
  if (K.HasWideCounters && !K.Shape.IsRewritten)
    Result.emplace_back("its counters are widened to 'long'");
  if (K.alignsRowsIn(K.Shape))
    Result.push_back("long rows first align '" +
                     K.Aligned->Store->At.Var->Name + "' for the vector units");
  if (K.Jammed && L.Fused.empty() && !K.Shape.IsRewritten)
    Result.push_back("in tiles, " + std::to_string(JammedRows) +
                     " rows at a time share their loads");
  if (K.Shape.IsFlat && K.Reused)
    describeReads(L, *K.Reused, Result);
  if (L.JoinsPrevious)
    Result.emplace_back("shares the launch of the kernel before it");
  return Result;
}

Phrases describeRestructuring(const SourceText &Source, const Kernel &K,
                              const DataPlan &Data) {
  for (const DataRegion &R : Data.DataRegions)
    for (const KernelLaunch &L : R.Launches)
      if (L.Of == &K && R.launchesKernels())
        return describe(Source, L);
  return {};
}

std::vector<std::string> describeIdioms(const SourceText &Source,
                                        const Kernel &K) {
  const LoopFacts &Facts = K.Facts;
  std::vector<std::string> Result;
  auto Add = [&](const Variable *V, const std::string &Words) {
    Result.push_back("'" + V->Name + "' " + Words);
  };
  for (const Induction &Each : Facts.Inductions)
    Add(Each.Var, "moves by " + toFormula(Each.Step) + " in each iteration");
  for (const Variable *V : Facts.FirstPrivate)
    Add(V, "is private, and starts from its value before the loop");
  for (const Selection &Best : Facts.Selections)
    for (const Variable *V : Best.Companions)
      Add(V, "comes from the iteration that decides '" + Best.Var->Name + "'");
  if (!K.loop().loop().Key.empty() && !Facts.Selections.empty())
    Add(Facts.Selections.front().Var, "is the position of the best element");
  for (const WorkArray &Each : Facts.WorkArrays)
    Add(Each.Var, "is a work array, of which each thread has a copy");
  if (Facts.Compacts)
    for (const Variable *V : Facts.Compacts->Lists)
      Add(V, "is appended to in order, in two passes");
  for (const EarlyExit &Each : Facts.Exits)
    Result.push_back("if an iteration gets to line " +
                     std::to_string(Source.line(Each.Code->At)) +
                     (Each.IsMessage
                          ? ", the host runs the loop again"
                          : ", the host runs that for the first one"));
  return Result;
}

} // namespace looplift
