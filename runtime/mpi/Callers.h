// This library takes the place of some of the C library's functions, so that
// what every rank does to the world happens once. MPI, OpenMP and the drivers
// call the same functions, each for itself.
#ifndef LOOPLIFT_RUNTIME_MPI_CALLERS_H
#define LOOPLIFT_RUNTIME_MPI_CALLERS_H

#include "core/Process.h"
#include "mpi/World.h"
#include <cerrno>
#include <dlfcn.h>

namespace looplift::mpi {

enum class Caller : std::uint8_t {
  /// A runtime library, or anything in a job of one rank.
  Runtime,
  /// The program, at a point that all ranks pass together.
  AllRanks,
  /// The program, on another thread or after the ranks have parted.
  ThisRank,
};
/// Who has made the call that is under way.
Caller caller();
/// Whether \p Code is in the program or a library that it is linked with, but
/// not in MPI, OpenMP or a driver. It is not before the program has started.
bool isProgramCode(const void *Code);
/// Until this is called, that is always the runtime.
void watchCallers();

/// The C library's own function.
#define LOOPLIFT_REAL(name)                                                    \
  ([] {                                                                        \
    static const auto Real =                                                   \
        reinterpret_cast<decltype(&::name)>(dlsym(RTLD_NEXT, #name));          \
    return Real;                                                               \
  }())

/// Rank 0 calls \p Act once all ranks have come this far, and all get its
/// result and its errno.
template <typename F> long onFirstRank(Caller From, F Act) {
  if (From == Caller::Runtime)
    return Act();
  World &All = World::get();
  if (From == Caller::ThisRank)
    return All.rank() == 0 ? Act() : 0;
  std::array<long, 2> Outcome{0, errno};
  All.meet("files");
  if (All.rank() == 0) {
    const runtime::OwnFiles Once;
    errno = static_cast<int>(Outcome[1]);
    Outcome = {Act(), errno};
  }
  All.share(Outcome.data(), sizeof Outcome, "files");
  errno = static_cast<int>(Outcome[1]);
  return Outcome[0];
}

/// Streams.cpp. \p Stream, or one that all ranks read together if that is of
/// standard input.
FILE *sharedIfInput(FILE *Stream);
/// read(), which all ranks do together for standard input.
ssize_t readShared(int File, void *Into, size_t Room);
/// PagedIO.cpp. The same, into memory that may be paged.
ssize_t readAnywhere(int File, void *Into, size_t Room);
/// Makes a stream that sharedIfInput() has returned read \p Path instead.
/// Returns nothing for any other stream.
std::optional<FILE *> reopenInput(const char *Path, FILE *Stream);

} // namespace looplift::mpi

#endif
