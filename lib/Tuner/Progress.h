// Shows how far tuning has come, on standard error.
#ifndef LOOPLIFT_LIB_TUNER_PROGRESS_H
#define LOOPLIFT_LIB_TUNER_PROGRESS_H

#include <optional>
#include <string>

namespace looplift {

/// A terminal gets a bar that redraws itself. A log gets a line now and then.
class Progress {
public:
  /// On the clock of tuning::now(); it may be infinite.
  explicit Progress(double Deadline);
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress() { clear(); }

  void setDeadline(double New) { Deadline = New; }
  void begin(std::string What);
  /// From now on, at most \p Count configurations are measured.
  void expect(size_t Count);
  void countOne();
  /// Makes room for a message.
  void clear();

private:
  std::optional<double> secondsLeft() const;
  void show(bool IsNews);

  const bool IsTerminal;
  const double Start;
  double Deadline, CountingSince = 0, LastShown = 0;
  size_t Done = 0, Expected = 0;
  std::string Doing;
  bool IsDrawn = false;
};

} // namespace looplift

#endif
