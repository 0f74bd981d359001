// The integer-set solver, its budget, and proofs about conditions.
#ifndef LOOPLIFT_ANALYSIS_SOLVER_H
#define LOOPLIFT_ANALYSIS_SOLVER_H

#include "looplift/IR/Expr.h"
#include <map>

struct isl_ctx;

namespace looplift {

class Model;
class Watchdog;

/// Loops nested deeper than this are not analysed.
constexpr unsigned MaxNestDepth = 12;

class Solver {
public:
  /// The isl operations that one question may take.
  static constexpr unsigned long DefaultBudget = 1'000'000;

  explicit Solver(unsigned long Budget = DefaultBudget);
  Solver(const Solver &) = delete;
  Solver &operator=(const Solver &) = delete;
  ~Solver();

  /// Runs \p Question and returns whether it finished within the budget. Each
  /// failure halves the budget, down to a floor, which bounds the time spent on
  /// a file. Work is counted, not timed, so every machine decides alike. Only a
  /// question whose single operations grow without bound is stopped by the
  /// clock.
  bool attempt(llvm::function_ref<void()> Question);
  isl_ctx *context() const { return Context.get(); }

  /// Whether \p Claim is proved for all values that satisfy \p Known.
  bool implies(const Expr &Known, const Expr &Claim);
  /// A condition that equals \p Condition wherever \p Given holds.
  Expr simplify(const Expr &Condition, const Expr &Given);
  /// \p Value without the choices that \p Given decides.
  Expr reduce(const Expr &Value, const Expr &Given);

private:
  bool attempt(llvm::function_ref<void()> Question, bool IsOptional);
  bool provesByGrowth(const Expr &Given, const Expr &NonNegative);

  std::unique_ptr<isl_ctx, void (*)(isl_ctx *)> Context;
  std::unique_ptr<Model> Symbols;
  std::unique_ptr<Watchdog> Clock;
  std::map<std::pair<Expr, Expr>, bool> Proofs;
  unsigned long Budget;
  unsigned long Floor;
  bool IsBusy = false;
};

} // namespace looplift

#endif
