#include "looplift/Runtime/Channel.h"
#include <array>
#include <cerrno>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>
#include <utility>

namespace looplift::tuning {

Channel::~Channel() { close(Socket); }

// An end that is gone shows at the next receive().
void Channel::send(const Record &R) const {
  const std::string Line = R.line() + "\n";
  for (size_t Done = 0; Done < Line.size();) {
    const ssize_t Size =
        ::send(Socket, &Line[Done], Line.size() - Done, MSG_NOSIGNAL);
    if (Size < 0 && errno != EINTR)
      return;
    Done += std::max<ssize_t>(Size, 0);
  }
}

std::optional<Record> Channel::receive(double Seconds,
                                       const std::function<bool()> &GivesUp) {
  constexpr int Milliseconds = 100;
  const double Start = now();
  while (Unread.find('\n') == std::string::npos) {
    if (IsClosed || (Seconds >= 0 && now() - Start > Seconds) ||
        (GivesUp && GivesUp()))
      return std::nullopt;
    pollfd Watched = {Socket, POLLIN, 0};
    if (poll(&Watched, 1, Milliseconds) <= 0)
      continue;
    std::array<char, 4096> Buffer;
    const ssize_t Size = read(Socket, Buffer.data(), Buffer.size());
    IsClosed = Size == 0 || (Size < 0 && errno != EINTR);
    Unread.append(Buffer.data(), std::max<ssize_t>(Size, 0));
  }
  const std::string Line = Unread.substr(0, Unread.find('\n'));
  Unread.erase(0, Line.size() + 1);
  return Record::parse(Line);
}

/// A socket's address is too short for some paths, so it names the folder by a
/// descriptor.
static int openSocket(const std::string &Folder, bool Listens) {
  const int Place = open(Folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (Place < 0)
    return -1;
  sockaddr_un Address = {AF_UNIX, {}};
  ("/proc/self/fd/" + std::to_string(Place) + "/socket")
      .copy(Address.sun_path, sizeof Address.sun_path - 1);
  const auto *Generic = reinterpret_cast<const sockaddr *>(&Address);
  int Socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (Socket >= 0 && (Listens ? bind(Socket, Generic, sizeof Address) != 0 ||
                                    listen(Socket, SOMAXCONN) != 0
                              : connect(Socket, Generic, sizeof Address) != 0))
    close(std::exchange(Socket, -1));
  close(Place);
  return Socket;
}

int listenIn(const std::string &Folder) { return openSocket(Folder, true); }
int connectTo(const std::string &Folder) { return openSocket(Folder, false); }

void stopListening(int Socket, const std::string &Folder) {
  close(Socket);
  unlink((Folder + "/socket").c_str());
}

Record referenceRequest(const Method &How) {
  return Record{"reference"}
      .add("cold", How.IsCold)
      .add("rtol", How.Relative)
      .add("atol", How.Absolute)
      .add("exact", How.IsExact);
}

Method methodIn(const Record &Request) {
  return {Request.number("cold") != 0, Request.number("rtol"),
          Request.number("atol"), Request.number("exact") != 0};
}

Record launchRequest(std::string Word, const Launch &L, bool Checks) {
  return Record{std::move(Word)}
      .add("variant", L.Variant)
      .add("teams", L.Teams)
      .add("threads", L.Threads)
      .add("knobs", sizeText(L.Knobs))
      .add("check", Checks);
}

Launch launchIn(const Record &Request) {
  return {static_cast<unsigned>(Request.number("variant")),
          static_cast<long>(Request.number("teams")),
          static_cast<long>(Request.number("threads")),
          parseSize(Request.text("knobs")).value_or(Size())};
}

Record sampleReply(const Sample &S) {
  return Record{"done"}
      .add("status", nameOf(S.Is))
      .add("note", S.Note)
      .add("kernel", S.Spent.Kernel)
      .add("verify", S.Spent.Verify)
      .add("flush", S.Spent.Flush)
      .add("framework", S.Spent.Framework)
      .add("mhz", S.Read.Clock)
      .add("memory-mhz", S.Read.MemoryClock)
      .add("watts", S.Read.Power);
}

Sample sampleIn(const Record &Reply) {
  return {
      parseStatus(Reply.text("status")).value_or(Status::Runtime),
      Reply.text("note"),
      {0, Reply.number("verify"), Reply.number("flush"),
       Reply.number("framework"), Reply.number("kernel")},
      {Reply.number("mhz"), Reply.number("memory-mhz"), Reply.number("watts")}};
}

} // namespace looplift::tuning
