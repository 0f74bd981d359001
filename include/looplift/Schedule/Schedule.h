// The schedule of a region: which loops are kernels, and a tree of how they run
// together. A transformation is a pass that changes it. None knows where data
// is.
#ifndef LOOPLIFT_SCHEDULE_SCHEDULE_H
#define LOOPLIFT_SCHEDULE_SCHEDULE_H

#include "looplift/Analysis/PointsTo.h"
#include "looplift/Schedule/TimeTiling.h"

namespace looplift {

struct LoopVerdict {
  enum class Kind : std::uint8_t {
    Kernel,
    Collapsed,
    Vectorised,
    /// Runs serially in each thread of a kernel.
    InKernel,
    /// Runs on the host, and has kernels inside.
    Launches,
    Host,
  };
  const Stmt *Loop = nullptr;
  Kind Is = Kind::Host;
  std::optional<Reason> Why = {};
  /// It could be offloaded, with no gain.
  bool IsByChoice = false;
};

struct ScheduleOptions {
  Target For;
  bool StrictFP = false;
  /// The user wants the loops as they are written, whatever the target.
  bool KeepsLoops = false;
  /// Each kernel has a launch of its own: none is fused, shared or blocked.
  bool KeepsKernelsApart = false;
  /// What no pragma of ours asks for is offloaded only where it gains.
  bool TestsSizes = false;
  /// Kernels are split over the ranks of an MPI job.
  bool Splits = false;
  /// The translation is built for a GPU, which it may be for any target.
  bool RunsOnGpu = false;
  /// A loop of launches that are too short for threads stays serial.
  bool SkipsShortLaunches = false;
  /// The file of the region, if it can take loops of ours.
  const Module *File = nullptr;

  bool tilesTime() const {
    return For.Device != Target::Kind::Portable && !KeepsLoops &&
           !KeepsKernelsApart && (!Splits || For.isGpu());
  }
  /// Whether a data manager may queue launches.
  bool chains() const {
    return For.Device == Target::Kind::Cpu && !RunsOnGpu && !KeepsLoops &&
           !KeepsKernelsApart;
  }
  /// Whether results and host statements may wait in a chain too.
  bool defers() const { return chains() && !Splits; }
  bool restructures() const {
    return File && !KeepsLoops && For.Device != Target::Kind::Portable;
  }
};

/// A node above several kernels is an offer. Where their data does not allow
/// it, its children run as they would without it.
struct ScheduleNode {
  /// Host code with kernels in it: the whole region, or else a loop.
  struct Sequence {
    std::optional<Reason> WhyNotTiled;
  };
  struct Launch {
    /// Its index in Schedule::Kernels.
    size_t Kernel;
  };
  /// Neighbours, some of which work out what others would have stored.
  struct Fusion {
    /// The arrays from outside that a contracted one must not overlap.
    std::set<const Variable *, ById> Others;
  };
  /// Neighbours that one team runs, with barriers between them.
  struct SharedLaunch {};

  StmtRun Code;
  std::variant<Sequence, Launch, Fusion, SharedLaunch, TimeTiling> Is;
  std::vector<ScheduleNode> Children = {};

  template <typename T> const T *as() const { return std::get_if<T>(&Is); }
  /// Whether its statements come right after those of \p Before.
  bool follows(const ScheduleNode &Before) const {
    return Code.First->Parent == Before.Code.Last->Parent &&
           Code.First->Id == Before.Code.Last->EndId;
  }
  /// Puts a new node over \p Count children from \p First on.
  void group(size_t First, size_t Count, decltype(Is) As);
};

/// Calls \p Visit on each node of \p Tree, children first.
template <typename Node, typename Visitor>
void forEachNode(Node &Tree, const Visitor &Visit) {
  for (Node &Child : Tree.Children)
    forEachNode(Child, Visit);
  Visit(Tree);
}

struct Schedule {
  const Region *Of = nullptr;
  /// Both in source order.
  std::vector<Kernel> Kernels;
  std::vector<LoopVerdict> Verdicts;
  ScheduleNode Root;
  std::vector<Diagnostic> Diagnostics;
  /// The claims of OpenMP directives that do not hold, by
  /// OpenMPLoop::Construct.
  std::map<unsigned, Objection> Races;
  /// Why some scratch arrays are not contracted.
  std::map<const Variable *, std::string, ById> NotContracted;
  ScheduleOptions Options;
  /// What --dump-after has asked to see of it.
  std::string Dump;

  llvm::ArrayRef<Kernel> kernelsIn(StmtRun Run) const;
  size_t indexOf(const Kernel &K) const { return &K - Kernels.data(); }
  bool isKernel(const Stmt &At) const;
  bool isInKernel(const Stmt &At) const;
  /// Where the host's pointers lead in \p Run.
  PointsTo pointersIn(StmtRun Run) const;
  /// Leaves all kernels to the host.
  void clear();
};

/// An access that an iteration of a kernel makes, also in a body that is fused
/// into it.
struct Touch {
  const Stmt *At = nullptr;
  /// The kernel that holds At, and the read of our own that it stands in for.
  const Kernel *In = nullptr;
  const Stmt *InPlaceOf = nullptr;
  /// The counters of In, and their values in terms of our own.
  std::vector<std::pair<const Symbol *, Expr>> Counters;

  const Access &access() const { return *At->as<Access>(); }
  Expr moved(Expr Value) const;
};
/// Those of \p K, one of \p All, to arrays that are not private. Without
/// \p Fuses, its own.
std::vector<Touch> touchesOf(llvm::ArrayRef<Kernel> All, const Kernel &K,
                             bool Fuses = true);

/// Loops that a later stage could not make kernels of.
using Refusals = std::map<const Stmt *, Reason>;

/// Makes a kernel of each outermost loop of \p R that is parallel, or that
/// fission or a wavefront makes so.
Schedule selectKernels(const Region &R, const Refusals &Refused, Solver &S,
                       const ScheduleOptions &Options);

// The transformations, each in a file of its own.
void restructureNests(Schedule &Plan, Solver &S);
void linearizeLaunches(Schedule &Plan, Solver &S);
void widenCounters(Schedule &Plan, Solver &S);
void alignStores(Schedule &Plan, Solver &S);
void jamRows(Schedule &Plan, Solver &S);
void fuseProducers(Schedule &Plan, Solver &S);
void shareLaunches(Schedule &Plan, Solver &S);
void tileTimeLoops(Schedule &Plan, Solver &S);

/// Sets Variable::IsScratchOfCallers in the body of a function. All calls of it
/// are in \p Callers, or in functions that they call.
void inheritScratch(Region &Callee, llvm::ArrayRef<const Region *> Callers);

/// The calls that \p R itself makes outside its kernels.
std::vector<const Stmt *> callsOnHost(const Region &R, const Schedule &Plan,
                                      bool OnlyFollowed);

} // namespace looplift

#endif
