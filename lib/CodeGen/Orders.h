// What a launch does so that its results are the serial ones in every case: for
// NaNs, zeros of both signs, products that overflow in part, and `errno`.
#ifndef LOOPLIFT_LIB_CODEGEN_ORDERS_H
#define LOOPLIFT_LIB_CODEGEN_ORDERS_H

#include "Nests.h"
#include <deque>

namespace looplift {

class OrderWriter {
public:
  /// Moves the element that a reduction is into to the host, or to the device.
  using Mover = std::function<Line(const Reduction &, bool ToDevice)>;

  /// \p Outer is the outermost loop as the user wrote it, and \p Facts are
  /// those that the directive is written from.
  OrderWriter(const Kernel &K, const KernelShape &Shape,
              const InductionInfo &Outer, const LoopFacts &Facts, Editor &Text,
              Helpers &Used, Mover Move);

  /// These go around the launch.
  Wrapping Around;
  /// The locals that the kernel reduces besides.
  std::vector<Reduction> Trackers;
  /// Accumulators that are only private, since a tracker does their work.
  std::vector<const Variable *> Private;
  /// Clauses for the target construct.
  std::string Clauses;

  /// Edits the kernel's body, once other code has gone around it.
  void writeBody(const SourceText &Source);

private:
  std::string track(ReductionOp Op, const std::string &Name,
                    const std::string &Start, const char *Type = "long");
  void declarePositions(const InductionInfo &Outer);
  void afterUpdates(const Reduction &Sum, const std::string &Code);
  void flag(const Reduction &Sum, size_t Number);
  void product(const Reduction &Sum, size_t Number);
  void extremum(const Reduction &Sum, size_t Number);
  void orderNaN(const Reduction &Sum, size_t Number, Lines &Final);
  void repeatAfterNaN(const LoopFacts &Facts);
  void noteErrors();

  const Kernel &K;
  Editor &Text;
  Helpers &Used;
  Mover Move;
  /// It runs the user's loops, on many threads.
  bool IsShared;
  std::deque<Variable> Locals;
  /// What goes around each iteration, and after statements.
  Wrapping Iteration;
  Lines Resets;
  std::map<const Stmt *, Lines, ById> Hooks;
  std::vector<const Block *> Calls;
  /// The numbers of the reductions that may need a second launch.
  std::vector<size_t> Repeated;
  size_t Buffers = 0;
};

/// The type of the tracker of a product.
inline constexpr const char *ScaledType = "looplift_scaled";

} // namespace looplift

#endif
