#include "mpi/Plan.h"
#include "mpi/Settings.h"
#include "mpi/World.h"

namespace looplift::mpi {

Box Footprint::of(const Box &Some, bool OnlyWrites) const {
  Box All = Box::none();
  for (const Image &Each : Images)
    if (Each.Writes || !OnlyWrites)
      All = hull(All, Each.of(Some));
  return All;
}

Box Footprint::iterations() const {
  Box All = Box::none();
  for (const Image &Each : Images)
    All = hull(All, Each.Iterations);
  return All;
}

Place Footprint::patchPlace() const {
  return {Layout::packed(Patch, In->OnHost.Rank, Memory.bytes()),
          Device::get().IsDirect ? runtime::Host : Memory.device()};
}

Plan::Plan(Kernel Described, Fields &Data) : Of(std::move(Described)) {
  for (View &V : Of.Views)
    V.settle(Of.Operands[V.Array], Of.iterations());
  for (Field *F : Data.place(Of)) {
    const size_t Index = Placements.size(), First = Footprints.size();
    Placement &Own = Placements.emplace_back();
    if (!F)
      continue;
    const View &V = Of.Views[Index];
    Own = {F, *V.map(*F), F->weak_from_this(), F->Generation};
    F->HasWholeRows |= V.IsAsWritten;
    for (const Image &Each : Own.By.Images) {
      const auto Old =
          std::find_if(Footprints.begin() + static_cast<long>(First),
                       Footprints.end(), [&](const Footprint &P) {
                         return P.Images[0].Number == Each.Number;
                       });
      (Old == Footprints.end() ? Footprints.emplace_back(Footprint{Index, F})
                               : *Old)
          .Images.push_back(Each);
    }
  }
  chooseDriver();
  Counted = countedOn(World::get().rank());
  Box Last = Of.iterations();
  for (size_t L = 0; L < MostDimensions; ++L)
    Last.Low[L] = Last.High[L] - 1;
  for (int Rank = 0; Rank < World::get().size(); ++Rank)
    LastRank = meet(countedOn(Rank), Last) ? Rank : LastRank;
  planPatches(runsOfAll(0));
  Depth = chooseDepth();
  for (const Need &Each : extendedBy(0).Needs)
    for (size_t D = 0; D < MostDimensions; ++D)
      if (constexpr long MostRadius = 8; Each.Of->Owners.isCut(D))
        Radius = std::clamp(std::max(Each.Halo.Below[D], Each.Halo.Above[D]) /
                                Each.Of->Cell[D],
                            Radius, MostRadius);
}

bool Plan::isCurrent() const {
  return std::ranges::all_of(Placements, [](const Placement &Each) {
    return !Each.In ||
           (!Each.Exists.expired() && Each.In->Generation == Each.Generation);
  });
}

bool Plan::writes(const Field &F) const {
  return std::ranges::any_of(Footprints, [&](const Footprint &Own) {
    return Own.In == &F && std::ranges::any_of(Own.Images, &Image::Writes);
  });
}

std::vector<Field *> Plan::withSpares() const {
  std::vector<Field *> Found;
  for (const Footprint &Own : Footprints)
    if (Of.writesSpares() && writes(*Own.In) &&
        std::ranges::count(Found, Own.In) == 0)
      Found.push_back(Own.In);
  return Found;
}

void Plan::chooseDriver() {
  std::tuple<bool, long, long> Best{false, 0, Endless};
  for (const Footprint &Own : Footprints)
    for (const Image &Each : Own.Images)
      if (const std::tuple Rank{Each.Writes, Of.Views[Own.View].Weight,
                                Each.Iterations.volume()};
          Rank > Best) {
        Best = Rank;
        Driver = &Each;
        Driven = Own.In;
      }
}

Box Plan::countedOn(int Rank) const {
  Box All = Of.iterations();
  if (Driver) {
    const Box Everything = Box::none().grown(Reach::endless());
    return Driver->startingIn(Driven->Owners.of(Rank, Everything),
                              Driven->Owners, All);
  }
  const long Count = All.High[0], Ranks = World::get().size();
  auto StartOf = [&](long I) {
    return (Count / Ranks * I) + std::min(I, Count % Ranks);
  };
  All.Low[0] = StartOf(Rank);
  All.High[0] = StartOf(Rank + 1);
  return All;
}

std::vector<Box> Plan::runsOfAll(long Cells) const {
  std::vector<Box> Result;
  for (int Rank = 0; Rank < World::get().size(); ++Rank) {
    Box &Runs = Result.emplace_back(countedOn(Rank));
    for (const Footprint &Own : Footprints)
      for (const Image &Each : Own.Images)
        if (Each.Writes)
          Runs = hull(Runs, Each.reaching(Own.In->blockOf(Rank).grown(
                                Own.In->halo(Cells))));
  }
  return Result;
}

/// How far \p Seen goes beyond the block of any rank.
template <typename T>
static Reach reachOf(const T &Seen, const Field &In,
                     const std::vector<Box> &Runs) {
  Reach Widest;
  for (int Rank = 0; Rank < std::ssize(Runs); ++Rank)
    Widest.include(Seen.of(Runs[Rank]).beyond(In.blockOf(Rank)));
  return Widest;
}

bool Plan::isFar(const Footprint &Own, const std::vector<Box> &Runs) const {
  const Field &F = *Own.In;
  const Box All = Of.iterations();
  auto Clashes = [&](const Footprint &Other) {
    return &Other != &Own && Other.In == Own.In &&
           (meet(Own.of(All, true), Other.of(All)) ||
            meet(Own.of(All), Other.of(All, true)) ||
            (Other.View == Own.View &&
             meet(Own.iterations(), Other.iterations())));
  };
  const long Ranks = std::ssize(Runs);
  // Every rank can afford a table that is small beside its block.
  const bool IsSmall =
      Driven && F.Used.size() * 2 * Ranks <= Driven->Used.size();
  const Reach Halo = reachOf(Own, F, Runs);
  if (Halo.empty() || IsSmall || Of.Views[Own.View].IsAsWritten ||
      (Of.writesSpares() && writes(F)) ||
      std::ranges::any_of(Footprints, Clashes))
    return false;
  Box Whole = Own.of(All);
  for (const Box &Each : F.OnHost.boxesOf(F.Used))
    Whole = hull(Whole, Each);
  // A few cells are a halo, however thin the blocks are.
  constexpr long FewCells = 4;
  if (F.halo(FewCells).covers(Halo))
    return false;
  long Waste = 0;
  for (int Rank = 0; Rank < Ranks; ++Rank) {
    const Box Block = F.blockOf(Rank), Wanted = Own.of(Runs[Rank]);
    Waste += common(Block.grown(Halo), Whole).volume() -
             common(Block, Whole).volume() -
             (Wanted.volume() - common(Wanted, Block).volume());
  }
  return 4 * Waste > Whole.volume();
}

void Plan::planPatches(const std::vector<Box> &Runs) {
  const int Self = World::get().rank();
  for (Footprint &Own : Footprints) {
    Own.IsFar = isFar(Own, Runs);
    if (!Own.IsFar)
      continue;
    Own.Patch = Own.of(Runs[Self]);
    Own.Memory = Buffer(Device::get().Number, Own.Patch.volume(), Own.In->Name,
                        Own.In->OnHost.address(Own.Patch.Low));
    for (int Peer = 0; Peer < std::ssize(Runs); ++Peer) {
      const Box In = common(Own.Patch, Own.In->blockOf(Peer));
      const Box Out = common(Own.of(Runs[Peer]), Own.In->Block);
      if (!In.empty())
        Receives.push_back({Peer, Own.In, In, &Own});
      if (!Out.empty() && Peer != Self)
        Sends.push_back({Peer, Own.In, Out, &Own});
    }
  }
}

/// A deep halo costs about a share of depth / side more work along each axis.
/// That pays if it saves trips to memory, or if messages are short.
long Plan::chooseDepth() const {
  constexpr long CachedBytes = 1 << 20, ShortMessage = 1 << 16;
  if (!Driver || !Driver->Writes || (Of.How & LOOPLIFT_HAS_RESULTS) ||
      Of.writesSpares() || Of.Loops.empty() ||
      std::ranges::any_of(Footprints, &Footprint::IsFar))
    return 0;
  long Side = Endless, Axes = 0;
  for (size_t D = 0; D < MostDimensions; ++D)
    if (Driven->Owners.isCut(D)) {
      Side = std::min(Side, Driven->Extent[D] /
                                (std::ssize(Driven->Owners.Cuts[D]) + 1));
      ++Axes;
    }
  if (Axes == 0 || settings().Depth > 0)
    return Axes == 0 ? 1 : settings().Depth;
  const long Share = Driven->Used.size() / World::get().size();
  constexpr long TiledDepth = 12, UntiledDepth = 8;
  if ((Of.How & LOOPLIFT_MAY_QUEUE) && 2 * Share > CachedBytes)
    return std::clamp(Side / (10 * Axes), 1L, TiledDepth);
  return Share > ShortMessage * Side
             ? 1
             : std::clamp(Side / (16 * Axes), 1L, UntiledDepth);
}

/// Needs stay apart where they reach to different sides, so that a star of a
/// stencil gets no corners.
static void addNeed(std::vector<Need> &All, const Need &New, bool Merges) {
  for (Need &Old : All)
    if (Old.Of == New.Of &&
        (Merges || (meet(Old.Part, New.Part) && (Old.Halo.covers(New.Halo) ||
                                                 New.Halo.covers(Old.Halo))))) {
      Old.Part = hull(Old.Part, New.Part);
      Old.Halo.include(New.Halo);
      return;
    }
  All.push_back(New);
}

Extension &Plan::extendedBy(long Cells) {
  const auto [Found, IsNew] = Extensions.try_emplace(Cells);
  Extension &Result = Found->second;
  if (!IsNew)
    return Result;
  const std::vector<Box> Runs = runsOfAll(Cells);
  Result.Cells = Cells;
  Result.Runs = Runs[World::get().rank()];
  for (const Footprint &Own : Footprints) {
    Result.Bytes += Own.of(Result.Runs).volume();
    std::vector<Need> Needs;
    for (const Image &Each : Own.Images) {
      Need New{Own.In, Each.Bounds,
               Own.IsFar ? Reach() : reachOf(Each, *Own.In, Runs)};
      if (Each.Writes)
        New.Halo.include(Own.In->halo(Cells));
      addNeed(Result.Room, New, true);
      // What is left unwritten in a halo has to be right already.
      if (!New.Halo.empty() && (!Each.Writes || (Cells > 0 && !Each.IsDense)))
        addNeed(Needs, New, Cells > 0);
    }
    Result.Needs.insert(Result.Needs.end(), Needs.begin(), Needs.end());
  }
  return Result;
}

} // namespace looplift::mpi
