// OpenMP never counts references to memory that omp_target_associate_ptr has
// mapped, nor copies it unasked. So the counts are kept here.
#include "memory/Mappings.h"
#include "core/DeviceMemory.h"
#include "core/OpenMP.h"
#include "core/Process.h"
#include <condition_variable>
#include <cstdlib>
#include <map>
#include <mutex>

namespace looplift::runtime {

struct MappingTable {
  struct Entry : Mapping {
    size_t References = 1;
    /// A thread is mapping or unmapping it, without the lock.
    bool IsChanging = true;
  };

  /// The first entry that meets \p OnHost.
  Entry *find(int Device, Range OnHost) {
    const auto Found = ByEnd[Device].upper_bound(OnHost.Begin);
    return Found != ByEnd[Device].end() && meet(Found->second.OnHost, OnHost)
               ? &Found->second
               : nullptr;
  }

  /// The same, once no other thread is changing it.
  Entry *findSettled(std::unique_lock<std::mutex> &Guard, int Device,
                     const DataItem &Item) {
    Entry *Found = nullptr;
    Changed.wait(Guard, [&] {
      Found = find(Device, Item.bytes());
      return !Found || !Found->IsChanging;
    });
    return Found;
  }

  Entry &add(int Device, const Mapping &New) {
    return ByEnd[Device][New.OnHost.End] = {New};
  }

  void erase(int Device, Range OnHost) {
    const std::lock_guard Guard(Lock);
    ByEnd[Device].erase(OnHost.End);
    Changed.notify_all();
  }

  std::mutex Lock;
  std::condition_variable Changed;
  /// By device, and the end of the host's range.
  std::map<int, std::map<intptr_t, Entry>> ByEnd;
};

/// Whether a directive copies. OpenMP does not tell its own reference counts,
/// so of an exit from its memory that is known only afterwards.
enum class Copying { No, Yes, IfUnmapped };

struct OwnDirectives {
  struct Open {
    Copying Copies;
    EventFacts Facts;
    std::string Name, File;
    int Line;
  };
  std::vector<Open> Stack;
};

static bool associate(const Mapping &New) {
  char *const Begin = New.OnHost.bytes();
  return omp_target_associate_ptr(Begin, New.deviceAddress(Begin),
                                  New.OnHost.size(), 0,
                                  New.OnDevice.Device) == 0;
}

/// Takes \p Old out of the table. Returns whether OpenMP has let go of it too.
static bool disassociate(const Mapping &Old) {
  const int Device = Old.OnDevice.Device;
  const bool IsFree =
      omp_target_disassociate_ptr(Old.OnHost.bytes(), Device) == 0;
  perProcess<MappingTable>().erase(Device, Old.OnHost);
  return IsFree;
}

std::vector<Mapping> mappingsIn(Range OnHost) {
  MappingTable &Blocks = perProcess<MappingTable>();
  const std::lock_guard Guard(Blocks.Lock);
  std::vector<Mapping> Found;
  for (const auto &[Device, Entries] : Blocks.ByEnd)
    for (auto It = Entries.upper_bound(OnHost.Begin);
         It != Entries.end() && meet(It->second.OnHost, OnHost); ++It)
      if (!It->second.IsChanging)
        Found.push_back(It->second);
  return Found;
}

/// The mapping that a directive has made of \p Address, if one has.
static std::optional<Mapping> findByHostAddress(int Device,
                                                const void *Address) {
  for (Mapping &Each : mappingsIn(rangeAt(Address)))
    if (Each.OnDevice.Device == Device)
      return std::move(Each);
  return std::nullopt;
}

std::string nameOrBlockName(std::string_view Name, const void *Begin) {
  if (Name.data())
    return std::string(Name);
  const std::optional<Mapping> Holder =
      findByHostAddress(tuning::currentDevice(), Begin);
  return Holder ? Holder->OnDevice.Name : "data";
}

static int actionOf(const DataItem &Item) { return Item.How & LOOPLIFT_DO; }

/// LOOPLIFT_TO, LOOPLIFT_FROM, or 0 if the item never copies.
static int directionOf(const DataItem &Item) {
  if (actionOf(Item) != LOOPLIFT_DO_EXIT && (Item.How & LOOPLIFT_TO))
    return LOOPLIFT_TO;
  return actionOf(Item) == LOOPLIFT_DO_ENTER ? 0 : Item.How & LOOPLIFT_FROM;
}

static bool copiesIfPresent(const DataItem &Item) {
  return directionOf(Item) != 0 &&
         (actionOf(Item) == LOOPLIFT_DO_UPDATE || (Item.How & LOOPLIFT_ALWAYS));
}

/// What OpenMP itself would do with the item.
static Copying copyingByOpenMP(const DataItem &Item, int Device) {
  if (directionOf(Item) == 0)
    return Copying::No;
  if (!omp_target_is_present(Item.Begin, Device))
    return actionOf(Item) == LOOPLIFT_DO_ENTER ? Copying::Yes : Copying::No;
  if (!omp_target_is_present(Item.Begin + Item.Size - 1, Device))
    return Copying::No;
  if (copiesIfPresent(Item))
    return Copying::Yes;
  return actionOf(Item) == LOOPLIFT_DO_EXIT ? Copying::IfUnmapped : Copying::No;
}

static EventFacts copyFacts(const DataItem &Item, int Device,
                            const void *DeviceAddress) {
  return {.Kind = directionOf(Item) == LOOPLIFT_TO ? EventKind::ToDevice
                                                   : EventKind::FromDevice,
          .Device = Device,
          .Bytes = static_cast<double>(Item.Size),
          .HostAddress = Item.Begin,
          .DeviceAddress = DeviceAddress};
}

void beginOwnDirective(DataItem Item) {
  const int Device = tuning::currentDevice();
  OwnDirectives::Open New{Device == Host || Item.Size <= 0
                              ? Copying::No
                              : copyingByOpenMP(Item, Device),
                          {},
                          {},
                          std::string(Item.Where.File),
                          Item.Where.Line};
  const std::optional<Mapping> Ours = findByHostAddress(Device, Item.Begin);
  if (Ours && New.Copies == Copying::IfUnmapped)
    New.Copies = Copying::No;
  if (New.Copies != Copying::No) {
    New.Name = nameOrBlockName(Item.Where.Name, Item.Begin);
    Item.Where = {New.Name, New.File, New.Line};
    New.Facts =
        copyFacts(Item, Device,
                  Ours                 ? Ours->deviceAddress(Item.Begin)
                  : omp_get_mapped_ptr ? omp_get_mapped_ptr(Item.Begin, Device)
                                       : nullptr);
    fenceBefore("copy", Item.Where, Device, Item.Run);
    if (New.Copies == Copying::Yes)
      beginEvent(Item.Where, New.Facts);
    else
      New.Facts.Start = nanoseconds();
  }
  perThread<OwnDirectives>().Stack.push_back(std::move(New));
}

void endOwnDirective() {
  std::vector<OwnDirectives::Open> &Stack = perThread<OwnDirectives>().Stack;
  if (Stack.empty())
    return;
  const OwnDirectives::Open &Last = Stack.back();
  if (Last.Copies == Copying::Yes) {
    endEvent();
  } else if (Last.Copies == Copying::IfUnmapped &&
             !omp_target_is_present(Last.Facts.HostAddress,
                                    Last.Facts.Device)) {
    beginEvent({Last.Name, Last.File, Last.Line}, Last.Facts);
    endEvent();
  }
  Stack.pop_back();
}

static void leaveToOpenMP(const DataItem &Item) {
  const bool IsTimed = isObserved();
  if (IsTimed)
    beginOwnDirective(Item);
  Item.Run(Item.How, Item.Begin, Item.Size);
  if (IsTimed)
    endOwnDirective();
}

static void copyItem(const DataItem &Item, int Device, void *DeviceAddress) {
  if (directionOf(Item) == 0)
    return;
  const ScopedEvent Timed(Item.Where, copyFacts(Item, Device, DeviceAddress));
  Item.Run(LOOPLIFT_DO_UPDATE | directionOf(Item), Item.Begin, Item.Size);
}

/// Completes \p Reserved, a new entry.
static void mapBlock(MappingTable::Entry &Reserved, const DataItem &Item,
                     int Device) {
  MappingTable &Blocks = perProcess<MappingTable>();
  const std::optional<Block> New =
      allocate(Item.Where, Device, Item.Size, Item.Begin);
  if (!New || !associate({Item.bytes(), *New})) {
    // What runs at exit must not wait for it.
    Blocks.erase(Device, Item.bytes());
    if (New)
      fail("OpenMP refuses to map '" + New->Name + "'");
    std::exit(1);
  }
  copyItem(Item, Device, New->Begin);
  const std::lock_guard Guard(Blocks.Lock);
  Reserved.OnDevice = *New;
  Reserved.IsChanging = false;
  Blocks.Changed.notify_all();
}

static void unmapBlock(const Mapping &Last, const DataItem &Item) {
  const Block Old = Last.OnDevice;
  copyItem(Item, Old.Device, Last.deviceAddress(Item.Begin));
  if (disassociate(Last))
    release(Old, Item.Where, Item.Run);
}

namespace {
enum class DataStep { LeaveToOpenMP, Map, Unmap, Reuse };
} // namespace

static DataStep stepFor(const DataItem &Item, int Device,
                        const MappingTable::Entry *Found) {
  // OpenMP also gets what overlaps only in part, to complain in its own way.
  if (!Found)
    return actionOf(Item) == LOOPLIFT_DO_ENTER &&
                   !omp_target_is_present(Item.Begin, Device) &&
                   !omp_target_is_present(Item.Begin + Item.Size - 1, Device)
               ? DataStep::Map
               : DataStep::LeaveToOpenMP;
  if (!Found->OnHost.holds(Item.bytes()))
    return DataStep::LeaveToOpenMP;
  return actionOf(Item) == LOOPLIFT_DO_EXIT && Found->References == 1
             ? DataStep::Unmap
             : DataStep::Reuse;
}

void moveData(DataItem Item) {
  const int Device = tuning::currentDevice();
  if (Device == Host || Item.Size <= 0)
    return;
  const std::string Name = nameOrBlockName(Item.Where.Name, Item.Begin);
  // Tasks that run on this thread during a fence may give another location.
  const std::string File(isObserved() ? Item.Where.File : "");
  Item.Where.Name = Name;
  if (!File.empty())
    Item.Where.File = File;

  MappingTable &Blocks = perProcess<MappingTable>();
  std::unique_lock Guard(Blocks.Lock);
  MappingTable::Entry *Found = Blocks.findSettled(Guard, Device, Item);
  DataStep Step = stepFor(Item, Device, Found);
  if (isObserved() && Step != DataStep::LeaveToOpenMP &&
      (Step == DataStep::Reuse ? copiesIfPresent(Item)
                               : directionOf(Item) != 0)) {
    // The work that the fence waits for may need this very block.
    Guard.unlock();
    fenceBefore("copy", Item.Where, Device, Item.Run);
    Guard.lock();
    Found = Blocks.findSettled(Guard, Device, Item);
    Step = stepFor(Item, Device, Found);
  }

  switch (Step) {
  case DataStep::LeaveToOpenMP:
    Guard.unlock();
    return leaveToOpenMP(Item);
  case DataStep::Map:
    Found = &Blocks.add(Device, {Item.bytes()});
    Guard.unlock();
    return mapBlock(*Found, Item, Device);
  case DataStep::Unmap:
    Found->IsChanging = true;
    Guard.unlock();
    return unmapBlock(*Found, Item);
  case DataStep::Reuse:
    if (actionOf(Item) == LOOPLIFT_DO_ENTER)
      ++Found->References;
    if (!copiesIfPresent(Item)) {
      Found->References -= actionOf(Item) == LOOPLIFT_DO_EXIT;
      return;
    }
    char *const DeviceAddress = Found->deviceAddress(Item.Begin);
    Guard.unlock();
    copyItem(Item, Device, DeviceAddress);
    // The reference is held during the copy, and may be the last by now.
    if (actionOf(Item) == LOOPLIFT_DO_EXIT) {
      Item.How = LOOPLIFT_DO_EXIT;
      moveData(Item);
    }
  }
}

} // namespace looplift::runtime
