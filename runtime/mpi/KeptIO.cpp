// The rarer calls that hand memory to the kernel. An array that is given to one
// is no longer paged out.
#undef _FORTIFY_SOURCE
#include "mpi/Callers.h"
#include "mpi/Pager.h"
#include <aio.h>
#include <cstring>
#include <span>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/uio.h>

namespace looplift::mpi {

void keepOnHost(uintptr_t Start, size_t Size, bool IsUsedLater) {
  const auto At = static_cast<intptr_t>(Start);
  if (Pager::LeastBytes != SIZE_MAX)
    Pager::get().keep(
        {At, At + static_cast<intptr_t>(std::min<size_t>(Size, Endless))},
        IsUsedLater);
}

template <typename T>
static void keep(T *Start, size_t Size, bool IsUsedLater = false) {
  keepOnHost(reinterpret_cast<uintptr_t>(Start), Size, IsUsedLater);
}

static void keepAll(const iovec *List, long Count) {
  for (const iovec &Each : std::span(List, std::max(Count, 0L)))
    keep(Each.iov_base, Each.iov_len);
}

static void keepAll(const msghdr *Message) {
  keepAll(Message->msg_iov, static_cast<long>(Message->msg_iovlen));
}

template <typename T> static void keepFor(const T *Request) {
  keep(Request->aio_buf, Request->aio_nbytes, /*IsUsedLater=*/true);
}

} // namespace looplift::mpi

using namespace looplift::mpi;

// NOLINTBEGIN(readability-*,bugprone-macro-*)
#define LOOPLIFT_KEEPING(Result, name, parameters, keeps, ...)                 \
  [[gnu::weak]] Result name parameters {                                       \
    keeps;                                                                     \
    return LOOPLIFT_REAL(name)(__VA_ARGS__);                                   \
  }
#define LOOPLIFT_VECTORS(name)                                                 \
  LOOPLIFT_KEEPING(ssize_t, name,                                              \
                   (int File, const iovec *List, int Count, off_t At),         \
                   keepAll(List, Count), File, List, Count, At)
#define LOOPLIFT_ASYNCHRONOUS(name, Request)                                   \
  LOOPLIFT_KEEPING(int, name, (Request * Own) noexcept, keepFor(Own), Own)

extern "C" {
LOOPLIFT_VECTORS(preadv)
LOOPLIFT_VECTORS(preadv64)
LOOPLIFT_VECTORS(pwritev)
LOOPLIFT_VECTORS(pwritev64)
LOOPLIFT_ASYNCHRONOUS(aio_read, aiocb)
LOOPLIFT_ASYNCHRONOUS(aio_read64, aiocb64)
LOOPLIFT_ASYNCHRONOUS(aio_write, aiocb)
LOOPLIFT_ASYNCHRONOUS(aio_write64, aiocb64)
LOOPLIFT_KEEPING(ssize_t, send, (int To, const void *At, size_t Size, int How),
                 keep(At, Size), To, At, Size, How)
LOOPLIFT_KEEPING(ssize_t, recv, (int From, void *At, size_t Size, int How),
                 keep(At, Size), From, At, Size, How)
LOOPLIFT_KEEPING(ssize_t, sendto,
                 (int To, const void *At, size_t Size, int How,
                  const sockaddr *Peer, socklen_t Length),
                 keep(At, Size), To, At, Size, How, Peer, Length)
LOOPLIFT_KEEPING(ssize_t, recvfrom,
                 (int From, void *At, size_t Size, int How, sockaddr *Peer,
                  socklen_t *Length),
                 keep(At, Size), From, At, Size, How, Peer, Length)
LOOPLIFT_KEEPING(ssize_t, sendmsg, (int To, const msghdr *Message, int How),
                 keepAll(Message), To, Message, How)
LOOPLIFT_KEEPING(ssize_t, recvmsg, (int From, msghdr *Message, int How),
                 keepAll(Message), From, Message, How)
LOOPLIFT_KEEPING(ssize_t, getrandom, (void *At, size_t Size, unsigned How),
                 keep(At, Size), At, Size, How)
LOOPLIFT_KEEPING(int, fputs, (const char *Text, FILE *Stream),
                 keep(Text, std::strlen(Text)), Text, Stream)
LOOPLIFT_KEEPING(int, puts, (const char *Text), keep(Text, std::strlen(Text)),
                 Text)
LOOPLIFT_KEEPING(void, setbuffer,
                 (FILE * Stream, char *Room, size_t Size) noexcept,
                 keep(Room, Size, /*IsUsedLater=*/true), Stream, Room, Size)
}
// NOLINTEND(readability-*,bugprone-macro-*)
