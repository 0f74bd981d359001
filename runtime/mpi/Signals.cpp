// A fault is the pager's, or else what the program would have made of it. A
// rank that dies says so.
#include "mpi/Callers.h"
#include "mpi/Pager.h"
#include <csignal>
#include <cstring>
#include <unistd.h>

namespace looplift::mpi {
namespace {

using Action = struct sigaction;

/// What MPI, a sanitizer or the program has asked for, by signal.
std::array<Action, NSIG> Others;
/// The program's own handler of faults may well go on.
bool IsWatching = false, IsProgramsOwn = false;

void sayWhy(int Signal) {
  showWithheldErrors();
  dprintf(STDERR_FILENO,
          "looplift: error: rank %d: %s; the job ends, and its output is "
          "incomplete\n",
          World::get().rank(), strsignal(Signal));
}

void handle(int Signal, siginfo_t *Facts, void *Context) {
  if (Signal == SIGSEGV && Facts->si_code == SEGV_ACCERR &&
      Pager::get().fault(Facts->si_addr))
    return;
  const Action Next = Others[Signal];
  if (Signal == SIGSEGV && IsProgramsOwn && Next.sa_handler != SIG_DFL &&
      Next.sa_handler != SIG_IGN) {
    if (Next.sa_flags & SA_RESETHAND)
      Others[Signal] = {};
    return Next.sa_flags & SA_SIGINFO
               ? Next.sa_sigaction(Signal, Facts, Context)
               : Next.sa_handler(Signal);
  }
  if (!World::get().isInChild())
    sayWhy(Signal);
  LOOPLIFT_REAL(sigaction)(Signal, &Next, nullptr);
  // An instruction that has faulted does so again.
  if (Facts->si_code <= 0)
    raise(Signal);
}

sighandler_t setFaultHandler(sighandler_t Handler) {
  Action New = {};
  New.sa_handler = Handler;
  IsProgramsOwn = true;
  return std::exchange(Others[SIGSEGV], New).sa_handler;
}

} // namespace

void watchSignals() {
  Action Own = {};
  Own.sa_sigaction = handle;
  Own.sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART;
  // A handler of the program's that faulted would find the pager at work.
  sigfillset(&Own.sa_mask);
  for (const int Signal :
       {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTERM, SIGINT})
    sigdelset(&Own.sa_mask, Signal);
  for (const int Signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    LOOPLIFT_REAL(sigaction)(Signal, &Own, &Others[Signal]);
  IsWatching = true;
}

} // namespace looplift::mpi

using namespace looplift::mpi;

// NOLINTBEGIN(readability-*,bugprone-reserved-identifier)
extern "C" {

[[gnu::weak]] int sigaction(int Signal, const Action *New,
                            Action *Old) noexcept {
  if (Signal != SIGSEGV || !IsWatching)
    return LOOPLIFT_REAL(sigaction)(Signal, New, Old);
  const Action Earlier = Others[Signal];
  IsProgramsOwn |= New != nullptr;
  if (New)
    Others[Signal] = *New;
  if (Old)
    *Old = Earlier;
  return 0;
}

[[gnu::weak]] sighandler_t signal(int Signal, sighandler_t Handler) noexcept {
  return Signal == SIGSEGV && IsWatching
             ? setFaultHandler(Handler)
             : LOOPLIFT_REAL(signal)(Signal, Handler);
}

/// What signal() is in strict ISO C.
[[gnu::weak]] sighandler_t __sysv_signal(int Signal,
                                         sighandler_t Handler) noexcept {
  return Signal == SIGSEGV && IsWatching
             ? setFaultHandler(Handler)
             : LOOPLIFT_REAL(__sysv_signal)(Signal, Handler);
}

/// A thread that faults with the signal blocked is killed.
[[gnu::weak]] int pthread_sigmask(int How, const sigset_t *Set,
                                  sigset_t *Old) noexcept {
  sigset_t Own;
  if (Set && How != SIG_UNBLOCK && IsWatching) {
    Own = *Set;
    sigdelset(&Own, SIGSEGV);
    Set = &Own;
  }
  return LOOPLIFT_REAL(pthread_sigmask)(How, Set, Old);
}

[[gnu::weak]] int sigprocmask(int How, const sigset_t *Set,
                              sigset_t *Old) noexcept {
  const int Error = pthread_sigmask(How, Set, Old);
  errno = Error != 0 ? Error : errno;
  return Error != 0 ? -1 : 0;
}
}
// NOLINTEND(readability-*,bugprone-reserved-identifier)
