// How an array is divided among the ranks.
#ifndef LOOPLIFT_RUNTIME_MPI_BLOCKS_H
#define LOOPLIFT_RUNTIME_MPI_BLOCKS_H

#include "mpi/Box.h"

namespace looplift::mpi {

/// The ranks form a grid, and are numbered along its last dimension first. The
/// blocks at its edges have no outer end. Others may be empty.
struct Blocks {
  /// Where each block but the first begins.
  std::array<std::vector<long>, MostDimensions> Cuts;

  bool isCut(size_t D) const { return !Cuts[D].empty(); }
  /// That of \p Rank, within \p Bounds.
  Box of(int Rank, const Box &Bounds) const;
  /// The ranks whose blocks meet \p Part once they have grown by \p Halo.
  std::vector<int> near(const Box &Part, const Reach &Halo = {}) const;
};

/// The indices [Low, High) of one dimension that a kernel runs along.
struct Axis {
  long Low = 0, High = 0;
};

/// Arrays whose axes differ by little get the same cuts, so that kernels find
/// all of their operands on one rank.
class Cutter {
public:
  /// The cuts along each of \p Axes, on the grid with the least surface.
  std::vector<std::vector<long>> cut(const std::vector<Axis> &Axes, int Ranks);

private:
  struct Known {
    std::vector<Axis> Axes;
    std::vector<std::vector<long>> Cuts;
  };
  std::vector<Known> Recent;
};

} // namespace looplift::mpi

#endif
