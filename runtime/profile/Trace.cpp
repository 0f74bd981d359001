// Streams events to a file in Chrome's trace format.
#include "core/Process.h"
#include "core/Settings.h"
#include "core/Text.h"
#include "profile/Observers.h"
#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <mutex>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace looplift::runtime {
namespace {

constexpr size_t BufferSize = 64 << 10;

void warnOfTrace(const std::string &Path) {
  const std::string Reason = std::strerror(errno);
  warn("cannot write the trace '" + Path + "' (LOOPLIFT_TRACE): " + Reason);
}

/// Opens and empties a file. A program that this one starts inherits the
/// variable, so a file that is in use makes \p Path change to another.
int openTrace(std::string &Path) {
  const OwnFiles OfThisRank;
  constexpr int Flags = O_WRONLY | O_CREAT | O_CLOEXEC;
  const int File = open(Path.c_str(), Flags, 0666);
  struct stat Status = {};
  if (File < 0 || fstat(File, &Status) != 0 || !S_ISREG(Status.st_mode))
    return File;
  if (flock(File, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    Path = taggedPath(Path, "pid" + std::to_string(getpid()));
  else if (ftruncate(File, 0) == 0)
    return File;
  close(File);
  return open(Path.c_str(), Flags | O_TRUNC, 0666);
}

class Trace : public Observer {
public:
  Trace(int File, std::string Path) : File(File), Path(std::move(Path)) {
    std::string Process = program_invocation_short_name;
    if (const std::optional<unsigned> Rank = rankAmongSeveral())
      Process += ", rank " + std::to_string(*Rank);
    Buffer = "{\"traceEvents\":[\n"
             R"({"ph":"M","name":"process_name","ts":0,"tid":0,"pid":)" +
             Pid + R"(,"args":{"name":)";
    appendJsonString(Buffer, Process);
    Buffer += "}}";
  }

  void end(const Event &E) override {
    const std::lock_guard Guard(Lock);
    if (File < 0)
      return;
    Buffer += ",\n{\"ph\":\"X\",\"name\":";
    appendJsonString(Buffer, E.Name);
    key("cat").append("\"").append(kindName(E.Kind)).append("\"");
    key("pid") += Pid;
    key("tid") += std::to_string(E.Thread + 1);
    microseconds("ts", E.Start - Start);
    microseconds("dur", E.End - E.Start);
    key("args").append("{\"device\":").append(std::to_string(E.Device));
    appendJsonString(key("file"), E.File);
    key("line") += std::to_string(E.Line);
    if (E.Bytes > 0)
      key("bytes") +=
          std::to_string(static_cast<uint64_t>(std::min(E.Bytes, 1e19)));
    if (E.Kind == EventKind::Allocate || E.Kind == EventKind::Free)
      key("cached") += E.UsesCache ? "true" : "false";
    if (E.Kind == EventKind::Fallback)
      appendJsonString(key("reason"), E.Reason);
    Buffer += "}}";
    if (Buffer.size() >= BufferSize)
      flush();
  }

  void finish() override {
    const std::lock_guard Guard(Lock);
    Buffer += "\n]}\n";
    flush();
    if (File >= 0 && close(std::exchange(File, -1)) != 0)
      warnOfTrace(Path);
  }

private:
  std::string &key(const char *Name) {
    return Buffer.append(",\"").append(Name).append("\":");
  }

  /// printf would use the decimal mark of the program's locale.
  void microseconds(const char *Name, int64_t Nanoseconds) {
    std::string Fraction = std::to_string(1000 + Nanoseconds % 1000);
    Fraction[0] = '.';
    key(Name).append(std::to_string(Nanoseconds / 1000)).append(Fraction);
  }

  void flush() {
    if (File >= 0 && !writeAll(File, Buffer)) {
      warnOfTrace(Path);
      close(std::exchange(File, -1));
    }
    Buffer.clear();
  }

  std::mutex Lock;
  int File;
  const std::string Path, Pid = std::to_string(getpid());
  const int64_t Start = nanoseconds();
  std::string Buffer;
};

} // namespace

Observer *makeTrace() {
  if (settings().TracePath.empty())
    return nullptr;
  std::string Path = outputPath(settings().TracePath);
  const int File = openTrace(Path);
  if (File >= 0)
    return new Trace(File, Path);
  warnOfTrace(Path);
  return nullptr;
}

} // namespace looplift::runtime
