// What is on the device when, and what moves.
#ifndef LOOPLIFT_DATA_DATAPLAN_H
#define LOOPLIFT_DATA_DATAPLAN_H

#include "looplift/Data/Chains.h"
#include "looplift/Data/Decomposition.h"
#include "looplift/Data/DynamicDataPlan.h"
#include "looplift/Data/Existence.h"
#include "looplift/Data/TimeTiling.h"
#include "looplift/Schedule/Schedule.h"

namespace looplift {

/// The part of an array that is on the device throughout a data region.
struct Section {
  /// The array, or the pointer that leads to it when the data region starts.
  const Variable *Array = nullptr;
  Footprint Mapped;
  bool CopiesIn = true, CopiesOut = false;
  /// A kernel writes it.
  bool IsWritten = false;
  /// Directives use a copy of the pointer, made when the data region starts.
  bool UsesCopy = false;
  /// It holds pointers to rows, which the device's copy has changed.
  bool IsTable = false;
  /// It is not copied back if it ends as one of DataRegion::DeadOnExits.
  bool MayBeDeadOnExit = false;
  /// Fusion has left no use for it, so it is not mapped after all.
  bool IsContracted = false;
  /// Why it is not copied in, if it is not.
  std::string WhyNotCopied;
  /// The bounds, if one formula gives them throughout the data region.
  std::optional<Interval> Bounds;
  /// Set unless all of Mapped is sure to exist.
  std::optional<Existence> Doubt;
  /// What a kernel touches as it goes on after an exit, if the array may end
  /// before that. The guard tests it.
  std::vector<Piece> Ahead;
  WriteBack Returns = WriteBack::All;

  bool isGuessed() const { return Doubt && Doubt->IsGuessed; }
  bool mayShrink() const { return Doubt && Doubt->mayShrink(); }
  bool hasTwins() const {
    return !IsContracted && (isGuessed() || Returns != WriteBack::All);
  }
  /// Whether Bounds is all of a declared array.
  bool isWholeArray() const;
  /// The first index, if it is the same whichever pieces are touched.
  std::optional<int64_t> constantFirst() const;
};

/// The rows behind one table of pointers that are on the device.
struct RowSection {
  /// The table as it is named when the data region starts.
  const Variable *Table = nullptr;
  const Variable *Rows = nullptr;
  /// For each dimension up to that of the rows, in terms of rowCounter() for
  /// those before it. Nothing for all that a container holds.
  std::vector<std::optional<Footprint>> Levels;
  bool IsWritten = false;
  /// Where this fails, the rows may not all exist.
  Expr Exists = 1;
  /// An inspection lists them, so Levels only says when there are any.
  bool IsInspected = false;
  /// A kernel looks a row up by its element 0.
  bool NeedsFirst = false;
  WriteBack Returns = WriteBack::All;
};
/// The name of the subscript in \p Dimension while rows are listed.
Expr rowCounter(unsigned Dimension);

/// An object that is on the device as a whole, around the sections inside it.
struct Enclosure {
  const Variable *Array = nullptr;
  /// Where the array is in the object, and the object's size.
  int64_t Offset = 0, Bytes = 0;
  /// An object that is nothing but its array can be kept like one.
  bool isJustArray() const { return Bytes == Array->Bytes; }
  friend bool operator==(const Enclosure &, const Enclosure &) = default;
};

/// Two pieces of memory that must not overlap for the kernels to be right.
/// Each is a section, or else a scalar or the first element of a pointer.
struct NoAliasCheck {
  const Variable *A = nullptr, *B = nullptr;
  /// The condition under which they may start at the same address instead.
  Expr MayBeSame;
};

struct Transfer {
  enum class Kind : std::uint8_t {
    /// Copy a range to the host, or to the device.
    Fetch,
    Store,
    /// Unmap everything: for good, or until Resume.
    Leave,
    Suspend,
    Resume,
  };
  Kind Is = Kind::Fetch;
  /// For a range: the array as it is named at that place.
  const Variable *Array = nullptr;
  /// Nothing for all of the array's section.
  std::optional<Piece> Range = {};
  /// The inner subscripts, if the range is one element.
  std::vector<Expr> Element = {};
  /// The range may reach past the section, or into another array's.
  bool NeedsClipping = false;
  Remark Why = {};
  /// It is for the mapped rows, not the sections: all of them without a Range.
  /// If Array has rows itself, Element holds every subscript of one element.
  bool IsOfRows = false;
  /// The arrays that stay mapped through Suspend and Resume.
  std::vector<const Variable *> Spared = {};
  /// The access or the effect that needs it.
  const Stmt *For = nullptr;
};

/// Transfers around host code. A run of jumps has only transfers before it.
struct HostStep {
  StmtRun Code;
  std::vector<Transfer> Before, After;
};

/// How a kernel finds the device's copy behind a pointer or array that it uses.
struct Capture {
  const Variable *Var = nullptr;
  /// The section that it leads into; null if the kernel maps it by itself.
  const Variable *Section = nullptr;
  /// What Var is an offset from, if it is not at the start of the array.
  const Variable *Base = nullptr;
  bool IsWritten = false;
  /// The kernel must name the section, since the variable alone does not lead
  /// into it, or since the kernel reduces into it.
  bool IsExplicit = false;
  /// The kernel gets a local pointer of the same name instead.
  bool IsShadowed = false;
};

/// What a kernel has in place of an object that it passes to a function: the
/// members that are read, at their places, built anew by each thread.
struct ProxyObject {
  struct Field {
    int64_t Offset = 0;
    std::string Designator;
    const Variable *Value = nullptr;
  };
  /// An object, or a pointer, for the objects that it leads to.
  const Variable *Of = nullptr;
  int64_t Bytes = 0;
  /// A pointer among them leads to its own proxy object, if it has one.
  std::vector<Field> Fields;
  /// Nothing is built: the object is on the device, around this array.
  std::optional<Field> Around;
};

/// Text in a kernel that has to mean a local instead.
struct LocalUse {
  MemberRef::Step Use;
  /// The local takes the same name, so the text stays.
  bool Shadows = false;
};

/// An object of which each thread has a copy, as it has of all the members that
/// the kernel uses.
struct OwnObject {
  enum class Kind : std::uint8_t { Private, LastPrivate, Sum };
  const Variable *Var = nullptr;
  Kind Is = Kind::Private;
};

/// A global that called functions read, mapped by its own name.
struct LinkedGlobal {
  const Variable *Var = nullptr;
  /// The pointers in it, which are then made to lead to the device's arrays.
  std::vector<ProxyObject::Field> Pointers;
};

/// What one launch does with a section, which the tuner needs to know.
struct SectionUse {
  bool IsWritten = false;
  /// Once for reading and once for writing. Of the sections that a swapped
  /// pointer may lead to, only one counts.
  unsigned Passes = 0;
  /// The accesses in one iteration; 0 if loops make that unknown.
  unsigned PerIteration = 0;
};

struct KernelLaunch {
  const Kernel *Of = nullptr;
  std::vector<Capture> Captures;
  /// Each comes after those that it points to.
  std::vector<ProxyObject> ProxyObjects = {};
  std::vector<LocalUse> LocalUses = {};
  std::vector<OwnObject> OwnObjects = {};
  std::vector<LinkedGlobal> Globals = {};
  /// By Section::Array.
  std::map<const Variable *, SectionUse, ById> Uses = {};
  /// A pointer in a proxy object that overlaps no other, which the compiler is
  /// told if the shape has one vectorised loop inside each thread.
  const Variable *Unaliased = nullptr;
  bool IsOnGpu = false;
  /// As in Kernel if the data allows that, with indices in
  /// DataRegion::Launches.
  std::vector<FusedValue> Fused = {};
  const Access *Produces = nullptr;
  /// Those of Reuse::Tables that the host passes by value.
  std::vector<Table> Tables = {};
  /// By index, the serial loop nests that the host runs, and what it borrows.
  std::map<size_t, std::vector<Capture>> OnHost = {};
  /// It shares a launch with its neighbour.
  bool JoinsNext = false, JoinsPrevious = false;
  /// Set for all launches of a data region, or for none.
  std::optional<QueuedLaunch> Queued = {};

  /// Whether its body needs nothing declared or mapped around its launch.
  bool standsAlone() const;
  /// Takes in the captures of \p Other.
  void addCaptures(const KernelLaunch &Other);
  /// Whether \p V is in one of OwnObjects.
  bool isInOwnObject(const Variable &V) const;
  const ProxyObject *proxyObject(const Variable &Object) const;
};

/// A run of statements during which a set of arrays stays on the device.
struct DataRegion {
  enum class Kind : std::uint8_t {
    /// It maps and unmaps its data.
    Own,
    /// It is one node of the schedule, whose data the data manager holds on to.
    Kept,
    /// It only tells the data manager what the kernels in a loop are going to
    /// use.
    Announced,
  };
  Kind Is = Kind::Own;
  StmtRun Code;
  /// The first part of the guard: that there is anything to map.
  Expr HasData = 1;
  /// Where Code may use any. That is also where HasData is of no account, since
  /// an assumption of the analysis fails.
  Expr MayUseData = 1;
  /// The part by which the loop around all its kernels starts.
  Expr Entered = 1;
  /// If any of these fails at the start, the user's own code runs instead.
  std::vector<Expr> Guard;
  std::vector<NoAliasCheck> NoAliasChecks;
  /// Set if it has to earn its place, which the guard tests last of these.
  std::optional<SizeTest> Worth;
  /// After that it asks whether the device has room for its data.
  bool TestsRoom = false;
  std::vector<Section> Sections;
  std::vector<RowSection> Rows;
  std::vector<Inspection> Inspections;
  /// The data manager hears of all changes to what they read, and so remembers
  /// their results.
  bool Remembers = false;
  /// The named variables that kernels map by themselves, which a guess must not
  /// take in: those that are not locals, and whether any are.
  std::set<const Variable *, ById> MappedVariables;
  bool MapsLocals = false;
  /// Other threads may want to map some of the same memory.
  bool IsShared = false;
  std::vector<DeadOnExit> DeadOnExits;
  /// Largest first.
  std::vector<Enclosure> Enclosures;
  /// Pointer variables that must not be one and the same.
  std::vector<std::pair<const Variable *, const Variable *>> Distinct;
  /// Linked globals that never change here, and so are mapped once.
  std::vector<const Variable *> Globals;
  /// The parts whose values at the start hold throughout.
  std::set<const Variable *, ById> Steady;
  /// Region::Assumes has to be tested ahead of it, when the region starts.
  bool TestsAtRegionStart = false;
  /// Sections may overlap, which OpenMP allows only inside a common mapping.
  bool MayOverlap = false;
  /// An exception may leave Code while the arrays are mapped.
  bool MayThrow = false;
  /// Outer steps come before the ones inside them.
  std::vector<HostStep> Steps;
  std::vector<KernelLaunch> Launches;
  /// The loops around its kernels that are tiled, and those that cannot be.
  std::vector<TiledTimeLoop> TimeTiled;
  std::vector<std::pair<const Stmt *, Reason>> NotTimeTiled;
  /// Why some scratch arrays are not contracted.
  std::map<const Variable *, std::string, ById> NotContracted;
  /// Set for a kernel under --mpi.
  std::optional<Decomposition> OverRanks;
  /// Why it ends a chain, where there may be one.
  std::optional<Reason> WhyNotQueued;
  /// Why it does not extend over the loop around it, if there is one.
  std::optional<Reason> WhyRepeated;

  const Section *section(const Variable *Array) const;
  bool mayBeQueued() const { return Launches.back().Queued.has_value(); }
  /// How \p L counts in the user's text, whatever bounds a rank gives it.
  const InductionInfo &counting(const Stmt &L) const {
    return OverRanks ? OverRanks->Written.at(&L) : *L.counting();
  }
  /// Under --mpi, the one loop that it launches.
  const Stmt &splitLoop() const { return Launches.back().Of->loop(); }
  /// Whether the guard tests that the two sections do not overlap at all.
  bool separates(const Variable *A, const Variable *B) const;
  /// Whether the runtime maps its sections, and tells it of each pass.
  bool runsInPasses() const {
    return OverRanks && OverRanks->Is != Decomposition::Kind::Repeated;
  }
  bool onlyTiles() const {
    return OverRanks && OverRanks->Is == Decomposition::Kind::Tiles;
  }
  /// Each kernel is in one data region for which this holds.
  bool launchesKernels() const { return Is != Kind::Announced && !onlyTiles(); }
  bool testsSize() const {
    return Worth && !Worth->alwaysPasses() && !OverRanks;
  }
  /// Whether directives of its own map its sections.
  bool mapsByItself() const {
    return Is == Kind::Own || (OverRanks && !runsInPasses());
  }
  bool mapsMoreThanSections() const;
  /// Whether a data manager can keep its enclosures, as it does arrays.
  bool keepsObjects() const {
    return llvm::all_of(Enclosures, std::mem_fn(&Enclosure::isJustArray));
  }
  bool guessesRows() const;
  bool inspectsRows() const {
    return llvm::any_of(Rows, std::mem_fn(&RowSection::IsInspected));
  }
  /// Whether the tables of its rows stay on the device between launches.
  bool keepsTables() const { return Remembers && inspectsRows(); }
  unsigned inspectionResults() const;
  bool sectionsHaveTwins() const;
  bool rowsHaveTwins() const;
  /// Whether the guard tests what Section::Doubt and Section::Returns rest on.
  bool testsMemory() const;
  bool isGuarded() const {
    return !Guard.empty() || testsMemory() || !NoAliasChecks.empty() ||
           !Distinct.empty() || TestsAtRegionStart || testsSize() ||
           (OverRanks && OverRanks->SuitsHosts) || TestsRoom ||
           llvm::any_of(Inspections, [](const Inspection &Each) {
             return !Each.Separates.empty();
           });
  }
};

struct DataPlan {
  std::vector<DataRegion> DataRegions;
  /// Set if a data manager decides at run time what moves.
  std::optional<DynamicDataPlan> Kept;
  /// Kernels whose data cannot be mapped. The plan is void unless this is
  /// empty.
  Refusals Refused;
};

/// Covers the kernels of \p R with as few data regions as it can.
DataPlan planData(const Module &M, const Region &R, const Schedule &Kernels,
                  Solver &S);

/// Leaves it to a data manager what moves in \p R. Returns why that cannot be.
std::variant<DataPlan, Reason> planDynamicData(const Module &M, const Region &R,
                                               const Schedule &Kernels,
                                               Solver &S);

/// Why the region with \p Plan is best left on the host, at any size.
std::optional<Reason> whyNoGain(const DataPlan &Plan);

/// A warning for each kernel of \p Plan that gains less from more ranks.
std::vector<Diagnostic> findPoorSplits(const DataPlan &Plan);
/// Gives each split kernel the bounds of a pass, and subscripts into a rank's
/// blocks. It comes after all analysis of \p R.
void narrowToBlocks(Region &R, Schedule &Kernels, const DataPlan &Plan);

/// Whether the instantiation \p R can have a branch, and so a text, of its own.
bool canBranchOn(const Module &File, const Region &R);

/// Whether \p Plan maps its data again where a data manager would not.
bool remapsNeedlessly(const DataPlan &Plan);
/// Whether it has a time loop that is not tiled, and that a chain might be.
bool lacksTimeTiles(const DataPlan &Plan);
/// Whether the launches of each such loop in \p Static form chains of several
/// steps in \p Dynamic.
bool chainsSteps(const DataPlan &Dynamic, const DataPlan &Static);
/// Whether it has transfers around a whole host loop, which a data manager may
/// divide.
bool borrowsForLoops(const DataPlan &Plan);

} // namespace looplift

#endif
