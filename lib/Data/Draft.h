// One attempt to keep data on the device throughout a run of statements.
#ifndef LOOPLIFT_DATA_DRAFT_H
#define LOOPLIFT_DATA_DRAFT_H

#include "RegionIndex.h"
#include "looplift/Analysis/PointsTo.h"

namespace looplift {

/// Why a run cannot be one data region.
struct Failure {
  /// The statement to blame, if one is.
  const Stmt *At = nullptr;
  Remark Message;

  Reason reason() const {
    return At ? Reason{Message, {{At->At, "that happens here"}}}
              : Reason{Message};
  }
};

std::variant<DataRegion, Failure>
buildDataRegion(const RegionIndex &Index, StmtRun Run, DataRegion::Kind Is);

/// A data region, while the steps below fill it in. Those that return false
/// have called fail().
struct Draft {
  Draft(const RegionIndex &Index, StmtRun Run, DataRegion::Kind Is);

  bool fail(const Stmt *At, Remark Message) {
    Failed = {At, std::move(Message)};
    return false;
  }
  /// Has the guard test that the two do not overlap, or else \p MayBeSame.
  void separate(const Variable &A, const Variable &B, const Expr &MayBeSame);

  /// The nodes of one kind that the run holds, and may take up.
  template <typename Kind> std::vector<const ScheduleNode *> nodes() const {
    std::vector<const ScheduleNode *> Found;
    forEachNode(Index.Plan.Root, [&](const ScheduleNode &Node) {
      if (Node.as<Kind>() && Result.Is != DataRegion::Kind::Announced &&
          Run.contains(Node.Code.First) && Run.contains(Node.Code.Last))
        Found.push_back(&Node);
    });
    return Found;
  }
  size_t firstKernel() const { return Index.Plan.indexOf(Kernels.front()); }
  llvm::MutableArrayRef<KernelLaunch> launchesOf(const ScheduleNode &Node) {
    const llvm::ArrayRef<Kernel> Own = Index.Plan.kernelsIn(Node.Code);
    return {&Result.Launches[Own.data() - Kernels.data()], Own.size()};
  }

  const RegionIndex &Index;
  Solver &S;
  StmtRun Run;
  llvm::ArrayRef<Kernel> Kernels;
  PointsTo Pointers;
  RunAnalysis Analysis;
  /// Conditions found on the way that the guard must test.
  std::vector<Expr> Requires;
  /// The one of them by which the loop around all kernels starts.
  Expr Entered = 1;
  /// Containers that the host reallocates, which the guard keeps apart from
  /// every section.
  std::set<const Variable *, ById> Detached;
  DataRegion Result;
  Failure Failed;
};

/// Arrays that pointers are swapped between, and so get the same section.
struct Group {
  std::set<const Variable *, ById> Members;
  std::vector<const Stmt *> Accesses;
  /// Only an inspection can bound some of those.
  bool IsUnbounded = false;
};

// Chains.cpp
/// The results of kernels that the host can wait for where it uses them.
std::set<const Variable *, ById> findAwaited(const RegionIndex &Index);
void queueLaunches(Draft &D);

// Decomposition.cpp
bool findSplit(Draft &D);

// Directions.cpp
void dropUnneededCopies(Draft &D, const Group &G,
                        llvm::MutableArrayRef<Section> Parts);

// DynamicDataPlan.cpp
/// Whether \p At declares something whose end the data manager has to hear of.
bool owns(const Stmt &At);

// Existence.cpp
void assumeEntered(Draft &D);
const Kernel &kernelAround(const Draft &D, const Stmt &At);
/// When those of \p Accesses that get to \p Origin first do so.
std::vector<Occasion> occasionsOf(const Draft &D, const Variable &Origin,
                                  llvm::ArrayRef<const Stmt *> Accesses);
bool isWholeBlock(const Draft &D, const Variable &V);
bool findExistence(Draft &D, const Group &G,
                   llvm::MutableArrayRef<Section> Parts);
void findExistence(Draft &D, RowSection &Part,
                   llvm::ArrayRef<const Stmt *> Accesses,
                   llvm::ArrayRef<Expr> Row);

// Fusion.cpp
bool fuseLaunches(Draft &D);

// Guard.cpp
bool canEvaluateFirst(Draft &D, const Piece &P);
bool findGuard(Draft &D);

// HostCode.cpp
bool planHostCode(Draft &D, llvm::ArrayRef<const Stmt *> Siblings);

// Inspections.cpp
/// Stands for what an inspection is going to see of \p At.
Piece pieceToBeSeen(Draft &D, const Stmt &At);
void inspect(Draft &D, const Group &G, llvm::MutableArrayRef<Section> Parts);
/// Returns whether an inspection can list the rows that \p Accesses use.
bool inspectRows(Draft &D, llvm::ArrayRef<const Stmt *> Accesses);
/// Adds the inspections that show iterations to be independent.
bool inspectIterations(Draft &D);
void settleInspections(Draft &D);

// Launches.cpp
bool findTables(Draft &D);
bool placeLaunches(Draft &D);

// Objects.cpp
bool findLocals(Draft &D);

// Profitability.cpp
bool findSizeTest(Draft &D);

// Rows.cpp
bool findRows(Draft &D);
/// Whether the host access \p A may touch a mapped row.
bool mayTouchRows(const Draft &D, const Access &A);
/// Checks that the host frees no mapped memory, and changes no mapped table.
bool checkStorage(Draft &D);

// Sections.cpp
bool checkText(Draft &D);
bool settleCaptures(Draft &D);
bool findSections(Draft &D);

// Sharing.cpp
bool isShared(const Draft &D, const Variable &V);
WriteBack findWriteBack(Draft &D, const Variable &Origin,
                        const Expr &WhenMapped,
                        llvm::ArrayRef<const Stmt *> Accesses);
void settleSharing(Draft &D);

// SplitTiles.cpp
/// The data region for the overlapped tiles of \p Time, under --mpi. \p Steps
/// are those of its kernels.
std::variant<DataRegion, Reason>
planSplitTiles(const RegionIndex &Index, StmtRun Time,
               llvm::ArrayRef<DataRegion> Steps);
bool splitTiles(Draft &D);

// TimeTiling.cpp
bool mapTimeTiles(Draft &D);

// Views.cpp
/// Sets Decomposition::Views, and returns what it has found of each access.
std::vector<std::pair<const Stmt *, BlockView::Use>>
findViews(Draft &D, Decomposition &Into);
/// The same for overlapped tiles. Returns an access that no view suits, if any.
const Stmt *findViews(Draft &D, const TiledTimeLoop &B, Decomposition &Into);

/// How often the kernels under the inferred region of \p Index may each run.
Amount expectedRepeats(const RegionIndex &Index);

} // namespace looplift

#endif
