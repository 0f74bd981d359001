#include "mpi/World.h"
#include <cerrno>
#include <cstdio>
#include <ext/stdio_sync_filebuf.h>
#include <fcntl.h>
#include <iostream>
#include <unistd.h>

namespace looplift::mpi {

/// Launchers give their input to rank 0. All ranks read at the same points, so
/// each read can be a broadcast.
static ssize_t readTogether(void *, char *Into, size_t Room) {
  World &All = World::get();
  All.step('i', Room);
  ssize_t Count = 0;
  if (All.rank() == 0)
    do
      Count = read(STDIN_FILENO, Into, Room);
    while (Count < 0 && errno == EINTR);
  Requests Pending;
  All.broadcast(reinterpret_cast<char *>(&Count), sizeof Count, 0, Pending);
  All.wait(Pending, "input");
  All.broadcast(Into, std::max<ssize_t>(Count, 0), 0, Pending);
  All.wait(Pending, "input");
  return Count;
}

void shareStreams(World &All) {
  if (All.rank() != 0) {
    const int Nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(Nowhere, STDOUT_FILENO);
    close(Nowhere);
  }
  stdin = fopencookie(nullptr, "r", {readTogether, nullptr, nullptr, nullptr});
  static const std::ios_base::Init Streams;
  std::cin.rdbuf(new __gnu_cxx::stdio_sync_filebuf<char>(stdin));
}

} // namespace looplift::mpi
