// Running compilers, probes and the user's program.
#ifndef LOOPLIFT_SUPPORT_PROCESS_H
#define LOOPLIFT_SUPPORT_PROCESS_H

#include "looplift/Support/Words.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>

namespace looplift {

/// A program to start. Whatever is left empty is inherited from looplift.
struct Process {
  /// A path, or a name to look for in PATH.
  std::string Program;
  Words Arguments = {};
  /// Its argv[0], if not Program.
  std::string Name = {};
  std::string Directory = {};
  /// NAME=VALUE settings, on top of looplift's environment.
  Words Environment = {};
  /// Files for the standard streams. The last two may be the same.
  std::string Input = {}, Output = {}, Errors = {};
  /// If set, the program reads looplift's standard input through a pipe, and
  /// all that it was offered is appended here. Input that never ends is fine.
  std::string *InputRecord = nullptr;
};

/// The setting that puts \p Item first in the list \p Variable.
std::string prependTo(llvm::StringRef Variable, llvm::StringRef Item);
/// The settings that load \p Library, one of looplift's, into a program.
Words preloading(llvm::StringRef Library);

struct Outcome {
  /// As a shell reports it: the exit status, or 128 plus the signal.
  int Status = 0;
  /// The signal that killed the program, or 0.
  int Signal = 0;
  double Seconds = 0;

  /// "exited with status 3", or "was killed by signal 6 (Aborted)".
  std::string describe() const;
};

/// Runs \p What to its end. Fails only if it cannot be started, or if looplift
/// is interrupted.
llvm::Expected<Outcome> runProcess(const Process &What);

/// A program that runs beside looplift, in a process group of its own, so that
/// the terminal's signals do not reach it. The group is killed with this.
class Background {
public:
  static llvm::Expected<std::unique_ptr<Background>> start(const Process &What);
  explicit Background(int Child) : Child(Child) {}
  Background(const Background &) = delete;
  Background &operator=(const Background &) = delete;
  ~Background();

  /// How it has ended, if it does within \p Seconds.
  std::optional<Outcome> ending(double Seconds = 0) const;

private:
  int Child;
};

/// The line of a compiler's or a program's output that best says what failed.
llvm::StringRef mostTellingLine(llvm::StringRef Log);

/// Turns this process into \p Command, a program and its arguments. Returns
/// only if that cannot be started.
llvm::Error becomeProcess(Words Command);

/// The trimmed standard output of a program, if it exists and succeeds.
std::optional<std::string> askProgram(const std::string &Program,
                                      const Words &Arguments = {},
                                      const std::string &Directory = {});

struct Answer {
  bool Succeeded = false;
  std::string Text;
};
/// The same with its standard error, however it ends.
Answer probeProgram(const std::string &Program, const Words &Arguments,
                    const std::string &Directory = {});

} // namespace looplift

#endif
