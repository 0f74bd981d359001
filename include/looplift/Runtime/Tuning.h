// The whole search for one kernel at one size.
#ifndef LOOPLIFT_RUNTIME_TUNING_H
#define LOOPLIFT_RUNTIME_TUNING_H

#include "looplift/Runtime/Measurer.h"
#include "looplift/Runtime/Search.h"
#include <limits>

namespace looplift::tuning {

struct Allowance {
  /// On the clock of now(). The confirmation ends near it, too.
  double Deadline = std::numeric_limits<double>::infinity();
  size_t Evaluations = std::numeric_limits<size_t>::max();
};

/// Adds results to an entry, which may hold some already.
class Tuning {
public:
  /// Hears of each change to the entry, and of the configuration that it is
  /// about, if one. Returns whether to go on.
  using Listener = std::function<bool(const Config *)>;

  Tuning(Measurer &On, const KernelInfo &Kernel, Entry &Into, Listener Changed);

  /// Measures \p First, then what \p Options picks, and confirms a winner.
  void search(SearchOptions Options, const Allowance &Limit,
              const std::vector<Config> &First = {});
  /// Measures \p C unless it is known or is not in the space.
  void evaluate(const Config &C);

  size_t evaluations() const { return Evaluations; }
  const Costs &spent() const { return Spent; }

private:
  void record(const Config &C, Result R);
  void confirm(double Deadline);
  std::optional<Duel> duel(const Config &C, unsigned Rounds);
  double confirmationSeconds() const;

  Measurer &On;
  Entry &Into;
  Listener Changed;
  std::vector<Config> Space;
  size_t Evaluations = 0;
  Costs Spent;
  /// What a run takes besides the kernel.
  double Overhead = 0;
  bool IsStopped = false;
};

/// The configurations that compile, as far as \p Into knows, and are within the
/// device's limits. Those beyond them are recorded there with their reasons.
std::vector<Config> feasibleSpace(const KernelInfo &Kernel, Entry &Into);

} // namespace looplift::tuning

#endif
