// The host memory that the runtime has put on devices.
#ifndef LOOPLIFT_RUNTIME_MEMORY_MAPPINGS_H
#define LOOPLIFT_RUNTIME_MEMORY_MAPPINGS_H

#include "memory/Allocator.h"
#include <vector>

namespace looplift::runtime {

struct Mapping {
  /// The host's bytes are as many as the block's.
  char *HostBegin = nullptr;
  Block OnDevice;
};

/// These lock the table and allocate, so a signal handler cannot call them.
/// A block is in the table from after its first copy until before its last.
std::optional<Mapping> findByHostAddress(int Device, const void *Address);
std::optional<Mapping> findByDeviceAddress(int Device, const void *Address);
/// The block that \p Address misses, but in whose margins it lies.
std::optional<Mapping> findByMargin(const void *Address);
std::vector<Mapping> allMappings();

/// One item of a data directive.
struct DataItem {
  /// A null name stands for that of the block.
  Site Where;
  looplift_directive *Run;
  int How;
  char *Begin;
  long Size;
};

/// Does what the directive would do on the current device, with cached blocks.
/// Exits with an error if the device is full.
void moveData(DataItem Item);

/// These go around a directive that the translation runs itself, and make an
/// event of it if it copies.
void beginOwnDirective(DataItem Item);
void endOwnDirective();

/// \p Name if it is not null, else that of the block which holds \p Begin, else
/// a neutral word.
std::string nameOrBlockName(std::string_view Name, const void *Begin);

} // namespace looplift::runtime

#endif
