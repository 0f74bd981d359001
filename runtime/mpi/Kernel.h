// What a translation says of a launch, and what that means for the fields.
#ifndef LOOPLIFT_RUNTIME_MPI_KERNEL_H
#define LOOPLIFT_RUNTIME_MPI_KERNEL_H

#include "mpi/Field.h"

namespace looplift::mpi {

/// The iterations of one loop are at Low, Low + Stride and so on.
struct Loop {
  long Low = 0, Count = 0, Stride = 1;
  /// See looplift_split_tile. 0 for an ordinary kernel.
  long Tile = 0;
};

struct Operand {
  const char *Name = nullptr;
  intptr_t Base = 0;
  /// The bytes that the whole kernel may touch.
  Range Whole;
  int Kind = 0, How = 0;
};

/// In iteration k of that loop, from First + Slope * k to Last + Slope * k.
struct Index {
  size_t Loop = 0;
  long Slope = 0, First = 0, Last = 0;
};

/// See Split.inc for these.
struct Dimension {
  long Stride = 1;
  bool IsFixed = false;
  long Least = 0, Greatest = 0;
  std::vector<Index> Cases = {};
  /// The kernel has the negatives of these indices, and of the stride.
  bool IsTurned = false;
};
struct Access {
  int How = 0;
  std::vector<Dimension> Dimensions = {};
};

/// An access with one index in each dimension.
struct Case {
  int How = 0;
  /// Which of its access's cases it is.
  size_t Number = 0;
  /// Without any, it may be anywhere.
  std::vector<Dimension> Dimensions;
  /// The iterations that may make it, and all of its indices in them.
  Box Iterations, Indices;
};

/// A Case in the points of a field.
struct Image {
  bool Writes = false;
  /// It writes every byte of its boxes.
  bool IsDense = false;
  size_t Number = 0;
  Box Iterations, AtZero, Bounds;
  /// By loop.
  std::array<Point, MostDimensions> Steps = {};

  /// What \p Some iterations may touch, with and without regard to Bounds.
  Box of(const Box &Some) const;
  Box unclipped(const Box &Some) const;
  /// At least the iterations that touch \p Part.
  Box reaching(const Box &Part) const;
  /// Those of \p Some that stay within \p Part, or fewer.
  Box staying(Box Some, const Box &Part) const;
  /// The loop that moves it furthest along \p D, if any does.
  std::optional<size_t> loopAlong(size_t D) const;
  /// Those of \p All iterations that start in \p Block. Each iteration is in
  /// that for just one of the blocks of \p In.
  Box startingIn(const Box &Block, const Blocks &In, Box All) const;
};

/// The accesses that go through one pointer.
struct View {
  /// A view in a field: where some indices lead, and how far each one moves.
  struct Mapping {
    std::vector<Image> Images;
    Point Corner = {};
    Point Indices = {};
    std::vector<std::pair<size_t, long>> Moves = {};
  };

  size_t Array = 0;
  long ElementSize = 1;
  bool IsAsWritten = false;
  std::vector<Access> Accesses = {};

  /// The rest is known after this.
  void settle(const Operand &Of, const Box &Iterations);
  /// How many dimensions the iterations run along.
  size_t axes() const;
  /// The shape that suits it, which is cut along \p MostAxes or fewer.
  Shape shape(Cutter &Cuts, size_t MostAxes) const;
  /// Nothing if an index would run out of a row of \p In.
  std::optional<Mapping> map(const Shape &In) const;
  /// What the kernel gets, if the field's points are laid out as in \p Own.
  looplift_split_pointer pointer(const Mapping &By, const Layout &OnHost,
                                 const Layout &Own) const;

  intptr_t Base = 0;
  std::vector<Case> Cases = {};
  Range Bytes = {};
  /// See Shape::Weight.
  long Weight = 0;
};

struct Kernel {
  int How = 0;
  std::vector<Loop> Loops;
  std::vector<Operand> Operands;
  std::vector<View> Views;

  bool writesSpares() const { return std::ranges::any_of(Loops, &Loop::Tile); }
  Box iterations() const {
    Box All;
    for (size_t L = 0; L < Loops.size(); ++L)
      All.High[L] = Loops[L].Count;
    return All;
  }
};

/// \p Form as one run of bytes, with about the same slabs as it would have.
Shape linearized(const Shape &Form, Range Bytes, Cutter &Cuts);

} // namespace looplift::mpi

#endif
