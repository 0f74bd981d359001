#include "mpi/Slabs.h"
#include "DeviceMemory.h"
#include "OpenMP.h"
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
      Copy(Part, Each.OnDevice,
           Each.OnDevice.Begin + (Part.Begin - Each.Mapped.Begin));
}

void Slabs::release(const Slab &Old) {
  World::get().Counted.DeviceBytes -= Old.Mapped.size();
  runtime::release(Old.OnDevice, World::get().Where, nullptr);
}

void Slabs::reserve(Range R, std::string_view Name) {
  if (R.empty() || std::ranges::any_of(All, [&](const Slab &Each) {
        return Each.Mapped.holds(R);
      }))
    return;
  const auto Old = std::ranges::partition(
      All, [&](const Slab &Each) { return !meet(Each.Mapped, R); });
  for (const Slab &Each : Old)
    R = hull(R, Each.Mapped);
  World &Ranks = World::get();
  const int Device = tuning::currentDevice();
  std::optional<runtime::Block> New = runtime::allocate(
      {Name, Ranks.Where.File, Ranks.Where.Line}, Device, R.size(), R.bytes());
  if (!New)
    Ranks.abort(
        "its part of '" + std::string(Name) +
        "' does not fit on its device; more ranks would each have less");
  Ranks.Counted.DeviceBytes += R.size();
  for (const Slab &Each : Old) {
    omp_target_memcpy(New->Begin, Each.OnDevice.Begin, Each.Mapped.size(),
                      Each.Mapped.Begin - R.Begin, 0, Device,
                      Each.OnDevice.Device);
    omp_target_disassociate_ptr(Each.Mapped.bytes(), Each.OnDevice.Device);
    release(Each);
  }
  All.erase(Old.begin(), Old.end());
  if (omp_target_associate_ptr(R.bytes(), New->Begin, R.size(), 0, Device) != 0)
    Ranks.abort("OpenMP refuses to map '" + std::string(Name) + "'");
  All.push_back({R, std::move(*New)});
  Ranks.Counted.MostDeviceBytes =
      std::max(Ranks.Counted.MostDeviceBytes, Ranks.Counted.DeviceBytes);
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
