// The names and places that a thread has given for calls that know none.
#ifndef LOOPLIFT_RUNTIME_MEMORY_LABELS_H
#define LOOPLIFT_RUNTIME_MEMORY_LABELS_H

#include "profile/Events.h"

namespace looplift::runtime {

/// Names a range of host memory. A thread remembers its last 64 labels.
void addLabel(std::string_view Name, const void *Begin, size_t Size);
void setLocation(std::string_view File, int Line);

/// Replaces a null name with that of the latest label that overlaps the range,
/// if there is one, and a null file with the last location. What it takes from
/// them lasts until this thread gives more.
Site completeSite(const char *Name, const char *File, int Line,
                  const void *Begin = nullptr, size_t Size = 0);

} // namespace looplift::runtime

#endif
