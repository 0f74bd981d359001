// What a GPU's launches gain from knowing the whole data region.
#include "Draft.h"
#include "looplift/Schedule/Rewriting.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

/// A table goes by value if the host's copy is sure to be right.
static void passTables(Draft &D, KernelLaunch &L) {
  // A body that it has taken in may read other elements of the table.
  if (!L.Of->Reused || !L.Fused.empty() || L.Produces)
    return;
  for (const Table &Small : L.Of->Reused->Tables) {
    const Section *Part = D.Result.section(Small.Array);
    if (!Part || Part->IsWritten || D.Pointers.moves(*Small.Array))
      continue;
    L.Tables.push_back(Small);
    for (const Section &Other : D.Result.Sections)
      if (Other.IsWritten && mayOverlap(*Small.Array, *Other.Array))
        D.separate(*Small.Array, *Other.Array, 0);
  }
}

/// The host runs a long recurrence many times faster than one thread of a GPU,
/// even with the copies.
static void lendToLoopNests(const Draft &D, KernelLaunch &L) {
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
          llvm::any_of(D.Pointers.of(*Found->Var, At),
                       [&](const Variable *From) {
                         return D.Result.section(From) &&
                                D.Result.section(From)->IsWritten;
                       }))
        Old = Lent.insert(Old, *Found);
      if (Old != Lent.end())
        Old->IsWritten |= A->IsWrite;
      return false;
    };
    // Another name may have written what the loop nest only reads.
    const bool MayBeStale =
        llvm::any_of(D.Result.Sections, [&](const Section &A) {
          return !A.IsWritten && L.Uses.contains(A.Array) &&
                 llvm::any_of(D.Result.Sections, [&](const Section &B) {
                   return B.IsWritten && mayOverlap(*A.Array, *B.Array) &&
                          !D.Result.separates(A.Array, B.Array);
                 });
        });
    if (!MayBeStale &&
        llvm::none_of(llvm::concat<const Stmt *const>(F.Setup, F.Body),
                      [&](const Stmt *In) { return findIn(*In, CannotLend); }))
      L.OnHost[&F - L.Of->LoopNests.data()] = std::move(Lent);
  }
}

static bool plansForGpu(const Draft &D) {
  const ScheduleOptions &Options = D.Index.Plan.Options;
  return Options.restructures() && Options.For.isGpu() &&
         D.Result.Is == DataRegion::Kind::Own;
}

bool findTables(Draft &D) {
  if (plansForGpu(D))
    for (KernelLaunch &L : D.Result.Launches)
      passTables(D, L);
  return true;
}

bool placeLaunches(Draft &D) {
  for (KernelLaunch &L : D.Result.Launches)
    if (plansForGpu(D) && D.Result.Rows.empty() && D.Result.Enclosures.empty())
      lendToLoopNests(D, L);
  for (const ScheduleNode *Node : D.nodes<ScheduleNode::SharedLaunch>()) {
    const llvm::MutableArrayRef<KernelLaunch> Group = D.launchesOf(*Node);
    for (auto [L, Next] : llvm::zip(Group, Group.drop_front()))
      L.JoinsNext = Next.JoinsPrevious = L.standsAlone() && Next.standsAlone();
  }
  return true;
}

} // namespace looplift
