#include "memory/Fill.h"
#include "core/DeviceMemory.h"
#include "core/Process.h"
#include <algorithm>
#include <cstring>

namespace looplift::runtime {

inline std::atomic<ScratchHook> CurrentScratchHook;

std::optional<uint8_t> fillValue(int Device, Stage When) {
  const FillValues &Values =
      Device == Host ? settings().HostFill : settings().DeviceFill;
  if (const std::optional<uint8_t> Own = Values[static_cast<size_t>(When)])
    return Own;
  if (When == Stage::Reused)
    return fillValue(Device, Stage::New);
  if (When == Stage::Cached)
    return fillValue(Device, Stage::Freed);
  return std::nullopt;
}

void fill(int Device, Stage When, void *Begin, size_t Size) {
  const std::optional<uint8_t> Value = fillValue(Device, When);
  if (!Value)
    return;
  if (Device == Host) {
    std::memset(Begin, *Value, Size);
    // Compilers drop a store that they see a free follow.
    asm volatile("" : : "r"(Begin) : "memory");
    return;
  }
  // The runtime has no device code, and GCC 12 no omp_target_memset.
  const std::vector<uint8_t> Junk(std::min<size_t>(Size, 1 << 20), *Value);
  for (size_t Done = 0; Done < Size; Done += Junk.size())
    if (!tuning::tryCopy(Device, /*IsToHost=*/false, bytesAt(Begin) + Done,
                         Junk.data(), std::min(Junk.size(), Size - Done)))
      fail("cannot write to the memory of device " + std::to_string(Device));
}

void setScratchHook(ScratchHook Hook) { CurrentScratchHook = Hook; }

void junkScratch(const Site &Where, void *Begin, size_t Size) {
  if (const ScratchHook Hook = CurrentScratchHook;
      !Hook || Hook(Where, Begin, Size))
    fill(Host, Stage::Freed, Begin, Size);
}

} // namespace looplift::runtime
