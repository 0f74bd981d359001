// Device blocks so far apart that a stray access harms nothing, and shows whose
// it was.
#ifndef LOOPLIFT_RUNTIME_MEMORY_MARGINS_H
#define LOOPLIFT_RUNTIME_MEMORY_MARGINS_H

#include <cstddef>

namespace looplift::runtime {

/// Readable, writable and zero at first, on either side of a block. Only the
/// pages that are touched take memory.
constexpr size_t MarginSize = size_t(1) << 30;

/// Gives margins to every later block on a device that works in the host's
/// address space, as LLVM's CPU device does. Such blocks are never cached.
void useMargins();

/// Whether new blocks on \p Device get margins.
bool hasMargins(int Device);

/// \p Size bytes at the start of a page, between margins. Null, after one
/// warning, if the system refuses that much address space.
char *mapWithMargins(size_t Size);
void unmapWithMargins(char *Begin, size_t Size);

} // namespace looplift::runtime

#endif
