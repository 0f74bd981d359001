// Runs one rank's share of a kernel, in passes: first what needs no halo, while
// the halos travel.
#ifndef LOOPLIFT_RUNTIME_MPI_LAUNCH_H
#define LOOPLIFT_RUNTIME_MPI_LAUNCH_H

#include "mpi/Exchange.h"

namespace looplift::mpi {

class Launcher {
public:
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
  std::optional<Pass> takeInterior();
  void describe(const Pass &Each, looplift_split_share &Now);
  void describeForChain(looplift_split_share &Now) const;
  void finish() const;

  Plan *Current = nullptr;
  Extension *Extended = nullptr;
  /// What the last launch was extended by.
  long Cells = 0;
  /// The last runs first.
  std::vector<Pass> Passes;
  bool Overlaps = false, MayQueue = false;
  /// Where the rest of the interior is, once a slice of it has run.
  Box Interior;
  std::vector<looplift_split_pointer> Pointers;
};

} // namespace looplift::mpi

#endif
