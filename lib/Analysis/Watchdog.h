// Stops isl when one question takes too much processor time.
#ifndef LOOPLIFT_LIB_ANALYSIS_WATCHDOG_H
#define LOOPLIFT_LIB_ANALYSIS_WATCHDOG_H

#include <chrono>
#include <condition_variable>
#include <ctime>
#include <mutex>
#include <optional>
#include <thread>

struct isl_ctx;

namespace looplift {

/// Counts the time of the thread that makes it, so a busy machine changes
/// nothing.
class Watchdog {
public:
  explicit Watchdog(isl_ctx *Context);
  Watchdog(const Watchdog &) = delete;
  Watchdog &operator=(const Watchdog &) = delete;
  ~Watchdog();

  void start(std::chrono::nanoseconds Allowed);
  /// Lets isl work again, and returns whether it had been stopped.
  bool stop();

private:
  std::chrono::nanoseconds used() const;
  void watch();

  isl_ctx *Context;
  clockid_t Clock{};
  std::mutex Lock;
  std::condition_variable Wakes;
  std::optional<std::chrono::nanoseconds> Deadline;
  bool IsDone = false;
  std::thread Watcher;
};

} // namespace looplift

#endif
