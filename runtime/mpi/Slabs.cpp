#include "mpi/Slabs.h"
#include "core/DeviceMemory.h"
#include "memory/Mappings.h"
#include "mpi/World.h"
#include <cstring>

namespace looplift::mpi {

using runtime::EventKind, runtime::Mapping;

static std::vector<Mapping> slabsIn(Range R) {
  std::vector<Mapping> Found = runtime::mappingsIn(R);
  std::erase_if(Found, [](const Mapping &Each) { return !Each.IsPinned; });
  return Found;
}

/// Copies between the slabs' parts of \p R and \p Buffer, which stands for it.
static void copy(EventKind Way, Range R, char *Buffer) {
  const runtime::Site &Kernel = World::get().Where;
  const bool IsIn = Way == EventKind::FromDevice;
  for (const Mapping &Slab : slabsIn(R)) {
    const runtime::Block &Of = Slab.OnDevice;
    const Range Part = common(R, Slab.OnHost);
    char *Here = Buffer + (Part.Begin - R.Begin);
    char *There = Slab.deviceAddress(Part.bytes());
    const runtime::ScopedEvent Timed(
        {Of.Name, Kernel.File, Kernel.Line},
        {Way, Of.Device, static_cast<double>(Part.size()), Here, There});
    if (!tuning::tryCopy(Of.Device, IsIn, IsIn ? Here : There,
                         IsIn ? There : Here, Part.size()))
      World::get().abort("the device fails to copy '" + Of.Name + "'");
  }
}

static Mapping allocateSlab(Range R, intptr_t Halo, std::string_view Name) {
  constexpr intptr_t SmallMargin = 1 << 13, Fraction = 16;
  const intptr_t Margin = std::max(std::min(R.size() / Fraction, Halo),
                                   std::min(R.size(), SmallMargin));
  const Range Room{R.Begin - Margin, R.End + Margin};
  World &Ranks = World::get();
  std::optional<runtime::Block> New =
      runtime::allocate({Name, Ranks.Where.File, Ranks.Where.Line},
                        tuning::currentDevice(), Room.size(), Room.bytes());
  if (!New)
    Ranks.abort(
        "its part of '" + std::string(Name) +
        "' does not fit on its device; more ranks would each have less");
  Counts &Own = Ranks.Counted;
  Own.DeviceBytes += Room.size();
  Own.MostDeviceBytes = std::max(Own.MostDeviceBytes, Own.DeviceBytes);
  return {R, Room, std::move(*New)};
}

void Slabs::reserve(Range R, intptr_t Halo, std::string_view Name) {
  const std::vector<Mapping> Old = slabsIn(R);
  if (R.empty() || (Old.size() == 1 && Old.front().OnHost.holds(R)))
    return;
  for (const Mapping &Each : Old)
    R = hull(R, Each.OnHost);
  Mapping New;
  if (Old.size() == 1 && Old.front().Room.holds(R)) {
    unpin(Old.front());
    New = {R, Old.front().Room, Old.front().OnDevice};
  } else {
    // The contents wait on the host, as two slabs may not fit on the device.
    drop(R);
    New = allocateSlab(R, Halo, Name);
  }
  if (!pin(std::move(New)))
    World::get().abort("OpenMP refuses to map '" + std::string(Name) + "'");
}

void Slabs::drop(Range R) {
  for (const Mapping &Slab : slabsIn(R)) {
    for (const Range Right : RightOnDevice.within(Slab.OnHost))
      fetch(Right);
    RightOnDevice.erase(Slab.OnHost);
    unpin(Slab);
    World::get().Counted.DeviceBytes -= Slab.Room.size();
    release(Slab.OnDevice, World::get().Where, nullptr);
  }
}

void Slabs::load(Range R) {
  for (const Range Lacking : RightOnDevice.outside(R))
    copy(EventKind::ToDevice, Lacking, Lacking.bytes());
  RightOnDevice.assign(R);
}

void Slabs::read(Range R, char *Into) const {
  for (const Range Stale : StaleOnHost.within(R))
    copy(EventKind::FromDevice, Stale, Into + (Stale.Begin - R.Begin));
  if (Into != R.bytes())
    for (const Range Right : StaleOnHost.outside(R))
      std::memcpy(Into + (Right.Begin - R.Begin), Right.bytes(), Right.size());
}

void Slabs::fetch(Range R) {
  read(R, R.bytes());
  StaleOnHost.erase(R);
}

void Slabs::changedOnDevice(Range R) { StaleOnHost.assign(R); }

void Slabs::changedOnHost(Range R) {
  StaleOnHost.erase(R);
  RightOnDevice.erase(R);
}

void Slabs::changedElsewhere(Range R) {
  StaleOnHost.assign(R);
  RightOnDevice.erase(R);
}

Ranges Slabs::missing(Range R) const {
  Ranges Result;
  for (const Range Stale : StaleOnHost.within(R))
    for (const Range Part : RightOnDevice.outside(Stale))
      Result.push_back(Part);
  return Result;
}

} // namespace looplift::mpi
