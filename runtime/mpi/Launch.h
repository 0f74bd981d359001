// Runs one rank's share of a kernel, in passes: first what needs no halo, while
// the halos travel.
#ifndef LOOPLIFT_RUNTIME_MPI_LAUNCH_H
#define LOOPLIFT_RUNTIME_MPI_LAUNCH_H

#include "mpi/Exchange.h"

namespace looplift::mpi {

class Launcher {
public:
  /// Whether this rank has room for the blocks of \p Shares, and their spares.
  bool sparesFit(Plan &Shares);
  /// Starts the exchange. \p Repeats says that the kernel has run before, with
  /// nothing since that would cut deep halos short.
  void start(Plan &Shares, bool Repeats);
  /// Gets the next pass ready. Returns false once the launch is over.
  bool next(looplift_split_share &Now);

  Fields Data;
  Exchange Messages;

private:
  struct Pass {
    Box Runs;
    bool Counts = true;
  };

  void reserve(const Extension &Reach) const;
  long chooseExtension(bool Repeats);
  void listPasses();
  Box interiorOf(const Box &Runs) const;
  Box takeSlice();
  void describe(const Pass &Each, looplift_split_share &Now);
  void describeForChain(looplift_split_share &Now) const;
  void finish() const;

  Plan *Current = nullptr;
  Extension *Extended = nullptr;
  /// What the last launch was extended by.
  long Cells = 0;
  /// The last runs first.
  std::vector<Pass> Passes;
  bool MayQueue = false;
  std::vector<Field *> Spared;
  /// What may run while the halos travel, and what has.
  Pass Interior{Box::none()};
  Box Done = Box::none();
  std::vector<looplift_split_pointer> Pointers;
  /// The offload runtime complains of each failure, so none is repeated.
  size_t Refused = SIZE_MAX;
};

} // namespace looplift::mpi

#endif
