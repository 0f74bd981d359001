// The kernel takes no faults for the pager, so input and output of paged memory
// goes through a buffer.
#undef _FORTIFY_SOURCE
#include "mpi/Callers.h"
#include "mpi/Pager.h"
#include <cstring>
#include <span>
#include <sys/uio.h>
#include <unistd.h>

namespace looplift::mpi {
namespace {

template <typename T> bool isPaged(T *Start, size_t Size) {
  const auto At = reinterpret_cast<intptr_t>(Start);
  return Pager::LeastBytes != SIZE_MAX &&
         Pager::get().isPaged(
             {At, At + static_cast<intptr_t>(std::min<size_t>(Size, Endless))});
}

/// \p Move takes some memory, its size and the bytes that have come before it.
/// It is an input if \p T is not constant.
template <typename T, typename F>
ssize_t inParts(T *Start, size_t Size, F Move) {
  if (!isPaged(Start, Size))
    return Move(Start, Size, 0);
  // As O_DIRECT wants it.
  struct alignas(4096) Part {
    std::array<char, size_t{1} << 20> Bytes;
  };
  const std::unique_ptr<Part> Own = [] {
    const runtime::OwnFiles NotPaged;
    return std::make_unique_for_overwrite<Part>();
  }();
  char *Bytes = runtime::bytesAt(Start);
  size_t Done = 0;
  while (Done < Size) {
    const size_t Wanted = std::min(Size - Done, sizeof(Part));
    if (std::is_const_v<T>)
      std::memcpy(Own.get(), Bytes + Done, Wanted);
    const ssize_t Count = Move(Own.get(), Wanted, static_cast<off_t>(Done));
    if (Count < 0 && Done == 0)
      return Count;
    if (!std::is_const_v<T> && Count > 0)
      std::memcpy(Bytes + Done, Own.get(), Count);
    Done += std::max<ssize_t>(Count, 0);
    if (std::cmp_less(Count, Wanted))
      break;
  }
  return static_cast<ssize_t>(Done);
}

/// fread() and fwrite(), of which \p Move is one.
template <typename T, typename F>
size_t items(T *Start, size_t Size, size_t Count, FILE *Stream, F Move) {
  if (!isPaged(Start, Size * Count))
    return Move(Start, Size, Count, Stream);
  return inParts(Start, Size * Count,
                 [&](T *Part, size_t Bytes, off_t) {
                   return static_cast<ssize_t>(Move(Part, 1, Bytes, Stream));
                 }) /
         Size;
}

/// readv() and writev(), of which \p All is one.
template <typename One, typename F>
ssize_t vectors(int File, const iovec *List, int Count, One Move, F All) {
  const std::span Parts(List, std::max(Count, 0));
  if (std::ranges::none_of(Parts, [](const iovec &Each) {
        return isPaged(Each.iov_base, Each.iov_len);
      }))
    return All(File, List, Count);
  ssize_t Done = 0;
  for (const iovec &Each : Parts) {
    const ssize_t Own = Move(File, Each.iov_base, Each.iov_len);
    if (Own < 0)
      return Done > 0 ? Done : Own;
    Done += Own;
    if (std::cmp_less(Own, Each.iov_len))
      break;
  }
  return Done;
}

void requireRoom(size_t Wanted, size_t Room) {
  if (Wanted > Room)
    std::abort();
}

} // namespace

ssize_t readAnywhere(int File, void *Into, size_t Room) {
  return inParts(Into, Room, [&](void *Part, size_t Own, off_t) {
    return readShared(File, Part, Own);
  });
}

} // namespace looplift::mpi

using namespace looplift::mpi;

// NOLINTBEGIN(readability-*,bugprone-reserved-identifier,bugprone-macro-*)
#define LOOPLIFT_AT_OFFSET(name, Bytes)                                        \
  ssize_t name(int File, Bytes *Start, size_t Size, off_t At) {                \
    return inParts(Start, Size, [&](Bytes *Part, size_t Own, off_t Done) {     \
      return LOOPLIFT_REAL(name)(File, Part, Own, At + Done);                  \
    });                                                                        \
  }
#define LOOPLIFT_ITEMS(name, Bytes)                                            \
  size_t name(Bytes *Start, size_t Size, size_t Count, FILE *Stream) {         \
    return items(Start, Size, Count, Stream, LOOPLIFT_REAL(name));             \
  }
#undef fread_unlocked
#undef fwrite_unlocked

extern "C" {
LOOPLIFT_AT_OFFSET(pread, void)
LOOPLIFT_AT_OFFSET(pread64, void)
LOOPLIFT_AT_OFFSET(pwrite, const void)
LOOPLIFT_AT_OFFSET(pwrite64, const void)
LOOPLIFT_ITEMS(fread, void)
LOOPLIFT_ITEMS(fread_unlocked, void)
LOOPLIFT_ITEMS(fwrite, const void)
LOOPLIFT_ITEMS(fwrite_unlocked, const void)

ssize_t read(int File, void *Into, size_t Room) {
  return readAnywhere(File, Into, Room);
}

ssize_t write(int File, const void *From, size_t Size) {
  return inParts(From, Size, [&](const void *Part, size_t Own, off_t) {
    return LOOPLIFT_REAL(write)(File, Part, Own);
  });
}

ssize_t readv(int File, const iovec *List, int Count) {
  return vectors(File, List, Count, read, LOOPLIFT_REAL(readv));
}

ssize_t writev(int File, const iovec *List, int Count) {
  return vectors(File, List, Count, write, LOOPLIFT_REAL(writev));
}

ssize_t __read_chk(int File, void *Into, size_t Wanted, size_t Room) {
  requireRoom(Wanted, Room);
  return read(File, Into, Wanted);
}

ssize_t __pread_chk(int File, void *Into, size_t Wanted, off_t At,
                    size_t Room) {
  requireRoom(Wanted, Room);
  return pread(File, Into, Wanted, At);
}

ssize_t __pread64_chk(int File, void *Into, size_t Wanted, off_t At,
                      size_t Room) {
  return __pread_chk(File, Into, Wanted, At, Room);
}

size_t __fread_unlocked_chk(void *Into, size_t Room, size_t Size, size_t Count,
                            FILE *Stream) {
  requireRoom(Count, Size > 0 ? Room / Size : Count);
  return fread_unlocked(Into, Size, Count, Stream);
}

size_t __fread_chk(void *Into, size_t Room, size_t Size, size_t Count,
                   FILE *Stream) {
  requireRoom(Count, Size > 0 ? Room / Size : Count);
  return fread(Into, Size, Count, Stream);
}

int setvbuf(FILE *Stream, char *Room, int How, size_t Size) noexcept {
  keepOnHost(reinterpret_cast<uintptr_t>(Room), Room ? Size : 0,
             /*IsUsedLater=*/true);
  return LOOPLIFT_REAL(setvbuf)(Stream, Room, How, Size);
}
}
// NOLINTEND(readability-*,bugprone-reserved-identifier,bugprone-macro-*)
