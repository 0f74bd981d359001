#include "mpi/Box.h"

namespace looplift::mpi {

long Box::volume() const {
  long Product = empty() ? 0 : 1;
  for (size_t D = 0; D < MostDimensions; ++D)
    Product *= length(D);
  return Product;
}

bool Box::holds(const Box &Other) const { return Other.beyond(*this).empty(); }

Box Box::grown(const Reach &By) const {
  Box Result = *this;
  for (size_t D = 0; D < MostDimensions; ++D) {
    Result.Low[D] -= By.Below[D];
    Result.High[D] += By.Above[D];
  }
  return Result;
}

Reach Box::beyond(const Box &Block) const {
  Reach Result;
  if (empty())
    return Result;
  for (size_t D = 0; D < MostDimensions; ++D) {
    Result.Below[D] = std::max(Block.Low[D] - Low[D], 0L);
    Result.Above[D] = std::max(High[D] - Block.High[D], 0L);
  }
  return Result;
}

Box hull(Box A, const Box &B) {
  if (A.empty() || B.empty())
    return A.empty() ? B : A;
  for (size_t D = 0; D < MostDimensions; ++D) {
    A.Low[D] = std::min(A.Low[D], B.Low[D]);
    A.High[D] = std::max(A.High[D], B.High[D]);
  }
  return A;
}

void addOutside(Box Whole, const Box &Hole, Boxes &Into) {
  if (!meet(Whole, Hole)) {
    if (!Whole.empty())
      Into.push_back(Whole);
    return;
  }
  for (size_t D = 0; D < MostDimensions; ++D) {
    if (Whole.Low[D] < Hole.Low[D]) {
      Into.emplace_back(Whole).High[D] = Hole.Low[D];
      Whole.Low[D] = Hole.Low[D];
    }
    if (Whole.High[D] > Hole.High[D]) {
      Into.emplace_back(Whole).Low[D] = Hole.High[D];
      Whole.High[D] = Hole.High[D];
    }
  }
}

void subtract(Boxes &From, const Box &Hole) {
  for (size_t I = From.size(); I-- > 0;)
    if (const Box Each = From[I]; meet(Each, Hole)) {
      From.erase(From.begin() + static_cast<long>(I));
      addOutside(Each, Hole, From);
    }
}

Layout Layout::packed(const Box &Part, size_t Rank, const char *Start) {
  Layout Result{0, Rank, {}};
  long Stride = 1;
  for (size_t D = Rank; D-- > 0; Stride *= Part.length(D))
    Result.Strides[D] = Stride;
  Result.Origin = reinterpret_cast<intptr_t>(Start) - Result.address(Part.Low);
  return Result;
}

intptr_t Layout::address(const Point &At) const {
  intptr_t Sum = Origin;
  for (size_t D = 0; D < Rank; ++D)
    Sum += At[D] * Strides[D];
  return Sum;
}

Point Layout::pointAt(intptr_t Address) const {
  Point At = {};
  long Rest = Address - Origin;
  for (size_t D = 0; D < Rank; ++D) {
    At[D] = floorDiv(Rest, Strides[D]);
    Rest -= At[D] * Strides[D];
  }
  return At;
}

Box Layout::bounds() const {
  Box All;
  All.Low[0] = -Endless;
  All.High[0] = Endless;
  for (size_t D = 1; D < Rank; ++D)
    All.High[D] = Strides[D - 1] / Strides[D];
  return All;
}

Range Layout::bytesOf(const Box &Part) const {
  Point Last = Part.High;
  for (long &Each : Last)
    --Each;
  return Part.empty() ? Range{} : Range{address(Part.Low), address(Last) + 1};
}

/// Adds the offsets \p R within \p Around, which is one step of the dimension
/// ahead of \p D.
static void addBoxes(const Layout &In, size_t D, Range R, Box Around,
                     Boxes &Into) {
  const long Stride = In.Strides[D];
  const long First = ceilDiv(R.Begin, Stride), End = floorDiv(R.End, Stride);
  auto AddPartOf = [&](long Step) {
    const Range Part = common(R + (-Step * Stride), {0, Stride});
    Around.Low[D] = Step;
    Around.High[D] = Step + 1;
    if (!Part.empty())
      addBoxes(In, D + 1, Part, Around, Into);
  };
  AddPartOf(First - 1);
  if (First < End) {
    Around.Low[D] = First;
    Around.High[D] = End;
    Into.push_back(Around);
  }
  if (First <= End)
    AddPartOf(End);
}

Boxes Layout::boxesOf(Range R) const {
  Boxes Result;
  if (!R.empty())
    addBoxes(*this, 0, R + -Origin, bounds(), Result);
  return Result;
}

} // namespace looplift::mpi
