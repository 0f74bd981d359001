#include "looplift/Support/Process.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Interrupts.h"
#include "looplift/Support/Messages.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"
#include <array>
#include <chrono>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace looplift {
namespace {

constexpr int NoDescriptor = -1;
constexpr int SignalStatusBase = 128;

Words environmentWith(const Words &Settings) {
  Words Result = Settings;
  for (char **Entry = environ; *Entry; ++Entry) {
    StringRef Name = StringRef(*Entry).split('=').first;
    if (none_of(Settings,
                [&](StringRef New) { return New.split('=').first == Name; }))
      Result.emplace_back(*Entry);
  }
  return Result;
}

std::vector<char *> nullTerminated(Words &List) {
  std::vector<char *> Pointers;
  for (std::string &Word : List)
    Pointers.push_back(Word.data());
  Pointers.push_back(nullptr);
  return Pointers;
}

// llvm::sys::ExecuteAndWait can neither change directory nor connect a pipe,
// and does not tell which signal killed the child.
Expected<pid_t> spawn(const Process &What, int InputPipe, int OutputPipe,
                      bool HasOwnGroup = false) {
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  auto Destroy =
      make_scope_exit([&] { posix_spawn_file_actions_destroy(&Actions); });
  auto Connect = [&](int Stream, int From, const std::string &File, int Mode) {
    if (From != NoDescriptor)
      posix_spawn_file_actions_adddup2(&Actions, From, Stream);
    else if (!File.empty())
      posix_spawn_file_actions_addopen(&Actions, Stream, File.c_str(), Mode,
                                       S_IRUSR | S_IWUSR);
  };
  const int Create = O_WRONLY | O_CREAT | O_TRUNC;
  bool Merged = !What.Errors.empty() && What.Errors == What.Output;
  Connect(STDIN_FILENO, InputPipe, What.Input, O_RDONLY);
  Connect(STDOUT_FILENO, OutputPipe, What.Output, Create);
  Connect(STDERR_FILENO, Merged ? STDOUT_FILENO : NoDescriptor, What.Errors,
          Create);
  if (!What.Directory.empty())
    posix_spawn_file_actions_addchdir_np(&Actions, What.Directory.c_str());

  Words Arguments = {What.Name.empty() ? What.Program : What.Name};
  append(Arguments, What.Arguments);
  Words Environment = environmentWith(What.Environment);
  outs().flush();
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  auto Release = make_scope_exit([&] { posix_spawnattr_destroy(&Attributes); });
  posix_spawnattr_setflags(&Attributes,
                           HasOwnGroup ? POSIX_SPAWN_SETPGROUP : 0);
  pid_t Child = 0;
  if (int Code = posix_spawnp(&Child, What.Program.c_str(), &Actions,
                              &Attributes, nullTerminated(Arguments).data(),
                              nullTerminated(Environment).data()))
    return failure("cannot run '" + What.Program + "': " + sys::StrError(Code));
  if (!HasOwnGroup)
    DeferredInterrupts::forwardTo(Child);
  return Child;
}

Outcome waitFor(pid_t Child) {
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0);
  DeferredInterrupts::forwardTo(0);
  if (WIFSIGNALED(Status))
    return {SignalStatusBase + WTERMSIG(Status), WTERMSIG(Status)};
  return {WEXITSTATUS(Status)};
}

/// Copies standard input to \p Pipe until either of them is closed.
void relayInput(int Pipe, std::string &Record) {
  struct sigaction Ignore = {}, Old = {};
  Ignore.sa_handler = SIG_IGN;
  sigaction(SIGPIPE, &Ignore, &Old);
  // With no event asked for, the pipe wakes us only when its reader is gone.
  std::array<pollfd, 2> Watched = {{{STDIN_FILENO, POLLIN, 0}, {Pipe, 0, 0}}};
  while (sys::RetryAfterSignal(-1, poll, Watched.data(), Watched.size(), -1) >
             0 &&
         !Watched[1].revents) {
    StringRef Chunk = readSome(STDIN_FILENO, Record);
    if (Chunk.empty() || !writeAll(Pipe, Chunk))
      break;
  }
  sigaction(SIGPIPE, &Old, nullptr);
}

Expected<pid_t> spawnAndRelay(const Process &What) {
  std::array<int, 2> Ends;
  if (pipe2(Ends.data(), O_CLOEXEC) != 0)
    return failure("cannot create a pipe: " + sys::StrError());
  Expected<pid_t> Child = spawn(What, Ends[0], NoDescriptor);
  close(Ends[0]);
  if (Child)
    relayInput(Ends[1], *What.InputRecord);
  close(Ends[1]);
  return Child;
}

} // namespace

std::string prependTo(StringRef Variable, StringRef Item) {
  const std::string Old = sys::Process::GetEnv(Variable).value_or("");
  return (Variable + "=" + Item + (Old.empty() ? "" : ":") + Old).str();
}

// LD_PRELOAD itself cannot hold a path with a space.
Words preloading(StringRef Library) {
  return {prependTo("LD_LIBRARY_PATH", libraryFolder()),
          prependTo("LD_PRELOAD", Library)};
}

std::string Outcome::describe() const {
  if (Signal == 0)
    return "exited with status " + std::to_string(Status);
  return "was killed by signal " + std::to_string(Signal) + " (" +
         strsignal(Signal) + ")";
}

Expected<Outcome> runProcess(const Process &What) {
  if (DeferredInterrupts::pending())
    return reportedFailure();
  auto Start = std::chrono::steady_clock::now();
  Expected<pid_t> Child = What.InputRecord
                              ? spawnAndRelay(What)
                              : spawn(What, NoDescriptor, NoDescriptor);
  if (!Child)
    return Child.takeError();
  Outcome Result = waitFor(*Child);
  Result.Seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - Start)
          .count();
  if (DeferredInterrupts::pending())
    return reportedFailure();
  return Result;
}

Expected<std::unique_ptr<Background>> Background::start(const Process &What) {
  Expected<pid_t> Child =
      spawn(What, NoDescriptor, NoDescriptor, /*HasOwnGroup=*/true);
  if (!Child)
    return Child.takeError();
  return std::make_unique<Background>(*Child);
}

Background::~Background() {
  kill(-Child, SIGKILL);
  waitFor(Child);
}

// It is left a zombie, so that nothing else can get the number of its group.
std::optional<Outcome> Background::ending(double Seconds) const {
  constexpr int Milliseconds = 10;
  for (double Waited = 0;; Waited += Milliseconds / 1000.0) {
    siginfo_t Info = {};
    waitid(P_PID, Child, &Info, WEXITED | WNOHANG | WNOWAIT);
    if (Info.si_pid != 0)
      return Info.si_code == CLD_EXITED
                 ? Outcome{Info.si_status}
                 : Outcome{SignalStatusBase + Info.si_status, Info.si_status};
    if (Waited >= Seconds)
      return std::nullopt;
    poll(nullptr, 0, Milliseconds);
  }
}

StringRef mostTellingLine(StringRef Log) {
  for (StringRef Line : split(Log, '\n'))
    if ((Line.contains("error") || Line.contains("fatal")) &&
        !Line.contains("Consult"))
      return Line.trim();
  return Log.trim().split('\n').first;
}

Error becomeProcess(Words Command) {
  outs().flush();
  execvp(Command.front().c_str(), nullTerminated(Command).data());
  return failure("cannot run '" + Command.front() + "': " + sys::StrError());
}

/// Runs \p Question with a pipe for its Output, and reads that.
static Answer ask(Process Question) {
  std::array<int, 2> Ends;
  if (pipe2(Ends.data(), O_CLOEXEC) != 0)
    return {};
  Question.Input = "/dev/null";
  std::optional<pid_t> Child =
      expectedToOptional(spawn(Question, NoDescriptor, Ends[1]));
  close(Ends[1]);
  std::string Text;
  while (!readSome(Ends[0], Text).empty()) {
  }
  close(Ends[0]);
  return {Child && waitFor(*Child).Status == 0, StringRef(Text).trim().str()};
}

std::optional<std::string> askProgram(const std::string &Program,
                                      const Words &Arguments,
                                      const std::string &Directory) {
  Answer Said = ask({.Program = Program,
                     .Arguments = Arguments,
                     .Directory = Directory,
                     .Errors = "/dev/null"});
  if (!Said.Succeeded)
    return std::nullopt;
  return std::move(Said.Text);
}

Answer probeProgram(const std::string &Program, const Words &Arguments,
                    const std::string &Directory) {
  return ask({.Program = Program,
              .Arguments = Arguments,
              .Directory = Directory,
              .Environment = {"LC_ALL=C"},
              .Output = "pipe",
              .Errors = "pipe"});
}

} // namespace looplift
