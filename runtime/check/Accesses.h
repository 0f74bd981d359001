// What the strict device sees a checked kernel do.
#ifndef LOOPLIFT_RUNTIME_CHECK_ACCESSES_H
#define LOOPLIFT_RUNTIME_CHECK_ACCESSES_H

#include "check/Operands.h"
#include <optional>

namespace looplift::runtime {

/// Gives device blocks margins, and follows accesses, if the program is linked
/// with the strict device. \p OnLost hears of one that is near no block, after
/// which the program exits.
void watchAccesses(void (*OnLost)(int Writes));

struct Stray {
  /// A host address in the block that was missed, and that of the access.
  const char *Block = nullptr, *OnHost = nullptr;
  const char *OnDevice = nullptr;
  bool Writes = false;
};

struct Sightings {
  /// Each has the lowest address of its kind.
  std::optional<Stray> Outside;
  /// The host address of an element that two threads have read and written.
  const char *Race = nullptr;
};

/// These go around a launch. It looks for races in \p Raced.
void beginWatching(std::span<const Operand *const> Raced);
Sightings endWatching();

} // namespace looplift::runtime

#endif
