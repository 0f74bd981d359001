// The fields of a region, and what moves between them and the hosts.
#ifndef LOOPLIFT_RUNTIME_MPI_FIELDS_H
#define LOOPLIFT_RUNTIME_MPI_FIELDS_H

#include "mpi/Kernel.h"

namespace looplift::mpi {

/// Addresses differ between ranks, so whatever they do together goes by the
/// order in which the fields were made.
class Fields {
public:
  /// The field of each view, or null for one that touches nothing. A field that
  /// does not suit its view is made anew.
  std::vector<Field *> place(const Kernel &K);
  /// Has the blocks of \p F hold \p R, for which they have room.
  static void load(Field &F, Range R);

  /// See looplift_split_lend. Returns whether any field was meant.
  bool lend(Range R, int Kinds, int Spared, int How);
  void discard(intptr_t Base);
  void dropSpares();
  bool empty() const { return All.empty(); }
  /// What this rank's blocks take.
  size_t bytes() const;

private:
  std::vector<Field *> meeting(Range R) const;
  /// Null if it has had to replace a field, which other views may have had.
  Field *place(const View &V, const Operand &Of, size_t Axes);
  Field *find(const View &V);
  Field *add(Shape Form, const Operand &Of, Range Used);
  void limitAxes(size_t Most);
  void retire(Field &F);

  std::vector<std::shared_ptr<Field>> All;
  Cutter Cuts;
  /// Kernels that cannot be divided along every dimension lower this.
  size_t MostAxes = MostDimensions;
};

} // namespace looplift::mpi

#endif
