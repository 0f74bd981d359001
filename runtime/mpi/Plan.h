// How the iterations of one kernel are shared out, and what each share touches.
#ifndef LOOPLIFT_RUNTIME_MPI_PLAN_H
#define LOOPLIFT_RUNTIME_MPI_PLAN_H

#include "core/Ranges.h"

namespace looplift::mpi {

using runtime::Range, runtime::RangeMap, runtime::Ranges;

/// The iterations at Low, Low + Stride and so on.
struct Iterations {
  long Low = 0, Count = 0, Stride = 1;

  long high() const { return Low + ((Count - 1) * Stride); }
  /// Those with the indices [First, End).
  Iterations part(long First, long End) const {
    return {Low + (First * Stride), std::max(End - First, 0L), Stride};
  }
};

/// An array of the launch at hand.
struct Operand {
  const char *Name = nullptr;
  intptr_t Base = 0;
  /// The bytes that the whole kernel may touch, from Base.
  Range Whole;
  long RowBytes = 1;
  long *First = nullptr, *Length = nullptr;
  int Kind = 0;
  bool IsBrief = false;
};

/// In offsets from an operand's base, in order. What is written is also needed,
/// as it may have gaps.
struct Touch {
  Ranges Needs, Writes;
};

struct Share {
  Iterations Runs;
  /// One for each operand.
  std::vector<Touch> Touches;
  /// Its bytes lie so far apart that a slab around them would be wasted.
  bool IsScattered = false;
};

/// Where the ranks' shares begin. Kernels whose bounds differ by little get the
/// same cuts, so that no row changes its owner between them.
class Cuts {
public:
  std::vector<Iterations> divide(Iterations All, int Ranks);

private:
  struct Known {
    long Low, High;
    /// The counter's value at the start of each rank's share but the first.
    std::vector<long> Starts;
  };
  std::vector<Known> Recent;
};

struct Plan {
  /// With the iterations chosen, and nothing touched yet.
  Plan(Iterations All, const std::vector<Iterations> &Parts, int Rank,
       size_t Operands);

  /// The shares whose touches have to be filled in, one after the other.
  Share *asked(size_t Index);
  /// Comes after that. Returns false if two ranks would write the same bytes.
  bool settle(const std::vector<Operand> &Operands);

  std::vector<Share> OfRanks;
  /// This rank's share again: single iterations at each end, and slices
  /// between.
  std::vector<Share> Pieces;
  /// An iteration that is far from both ends.
  Share Typical;
  /// What all ranks together write, for each operand.
  std::vector<Ranges> Written;
  /// The bytes that this rank needs.
  intptr_t Bytes = 0;
  int Rank = 0;
};

} // namespace looplift::mpi

#endif
