// What a GPU's launches gain from knowing the whole data region.
#include "DataRegionBuilder.h"
#include "looplift/Schedule/Rewriting.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

/// One team does this many iterations in about the time of a launch.
constexpr int64_t OneTeam = 8192;

/// A table goes by value if the host's copy is sure to be right.
void DataRegionBuilder::passTables(KernelLaunch &L) {
  // A body that it has taken in may read other elements of the table.
  if (!L.Of->Reused || !L.Fused.empty() || L.Produces)
    return;
  for (const Table &Small : L.Of->Reused->Tables) {
    const Section *Part = Result.section(Small.Array);
    if (!Part || Part->IsWritten || Pointers.moves(*Small.Array))
      continue;
    L.Tables.push_back(Small);
    for (const Section &Other : Result.Sections)
      if (Other.IsWritten && mayOverlap(*Small.Array, *Other.Array))
        separate(*Small.Array, *Other.Array, 0);
  }
}

/// The host runs a long recurrence many times faster than one thread of a GPU,
/// even with the copies.
void DataRegionBuilder::lendToLoopNests(KernelLaunch &L) const {
  for (const LoopNest &F : L.Of->LoopNests) {
    if (!F.isSerial() || F.depth() < loopDepth(L.Of->loop()))
      continue;
    std::vector<Capture> Lent;
    auto CannotLend = [&](const Stmt &At) {
      const Access *A = At.as<Access>();
      if (!A || !A->At.isElement() || !isOuter(*A->At.Var, L.Of->loop()))
        return false;
      const auto Found = llvm::find_if(
          L.Captures, [&](const Capture &C) { return C.Var == A->At.Var; });
      if (Found == L.Captures.end() || !Found->Section || Found->Base ||
          Found->Var->IsGlobal)
        return true;
      auto Old = llvm::find_if(
          Lent, [&](const Capture &C) { return C.Var == A->At.Var; });
      if (Old == Lent.end() &&
          llvm::any_of(Pointers.of(*Found->Var, At), [&](const Variable *From) {
            return Result.section(From) && Result.section(From)->IsWritten;
          }))
        Old = Lent.insert(Old, *Found);
      if (Old != Lent.end())
        Old->IsWritten |= A->IsWrite;
      return false;
    };
    // Another name may have written what the loop nest only reads.
    const bool MayBeStale =
        llvm::any_of(Result.Sections, [&](const Section &A) {
          return !A.IsWritten && L.Uses.contains(A.Array) &&
                 llvm::any_of(Result.Sections, [&](const Section &B) {
                   return B.IsWritten && mayOverlap(*A.Array, *B.Array) &&
                          !Result.separates(A.Array, B.Array);
                 });
        });
    if (!MayBeStale &&
        llvm::none_of(llvm::concat<const Stmt *const>(F.Setup, F.Body),
                      [&](const Stmt *S) { return findIn(*S, CannotLend); }))
      L.OnHost[&F - L.Of->LoopNests.data()] = std::move(Lent);
  }
}

/// Whether \p L is one loop along an edge of the nests beside it, with nothing
/// to do before or after its launch.
static bool isSmall(const KernelLaunch &L, llvm::ArrayRef<Kernel> All) {
  const Kernel &K = *L.Of;
  const LoopFacts &Facts = K.Facts;
  if (K.Shape.Collapse != 1 || loopDepth(K.loop()) != 1 || K.Shape.IsFlat ||
      K.isOwn() || !K.Shape.Teams.empty() || !K.Shape.Threads.empty() ||
      !Facts.Reductions.empty() || !Facts.ArrayReductions.empty() ||
      !Facts.LastPrivate.empty() || !Facts.LaunchIf.isTrue() ||
      !K.LiveCounters.empty() || !L.Globals.empty() || !L.OwnObjects.empty() ||
      L.Produces || !L.Fused.empty() || !K.loop().spelling().IsInBlock ||
      !canRebuild(K.loop(), K.loop(), {}, /*KeepsBody=*/true) ||
      llvm::any_of(L.Captures, std::mem_fn(&Capture::IsShadowed)) ||
      llvm::any_of(L.LocalUses,
                   [](const LocalUse &Each) { return Each.Use.Of->Lambda; }) ||
      findIn(K.loop(), [](const Stmt &At) { return At.as<Effect>(); }))
    return false;
  const Expr Length = tripCount(*K.loop().counting());
  if (Length.constant())
    return Length.constantTerm() <= OneTeam;
  return llvm::any_of(All, [&](const Kernel &Other) {
    return Other.Nest.size() > 1 &&
           llvm::any_of(Other.Nest, [&](const Stmt *Side) {
             return (tripCount(*Side->counting()) - Length).constant();
           });
  });
}

bool DataRegionBuilder::plansForGpu() const {
  const ScheduleOptions &Options = Index.Plan.Options;
  return Options.restructures() && Options.For.isGpu() &&
         Result.Is == DataRegion::Kind::Own;
}

bool DataRegionBuilder::findTables() {
  if (plansForGpu())
    for (KernelLaunch &L : Result.Launches)
      passTables(L);
  return true;
}

bool DataRegionBuilder::placeLaunches() {
  if (!plansForGpu())
    return true;
  for (KernelLaunch &L : Result.Launches)
    if (Result.Rows.empty() && Result.Enclosures.empty())
      lendToLoopNests(L);
  for (auto [L, Next] :
       llvm::zip(Result.Launches, llvm::drop_begin(Result.Launches))) {
    const Stmt &First = L.Of->loop();
    const Stmt &Second = Next.Of->loop();
    if (!Index.Plan.Options.KeepsKernelsApart &&
        First.Parent == Second.Parent && First.EndId == Second.Id &&
        Index.File.canRepeat(StmtRun(First, Second).text()) &&
        isSmall(L, Kernels) && isSmall(Next, Kernels))
      L.JoinsNext = Next.JoinsPrevious = true;
  }
  return true;
}

} // namespace looplift
