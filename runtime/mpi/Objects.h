// Where the program's allocations and static variables begin and end.
#ifndef LOOPLIFT_RUNTIME_MPI_OBJECTS_H
#define LOOPLIFT_RUNTIME_MPI_OBJECTS_H

#include "core/Ranges.h"
#include <optional>

namespace looplift::mpi {

/// Whether any kernel is going to ask, so that allocations have to be listed.
bool listsAllocations();
/// Smaller ones are not worth it.
constexpr size_t LeastListedBytes = 64;
void listAllocation(const void *Start, size_t Size);
void unlistAllocation(const void *Start);

std::optional<runtime::Range> objectAround(const void *Address);

/// The program's zeroed variables of at least \p LeastBytes.
runtime::Ranges largeStatics(size_t LeastBytes);

} // namespace looplift::mpi

#endif
