// LOOPLIFT_FILL: junk in memory whose contents mean nothing.
#ifndef LOOPLIFT_RUNTIME_MEMORY_FILL_H
#define LOOPLIFT_RUNTIME_MEMORY_FILL_H

#include "core/Settings.h"
#include "profile/Events.h"

namespace looplift::runtime {

/// The byte for a stage on \p Device or the Host. A reused block counts as new,
/// and a cached one as freed, if its own stage is off.
std::optional<uint8_t> fillValue(int Device, Stage When);

/// Fills memory if fillValue says so.
void fill(int Device, Stage When, void *Begin, size_t Size);

/// Sees each scratch array at the end of its region, with filling on or off.
/// Returns whether the array may be junked.
using ScratchHook = bool (*)(const Site &Where, void *Begin, size_t Size);
void setScratchHook(ScratchHook Hook);

/// Fills the host's copy of a scratch array as freed memory.
void junkScratch(const Site &Where, void *Begin, size_t Size);

} // namespace looplift::runtime

#endif
