#include "mpi/Slabs.h"
#include "core/DeviceMemory.h"
#include "core/OpenMP.h"
#include "mpi/World.h"
#include <cstring>

namespace looplift::mpi {

using runtime::EventKind;

static void copy(EventKind Way, const runtime::Block &Of, char *OnHost,
                 char *OnDevice, size_t Size) {
  const runtime::Site &Kernel = World::get().Where;
  const runtime::ScopedEvent Timed(
      {Of.Name, Kernel.File, Kernel.Line},
      {Way, Of.Device, static_cast<double>(Size), OnHost, OnDevice});
  const bool IsOut = Way == EventKind::ToDevice;
  const int Host = omp_get_initial_device();
  if (omp_target_memcpy(IsOut ? OnDevice : OnHost, IsOut ? OnHost : OnDevice,
                        Size, 0, 0, IsOut ? Of.Device : Host,
                        IsOut ? Host : Of.Device) != 0)
    World::get().abort("the device fails to copy '" + Of.Name + "'");
}

template <typename F> void Slabs::forEachPart(Range R, F Copy) const {
  for (const Slab &Each : All)
    if (const Range Part = common(R, Each.Mapped); !Part.empty())
      Copy(Part, Each.OnDevice, Each.at(Part.Begin));
}

Slabs::Slab Slabs::allocate(Range R, intptr_t Halo, std::string_view Name) {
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
  return {{}, Room, std::move(*New)};
}

void Slabs::release(const Slab &Old) {
  World::get().Counted.DeviceBytes -= Old.Room.size();
  runtime::release(Old.OnDevice, World::get().Where, nullptr);
}

void Slabs::reserve(Range R, intptr_t Halo, std::string_view Name) {
  if (R.empty() || std::ranges::any_of(All, [&](const Slab &Each) {
        return Each.Mapped.holds(R);
      }))
    return;
  for (const Slab &Each : All)
    R = meet(Each.Mapped, R) ? hull(R, Each.Mapped) : R;
  auto Meets = [&](const Slab &Each) { return meet(Each.Mapped, R); };
  auto Own = std::ranges::find_if(All, Meets);
  if (std::ranges::count_if(All, Meets) == 1 && Own->Room.holds(R)) {
    omp_target_disassociate_ptr(Own->Mapped.bytes(), Own->OnDevice.Device);
  } else {
    // The contents wait on the host, as two slabs may not fit on the device.
    drop(R);
    Own = All.insert(All.end(), allocate(R, Halo, Name));
  }
  Own->Mapped = R;
  if (omp_target_associate_ptr(R.bytes(), Own->at(R.Begin), R.size(), 0,
                               Own->OnDevice.Device) != 0)
    World::get().abort("OpenMP refuses to map '" + std::string(Name) + "'");
}

void Slabs::drop(Range R) {
  for (const Slab &Each : All)
    if (meet(Each.Mapped, R)) {
      for (const Range Right : RightOnDevice.within(Each.Mapped))
        fetch(Right);
      RightOnDevice.erase(Each.Mapped);
      omp_target_disassociate_ptr(Each.Mapped.bytes(), Each.OnDevice.Device);
      release(Each);
    }
  std::erase_if(All, [&](const Slab &Each) { return meet(Each.Mapped, R); });
}

void Slabs::load(Range R) {
  for (const Range Lacking : RightOnDevice.outside(R))
    forEachPart(Lacking, [](Range Part, const runtime::Block &Of, char *There) {
      copy(EventKind::ToDevice, Of, Part.bytes(), There, Part.size());
    });
  RightOnDevice.assign(R);
}

void Slabs::read(Range R, char *Into) const {
  for (const Range Stale : StaleOnHost.within(R))
    forEachPart(Stale, [&](Range Part, const runtime::Block &Of, char *There) {
      copy(EventKind::FromDevice, Of, Into + (Part.Begin - R.Begin), There,
           Part.size());
    });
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
