#include "looplift/Support/Isolation.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Messages.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"
#include <array>
#include <csignal>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace looplift {
namespace {

struct Worker {
  size_t Index = 0;
  pid_t Process = 0;
  int Pipe = -1;
  std::string Answer = {};
};

/// Sets errno if it cannot.
std::optional<Worker> start(size_t Index,
                            function_ref<std::string(size_t)> Work) {
  std::array<int, 2> Ends = {};
  if (pipe(Ends.data()) != 0)
    return std::nullopt;
  const pid_t Child = fork();
  if (Child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(Ends[0]);
    _exit(writeAll(Ends[1], Work(Index)) ? ExitDone : ExitFailed);
  }
  close(Ends[1]);
  if (Child > 0)
    return Worker{Index, Child, Ends[0]};
  close(Ends[0]);
  return std::nullopt;
}

Expected<std::string> finish(Worker &Ended) {
  close(Ended.Pipe);
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Ended.Process, &Status, 0);
  if (Status == 0)
    return std::move(Ended.Answer);
  return failure(
      Outcome{WEXITSTATUS(Status), WIFSIGNALED(Status) ? WTERMSIG(Status) : 0}
          .describe());
}

} // namespace

Error runIsolated(size_t Count, unsigned Jobs,
                  function_ref<std::string(size_t)> Work,
                  function_ref<void(size_t, Expected<std::string>)> Done) {
  outs().flush();
  std::vector<Worker> Running;
  for (size_t Next = 0; Next < Count || !Running.empty();) {
    // When processes or descriptors run out, those that are running free some.
    for (; Next < Count && Running.size() < Jobs; ++Next)
      if (std::optional<Worker> Started = start(Next, Work))
        Running.push_back(std::move(*Started));
      else if (Running.empty())
        return failure("cannot start a process: " + sys::StrError());
      else
        break;
    std::vector<pollfd> Pipes;
    for (const Worker &Each : Running)
      Pipes.push_back({Each.Pipe, POLLIN, 0});
    sys::RetryAfterSignal(-1, poll, Pipes.data(), Pipes.size(), -1);
    for (size_t I = Running.size(); I-- > 0;)
      if (Pipes[I].revents != 0 &&
          readSome(Running[I].Pipe, Running[I].Answer).empty()) {
        Done(Running[I].Index, finish(Running[I]));
        Running.erase(Running.begin() + I);
      }
  }
  return Error::success();
}

} // namespace looplift
