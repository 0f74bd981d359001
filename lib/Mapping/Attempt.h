// One attempt to keep data on the device throughout a run of statements.
#ifndef LOOPLIFT_LIB_MAPPING_ATTEMPT_H
#define LOOPLIFT_LIB_MAPPING_ATTEMPT_H

#include "Origins.h"
#include "looplift/Mapping/DataPlan.h"
#include "llvm/ADT/StringMap.h"

namespace looplift {

/// What all attempts on a region share.
struct RegionIndex {
  RegionIndex(const Module &File, const Region &R, const KernelPlan &Plan,
              Solver &S);

  llvm::ArrayRef<Kernel> kernelsIn(StmtRun Run) const;
  bool isKernel(const Stmt &At) const;
  /// Whether \p V's name means \p V just before \p At.
  bool isVisible(const Variable &V, const Stmt &At) const;
  /// Whether a declaration in \p Run hides \p V from host code or a launch.
  bool isHiddenIn(const Variable &V, StmtRun Run) const;
  /// The offset after which neither the user's code nor ours names \p D.
  unsigned neededUntil(const Declaration &D) const;

  const Module &File;
  const Region &R;
  const KernelPlan &Plan;
  Solver &S;
  llvm::StringMap<std::vector<const Stmt *>> Declarations;
  /// A value that is followed through locals is named by the oldest of them.
  std::map<const Variable *, unsigned> LastUse;
};

/// Why a run cannot be one residency.
struct Failure {
  /// The statement to blame, if one is.
  const Stmt *At = nullptr;
  std::string Message;
};

/// The stages return false once they have set failure().
class Attempt {
public:
  Attempt(const RegionIndex &Index, StmtRun Run);
  std::optional<Residency> run();
  const Failure &failure() const { return Failed; }

private:
  /// Arrays that pointers are swapped between, and so get the same section.
  struct Group {
    std::set<const Variable *, ById> Members;
    std::vector<const Stmt *> Accesses;
  };

  bool fail(const Stmt *At, std::string Message);

  // Sections.cpp
  bool checkText();
  bool findSections();
  bool groupAccesses(std::vector<Group> &Groups);
  bool mapGroup(const Group &G);
  void chooseDirection(Section &Part);
  bool isOnlyUser(const Variable &Scratch) const;
  bool findCaptures(const Kernel &K);
  bool settleCaptures();
  /// Whether \p V may have another value, or another meaning, within \p Code.
  bool changesIn(const Variable &V, StmtRun Code) const;
  bool isStableIn(const Expr &E, StmtRun Code) const;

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

  // HostCode.cpp
  struct Needs;
  bool planHostCode(llvm::ArrayRef<const Stmt *> Siblings);
  bool planStatement(const Stmt &At);
  bool planHeaders(const Stmt &At);
  bool planUnit(StmtRun Unit);
  bool isDivisible(const Stmt &At);
  bool mustSuspend(StmtRun Unit);
  Needs needsOf(StmtRun Code, StmtRun Around);
  std::vector<const Section *> sectionsBehind(const Stmt &AccessAt) const;
  void borrowRows(const Stmt &At, RunAnalysis &Local, StmtRun Around,
                  Needs &Into);
  void borrow(const Stmt &At, RunAnalysis &Local, StmtRun Around, Needs &Into);

  const RegionIndex &Index;
  Solver &S;
  StmtRun Run;
  llvm::ArrayRef<Kernel> Kernels;
  Origins Pointers;
  RunAnalysis Analysis;
  /// The first part of the guard: that there is anything to map.
  Expr HasData = 1;
  /// Conditions found on the way that the guard must test.
  std::vector<Expr> Requires;
  /// Containers that the host reallocates, which the guard keeps apart from
  /// every section.
  std::set<const Variable *, ById> Detached;
  Residency Result;
  Failure Failed;
};

} // namespace looplift

#endif
