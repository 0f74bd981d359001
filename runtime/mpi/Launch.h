// Runs one rank's share of a kernel, in passes: first what needs no halo, while
// the halos travel.
#ifndef LOOPLIFT_RUNTIME_MPI_LAUNCH_H
#define LOOPLIFT_RUNTIME_MPI_LAUNCH_H

#include "mpi/Directory.h"
#include <optional>
#include <span>

namespace looplift::mpi {

class Launch {
public:
  /// Starts the exchange. With \p IsInOrder, the last pass has the last
  /// iteration.
  Launch(Directory &Data, const Plan &Shares,
         const std::vector<Operand> &Operands, bool IsInOrder);

  /// Gets the next pass ready, and sets the operands' sections to its own.
  /// Nothing once the launch is over.
  std::optional<Iterations> next();

private:
  using Pass = std::span<const Share>;

  bool runsOnHost(const Share &Piece) const;
  bool canStartEarly(const Share &Piece) const;
  /// The rows of one operand around what \p Pieces need of it.
  Range rowsOf(Pass Pieces, size_t Index, bool OnlyOnDevice) const;
  Pass choose();
  void prepare(Pass Pieces);

  Directory &Data;
  const Plan &Shares;
  const std::vector<Operand> &Operands;
  const int Device;
  bool Overlaps;
  std::vector<bool> IsDone;
  bool IsOnHost = false;
};

} // namespace looplift::mpi

#endif
