// Whether a loop's iterations can run at the same time on a device.
#ifndef LOOPLIFT_ANALYSIS_PARALLELISM_H
#define LOOPLIFT_ANALYSIS_PARALLELISM_H

#include "looplift/Analysis/Footprint.h"
#include "looplift/Analysis/Liveness.h"
#include "looplift/Analysis/Solver.h"
#include "llvm/ADT/ArrayRef.h"

namespace looplift {

struct Reduction {
  ReductionOp Op = ReductionOp::Add;
  /// A variable, or one element of an array.
  Place At;
  /// The element as the user spells it.
  std::string Text;
  /// If no iteration changes it, combining may: a flag that holds 7 becomes 1,
  /// and an infinite minimum becomes finite.
  bool MayLoseStart = false;
  /// For a floating-point minimum or maximum.
  Comparison Compares = {};
  /// The order of the iterations decides between two zeros, or which values
  /// come after the last NaN. So the kernel notes their positions.
  bool OrdersZeros = false, OrdersNaN = false;
  /// A floating-point product keeps its exponent apart, as a thread's share may
  /// overflow where the serial product does not.
  bool IsScaled = false;

  bool isOrdered() const { return OrdersZeros || OrdersNaN; }
  bool isPlain() const { return !isOrdered() && !IsScaled; }
};

/// The reduction of \p Writes, which all have \p Op. Nothing if threads cannot
/// give the serial result of their comparisons.
std::optional<Reduction> reductionOf(ReductionOp Op,
                                     llvm::ArrayRef<const Stmt *> Writes,
                                     bool StartsFinite);
/// Whether code can follow the user's statement that makes the update \p At.
bool canFollow(const Stmt &At);

/// A private variable whose value from the last iteration is read afterwards.
struct LastValue {
  const Variable *Var = nullptr;
  /// The condition under which the last iteration assigns it.
  Expr Requires;
};

/// Two arrays that may overlap, one of which the loop writes.
struct AliasPair {
  const Variable *Written = nullptr, *Other = nullptr;
  /// The condition under which the two may also be one and the same.
  Expr MayBeSame;
};

/// A minimum or maximum with the variables that are assigned along with it,
/// such as its position.
struct Selection {
  const Variable *Var = nullptr;
  ReductionOp Op = ReductionOp::Min;
  /// Of equal values, the last one counts.
  bool TakesTies = false;
  std::vector<const Variable *> Companions = {};
};

/// An array that each iteration fills before it reads it. Threads get copies in
/// the device's memory, so its length may be known only at run time.
struct WorkArray {
  const Variable *Var = nullptr;
  std::vector<Piece> Used;
  /// It may be read after the loop, so the last iteration uses the original.
  bool IsLive = false;
};

/// Iterations append to lists, as in `list[count++] = i`.
struct Compaction {
  const Variable *Count = nullptr;
  std::vector<const Variable *> Lists;
  int64_t MostPerIteration = 0;
};

/// An arm of a branch that ends the loop. A kernel only finds the first
/// iteration that gets there, and the host then runs the arm.
struct EarlyExit {
  const Stmt *Code = nullptr;
  /// It ends the program, or returns; otherwise it is a `break`.
  bool IsFatal = false, Returns = false;
  /// It is no exit, but a statement that prints. The host then runs the whole
  /// loop again, which has to make no difference.
  bool IsMessage = false;
  /// What the host needs of that iteration.
  std::vector<const Variable *> Values = {};
  std::vector<const Access *> Elements = {};

  /// Whether only the host runs \p At.
  bool leavesToHost(const Stmt &At) const;
};

/// What makes a loop parallel, or what stops it.
struct LoopFacts {
  std::optional<Reason> Blocker;
  /// The blocker is a dependence that certainly exists.
  bool IsDisproved = false;
  /// It is between two writes.
  bool OnlyWritesCollide = false;
  /// Conditions to test before the loop starts.
  std::vector<Expr> Requires;
  /// Where this is false the loop touches no array, and must not be launched.
  Expr LaunchIf = 1;
  std::vector<const Variable *> Private;
  std::vector<LastValue> LastPrivate;
  std::vector<Reduction> Reductions;
  /// Statements whose updates may collide, and small arrays that each thread
  /// accumulates by itself instead.
  std::vector<const Stmt *> Atomics;
  std::vector<ReductionClause> ArrayReductions;
  std::vector<AliasPair> Aliases;
  /// Reads of private variables that this iteration may not have written.
  std::vector<const Stmt *> Unset;

  std::vector<Induction> Inductions;
  /// Scalars that either all iterations assign before they read them, or none.
  std::vector<const Variable *> FirstPrivate;
  std::vector<Selection> Selections;
  std::vector<WorkArray> WorkArrays;
  std::optional<Compaction> Compacts;
  std::vector<EarlyExit> Exits;
  /// Arrays of which an inspection has to show that no two iterations share a
  /// row that one of them writes.
  std::vector<const Variable *> Inspected;

  /// The variables that it reduces into, or leaves a last value in.
  std::vector<const Variable *> results() const;
  /// Whether it has none of the members from Inductions on.
  bool isPlain() const;
  /// Whether each thread takes a chunk of consecutive iterations.
  bool needsChunks() const { return Compacts || !WorkArrays.empty(); }
  bool leavesToHost(const Stmt &At) const;
};

struct AnalysisOptions {
  /// Floating-point sums and products must keep their order.
  bool StrictFP = false;
  bool IsCpuDevice = false;
  /// Loops may be reordered, which takes more than OpenMP's claims promise.
  bool Restructures = false;
  /// The loop is going to be split over ranks, which takes plain LoopFacts.
  bool Splits = false;
};

/// Decides whether \p L carries a dependence, at any iteration of the loops
/// around it. With \p Vouched, only a certain dependence blocks it.
LoopFacts analyzeLoop(const Stmt &L, const LoopPragma *Vouched, Liveness &Live,
                      Solver &S, const AnalysisOptions &Options);

/// What keeps \p L from being a kernel whatever its dependences, such as its
/// form or a call of printf.
std::optional<Reason> findObstacle(const Stmt &L,
                                   const AnalysisOptions &Options);

/// The arms that end \p L and can be left to the host.
std::vector<EarlyExit> findExits(const Stmt &L);

/// The obstacles that lie in its header alone.
std::optional<Reason> headerObstacle(const Stmt &L);

/// Whether the header of \p L has to be written anew for a kernel, as it names
/// an object.
bool needsNewHeader(const Stmt &L);

/// Checks that each array that the kernel \p L shares has a footprint, or that
/// an inspection may find one.
std::optional<Reason> checkExtents(const Stmt &L, const LoopFacts &Facts,
                                   Solver &S, const AnalysisOptions &Options);

/// Whether generated code can declare a variable of \p Type by its name.
bool isPlainNumber(const ValueType &Type);

/// Whether \p V is declared outside \p L.
bool isOuter(const Variable &V, const Stmt &L);

} // namespace looplift

#endif
