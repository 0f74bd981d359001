#include "looplift/Support/Interrupts.h"
#include <atomic>

namespace looplift {
namespace {

std::atomic<int> PendingSignal = 0;
std::atomic<pid_t> RunningChild = 0;

void remember(int Signal, siginfo_t *Info, void * /*Context*/) {
  PendingSignal = Signal;
  // The terminal signals the whole process group, so the child has it already.
  bool FromTerminal = Info->si_code == SI_KERNEL;
  if (pid_t Child = RunningChild; Child != 0 && !FromTerminal)
    kill(Child, Signal);
}

} // namespace

DeferredInterrupts::DeferredInterrupts() {
  struct sigaction Deferring = {};
  Deferring.sa_sigaction = remember;
  Deferring.sa_flags = SA_SIGINFO;
  for (int Signal : {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM}) {
    struct sigaction Old = {};
    sigaction(Signal, nullptr, &Old);
    if (Old.sa_handler == SIG_IGN) // As under nohup; children inherit this.
      continue;
    sigaction(Signal, &Deferring, nullptr);
    Previous.emplace_back(Signal, Old);
  }
}

DeferredInterrupts::~DeferredInterrupts() {
  for (const auto &[Signal, Old] : Previous)
    sigaction(Signal, &Old, nullptr);
  if (int Signal = PendingSignal.exchange(0))
    raise(Signal);
}

bool DeferredInterrupts::pending() { return PendingSignal != 0; }

void DeferredInterrupts::forwardTo(pid_t Child) {
  RunningChild = Child;
  if (Child != 0 && pending()) // It arrived while the child was starting.
    kill(Child, PendingSignal);
}

} // namespace looplift
