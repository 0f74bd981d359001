// Postpones the signals that end looplift until it has cleaned up.
#ifndef LOOPLIFT_SUPPORT_INTERRUPTS_H
#define LOOPLIFT_SUPPORT_INTERRUPTS_H

#include <csignal>
#include <sys/types.h>
#include <utility>
#include <vector>

namespace looplift {

/// While one lives, a signal that would end looplift is only remembered and
/// passed to the running child. The destructor then raises it again.
class DeferredInterrupts {
public:
  DeferredInterrupts();
  ~DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts &) = delete;
  DeferredInterrupts &operator=(const DeferredInterrupts &) = delete;

  /// Whether a signal is waiting, so that no further work should start.
  static bool pending();
  /// Names the process that signals are passed to; 0 for none.
  static void forwardTo(pid_t Child);

private:
  std::vector<std::pair<int, struct sigaction>> Previous;
};

} // namespace looplift

#endif
