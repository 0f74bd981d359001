// A kernel that stands ready to run, and how it is measured.
#ifndef LOOPLIFT_RUNTIME_MEASURER_H
#define LOOPLIFT_RUNTIME_MEASURER_H

#include "looplift/Runtime/Results.h"

namespace looplift::tuning {

/// One run of a kernel from its restored inputs.
struct Sample {
  Status Is = Status::Correct;
  std::string Note = {};
  /// The run itself is Spent.Kernel.
  Costs Spent = {};
  Sensors Read = {};
};

class Measurer {
public:
  virtual ~Measurer() = default;
  /// Gets ready to run \p C, and says what is known of it without running it.
  virtual Result prepare(const Config &C) = 0;
  /// \p C is the default, or what was last prepared. With \p Checks, its output
  /// is compared with the reference.
  virtual Sample run(const Config &C, bool Checks) = 0;
  /// Whether preparing \p C would take long.
  virtual bool isFar(const Config &) const { return false; }
  /// It cannot go on, and what it last returned says nothing of a variant.
  virtual bool isLost() const = 0;
};

/// A configuration of known time that runs in between, and so shows how the
/// machine's speed drifts.
struct Pacer {
  Config Runs;
  double Seconds = 0;
};

/// Checks \p C in a warm-up, and times it until the median is settled. That is
/// soon if it is far slower than \p Best seconds, which is 0 if unknown.
Result measure(Measurer &On, const Config &C, double Best,
               const std::optional<Pacer> &Beside = {});

struct Duel {
  /// Not Correct if the challenger failed on the way.
  Sample Last;
  std::vector<double> Challenger, Default;
  Costs Spent;

  /// The median of the challenger's time over the default's, pair by pair.
  double ratio() const;
  /// Whether it won too often for chance, and by enough to matter.
  bool isClearWin() const;
};
/// Runs the two in turn, for \p Rounds or until the outcome is plain.
Duel alternate(Measurer &On, const Config &Challenger, const Config &Default,
               unsigned Rounds);

/// Seconds on a steady clock.
double now();

} // namespace looplift::tuning

#endif
