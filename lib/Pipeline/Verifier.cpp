#include "Verifier.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

static const char *findBrokenInvariant(const Stmt &At, const Region &R) {
  unsigned Next = At.Id + 1;
  for (const auto &Child : At.Children)
    if (Child->Parent != &At || Child->Id != std::exchange(Next, Child->EndId))
      return "a statement has the wrong parent or number";
  if (Next != At.EndId)
    return "a statement does not end where its last child does";
  if ((At.as<Loop>() && At.Children.size() != 4) ||
      (At.as<Branch>() && At.Children.size() != 3))
    return "a loop or a branch lacks one of its parts";
  if (const Jump *J = At.as<Jump>(); J && J->Target && !J->Target->contains(At))
    return "a jump leaves a statement that it is not in";
  if (const InductionInfo *C = At.counting(); C && C->Counter->DefinedAt != &At)
    return "a loop counts with a symbol that is not its own";
  const Access *A = At.as<Access>();
  if (!A || !A->At.Var)
    return nullptr;
  if (&R.variables()[A->At.Var->Id] != A->At.Var)
    return "an access is to a variable of another region";
  if (llvm::any_of(A->At.Subscripts, [&](const Expr &E) {
        return E.anySymbol([&](const Symbol &S) {
          return S.DefinedAt && S.DefinedAt->Id > At.Id && !S.Var->LoadedFrom &&
                 !findIn(*R.Body, [&](const Stmt &L) {
                   return L.as<Loop>() && L.contains(At) &&
                          L.contains(*S.DefinedAt);
                 });
        });
      }))
    return "a subscript uses a value ahead of its definition";
  return nullptr;
}

const char *findBrokenInvariant(const Region &R) {
  const char *Broken = nullptr;
  findIn(*R.Body, [&](const Stmt &At) {
    Broken = findBrokenInvariant(At, R);
    return Broken != nullptr;
  });
  return Broken;
}

const char *findBrokenInvariant(const Schedule &Plan) {
  unsigned Done = 0;
  for (const Kernel &K : Plan.Kernels) {
    if (K.loop().Id < std::exchange(Done, K.loop().EndId))
      return "kernels overlap, or are out of order";
    if (!llvm::all_of(K.Nest, std::mem_fn(&Stmt::counting)) &&
        K.Shape.Collapse > 0)
      return "a kernel shares out a loop that does not count";
    for (const auto &[Outer, Inner] :
         llvm::zip(K.Nest, llvm::drop_begin(K.Nest)))
      if (perfectlyNestedLoop(*Outer) != Inner)
        return "the loops of a kernel are not perfectly nested";
    if (!std::ranges::is_permutation(K.Shape.Order, K.Nest) ||
        K.Shape.Collapse > K.Nest.size())
      return "a kernel's shape is not made of its loops";
    if (K.Shape.IsRewritten && K.LoopNests.empty())
      return "a kernel is rewritten into nothing";
    for (const FusedValue &Value : K.Fused)
      if (Value.Producer >= Plan.indexOf(K) ||
          !Plan.Kernels[Value.Producer].Produces)
        return "a kernel takes in a nest that is not an earlier producer";
  }
  size_t Next = 0;
  bool IsTree = true;
  forEachNode(Plan.Root, [&](const ScheduleNode &Node) {
    if (const auto *Launch = Node.as<ScheduleNode::Launch>())
      IsTree &= Launch->Kernel == Next++;
    for (const ScheduleNode &Child : Node.Children)
      IsTree &= Node.Code.contains(Child.Code.First) &&
                Node.Code.contains(Child.Code.Last);
  });
  return IsTree && Next == Plan.Kernels.size()
             ? nullptr
             : "the schedule does not hold each kernel once, in its place";
}

static const char *findBrokenInvariant(const DataRegion &R) {
  if (llvm::any_of(R.Guard, std::mem_fn(&Expr::hasUnknown)))
    return "a guard tests an unknown value";
  for (const Section &Part : R.Sections) {
    if (R.section(Part.Array) != &Part || Part.Mapped.Pieces.empty())
      return "an array has two sections, or an empty one";
    if (Part.CopiesOut && !Part.IsWritten)
      return "an array that no kernel writes is copied back";
  }
  for (const KernelLaunch &L : R.Launches) {
    if (!R.Code.contains(&L.Of->loop()))
      return "a launch is outside its data region";
    for (const Capture &C : L.Captures)
      if (C.Section && !R.section(C.Section))
        return "a kernel uses a section that is not mapped";
  }
  return nullptr;
}

const char *findBrokenInvariant(const DataPlan &Plan, const Schedule &Kernels) {
  std::map<const Kernel *, unsigned> Launches;
  for (const DataRegion &R : Plan.DataRegions) {
    if (const char *Broken = findBrokenInvariant(R))
      return Broken;
    if ((R.Is == DataRegion::Kind::Own) == Plan.Kept.has_value())
      return "a data region and its plan disagree on who manages the data";
    for (const KernelLaunch &L : R.Launches)
      Launches[L.Of] += R.launchesKernels();
  }
  return Plan.Refused.empty() && llvm::all_of(Kernels.Kernels,
                                              [&](const Kernel &K) {
                                                return Launches[&K] == 1;
                                              })
             ? nullptr
             : "a kernel is not launched exactly once";
}

} // namespace looplift
