// One rank's two copies of the arrays: whole on its host, and in part on its
// device.
#ifndef LOOPLIFT_RUNTIME_MPI_SLABS_H
#define LOOPLIFT_RUNTIME_MPI_SLABS_H

#include "core/Ranges.h"
#include <string_view>

namespace looplift::mpi {

using runtime::Range, runtime::RangeMap, runtime::Ranges;

/// A slab is a pinned entry of the table in memory/Mappings.h.
///
/// A byte is right on the host, on the device, on both, or only on other ranks.
/// Functions that copy expect it to be right somewhere here.
class Slabs {
public:
  /// Maps all of \p R in one piece, without its contents. The next kernel
  /// may need about \p Halo bytes more on each side.
  void reserve(Range R, intptr_t Halo, std::string_view Name);
  /// Unmaps the slabs that meet \p R.
  void drop(Range R);

  void load(Range R);
  void fetch(Range R);
  /// Copies \p R to \p Into, from wherever it is right.
  void read(Range R, char *Into) const;

  /// These say where \p R has been changed.
  void changedOnDevice(Range R);
  void changedOnHost(Range R);
  void changedElsewhere(Range R);

  /// The parts of \p R that only other ranks have.
  Ranges missing(Range R) const;

private:
  RangeMap StaleOnHost, RightOnDevice;
};

} // namespace looplift::mpi

#endif
