// What a launch does so that its results are the serial ones in every case: for
// NaNs, zeros of both signs, products that overflow in part, `errno`, and the
// values of the last iteration.
#ifndef LOOPLIFT_CODEGEN_ORDERS_H
#define LOOPLIFT_CODEGEN_ORDERS_H

#include "Kernels.h"

namespace looplift {

/// The name under which a launch has the value that \p V had before it.
std::string firstOf(const Variable &V);

/// Numbers the iterations of a kernel in their serial order.
struct Positions {
  Positions(const DataRegion &R, const Kernel &K);

  /// These go ahead of the launch, and end with `looplift_positions`.
  Code Declarations;
  /// From the counters: how many iterations of each loop have come before, and
  /// of all together.
  std::vector<std::string> OfLevel;
  std::string Overall;
};

/// A 'continue' in \p Body then goes on with what follows it.
inline Code once(const Code &Body) {
  return enclosed("do {", Body, "} while (0);");
}

class OrderWriter {
public:
  OrderWriter(const DataRegion &R, const Kernel &K, const KernelShape &Shape,
              LoopFacts Facts);

  /// Those that it was given, with the locals that the kernel reduces besides.
  const LoopFacts &facts() const { return Facts; }
  void editBody(const SourceText &Source, Edits &Text) const;
  Code around(const Code &Launch) const;

  /// For the target construct.
  Clauses Maps;

private:
  std::string track(ReductionOp Op, const std::string &Name,
                    const std::string &Start, const char *Type = "long");
  Code move(const Reduction &Sum, bool ToDevice) const;
  void afterUpdates(const Reduction &Sum, const std::string &Statement);
  void flag(const Reduction &Sum, size_t Number);
  void product(const Reduction &Sum, size_t Number);
  void extremum(const Reduction &Sum, size_t Number);
  Code orderNaN(const Reduction &Sum, size_t Number, const std::string &Merge);

  const DataRegion &R;
  const Kernel &K;
  LoopFacts Facts;
  /// It runs the user's loops, on many threads.
  bool IsShared;
  std::deque<Variable> Locals;
  /// What goes around the launch, around each iteration, and after statements.
  Code Before, After, Entry, Resets, Exit;
  std::map<const Stmt *, Code, ById> Hooks;
  /// The numbers of the reductions that may need a second launch.
  std::vector<size_t> Repeated;
  size_t Buffers = 0;
};

struct LastValues {
  /// These go around the launch, and on its target construct.
  Code Before, After;
  Clauses Maps;
};
/// Edits the body of \p K, and makes the last values in \p Facts private.
LastValues passLastValues(const Kernel &K, const KernelShape &Shape,
                          LoopFacts &Facts, Edits &Text);

} // namespace looplift

#endif
