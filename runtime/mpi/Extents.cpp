#include "mpi/Extents.h"

namespace looplift::mpi {

namespace {
/// Images that move alike.
struct Stencil {
  const Image *Like;
  /// What the first row and column of iterations touch, and what all do.
  Box First = Box::none(), All = Box::none();
};
} // namespace

static Extent extentOf(const Stencil &Own, const Layout &In) {
  const Range Bytes = In.bytesOf(Own.All);
  Extent E{In.address(Own.First.Low), 1, {}, {}, Bytes.Begin, Bytes.End,
           Own.Like->Writes ? 1 : 0};
  for (const size_t L : {0, 1})
    E.Step[L] = In.address(Own.Like->Steps[L]) - In.Origin;
  for (size_t D = 0; D < In.Rank; ++D) {
    const size_t L = std::ranges::find(E.Step, In.Strides[D]) - E.Step.begin();
    if (L < E.Step.size())
      E.Extra[L] += Own.First.length(D) - 1;
    else
      E.Length += (Own.First.length(D) - 1) * In.Strides[D];
  }
  return E;
}

void addExtents(const std::vector<Image> &Images, const Layout &In,
                const Box &Runs, std::vector<Extent> &Into) {
  Box First = Runs;
  for (const size_t L : {0, 1})
    First.High[L] = First.Low[L] + 1;
  std::vector<Stencil> Stencils;
  for (const Image &Each : Images) {
    if (Each.of(Runs).empty())
      continue;
    auto Own = std::ranges::find_if(Stencils, [&](const Stencil &Old) {
      return Old.Like->Steps == Each.Steps && Old.Like->Writes == Each.Writes;
    });
    if (Own == Stencils.end())
      Own = Stencils.insert(Own, {&Each});
    Own->First = hull(Own->First, Each.unclipped(First));
    Own->All = hull(Own->All, Each.of(Runs));
  }
  for (const Stencil &Each : Stencils)
    Into.push_back(extentOf(Each, In));
}

} // namespace looplift::mpi
