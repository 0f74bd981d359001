#include "memory/Allocator.h"
#include "core/OpenMP.h"
#include "core/Process.h"
#include "core/Text.h"
#include "memory/Fill.h"
#include "memory/Margins.h"
#include <cstdlib>
#include <list>
#include <map>
#include <mutex>

namespace looplift::runtime {

/// The idle blocks of one device, or of the host.
class Cache {
public:
  /// The smallest that holds \p Capacity, unless it would waste over a quarter.
  std::optional<Block> take(size_t Capacity) {
    const auto Found = BySize.lower_bound({Capacity, nullptr});
    if (Found == BySize.end() || Found->first.first - Capacity > Capacity / 4)
      return std::nullopt;
    return remove(Found->second);
  }

  void add(const Block &Idle) {
    BySize[{Idle.Capacity, Idle.Base}] = ByAge.insert(ByAge.end(), Idle);
    Bytes += Idle.Capacity;
  }

  /// Takes out the oldest until at most \p Limit bytes remain.
  void shrinkTo(size_t Limit, std::vector<Block> &Evicted) {
    while (Bytes > Limit)
      Evicted.push_back(remove(ByAge.begin()));
  }

private:
  Block remove(std::list<Block>::iterator Position) {
    Block Taken = std::move(*Position);
    ByAge.erase(Position);
    BySize.erase({Taken.Capacity, Taken.Base});
    Bytes -= Taken.Capacity;
    return Taken;
  }

  std::list<Block> ByAge;
  std::map<std::pair<size_t, char *>, std::list<Block>::iterator> BySize;
  size_t Bytes = 0;
};

struct Heap {
  std::mutex Lock;
  std::map<int, Cache> Caches;
  std::map<void *, Block> HeldByUser;
  /// Held from taking blocks out of a cache until they are freed, so that a
  /// thread that finds a device full sees all of its idle memory returned.
  std::mutex Evicting;
};

/// The size that leaves room to align a block in any way.
static size_t capacityFor(size_t Size) {
  return (Size + 2 * BlockAlignment - 1) / BlockAlignment * BlockAlignment;
}

static void fillBlock(const Block &B, Stage When) {
  if (B.HasMargins)
    fill(B.Device, When, B.Begin, B.Size);
  else
    fill(B.Device, When, B.Base, B.Capacity);
}

static void freeBlock(const Block &Old) {
  fillBlock(Old, Stage::Freed);
  if (Old.HasMargins)
    unmapWithMargins(Old.Base, Old.Capacity);
  else if (Old.Device == Host)
    std::free(Old.Base);
  else
    omp_target_free(Old.Base, Old.Device);
}

static char *allocateFresh(int Device, size_t Capacity) {
  return static_cast<char *>(Device == Host
                                 ? std::malloc(Capacity)
                                 : omp_target_alloc(Capacity, Device));
}

void emptyCaches() {
  Heap &H = perProcess<Heap>();
  const std::lock_guard Evicting(H.Evicting);
  std::vector<Block> Evicted;
  {
    const std::lock_guard Guard(H.Lock);
    for (auto &[Device, Idle] : H.Caches)
      Idle.shrinkTo(0, Evicted);
  }
  for (const Block &Old : Evicted)
    freeBlock(Old);
}

/// Sets the Base of \p New, to null if there is no room. Returns whether it is
/// from the cache, and then also sets the Capacity.
static bool findRoom(Block &New) {
  if (hasMargins(New.Device)) {
    New.Base = mapWithMargins(New.Capacity);
    New.HasMargins = New.Base;
    if (New.Base)
      return false;
  }
  {
    Heap &H = perProcess<Heap>();
    const std::lock_guard Guard(H.Lock);
    if (const auto Idle = H.Caches[New.Device].take(New.Capacity)) {
      New.Base = Idle->Base;
      New.Capacity = Idle->Capacity;
      return true;
    }
  }
  New.Base = allocateFresh(New.Device, New.Capacity);
  if (!New.Base) {
    // All of them, since devices may share their memory with the host.
    emptyCaches();
    New.Base = allocateFresh(New.Device, New.Capacity);
  }
  return false;
}

bool hasRoom(int Device, size_t Size) {
  Block Trial{.Device = Device, .Name = {}, .Capacity = capacityFor(Size)};
  findRoom(Trial);
  if (Trial.Base)
    freeBlock(Trial);
  return Trial.Base;
}

static std::string placeText(const Site &Where) {
  return Where.File.empty() ? ""
                            : std::string(Where.File) + ":" +
                                  std::to_string(Where.Line) + ": ";
}

std::optional<Block> allocate(const Site &Where, int Device, size_t Size,
                              const void *Like) {
  ScopedEvent Allocating(Where, {.Kind = EventKind::Allocate,
                                 .Device = Device,
                                 .Bytes = static_cast<double>(Size)});
  Block New{.Size = Size,
            .Device = Device,
            .Name = std::string(Where.Name),
            .Capacity = capacityFor(Size)};
  const bool IsReused = Size <= PTRDIFF_MAX / 2 && findRoom(New);
  if (!New.Base) {
    reportError(
        placeText(Where) +
        (Device == Host ? "the host" : "device " + std::to_string(Device)) +
        " has no room for '" + New.Name + "', of " + std::to_string(Size) +
        " bytes (" + bytesText(Size) + ")");
    return std::nullopt;
  }
  New.Begin = New.Base + (reinterpret_cast<uintptr_t>(Like) -
                          reinterpret_cast<uintptr_t>(New.Base)) %
                             BlockAlignment;
  fillBlock(New, IsReused ? Stage::Reused : Stage::New);
  Allocating.setBlock(New.Begin, IsReused);
  return New;
}

void release(const Block &Old, const Site &Where, looplift_directive *Run) {
  const Site Named{Old.Name, Where.File, Where.Line};
  fenceBefore("free", Named, Old.Device, Run);
  const bool IsHost = Old.Device == Host;
  const uint64_t Limit = settings().CacheLimit;
  const bool IsCached = !Old.HasMargins && Old.Capacity <= Limit;
  const ScopedEvent Freeing(Named,
                            {.Kind = EventKind::Free,
                             .Device = Old.Device,
                             .Bytes = static_cast<double>(Old.Size),
                             .HostAddress = IsHost ? Old.Begin : nullptr,
                             .DeviceAddress = IsHost ? nullptr : Old.Begin,
                             .UsesCache = IsCached});
  if (!IsCached)
    return freeBlock(Old);
  fillBlock(Old, Stage::Cached);
  Heap &H = perProcess<Heap>();
  const std::lock_guard Evicting(H.Evicting);
  std::vector<Block> Evicted;
  {
    const std::lock_guard Guard(H.Lock);
    Cache &Idle = H.Caches[Old.Device];
    Idle.shrinkTo(Limit - Old.Capacity, Evicted);
    Idle.add(Old);
  }
  for (const Block &Oldest : Evicted)
    freeBlock(Oldest);
}

void *allocateForUser(const Site &Where, int Device, size_t Size) {
  const std::optional<Block> New =
      Size == 0 ? std::nullopt : allocate(Where, Device, Size);
  if (!New)
    return nullptr;
  Heap &H = perProcess<Heap>();
  const std::lock_guard Guard(H.Lock);
  H.HeldByUser[New->Begin] = *New;
  return New->Begin;
}

void releaseForUser(void *Begin, const Site &Where, looplift_directive *Run) {
  if (!Begin)
    return;
  Heap &H = perProcess<Heap>();
  std::unique_lock Guard(H.Lock);
  const auto Held = H.HeldByUser.extract(Begin);
  Guard.unlock();
  if (Held)
    release(Held.mapped(), Where, Run);
  else
    warn(placeText(Where) + "looplift_free is given memory that is already "
                            "free or is not looplift's, and is ignored");
}

} // namespace looplift::runtime
