// Takes up the schedule's fusions, where the data allows them.
#include "Draft.h"

namespace looplift {

static bool canFuse(const Draft &D, const ScheduleNode::Fusion &Node,
                    llvm::ArrayRef<KernelLaunch> Group) {
  auto IsMapped = [&](const Variable *V) {
    return D.Result.section(V) || D.Pointers.moves(*V);
  };
  auto IsFit = [&](const KernelLaunch &L) {
    const Kernel &K = *L.Of;
    if (!K.Produces && K.Fused.empty())
      return true;
    return L.Globals.empty() && L.OwnObjects.empty() &&
           L.ProxyObjects.empty() &&
           (!K.Produces ||
            (llvm::all_of(llvm::make_first_range(K.Summary.Arrays), IsMapped) &&
             llvm::none_of(L.Captures,
                           [](const Capture &C) { return C.Base; }) &&
             // Two names may have been given one array ahead of the kernels.
             llvm::none_of(Group, [&](const KernelLaunch &Later) {
               for (const auto &[Input, Use] : K.Summary.Arrays)
                 for (const auto &[Output, Other] : Later.Of->Summary.Arrays)
                   if (Input != Output && Other.Writes > 0 &&
                       D.Pointers.mayMeet(*Input, *Output, K.loop()))
                     return true;
               return false;
             })));
  };
  const size_t Launched = llvm::count_if(
      Group, [](const KernelLaunch &L) { return !L.Of->Produces; });
  // Ranks exchange halos ahead of each launch, or of each pass of tiles.
  return D.Result.Enclosures.empty() && llvm::all_of(Group, IsFit) &&
         (!D.Index.Plan.Options.Splits || Launched == 1 ||
          !D.nodes<TimeTiling>().empty()) &&
         llvm::all_of(Node.Others, [&](const Variable *V) {
           return D.Result.section(V) ||
                  (IsMapped(V) && llvm::any_of(D.Kernels, [&](const Kernel &K) {
                     return K.Summary.Arrays.contains(V);
                   }));
         });
}

/// Gives \p To the data of the body of \p From.
static void takeInputs(const KernelLaunch &From, KernelLaunch &To) {
  To.addCaptures(From);
  To.Uses.insert(From.Uses.begin(), From.Uses.end());
  const Variable *Gone = From.Produces->At.Var;
  llvm::erase_if(To.Captures, [&](const Capture &C) { return C.Var == Gone; });
  To.Uses.erase(Gone);
}

static void contract(Draft &D, const KernelLaunch &Producer) {
  const Variable &Array = *Producer.Produces->At.Var;
  // The guard then tests that none of these subscripts wraps around.
  forEach<Access>(D.Run, [&](const Stmt &At, const Access &A) {
    if (A.At.isElement() &&
        (A.At.Var == &Array || Producer.Of->loop().contains(At)))
      D.Analysis.footprint(&At, std::nullopt);
  });
  for (Section &Part : D.Result.Sections) {
    Part.IsContracted |= Part.Array == &Array;
    // What the body reads is now read later, and beside other writes.
    for (const Section &Other : D.Result.Sections)
      if (&Other != &Part && (Part.IsWritten || Other.IsWritten) &&
          Producer.Uses.contains(Part.Array) &&
          mayOverlap(*Part.Array, *Other.Array))
        D.separate(*Part.Array, *Other.Array, 0);
  }
}

bool fuseLaunches(Draft &D) {
  for (const auto &[Array, Why] : D.Index.Plan.NotContracted)
    if (D.Result.section(Array))
      D.Result.NotContracted[Array] = Why;
  for (const ScheduleNode *Node : D.nodes<ScheduleNode::Fusion>()) {
    const llvm::MutableArrayRef<KernelLaunch> Group = D.launchesOf(*Node);
    const bool Fuses = canFuse(D, *Node->as<ScheduleNode::Fusion>(), Group);
    for (KernelLaunch &L : Group) {
      if (!Fuses) {
        if (L.Of->Produces)
          D.Result.NotContracted[L.Of->Produces->At.Var] =
              "its nests use objects, or memory that no guard can tell from it";
        continue;
      }
      L.Produces = L.Of->Produces;
      L.Fused = L.Of->Fused;
      if (L.Produces)
        contract(D, L);
      for (FusedValue &Value : L.Fused) {
        Value.Producer -= D.firstKernel();
        takeInputs(D.Result.Launches[Value.Producer], L);
      }
    }
  }
  return true;
}

} // namespace looplift
