// The connection between a search and the program that runs the kernel.
#ifndef LOOPLIFT_RUNTIME_CHANNEL_H
#define LOOPLIFT_RUNTIME_CHANNEL_H

#include "looplift/Runtime/Measurer.h"
#include <functional>

namespace looplift::tuning {

/// Records over a stream socket, which it owns.
class Channel {
public:
  explicit Channel(int Socket) : Socket(Socket) {}
  Channel(const Channel &) = delete;
  Channel &operator=(const Channel &) = delete;
  ~Channel();

  void send(const Record &R) const;
  /// Nothing if the other end is gone, \p Seconds have passed, or \p GivesUp,
  /// which is asked several times a second. A negative time has no end.
  std::optional<Record> receive(double Seconds = -1,
                                const std::function<bool()> &GivesUp = {});
  bool isClosed() const { return IsClosed; }

private:
  int Socket;
  std::string Unread;
  bool IsClosed = false;
};

/// Each returns a descriptor for the socket in \p Folder, or -1.
int listenIn(const std::string &Folder);
int connectTo(const std::string &Folder);
void stopListening(int Socket, const std::string &Folder);

/// The variable that tells a program to tune itself, or where its tuner is.
inline constexpr const char *TuneVariable = "LOOPLIFT_TUNE";
inline constexpr std::string_view TunerPrefix = "tuner:";

// What the two ends say. The tuner opens with `profile`, and then hears
// `device`, `kernel` and `usage`; or with `stop`, and hears `ready` at that
// launch. The program answers each of these with `done`:
//
//   reference   run the serial loop, or the default, and keep its output
//   calibrate   time a copy, and what a flush does to one
//   run         restore the inputs, flush, run a launch, and perhaps check it
//
// `resume` lets it go on with a launch, and has no answer.

Record referenceRequest(const Method &How);
Method methodIn(const Record &Request);
Record launchRequest(std::string Word, const Launch &L, bool Checks = false);
Launch launchIn(const Record &Request);
Record sampleReply(const Sample &S);
Sample sampleIn(const Record &Reply);

} // namespace looplift::tuning

#endif
