// A running program, and the line to the runtime inside it.
#ifndef LOOPLIFT_LIB_TUNER_CONTACT_H
#define LOOPLIFT_LIB_TUNER_CONTACT_H

#include "looplift/Runtime/Channel.h"
#include "looplift/Support/Overlay.h"

namespace looplift {

/// How to start any of the tuner's programs on one problem.
struct Problem {
  Words Arguments;
  /// A private folder, and the file that is standard input.
  std::string Folder, Input;
};

/// The program ends with this.
class Contact {
public:
  /// Starts the program, waits for its first kernel, and gives it \p Order.
  static llvm::Expected<std::unique_ptr<Contact>>
  open(Process Start, const Problem &On, const tuning::Record &Order);

  void send(const tuning::Record &R) const;
  /// Nothing if the program has ended, \p Seconds have passed, or looplift is
  /// interrupted. A negative time has no end.
  std::optional<tuning::Record> receive(double Seconds = -1);
  /// Whether that was for the first reason.
  bool hasEnded() const { return !Line || Line->isClosed(); }
  /// How it has ended, once it has.
  std::optional<Outcome> ending() const;
  /// Such as "was killed by signal 11 (...)", with what it last complained of.
  std::string describeEnd() const;

private:
  std::unique_ptr<Overlay> Files;
  std::unique_ptr<Background> Program;
  std::unique_ptr<tuning::Channel> Line;
  std::string Errors;
};

/// Saves standard input in \p Folder, for programs that start many times.
llvm::Expected<std::string> keepInput(const std::string &Folder);

} // namespace looplift

#endif
