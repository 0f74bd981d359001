// The standard streams, and pipes to commands, are rank 0's.
#undef _FORTIFY_SOURCE
#include "mpi/Callers.h"
#include <cstdio>
#include <ext/stdio_sync_filebuf.h>
#include <fcntl.h>
#include <iostream>
#include <map>
#include <memory>
#include <stdio_ext.h>
#include <sys/stat.h>
#include <unistd.h>

namespace looplift::mpi {
namespace {

/// Launchers give their input to rank 0, which moves it to this descriptor. All
/// ranks have an empty pipe in its place, by which any way to it is known.
int Input = -1;
struct stat Placeholder = {};

bool isInput(int File) {
  struct stat Own = {};
  return Input >= 0 && fstat(File, &Own) == 0 &&
         Own.st_ino == Placeholder.st_ino && Own.st_dev == Placeholder.st_dev;
}

/// All ranks read at the same points, so each read can be a broadcast.
ssize_t readTogether(int File, void *Into, size_t Room) {
  World &All = World::get();
  if (All.isInChild())
    return 0;
  All.step('i', Room);
  ssize_t Count = 0;
  if (All.rank() == 0)
    do
      Count = LOOPLIFT_REAL(read)(File, Into, Room);
    while (Count < 0 && errno == EINTR);
  All.share(&Count, sizeof Count, "input");
  All.share(Into, std::max<ssize_t>(Count, 0), "input");
  return Count;
}

/// The C library reads its own streams without calling read().
struct SharedStream {
  FILE *Real = nullptr;
  bool IsCommand = false;
};
std::map<FILE *, SharedStream *> &sharedStreams() {
  return runtime::perProcess<std::map<FILE *, SharedStream *>>();
}

FILE *share(SharedStream Of) {
  auto *Own = new SharedStream(Of);
  auto Read = [](void *Cookie, char *Into, size_t Room) {
    const auto [Real, IsCommand] = *static_cast<SharedStream *>(Cookie);
    return IsCommand ? readTogether(fileno(Real), Into, Room)
                     : readAnywhere(fileno(Real), Into, Room);
  };
  auto Seek = [](void *Cookie, off64_t *At, int From) {
    *At = lseek64(fileno(static_cast<SharedStream *>(Cookie)->Real), *At, From);
    return *At < 0 ? -1 : 0;
  };
  auto Close = [](void *Cookie) {
    const std::unique_ptr<SharedStream> Gone(
        static_cast<SharedStream *>(Cookie));
    std::erase_if(sharedStreams(),
                  [&](const auto &Each) { return Each.second == Cookie; });
    return Gone->IsCommand ? 0 : std::fclose(Gone->Real);
  };
  FILE *Stream = fopencookie(Own, "r", {Read, nullptr, Seek, Close});
  // C++'s file streams read the descriptor of theirs.
  Stream->_fileno = fileno(Of.Real);
  sharedStreams()[Stream] = Own;
  return Stream;
}

void shareInput() {
  std::array<int, 2> Pipe{};
  Input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
  if (Input < 0 || pipe(Pipe.data()) != 0 || fstat(Pipe[0], &Placeholder) != 0)
    return;
  dup2(Pipe[0], STDIN_FILENO);
  close(Pipe[0]);
  close(Pipe[1]);
  stdin = share({stdin});
  std::cin.rdbuf(new __gnu_cxx::stdio_sync_filebuf<char>(stdin));
}

/// The end of what this rank would have written to standard error.
std::array<char, 2048> Withheld;
size_t WithheldBytes = 0;

ssize_t writeError(void *, const char *Text, size_t Count) {
  if (caller() == Caller::Runtime)
    return write(STDERR_FILENO, Text, Count);
  for (const char C : std::string_view(Text, Count))
    Withheld[WithheldBytes++ % Withheld.size()] = C;
  return static_cast<ssize_t>(Count);
}

void silence() {
  const int Nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  dup2(Nowhere, STDOUT_FILENO);
  close(Nowhere);
  stderr = fopencookie(nullptr, "w", {nullptr, writeError, nullptr, nullptr});
  stderr->_fileno = STDERR_FILENO;
  std::setvbuf(stderr, nullptr, _IONBF, 0);
  auto *Buffer = new __gnu_cxx::stdio_sync_filebuf<char>(stderr);
  std::cerr.rdbuf(Buffer);
  std::clog.rdbuf(Buffer);
}

} // namespace

void showWithheldErrors() {
  const size_t Count = std::exchange(WithheldBytes, 0);
  const size_t Newest = Count % Withheld.size();
  if (Count >= Withheld.size())
    std::ignore =
        write(STDERR_FILENO, &Withheld[Newest], Withheld.size() - Newest);
  std::ignore = write(STDERR_FILENO, Withheld.data(), Newest);
}

ssize_t readShared(int File, void *Into, size_t Room) {
  return isInput(File) ? readTogether(Input, Into, Room)
                       : LOOPLIFT_REAL(read)(File, Into, Room);
}

FILE *sharedIfInput(FILE *Stream) {
  return Stream && isInput(fileno(Stream)) ? share({Stream}) : Stream;
}

std::optional<FILE *> reopenInput(const char *Path, FILE *Stream) {
  if (Input < 0 || !sharedStreams().contains(Stream))
    return std::nullopt;
  if (!Path)
    return Stream;
  const int File = open(Path, O_RDONLY | O_CLOEXEC);
  if (File < 0)
    return nullptr;
  dup2(File, fileno(Stream));
  close(File);
  __fpurge(Stream);
  std::clearerr(Stream);
  return Stream;
}

void shareStreams(const World &All) {
  static const std::ios_base::Init Streams;
  if (All.rank() != 0)
    silence();
  shareInput();
}

} // namespace looplift::mpi

using namespace looplift::mpi;

// NOLINTBEGIN(readability-*,bugprone-reserved-identifier)
extern "C" {

FILE *fdopen(int File, const char *Mode) noexcept {
  return sharedIfInput(LOOPLIFT_REAL(fdopen)(File, Mode));
}

FILE *popen(const char *Command, const char *Mode) {
  const Caller From = caller();
  FILE *Pipe = nullptr;
  if (onFirstRank(From, [&] {
        return (Pipe = LOOPLIFT_REAL(popen)(Command, Mode)) ? 0 : -1;
      }) != 0)
    return nullptr;
  if (!Pipe)
    Pipe = LOOPLIFT_REAL(fopen)("/dev/null", Mode);
  return From == Caller::AllRanks && Mode[0] == 'r' ? share({Pipe, true})
                                                    : Pipe;
}

int pclose(FILE *Stream) {
  const Caller From = caller();
  if (From != Caller::Runtime && sharedStreams().contains(Stream))
    std::fclose(std::exchange(Stream, sharedStreams()[Stream]->Real));
  if (From != Caller::Runtime && World::get().rank() != 0)
    std::fclose(Stream);
  return static_cast<int>(
      onFirstRank(From, [&] { return LOOPLIFT_REAL(pclose)(Stream); }));
}
}
// NOLINTEND(readability-*,bugprone-reserved-identifier)
