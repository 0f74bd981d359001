#include "mpi/Launch.h"

namespace looplift::mpi {

void Launcher::reserve(const Extension &Reach) const {
  for (const Need &Each : Reach.Room)
    Each.Of->reserve(Each.Part, Each.Halo,
                     std::max(Current->Depth - 1, 0L) +
                         std::max(Current->Radius, 1L));
}

/// A launch works out as much of its halos as its inputs allow. When they allow
/// not even its block, they are exchanged deep enough for several launches.
long Launcher::chooseExtension(bool Repeats) {
  auto IsMet = [](const Need &Each) {
    return Each.Of->lacking(Each.Part, Each.Halo).empty();
  };
  if (Current->Depth <= 1)
    return 0;
  const long Most = std::min(Cells, Current->Depth - 1);
  // One input with a thin halo must not hold back the others for good.
  const long Least = Repeats ? std::max(Most - Current->Radius, 0L) : 0;
  for (long Each = Most; Each >= Least; --Each)
    if (std::ranges::all_of(Current->extendedBy(Each).Needs, IsMet))
      return Each;
  return Least > 0 ? Least : Repeats ? Current->Depth - 1 : 0;
}

bool Launcher::sparesFit(Plan &Shares) {
  Current = &Shares;
  reserve(Shares.extendedBy(0));
  // Messages and launches allocate too.
  constexpr size_t ForLaunches = 1 << 20, MessagesPerBlock = 8;
  size_t Bytes = ForLaunches + (Data.bytes() / MessagesPerBlock);
  for (const Field *F : Shares.withSpares())
    Bytes += F->bytes();
  if (Bytes < Refused && !runtime::hasRoom(Device::get().Number, Bytes))
    Refused = Bytes;
  return Bytes < Refused;
}

void Launcher::start(Plan &Shares, bool Repeats) {
  Current = &Shares;
  // Deep halos that come from the hosts need no messages.
  const bool StartsDeep =
      Shares.Depth > 1 && (Shares.Of.How & LOOPLIFT_MAY_QUEUE) &&
      std::ranges::all_of(Shares.Footprints, [](const Footprint &Own) {
        return Own.In->Loaded.empty();
      });
  if (StartsDeep)
    Cells = Shares.Depth - 1;
  reserve(Shares.extendedBy(StartsDeep ? Cells : 0));
  for (size_t I = 0; I < Shares.Placements.size(); ++I)
    if (Field *F = Shares.Placements[I].In)
      Fields::load(*F, Shares.Of.Views[I].Bytes);
  Cells = chooseExtension(Repeats);
  Extended = &Shares.extendedBy(Cells);
  if (Cells > 0)
    reserve(*Extended);
  Messages.start(Shares, Extended->Needs);
  listPasses();
  // The halos of the points that are never written have to be in a spare too.
  Spared = Shares.withSpares();
  for (Field *F : Spared)
    if (!F->hasSpare()) {
      Messages.arrive(/*Waits=*/true);
      F->makeSpare();
    }

  // A share of fewer bytes takes less time than the launches that divide it.
  constexpr long WorthOverlapping = 1 << 18;
  MayQueue = (Shares.Of.How & LOOPLIFT_MAY_QUEUE) && Device::get().IsDirect &&
             Shares.Depth > 0;
  if (Passes.empty() || Messages.isOver() ||
      Extended->Bytes < WorthOverlapping ||
      (Shares.Of.How & LOOPLIFT_IN_ORDER) || (MayQueue && Cells > 0))
    return;
  Interior = std::ranges::max(
      Passes, {}, [](const Pass &Each) { return Each.Runs.volume(); });
  Interior.Runs = interiorOf(Interior.Runs);
}

/// Splits the passes where \p Part begins and ends.
template <typename Pass>
static void cutAt(std::vector<Pass> &All, const Box &Part) {
  Boxes Rest;
  for (size_t I = All.size(); I-- > 0;) {
    if (!meet(All[I].Runs, Part))
      continue;
    Rest.clear();
    addOutside(All[I].Runs, Part, Rest);
    All[I].Runs = common(All[I].Runs, Part);
    for (const Box &Each : Rest)
      All.push_back({Each, All[I].Counts});
  }
}

void Launcher::listPasses() {
  Passes.clear();
  if (!Extended->Runs.empty())
    Passes.push_back({Extended->Runs});
  if (Current->Of.How & LOOPLIFT_HAS_RESULTS) {
    cutAt(Passes, Current->Counted);
    for (Pass &Each : Passes)
      Each.Counts = meet(Each.Runs, Current->Counted);
  }
  // A view has one pointer in a pass, for one side of a periodic edge.
  for (const Footprint &Own : Current->Footprints)
    if (Own.IsFar &&
        std::ranges::count(Current->Footprints, Own.View, &Footprint::View) > 1)
      cutAt(Passes, Own.iterations());
  std::ranges::sort(Passes, std::greater(), [](const Pass &Each) {
    return std::pair(Each.Counts, Each.Runs.High);
  });
}

/// The iterations of \p Runs that need nothing which is on its way.
Box Launcher::interiorOf(const Box &Runs) const {
  Box Inner = Runs;
  for (const Footprint &Own : Current->Footprints)
    for (const Image &Each : Own.Images)
      if (Own.IsFar && meet(Each.Iterations, Inner))
        return Box::none();
      else if (Messages.awaits(*Own.In))
        Inner = Each.staying(Inner, Own.In->Block);
  // A rim that is thinner than a tile would take as long as one.
  for (size_t L = 0; L < Current->Of.Loops.size() && !Inner.empty(); ++L) {
    const long Tile = Current->Of.Loops[L].Tile;
    if (Inner.Low[L] > Runs.Low[L])
      Inner.Low[L] = std::max(Inner.Low[L], Runs.Low[L] + Tile);
    if (Inner.High[L] < Runs.High[L])
      Inner.High[L] = std::min(Inner.High[L], Runs.High[L] - Tile);
  }
  return Inner;
}

/// Messages mostly arrive soon, and need MPI's help to. So a thin slice comes
/// first.
Box Launcher::takeSlice() {
  constexpr long Slices = 8;
  Box Slice = Interior.Runs;
  if (Done.empty() && Slice.length(0) >= Slices)
    Slice.High[0] = Slice.Low[0] + (Slice.length(0) / Slices);
  Interior.Runs.Low[0] = Slice.High[0];
  Done = hull(Done, Slice);
  return Slice;
}

bool Launcher::next(looplift_split_share &Now) {
  if (!Interior.Runs.empty() && !Messages.arrive(/*Waits=*/false)) {
    MayQueue = false;
    describe({takeSlice(), Interior.Counts}, Now);
    return true;
  }
  Interior.Runs = Box::none();
  if (!Done.empty()) {
    cutAt(Passes, Done);
    std::erase_if(Passes,
                  [&](const Pass &Each) { return meet(Each.Runs, Done); });
    Done = Box::none();
  }
  Messages.arrive(/*Waits=*/true);
  if (Passes.empty()) {
    finish();
    return false;
  }
  describe(Passes.back(), Now);
  Passes.pop_back();
  return true;
}

/// Such a launch has one pass.
void Launcher::describeForChain(looplift_split_share &Now) const {
  auto LayoutOf = [](const Footprint &Own) { return Own.In->place().In; };
  if (!std::ranges::equal(Extended->Layouts, Current->Footprints, {}, {},
                          LayoutOf)) {
    Extended->Layouts.clear();
    Extended->Extents.clear();
    for (const Footprint &Own : Current->Footprints)
      addExtents(Own.Images, Extended->Layouts.emplace_back(LayoutOf(Own)),
                 Extended->Runs, Extended->Extents);
  }
  Now.may_queue = 1;
  Now.bytes = static_cast<long>(Data.bytes());
  Now.moved = Extended->Bytes;
  Now.extents = Extended->Extents.data();
  Now.extent_count = std::ssize(Extended->Extents);
}

void Launcher::describe(const Pass &Each, looplift_split_share &Now) {
  const Kernel &K = Current->Of;
  Now = {};
  if (MayQueue)
    describeForChain(Now);
  else
    Device::get().endChain();
  for (size_t L = 0; L < K.Loops.size(); ++L) {
    const Loop &Own = K.Loops[L];
    Now.low[L] = Own.Low + (Each.Runs.Low[L] * Own.Stride);
    Now.high[L] = Own.Low + ((Each.Runs.High[L] - 1) * Own.Stride);
  }
  Pointers.clear();
  for (const View &V : K.Views) {
    const Plan::Placement &Own = Current->Placements[Pointers.size()];
    Pointers.push_back(
        Own.In ? V.pointer(Own.By, Own.In->OnHost, Own.In->place().In)
               : looplift_split_pointer{Range{V.Base}.bytes(), {}, 0});
    if (Own.In && !Spared.empty())
      Pointers.back().to_spare = Own.In->distanceToSpare();
  }
  for (const Footprint &Own : Current->Footprints)
    if (Own.IsFar && meet(Own.iterations(), Each.Runs))
      Pointers[Own.View] =
          K.Views[Own.View].pointer(Current->Placements[Own.View].By,
                                    Own.In->OnHost, Own.patchPlace().In);
  Now.views = Pointers.data();
  Now.counts = Each.Counts;
  ++World::get().Counted.Passes;
}

void Launcher::finish() const {
  for (Field *F : Spared)
    F->turnToSpare();
  Copies Batch;
  for (const Footprint &Own : Current->Footprints) {
    Field &F = *Own.In;
    if (Own.IsFar)
      Batch.add(F.place(), Own.patchPlace(),
                common(Own.of(Extended->Runs, true), F.Block), F.Name);
    for (const Image &Each : Own.Images)
      if (Each.Writes) {
        F.noteWritten(Each.Bounds);
        F.Newer.assign(common(F.OnHost.bytesOf(Each.Bounds),
                              Current->Of.Views[Own.View].Bytes));
      }
  }
  Batch.finish();
  for (const Footprint &Own : Current->Footprints)
    for (const Image &Each : Own.Images)
      if (Each.Writes)
        Own.In->noteRight(Each.Bounds, Own.In->halo(Cells));
}

} // namespace looplift::mpi
