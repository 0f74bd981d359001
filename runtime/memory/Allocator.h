// The caching allocator for device blocks and host staging buffers.
#ifndef LOOPLIFT_RUNTIME_MEMORY_ALLOCATOR_H
#define LOOPLIFT_RUNTIME_MEMORY_ALLOCATOR_H

#include "core/Ranges.h"
#include "profile/Events.h"
#include <optional>

namespace looplift::runtime {

constexpr size_t BlockAlignment = 256;

struct Block {
  /// The bytes that were asked for, and what they were asked for.
  char *Begin = nullptr;
  size_t Size = 0;
  int Device = Host;
  std::string Name;
  /// The allocation that they lie in, not counting margins.
  char *Base = nullptr;
  size_t Capacity = 0;
  bool HasMargins = false;

  Range bytes() const { return rangeAt(Begin, Size); }
};

/// A block on \p Device or the Host, whose address equals \p Like modulo
/// BlockAlignment. If there is no room even without the cache, it reports an
/// error with the name and size, and returns nothing.
std::optional<Block> allocate(const Site &Where, int Device, size_t Size,
                              const void *Like = nullptr);

/// Whether so many bytes could be allocated. It reports nothing.
bool hasRoom(int Device, size_t Size);

/// Caches or frees a block, after a fence through \p Run unless that is null.
/// The event has the block's name and the place of \p Where.
void release(const Block &Old, const Site &Where, looplift_directive *Run);

/// Frees every cached block.
void emptyCaches();

/// For blocks that the user holds, and knows only by their address.
void *allocateForUser(const Site &Where, int Device, size_t Size);
/// Warns of an address that is no such block.
void releaseForUser(void *Begin, const Site &Where, looplift_directive *Run);

} // namespace looplift::runtime

#endif
