// One launch of a kernel, held against its serial loop.
#ifndef LOOPLIFT_RUNTIME_CHECK_LAUNCH_H
#define LOOPLIFT_RUNTIME_CHECK_LAUNCH_H

#include "check/Accesses.h"
#include "looplift/Runtime/Results.h"

namespace looplift::runtime {

struct Finding {
  /// A difference that need not reach the program's output is only a doubt.
  bool IsCertain = true;
  /// The message, and then its notes.
  std::vector<std::pair<SourcePlace, std::string>> Lines;
};

/// The serial loop starts from the device's data, so rounding never adds up.
/// Only of a scratch array does the host keep its own contents, as the serial
/// program would.
class CheckedLaunch {
public:
  std::string Name;
  SourcePlace Place;
  looplift_directive *Run = nullptr;
  int How = 0;
  std::vector<Operand> Operands;

  void beforeSerial();
  /// Keeps what the serial loop has left, and undoes it.
  void beforeKernel();
  /// Leaves the kernel's results on the host too.
  std::optional<Finding> afterKernel(const tuning::Method &Tolerances);
  /// For an access that is near no mapped array.
  Finding lost(bool Writes) const;

private:
  void fetch(const Operand &Each) const;
  std::optional<Finding> compare(Operand &Each,
                                 tuning::Method Tolerances) const;
  std::string bothValues(const Operand &Each, const char *At) const;
  Finding stray(const Stray &Seen) const;
  Finding found(const std::string &What) const;

  /// The notes about scratch arrays whose contents the device lacks.
  std::vector<std::pair<SourcePlace, std::string>> Stale;
};

} // namespace looplift::runtime

#endif
