// An array, or a part of one, that is divided among the ranks.
#ifndef LOOPLIFT_RUNTIME_MPI_FIELD_H
#define LOOPLIFT_RUNTIME_MPI_FIELD_H

#include "mpi/Blocks.h"
#include "mpi/Memory.h"

namespace looplift::mpi {

/// What a field is made for, which all ranks agree on but for the origin.
struct Shape {
  Layout OnHost;
  Blocks Owners;
  /// One step along each dimension that may be cut, and 0 for the others.
  Point Cell = {};
  /// The cells along each of those that the cuts share out.
  Point Extent = {};
  /// 0 if it is one run of bytes, which suits any subscripts.
  long ElementSize = 0;
  /// The cells that the kernel which it is made for runs over.
  long Weight = 0;

  bool isLinear() const { return ElementSize == 0; }
  /// The dimensions that may be cut, up to the last that is.
  size_t axes() const;
  /// \p Cells on each side, wherever it is cut.
  Reach halo(long Cells) const;
};

/// The arrays through which kernels reach a field.
struct Users {
  std::vector<intptr_t> Bases;
  /// The keeper's flags that any has, and that all have.
  int AnyKind = 0, EachKind = ~0;
  /// It may have loaded another array, and not heard of changes to that.
  bool HasGuess = false;

  bool has(intptr_t Base) const {
    return std::ranges::find(Bases, Base) != Bases.end();
  }
  void include(const Users &Others);
};

/// The owner of an element always has its right value, since a rank runs every
/// iteration that writes its block. What a field knows of the copies in halos
/// holds for all ranks alike, so each can tell what its neighbours lack.
class Field : public Shape, public std::enable_shared_from_this<Field> {
public:
  Field(Shape Form, std::string Name);

  Box blockOf(int Rank) const { return Owners.of(Rank, OnHost.bounds()); }
  /// What \p Rank has a copy of, if it is right on the hosts.
  Box heldBy(int Rank) const { return blockOf(Rank).grown(Widest); }
  Place place() const;
  size_t bytes() const { return Storage.size(); }

  /// Makes room on the device for the rank's part of \p Part, with \p Halo. If
  /// it has to move, it leaves \p Slack cells more.
  void reserve(const Box &Part, const Reach &Halo, long Slack);
  /// Moves this rank's part to the device of that number, or to the Host.
  void moveTo(int On);

  /// A spare starts as a copy of the block, and ends if that is loaded or
  /// moved. A kernel writes its results there, and the two then trade places.
  bool hasSpare() const { return Spare.size() == Storage.size(); }
  void makeSpare();
  long distanceToSpare() const;
  void turnToSpare() { std::swap(Storage, Spare); }
  void dropSpare() { Spare = {}; }

  /// The parts of \p Part that are not known to be right within \p Halo.
  Boxes lacking(const Box &Part, const Reach &Halo) const;
  void noteRight(const Box &Part, const Reach &Halo);
  /// All ranks have taken \p R from their hosts.
  void noteLoaded(Range R);
  /// Afterwards, only the owners have \p Part right.
  void noteWritten(const Box &Part) { forget(Part, {}); }

  /// Takes the rank's part of \p R from \p Bytes, which stand for all of it.
  void copyIn(Range R, const char *Bytes, Copies &Batch) const;
  /// The same for whole pages of the host, which may be empty afterwards.
  void moveIn(Range Pages) const;
  /// The same for all ranks, from the host of \p Holder alone.
  void scatter(Range Pages, int Holder) const;
  /// All ranks get \p R from its owners, into \p Bytes.
  void gather(Range R, char *Bytes) const;

  const std::string Name;
  const Box Block;
  Users UsedBy;
  /// The hull of its bytes.
  Range Used;
  /// The bytes that the blocks have right, and those of them that the hosts do
  /// not.
  RangeMap Loaded, Newer;
  /// All that has ever been loaded, and so all that a queued launch may use.
  RangeMap Seen;
  /// The bytes that hosts get from the pager, and the pages that it has to keep
  /// on them for the rest.
  RangeMap Paged, Pinned;
  /// Some kernel needs the rows whole, as they are on the host.
  bool HasWholeRows = false;
  /// The hosts may have fetched and changed any of its pages.
  bool IsLent = false;
  /// Plans that use it are void if this has changed.
  unsigned Generation = 0;
  /// How often the host has asked for a part since the last launch.
  unsigned Visits = 0;

private:
  void moveTo(int On, const Box &Room);
  /// Drops what it knows of the copies of \p Part that reach \p Beyond.
  void forget(const Box &Part, const Reach &Beyond);

  struct RightCopies {
    Box Part;
    Reach Within;
  };
  std::vector<RightCopies> Right;
  Reach Widest;
  /// The whole rows that kernels have touched, and this rank's part of them.
  Box Rows = Box::none(), Held = Box::none();
  unsigned Moves = 0;
  Buffer Storage, Spare;
};

} // namespace looplift::mpi

#endif
