// Rank 0 alone changes files. What the others write goes nowhere, or into a
// nameless copy if they may read it again.
#undef _FORTIFY_SOURCE
#include "mpi/Callers.h"
#include <cstdarg>
#include <cstring>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

namespace looplift::mpi {
namespace {

/// All ranks have taken part in opening some file for writing.
bool HasWritten = false;
bool IsOtherRank = false;

/// Rank 0 has to be done with what it has written so far.
void beforeReading() {
  if (HasWritten && caller() == Caller::AllRanks) {
    const runtime::KeepErrno Guard;
    World::get().meet("files");
  }
}

/// The file that another rank opens in place of one that rank 0 writes.
class StandIn {
public:
  StandIn(const char *Path, bool Reads, bool Truncates) {
    const runtime::OwnFiles OfThisRank;
    Copy = Reads ? std::tmpfile() : nullptr;
    const int Old = Copy && !Truncates ? open(Path, O_RDONLY | O_CLOEXEC) : -1;
    while (Old >= 0 && sendfile(fileno(Copy), Old, nullptr, 1 << 30) > 0)
      continue;
    if (Old >= 0)
      close(Old);
    if (Reads && !Copy)
      World::get().abort("cannot make a temporary copy of '" +
                         std::string(Path) + "': " + std::strerror(errno));
    Name = Copy ? "/proc/self/fd/" + std::to_string(fileno(Copy)) : "/dev/null";
  }
  StandIn(const StandIn &) = delete;
  ~StandIn() {
    if (Copy)
      std::fclose(Copy);
  }

  std::string Name;

private:
  FILE *Copy = nullptr;
};

/// \p Open takes a path and whether it is the real one, and returns whether it
/// has succeeded.
template <typename F>
void openToWrite(const char *Path, bool Reads, bool Truncates, F Open) {
  const Caller From = caller();
  if (From == Caller::Runtime) {
    Open(Path, true);
    return;
  }
  // The copy is of the file as it is before rank 0 opens it.
  if (From == Caller::AllRanks && Reads)
    beforeReading();
  HasWritten |= From == Caller::AllRanks;
  std::optional<StandIn> Own;
  if (World::get().rank() != 0)
    Own.emplace(Path, Reads, Truncates);
  if (onFirstRank(From, [&] { return Open(Path, true) ? 0 : -1; }) == 0 && Own)
    Open(Own->Name.c_str(), false);
}

template <typename F>
FILE *openStream(const char *Path, const char *Mode, F Open) {
  const std::string_view Letters(Mode, std::strcspn(Mode, ","));
  if (!Path || Letters.find_first_of("wa+") == std::string_view::npos) {
    beforeReading();
    return sharedIfInput(Open(Path, Mode));
  }
  FILE *Stream = nullptr;
  openToWrite(Path, Letters.find('+') != std::string_view::npos, Mode[0] == 'w',
              [&](const char *Name, bool IsReal) {
                std::string Own = Mode;
                if (!IsReal)
                  std::erase(Own, 'x');
                return (Stream = Open(Name, Own.c_str())) != nullptr;
              });
  return Stream;
}

int openFile(int Folder, const char *Path, int Flags, va_list Rest) {
  const bool IsNameless = (Flags & O_TMPFILE) == O_TMPFILE;
  const mode_t Mode =
      (Flags & O_CREAT) || IsNameless ? va_arg(Rest, mode_t) : 0;
  if (IsNameless || !(Flags & (O_ACCMODE | O_CREAT))) {
    // Each rank asks for the size of its cache when it first needs that.
    if (!std::string_view(Path).starts_with("/sys/"))
      beforeReading();
    return LOOPLIFT_REAL(openat)(Folder, Path, Flags, Mode);
  }
  const std::string Whole =
      Folder == AT_FDCWD || Path[0] == '/'
          ? Path
          : "/proc/self/fd/" + std::to_string(Folder) + "/" + Path;
  int File = -1;
  openToWrite(Whole.c_str(), (Flags & O_ACCMODE) != O_WRONLY, Flags & O_TRUNC,
              [&](const char *Name, bool IsReal) {
                File = IsReal ? LOOPLIFT_REAL(openat)(Folder, Path, Flags, Mode)
                              : LOOPLIFT_REAL(open)(
                                    Name,
                                    Flags & ~(O_EXCL | O_NOFOLLOW | O_DIRECT),
                                    Mode);
                return File >= 0;
              });
  return File;
}

/// These fail on /dev/null.
int unlessDiscarded(int Result, int File) {
  struct stat Own = {}, Null = {};
  const runtime::OwnFiles OfThisRank;
  return Result != 0 && IsOtherRank && fstat(File, &Own) == 0 &&
                 stat("/dev/null", &Null) == 0 && S_ISCHR(Own.st_mode) &&
                 Own.st_rdev == Null.st_rdev
             ? 0
             : Result;
}

template <typename F> int once(F Act) {
  const Caller From = caller();
  HasWritten |= From == Caller::AllRanks;
  return static_cast<int>(onFirstRank(From, Act));
}

/// All ranks get the name that rank 0 has made of \p Pattern.
template <typename F> int onceNamed(char *Pattern, F Act) {
  const Caller From = caller();
  if (From != Caller::AllRanks)
    return Act();
  const int Result = once(Act);
  const runtime::KeepErrno Guard;
  World::get().share(Pattern, std::strlen(Pattern), "files");
  return Result;
}

} // namespace

void shareFiles(const World &All) {
  IsOtherRank = All.rank() != 0;
  watchCallers();
}

} // namespace looplift::mpi

using namespace looplift::mpi;

// NOLINTBEGIN(readability-*)
#define LOOPLIFT_OPEN(name)                                                    \
  int name(const char *Path, int Flags, ...) {                                 \
    va_list Rest;                                                              \
    va_start(Rest, Flags);                                                     \
    const int File = openFile(AT_FDCWD, Path, Flags, Rest);                    \
    va_end(Rest);                                                              \
    return File;                                                               \
  }
#define LOOPLIFT_OPEN_AT(name)                                                 \
  int name(int Folder, const char *Path, int Flags, ...) {                     \
    va_list Rest;                                                              \
    va_start(Rest, Flags);                                                     \
    const int File = openFile(Folder, Path, Flags, Rest);                      \
    va_end(Rest);                                                              \
    return File;                                                               \
  }
#define LOOPLIFT_FOR_LARGE_FILES_TOO(define, name) define(name) define(name##64)
#define LOOPLIFT_CREAT(name)                                                   \
  int name(const char *Path, mode_t Mode) {                                    \
    return open(Path, O_WRONLY | O_CREAT | O_TRUNC, Mode);                     \
  }
#define LOOPLIFT_FOPEN(name)                                                   \
  FILE *name(const char *Path, const char *Mode) {                             \
    return openStream(Path, Mode, LOOPLIFT_REAL(fopen));                       \
  }
#define LOOPLIFT_FREOPEN(name)                                                 \
  FILE *name(const char *Path, const char *Mode, FILE *Stream) {               \
    beforeReading();                                                           \
    if (const std::optional<FILE *> Input = reopenInput(Path, Stream))         \
      return *Input;                                                           \
    return openStream(Path, Mode, [&](const char *Name, const char *How) {     \
      return LOOPLIFT_REAL(freopen)(Name, How, Stream);                        \
    });                                                                        \
  }
#define LOOPLIFT_MKSTEMP(name)                                                 \
  int name(char *Pattern) {                                                    \
    const bool IsOther = caller() == Caller::AllRanks && World::get().rank();  \
    const int File =                                                           \
        onceNamed(Pattern, [&] { return LOOPLIFT_REAL(mkstemp)(Pattern); });   \
    return File < 0 || !IsOther                                                \
               ? File                                                          \
               : LOOPLIFT_REAL(open)(                                          \
                     StandIn(Pattern, true, true).Name.c_str(), O_RDWR);       \
  }
#define LOOPLIFT_ONCE(name, parameters, ...)                                   \
  int name parameters {                                                        \
    return once([&] { return LOOPLIFT_REAL(name)(__VA_ARGS__); });             \
  }
#define LOOPLIFT_ON_OPEN_FILE(name, parameters, ...)                           \
  int name parameters {                                                        \
    return unlessDiscarded(LOOPLIFT_REAL(name)(__VA_ARGS__), File);            \
  }

extern "C" {
LOOPLIFT_FOR_LARGE_FILES_TOO(LOOPLIFT_OPEN, open)
LOOPLIFT_FOR_LARGE_FILES_TOO(LOOPLIFT_OPEN_AT, openat)
LOOPLIFT_FOR_LARGE_FILES_TOO(LOOPLIFT_CREAT, creat)
LOOPLIFT_FOR_LARGE_FILES_TOO(LOOPLIFT_FOPEN, fopen)
LOOPLIFT_FOR_LARGE_FILES_TOO(LOOPLIFT_FREOPEN, freopen)
LOOPLIFT_FOR_LARGE_FILES_TOO(LOOPLIFT_MKSTEMP, mkstemp)
LOOPLIFT_ONCE(remove, (const char *Path) noexcept, Path)
LOOPLIFT_ONCE(unlink, (const char *Path) noexcept, Path)
LOOPLIFT_ONCE(unlinkat, (int At, const char *Path, int Flags) noexcept, At,
              Path, Flags)
LOOPLIFT_ONCE(rmdir, (const char *Path) noexcept, Path)
LOOPLIFT_ONCE(mkdir, (const char *Path, mode_t Mode) noexcept, Path, Mode)
LOOPLIFT_ONCE(chmod, (const char *Path, mode_t Mode) noexcept, Path, Mode)
LOOPLIFT_ONCE(truncate, (const char *Path, off_t Size) noexcept, Path, Size)
LOOPLIFT_ONCE(rename, (const char *From, const char *To) noexcept, From, To)
LOOPLIFT_ONCE(link, (const char *From, const char *To) noexcept, From, To)
LOOPLIFT_ONCE(symlink, (const char *From, const char *To) noexcept, From, To)
LOOPLIFT_ONCE(system, (const char *Command), Command)
LOOPLIFT_ON_OPEN_FILE(fsync, (int File), File)
LOOPLIFT_ON_OPEN_FILE(fdatasync, (int File), File)
LOOPLIFT_ON_OPEN_FILE(ftruncate, (int File, off_t Size) noexcept, File, Size)

int fchmod(int File, mode_t Mode) noexcept {
  return unlessDiscarded(-1, File) == 0 ? 0 : LOOPLIFT_REAL(fchmod)(File, Mode);
}

char *mkdtemp(char *Pattern) noexcept {
  return onceNamed(Pattern,
                   [&] { return LOOPLIFT_REAL(mkdtemp)(Pattern) ? 0 : -1; })
             ? nullptr
             : Pattern;
}

int stat(const char *Path, struct stat *Status) noexcept {
  beforeReading();
  return fstatat(AT_FDCWD, Path, Status, 0);
}
}
// NOLINTEND(readability-*)
