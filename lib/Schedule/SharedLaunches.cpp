// A launch costs a GPU more than a loop along the edge of a grid does. So
// neighbouring loops of that kind share one.
#include "looplift/Schedule/Rewriting.h"
#include "looplift/Schedule/Schedule.h"

namespace looplift {

/// One team does this many iterations in about the time of a launch.
constexpr int64_t OneTeam = 8192;

/// Whether \p Node is one loop along an edge of the nests beside it, with
/// nothing to do before or after its launch.
static bool isSmall(const ScheduleNode &Node, const Schedule &Plan) {
  if (!Node.as<ScheduleNode::Launch>())
    return false;
  const Kernel &K = Plan.Kernels[Node.as<ScheduleNode::Launch>()->Kernel];
  const LoopFacts &Facts = K.Facts;
  if (!K.canBeShaped() || loopDepth(K.loop()) != 1 || K.Shape.IsFlat ||
      !K.Shape.Teams.empty() || !K.Shape.Threads.empty() ||
      !Facts.Reductions.empty() || !Facts.ArrayReductions.empty() ||
      !Facts.LastPrivate.empty() || !Facts.LaunchIf.isTrue() ||
      !K.LiveCounters.empty() || K.Produces || !K.Fused.empty() ||
      !K.loop().spelling().IsInBlock ||
      !canRebuild(K.loop(), K.loop(), {}, /*KeepsBody=*/true) ||
      findIn<Effect>(K.loop()))
    return false;
  const Expr Length = tripCount(*K.loop().counting());
  if (Length.constant())
    return Length.constantTerm() <= OneTeam;
  return llvm::any_of(Plan.Kernels, [&](const Kernel &Other) {
    return Other.Nest.size() > 1 &&
           llvm::any_of(Other.Nest, [&](const Stmt *Side) {
             return (tripCount(*Side->counting()) - Length).constant();
           });
  });
}

void shareLaunches(Schedule &Plan, Solver &) {
  const ScheduleOptions &Options = Plan.Options;
  if (!Options.restructures() || !Options.For.isGpu() ||
      Options.KeepsKernelsApart || Options.Splits)
    return;
  forEachNode(Plan.Root, [&](ScheduleNode &Parent) {
    const std::vector<ScheduleNode> &Nodes = Parent.Children;
    for (size_t First = 0; First < Nodes.size(); ++First) {
      size_t End = First + 1;
      while (End < Nodes.size() && Nodes[End].follows(Nodes[End - 1]) &&
             isSmall(Nodes[End - 1], Plan) && isSmall(Nodes[End], Plan) &&
             Options.File->canRepeat(
                 StmtRun(*Nodes[End - 1].Code.First, *Nodes[End].Code.Last)
                     .text()))
        ++End;
      if (End - First > 1)
        Parent.group(First, End - First, ScheduleNode::SharedLaunch{});
    }
  });
}

} // namespace looplift
