// The table of the host memory that the runtime has put on devices.
#ifndef LOOPLIFT_RUNTIME_MEMORY_MAPPINGS_H
#define LOOPLIFT_RUNTIME_MEMORY_MAPPINGS_H

#include "memory/Allocator.h"
#include <vector>

namespace looplift::runtime {

struct Mapping {
  Range OnHost;
  Block OnDevice = {};

  char *deviceAddress(const char *At) const {
    return OnDevice.Begin + (At - OnHost.bytes());
  }
};

/// Those that meet \p OnHost, on any device. It locks the table and allocates,
/// so a signal handler cannot call it. A directive's block is among them from
/// after its first copy until before its last.
std::vector<Mapping> mappingsIn(Range OnHost);

/// One item of a data directive.
struct DataItem {
  /// A null name stands for that of the block.
  Site Where;
  looplift_directive *Run;
  int How;
  char *Begin;
  long Size;

  Range bytes() const { return rangeAt(Begin, Size); }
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
