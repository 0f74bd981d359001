#include "Contact.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Interrupts.h"
#include "looplift/Support/Messages.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

using namespace llvm;

namespace looplift {

static bool isReadable(int Descriptor, int Milliseconds) {
  pollfd Watched = {Descriptor, POLLIN, 0};
  return poll(&Watched, 1, Milliseconds) > 0;
}

Expected<std::unique_ptr<Contact>>
Contact::open(Process Start, const Problem &On, const tuning::Record &Order) {
  const int Listener = tuning::listenIn(On.Folder);
  if (Listener < 0)
    return failure("cannot open a socket in '" + On.Folder +
                   "': " + sys::StrError());
  auto Close =
      make_scope_exit([&] { tuning::stopListening(Listener, On.Folder); });
  auto New = std::make_unique<Contact>();
  append(Start.Arguments, On.Arguments);
  Start.Environment.push_back(std::string(tuning::TuneVariable) + "=" +
                              std::string(tuning::TunerPrefix) + On.Folder);
  Start.Input = On.Input;
  Start.Output = "/dev/null";
  Start.Errors = New->Errors = On.Folder + "/errors";
  if (Error Failure = Overlay::cover(Start, On.Folder).moveInto(New->Files))
    return Failure;
  if (Error Failure = Background::start(Start).moveInto(New->Program))
    return Failure;
  while (!isReadable(Listener, 20)) {
    if (DeferredInterrupts::pending())
      return reportedFailure();
    if (New->Program->ending())
      return New;
  }
  New->Line = std::make_unique<tuning::Channel>(
      accept4(Listener, nullptr, nullptr, SOCK_CLOEXEC));
  New->send(Order);
  return New;
}

void Contact::send(const tuning::Record &R) const {
  if (Line)
    Line->send(R);
}

std::optional<tuning::Record> Contact::receive(double Seconds) {
  return Line ? Line->receive(Seconds, DeferredInterrupts::pending)
              : std::nullopt;
}

std::optional<Outcome> Contact::ending() const {
  // Freeing its memory takes a while, and a script may have more to do.
  constexpr double Patience = 3;
  return Program->ending(Patience);
}

std::string Contact::describeEnd() const {
  const std::optional<Outcome> End = ending();
  const std::string Log = textOrEmpty(Errors);
  const StringRef Complaint =
      mostTellingLine(StringRef(Log).take_back(4096)).take_front(200);
  return ((End ? End->describe() : "ended") + (Complaint.empty() ? "" : ": ") +
          Complaint)
      .str();
}

Expected<std::string> keepInput(const std::string &Folder) {
  // A pipe may stay open and silent, or never end.
  constexpr int SilentMilliseconds = 300;
  constexpr size_t MostBytes = size_t{1} << 28;
  std::string Text;
  while (
      !isatty(STDIN_FILENO) && Text.size() < MostBytes &&
      isReadable(STDIN_FILENO, SilentMilliseconds * (Text.empty() ? 1 : 10)) &&
      !readSome(STDIN_FILENO, Text).empty()) {
  }
  const std::string Path = Folder + "/input";
  if (Error Failure = writeFile(Path, Text))
    return Failure;
  return Path;
}

} // namespace looplift
