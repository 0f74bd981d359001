// A kernel: a nest of parallel loops, and the shape that it runs in.
#ifndef LOOPLIFT_SCHEDULE_KERNEL_H
#define LOOPLIFT_SCHEDULE_KERNEL_H

#include "looplift/Analysis/Parallelism.h"
#include "looplift/IR/Target.h"
#include "looplift/Schedule/Reuse.h"

namespace looplift {

/// Everything about a kernel that is a choice. Defaults, pragmas and the tuner
/// produce this value, and nothing else differs between them.
struct KernelShape {
  /// The loops of Kernel::Nest from outermost to innermost, as they will run.
  std::vector<const Stmt *> Order;
  /// How many of them share out their iterations; none if one thread does all.
  unsigned Collapse = 1;
  /// Whether the last of Order runs on vector units.
  bool Simd = false;
  /// C expressions; empty to leave the choice to the runtime.
  std::string Teams, Threads;
  /// The inside of a schedule clause, if there is one.
  std::string Schedule = {};
  /// Whether Kernel::VectorLoops run on vector units.
  bool InnerSimd = true;
  /// Locals that those expressions name, with values that the compiler must not
  /// see: it would make another kernel of them than the one that was timed.
  std::vector<std::pair<std::string, std::string>> SetAtLaunch = {};
  /// The line that the compiler is to give the directive; 0 for its own.
  unsigned Line = 0;

  /// Kernel::LoopNests run in place of the loops as they are written.
  bool IsRewritten = false;
  /// C expressions for the sizes of their tiles and strips; empty for those of
  /// the cost model.
  std::string Height = {}, Width = {};

  /// One 32-bit counter stands for all the loops. The rest need that.
  bool IsFlat = false;
  /// Clang launches one thread of a GPU for each value of that counter, with no
  /// OpenMP runtime under it.
  bool IsBare = false;
  /// A thread takes several iterations of the outermost loop, as many as Height
  /// says, with Reuse::Columns in registers.
  bool Streams = false;
  /// A team covers a patch of the two innermost loops. It may first load
  /// Reuse::Planes into its own memory.
  enum class Patch : std::uint8_t { None, Tiled, Staged };
  Patch Patches = Patch::None;
  /// Reuse::Cached go through the read-only cache.
  bool CachesReads = false;
};

/// A shape for launches of fewer iterations than Below.
struct SizedShape {
  int64_t Below = 0;
  KernelShape Shape;
};

/// The shapes that the runtime may try in place of a kernel's own.
struct VariantSet {
  /// A tuning::KernelInfo, as text.
  std::string Description;
  std::map<unsigned, KernelShape> Variants = {};
  unsigned Knobs = 0;
};
/// The locals in which a variant finds what the runtime has chosen.
inline constexpr const char *TrialTeams = "looplift_try_teams";
inline constexpr const char *TrialThreads = "looplift_try_threads";
inline std::string knobName(unsigned Index) {
  return "looplift_knob" + std::to_string(Index);
}

/// A loop inside a kernel's body that runs on vector units.
struct VectorLoop {
  const Stmt *Loop = nullptr;
  LoopFacts Facts;
};

/// The rows of Loop start with the few iterations that align Store.
struct Alignment {
  const Stmt *Loop = nullptr;
  const Access *Store = nullptr;
};
/// Shorter rows lose more by the extra iterations than they gain. It is also
/// the default of LOOPLIFT_ALIGNED_ROW.
inline constexpr int64_t AlignedRow = 256;

inline constexpr int64_t JammedRows = 3;

/// What a kernel does with the arrays from outside it.
struct KernelSummary {
  struct ArrayUse {
    /// In source order.
    std::vector<const Stmt *> Accesses;
    size_t Writes = 0;
  };
  std::map<const Variable *, ArrayUse, ById> Arrays;

  explicit KernelSummary(const Stmt *Loop = nullptr);
  bool writes(const Variable *Array) const {
    return Arrays.contains(Array) && Arrays.at(Array).Writes > 0;
  }
  size_t accesses() const;
};

/// An element of a contracted array that a kernel works out for itself.
struct FusedValue {
  /// The index of the kernel that would have stored it.
  size_t Producer = 0;
  /// That kernel's iteration less this one's, in the order of their shapes.
  std::vector<int64_t> Offsets;
  std::vector<const Access *> Reads;

  /// Offsets, for a reader that is itself at \p Reader.
  std::vector<int64_t> from(std::vector<int64_t> Reader) const {
    for (auto [Sum, Offset] : llvm::zip_equal(Reader, Offsets))
      Sum += Offset;
    return Reader;
  }
};

struct Kernel {
  std::string Name;
  /// The perfectly nested, rectangular, parallel loops, as they are written.
  std::vector<const Stmt *> Nest;
  /// For all of Nest together. Its counters are not among the variables.
  LoopFacts Facts;
  KernelSummary Summary;
  /// If it is fused into others and never launched: its one store.
  const Access *Produces = nullptr;
  std::vector<FusedValue> Fused;
  /// The loops of Nest whose counters are read after the kernel.
  std::vector<const Stmt *> LiveCounters;
  /// A second run would give the same as the first.
  bool IsRepeatable = false;
  /// It has calls whose errors go into `errno`.
  bool SetsErrno = false;
  LaunchClauses Pinned;
  KernelShape Shape;
  std::vector<VectorLoop> VectorLoops;
  /// Another way to run it. Where Nest is not parallel, it is the only one.
  std::vector<LoopNest> LoopNests;
  /// Its `int` counters only make flat subscripts, and are declared `long`. A
  /// compiler then need not test each row for overflow.
  bool HasWideCounters = false;
  std::optional<Alignment> Aligned;
  /// Its one store, if a tile takes JammedRows rows at a time to share their
  /// loads.
  const Access *Jammed = nullptr;
  /// Set if a GPU can run it flat.
  std::optional<Reuse> Reused;
  /// Smallest first.
  std::vector<SizedShape> Smaller;
  /// What a tuning database has chosen, in words.
  std::string Tuning;
  std::optional<VariantSet> Tried;

  const Stmt &loop() const { return *Nest.front(); }
  /// It has the user's own directives, so its shape is not ours to choose.
  bool isOwn() const { return loop().loop().Pragma.isOwnKernel(); }
  /// Whether its iterations run the user's text with only OpenMP's clauses.
  bool isPlain() const { return Facts.isPlain() && loop().loop().isPlain(); }
  /// Whether threads share out its loops, in a way that is ours to choose.
  bool canBeShaped() const {
    return Shape.Collapse > 0 && !isOwn() && isPlain();
  }
  /// Whether later code reads what its last iteration leaves in a scalar.
  bool leavesValue() const {
    return !Facts.LastPrivate.empty() || !LiveCounters.empty();
  }
  /// Whether it is one loop, whose macro is written out to get at its body.
  bool bodyStartsInMacro() const;
  /// Whether a check or the tuner can put back all that a launch changes.
  bool canBeReplayed() const;
  /// Its iterations, in the order of its shape.
  Box domain() const;
  /// Whether its iterations have to know their positions.
  bool isOrdered() const;
  /// To find what follows a NaN, it has to keep the value of each iteration.
  bool storesValues() const;
  bool alignsRowsIn(const KernelShape &Form) const {
    return Aligned && Form.Simd && !Form.IsRewritten &&
           Form.Collapse + 1 == Nest.size() &&
           Form.Order.back() == Aligned->Loop;
  }
};

/// Whether \p L and the loops in it run fewer than \p Limit iterations in all.
bool runsFewerThan(const Stmt &L, int64_t Limit);
/// How many iterations \p L itself has, if that is a constant.
std::optional<int64_t> iterations(const Stmt &L);
/// Whether a launch would cost more than all of \p L on the host.
inline bool isTiny(const Stmt &L) { return runsFewerThan(L, 8); }
/// Whether \p Code has a call that leads to kernels.
bool launchesByCall(const Stmt &Code);
/// Whether Clang may make \p Code call OpenMP's runtime on a GPU.
bool needsDeviceRuntime(const Stmt &Code);
/// Whether consecutive iterations of \p L make \p A skip much of its array.
bool skipsElements(const Access &A, const Stmt &L);

/// The body of \p L as the user has written it.
inline const Stmt &writtenBody(const Stmt &L) {
  return L.loop().Range ? *L.body().Children.back() : L.body();
}

/// The value that a counter has when its loop ends.
Expr finalCounter(const InductionInfo &C);
/// The value that it has in the last iteration, if there is one.
Expr lastCounter(const InductionInfo &C);
/// How often the loop runs; not positive if it does not.
Expr tripCount(const InductionInfo &C);
/// The condition that the loop runs at all.
Expr runsAtAll(const InductionInfo &C);

} // namespace looplift

#endif
