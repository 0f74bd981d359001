// The environment variables of a program that is split over ranks.
#ifndef LOOPLIFT_RUNTIME_MPI_SETTINGS_H
#define LOOPLIFT_RUNTIME_MPI_SETTINGS_H

#include <cstddef>
#include <vector>

namespace looplift::mpi {

struct Settings {
  /// Ends the job if a variable is malformed.
  Settings();

  /// LOOPLIFT_MPI_GRID: the ranks along each dimension, or nothing.
  std::vector<long> Grid;
  /// LOOPLIFT_MPI_DEPTH: the cells of a deep halo, or 0 to leave it open.
  long Depth = 0;
  /// LOOPLIFT_MPI_PAGE: the bytes that hosts pass to each other at a time, or 0
  /// if each holds all of its memory.
  size_t PageBytes = size_t{1} << 20;
};

/// Those of rank 0. All ranks make the first call together.
const Settings &settings();

} // namespace looplift::mpi

#endif
