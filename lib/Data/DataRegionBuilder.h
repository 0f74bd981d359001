// One attempt to keep data on the device throughout a run of statements.
#ifndef LOOPLIFT_LIB_DATA_DATAREGIONBUILDER_H
#define LOOPLIFT_LIB_DATA_DATAREGIONBUILDER_H

#include "PointsTo.h"
#include "RegionIndex.h"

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

/// The stages return false once they have set failure().
class DataRegionBuilder {
public:
  DataRegionBuilder(const RegionIndex &Index, StmtRun Run,
                    DataRegion::Kind Is = DataRegion::Kind::Own);
  std::optional<DataRegion> run();
  const Failure &failure() const { return Failed; }

private:
  /// Arrays that pointers are swapped between, and so get the same section.
  struct Group {
    std::set<const Variable *, ById> Members;
    std::vector<const Stmt *> Accesses;
  };

  bool fail(const Stmt *At, Remark Message);

  // Sections.cpp
  bool checkText();
  bool findSections();
  bool groupAccesses(std::vector<Group> &Groups);
  bool mapGroup(const Group &G);
  bool findCaptures(const Kernel &K);
  void findUses(KernelLaunch &L) const;
  bool settleCaptures();

  // Directions.cpp
  bool seesAllOf(const Variable &Array, const Stmt &At) const;
  bool isOnlyUser(const Variable &Array) const;
  void dropUnneededCopies(const Group &G, llvm::MutableArrayRef<Section> Parts);

  // Existence.cpp
  void assumeEntered();
  const Kernel &kernelAround(const Stmt &At) const;
  std::vector<Occasion>
  occasionsOf(const Variable &Origin,
              llvm::ArrayRef<const Stmt *> Accesses) const;
  bool isWholeBlock(const Variable &V) const;
  bool movesWithTime(const Stmt &At);
  bool findExistence(const Group &G, llvm::MutableArrayRef<Section> Parts);
  void findExistence(RowSection &Part, llvm::ArrayRef<const Stmt *> Accesses,
                     llvm::ArrayRef<Expr> Row);

  // Inspections.cpp
  bool canLoadFirst(const Access &A) const;
  void inspect(const Group &G, llvm::MutableArrayRef<Section> Parts);

  // Sharing.cpp
  bool isShared(const Variable &V) const;
  WriteBack findWriteBack(const Variable &Origin, const Expr &WhenMapped,
                          llvm::ArrayRef<const Stmt *> Accesses);
  void settleSharing();

  // Rows.cpp
  bool findRows();
  bool mapRows(RowSection Part, llvm::ArrayRef<const Stmt *> Accesses);
  /// Checks that the host frees no mapped memory, and changes no mapped table.
  bool checkStorage();
  /// Whether the host access \p A may touch a mapped row.
  bool mayTouchRows(const Access &A) const;

  // Locals.cpp
  bool findLocals();
  bool placeObjects(KernelLaunch &L);
  bool linkGlobals(KernelLaunch &L);

  // Guard.cpp
  bool findGuard();
  Expr whenReached(const Stmt &At) const;
  bool canEvaluateFirst(const Expr &E);
  bool separateArrays(const Kernel &K);
  void separateScalars();
  void separatePointers();
  void separate(const Variable &A, const Variable &B, const Expr &MayBeSame);
  void settleBounds(const Expr &Given);

  // Split.cpp
  bool findSplit();
  std::optional<Reason> whyRepeated() const;
  std::optional<Reason> findReaches(Decomposition &Into);

  // Payoff.cpp
  bool findSizeTest();

  // Fusion.cpp
  bool fuseLaunches();

  // Launches.cpp
  bool plansForGpu() const;
  bool findTables();
  void passTables(KernelLaunch &L);
  bool placeLaunches();
  void lendToLoopNests(KernelLaunch &L) const;

  // Blocking.cpp
  bool findTimeTiling();

  // HostCode.cpp
  struct Needs;
  bool planHostCode(llvm::ArrayRef<const Stmt *> Siblings);
  bool planStatement(const Stmt &At);
  bool planHeaders(const Stmt &At);
  bool planUnit(StmtRun Unit);
  bool isDivisible(const Stmt &At);
  bool mustSuspend(StmtRun Unit);
  bool isPlain(const Stmt &At);
  size_t countSharing(llvm::ArrayRef<const Stmt *> Siblings);
  bool checkExpressionKernels(const Stmt &At);
  std::vector<const Variable *> sparedBy(StmtRun Unit) const;
  Needs needsOf(StmtRun Code, StmtRun Around);
  std::vector<const Section *> sectionsBehind(const Stmt &AccessAt) const;
  void borrowRows(const Stmt &At, RunAnalysis &Local, StmtRun Around,
                  Needs &Into);
  void borrow(const Stmt &At, RunAnalysis &Local, StmtRun Around, Needs &Into);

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

/// How often the kernels under the inferred region of \p Index may each run.
Amount expectedRepeats(const RegionIndex &Index);

} // namespace looplift

#endif
