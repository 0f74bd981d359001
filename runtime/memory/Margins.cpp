#include "memory/Margins.h"
#include "core/DeviceMemory.h"
#include "core/OpenMP.h"
#include "core/Process.h"
#include <array>
#include <atomic>
#include <cstdint>
#include <fcntl.h>
#include <map>
#include <mutex>
#include <sys/mman.h>
#include <unistd.h>

namespace looplift::runtime {

struct MarginState {
  std::atomic<bool> IsOn = false, HasWarned = false;
  std::mutex Lock;
  std::map<int, bool> SharesAddresses;
};

/// Writes a word to the device, and looks for it at the same address on the
/// host. A pipe does the reading, since it fails where a load would crash.
static bool sharesAddresses(int Device) {
  // The host can read an AMD GPU's memory, but not the other way round.
  std::array<int, 2> Pipe = {};
  if (access("/dev/kfd", F_OK) == 0 || pipe2(Pipe.data(), O_CLOEXEC) != 0)
    return false;
  const uint64_t Sent = 0x0123456789ABCDEF;
  uint64_t Seen = 0;
  void *Probe = omp_target_alloc(sizeof Sent, Device);
  const bool IsRead =
      Probe &&
      tuning::tryCopy(Device, /*IsToHost=*/false, Probe, &Sent, sizeof Sent) &&
      write(Pipe[1], Probe, sizeof Sent) == sizeof Sent &&
      read(Pipe[0], &Seen, sizeof Seen) == sizeof Seen;
  if (Probe)
    omp_target_free(Probe, Device);
  close(Pipe[0]);
  close(Pipe[1]);
  return IsRead && Seen == Sent;
}

void useMargins() { perProcess<MarginState>().IsOn = true; }

bool hasMargins(int Device) {
  MarginState &State = perProcess<MarginState>();
  if (!State.IsOn || Device < 0)
    return false;
  const std::lock_guard Guard(State.Lock);
  const auto [Known, IsNew] = State.SharesAddresses.try_emplace(Device);
  if (IsNew)
    Known->second = sharesAddresses(Device);
  return Known->second;
}

char *mapWithMargins(size_t Size) {
  void *Whole = mmap(nullptr, Size + 2 * MarginSize, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Whole != MAP_FAILED)
    return static_cast<char *>(Whole) + MarginSize;
  if (!perProcess<MarginState>().HasWarned.exchange(true))
    warn("there is no address space for margins around device memory, so "
         "stray accesses may go unnoticed");
  return nullptr;
}

void unmapWithMargins(char *Begin, size_t Size) {
  munmap(Begin - MarginSize, Size + 2 * MarginSize);
}

} // namespace looplift::runtime
