#include "Watchdog.h"
#include <isl/ctx.h>
#include <pthread.h>

namespace looplift {

Watchdog::Watchdog(isl_ctx *Context) : Context(Context) {
  pthread_getcpuclockid(pthread_self(), &Clock);
  Watcher = std::thread([this] { watch(); });
}

Watchdog::~Watchdog() {
  {
    const std::scoped_lock Held(Lock);
    IsDone = true;
  }
  Wakes.notify_one();
  Watcher.join();
}

std::chrono::nanoseconds Watchdog::used() const {
  timespec Time{};
  clock_gettime(Clock, &Time);
  return std::chrono::seconds(Time.tv_sec) +
         std::chrono::nanoseconds(Time.tv_nsec);
}

void Watchdog::watch() {
  std::unique_lock Held(Lock);
  while (!Wakes.wait_for(Held, std::chrono::milliseconds(50),
                         [this] { return IsDone; }))
    if (Deadline && used() > *Deadline)
      isl_ctx_abort(Context);
}

void Watchdog::start(std::chrono::nanoseconds Allowed) {
  const std::scoped_lock Held(Lock);
  Deadline = used() + Allowed;
}

bool Watchdog::stop() {
  const std::scoped_lock Held(Lock);
  Deadline.reset();
  const bool WasStopped = isl_ctx_aborted(Context) != 0;
  isl_ctx_resume(Context);
  return WasStopped;
}

} // namespace looplift
