#include "mpi/Field.h"
#include "mpi/World.h"
#include <ranges>
#include <sys/mman.h>

namespace looplift::mpi {

Reach Shape::halo(long Cells) const {
  Reach Result;
  for (size_t D = 0; D < MostDimensions; ++D)
    if (Owners.isCut(D))
      Result.Below[D] = Result.Above[D] = Cells * Cell[D];
  return Result;
}

size_t Shape::axes() const {
  size_t Seen = 0, Count = 0;
  for (size_t D = 0; D < MostDimensions; ++D) {
    Seen += Cell[D] != 0 ? 1 : 0;
    Count = Owners.isCut(D) ? Seen : Count;
  }
  return Count;
}

void Users::include(const Users &Others) {
  for (const intptr_t Base : Others.Bases)
    if (!has(Base))
      Bases.push_back(Base);
  AnyKind |= Others.AnyKind;
  EachKind &= Others.EachKind;
  HasGuess |= Others.HasGuess;
}

Field::Field(Shape Form, std::string Name)
    : Shape(std::move(Form)), Name(std::move(Name)),
      Block(blockOf(World::get().rank())) {
  // A box may take in elements that no kernel uses. Junk will do for those.
  noteRight(OnHost.bounds(), Reach::endless());
}

Place Field::place() const {
  return {Layout::packed(Held, OnHost.Rank, Storage.bytes()),
          Device::get().IsDirect ? runtime::Host : Storage.device()};
}

void Field::moveTo(int On, const Box &Room) {
  Device::get().endChain();
  dropSpare();
  const Place Old = place();
  const Box Kept = common(Held, Room);
  const Buffer Earlier = std::exchange(
      Storage, Buffer(On, Room.volume(), Name, OnHost.address(Room.Low)));
  Held = Room;
  Copies Batch;
  Batch.add(place(), Old, Kept, Name);
  Batch.finish();
  ++Moves;
}

void Field::moveTo(int On) {
  if (!Held.empty() && On != Storage.device())
    moveTo(On, Held);
}

void Field::reserve(const Box &Part, const Reach &Halo, long Slack) {
  Box Whole = OnHost.bounds();
  Whole.Low[0] = Part.Low[0];
  Whole.High[0] = Part.High[0];
  Rows = hull(Rows, Whole);
  Widest.include(Halo);
  auto Within = [&](Box Own, const Box &All) {
    for (size_t D = 1; HasWholeRows && !Own.empty() && D < OnHost.Rank; ++D) {
      Own.Low[D] = -Endless;
      Own.High[D] = Endless;
    }
    return common(Own, All);
  };
  const Box Wanted = Within(Block.grown(Widest), Rows);
  if (Held.holds(Wanted))
    return moveTo(Device::get().Number);
  // Its edges are mostly used later. One that keeps growing doubles.
  constexpr unsigned ManyMoves = 4;
  Reach Later;
  Later.Below[0] = Later.Above[0] =
      (2 * Cell[0]) + (Moves > ManyMoves ? Wanted.length(0) / 2 : 0);
  Reach Roomy = Widest;
  Roomy.include(halo(Slack));
  moveTo(Device::get().Number,
         hull(Held, Within(Block.grown(Roomy), Rows.grown(Later))));
}

void Field::makeSpare() {
  Spare = Buffer(Storage.device(), bytes(), Name, OnHost.address(Held.Low));
  Place Copy = place();
  Copy.In.Origin += distanceToSpare();
  Copies Batch;
  Batch.add(Copy, place(), Held, Name);
  Batch.finish();
}

long Field::distanceToSpare() const {
  return runtime::rangeAt(Spare.bytes()).Begin -
         runtime::rangeAt(Storage.bytes()).Begin;
}

Boxes Field::lacking(const Box &Part, const Reach &Halo) const {
  Boxes Result{Part};
  // The newest mostly leaves just the edges.
  for (const RightCopies &Each : std::views::reverse(Right))
    if (!Result.empty() && Each.Within.covers(Halo))
      subtract(Result, Each.Part);
  return Result;
}

void Field::noteRight(const Box &Part, const Reach &Halo) {
  // To forget is safe, and all ranks forget the same.
  constexpr size_t MostKnown = 96;
  if (Halo.empty())
    return;
  std::erase_if(Right, [&](const RightCopies &Old) {
    return Halo.covers(Old.Within) && Part.holds(Old.Part);
  });
  if (Right.size() >= MostKnown)
    Right.erase(Right.begin(), Right.begin() + (MostKnown / 2));
  Right.push_back({Part, Halo});
}

void Field::noteLoaded(Range R) {
  for (const Box &Each : OnHost.boxesOf(R)) {
    forget(Each, Widest);
    noteRight(Each, Widest);
  }
}

void Field::forget(const Box &Part, const Reach &Beyond) {
  Boxes Rest;
  for (size_t I = Right.size(); I-- > 0;) {
    const RightCopies Old = Right[I];
    if (!meet(Old.Part, Part) || Beyond.covers(Old.Within))
      continue;
    Right.erase(Right.begin() + static_cast<long>(I));
    Rest.clear();
    addOutside(Old.Part, Part, Rest);
    for (const Box &Each : Rest)
      noteRight(Each, Old.Within);
    I = std::min(I, Right.size());
  }
}

static Place standingFor(Layout Of, Range R, const char *Bytes) {
  Of.Origin += runtime::rangeAt(Bytes).Begin - R.Begin;
  return {Of};
}

void Field::copyIn(Range R, const char *Bytes, Copies &Batch) const {
  for (const Box &Each : OnHost.boxesOf(R))
    Batch.add(place(), standingFor(OnHost, R, Bytes),
              common(Each, heldBy(World::get().rank())), Name);
}

/// A slab on the host can take the pages themselves.
void Field::moveIn(Range Pages) const {
  const Place Own = place();
  const Range To = Pages + (Own.In.Origin - OnHost.Origin);
  if (Own.Device == runtime::Host && Own.In.Strides == OnHost.Strides &&
      OnHost.bytesOf(Held).holds(Pages) &&
      mremap(Pages.bytes(), Pages.size(), Pages.size(),
             MREMAP_MAYMOVE | MREMAP_FIXED | MREMAP_DONTUNMAP,
             To.bytes()) != MAP_FAILED)
    return;
  Copies Batch;
  copyIn(Pages, Pages.bytes(), Batch);
  Batch.finish();
}

void Field::scatter(Range Pages, int Holder) const {
  World &Ranks = World::get();
  const bool Holds = Holder == Ranks.rank();
  std::vector<std::pair<Box, Buffer>> Packed;
  Requests Pending;
  Copies Batch;
  for (const Box &Each : OnHost.boxesOf(Pages))
    for (const int Peer : Owners.near(Each, Widest)) {
      const Box Part = common(Each, heldBy(Peer));
      if (Part.empty() || Holds == (Peer == Ranks.rank()))
        continue;
      char *Start = (Holds ? Place{OnHost} : place()).runOf(Part);
      if (!Start) {
        Start =
            Packed
                .emplace_back(Part, Buffer(runtime::Host, Part.volume(), Name))
                .second.bytes();
        if (Holds)
          Batch.add({Layout::packed(Part, OnHost.Rank, Start)}, {OnHost}, Part,
                    Name);
      }
      if (Holds)
        Ranks.send(Start, Part.volume(), Peer, Pending);
      else
        Ranks.receive(Start, Part.volume(), Holder, Pending);
    }
  Ranks.wait(Pending, "pages");
  if (Holds)
    moveIn(Pages);
  for (const auto &[Part, Own] : Packed)
    if (!Holds)
      Batch.add(place(), {Layout::packed(Part, OnHost.Rank, Own.bytes())}, Part,
                Name);
  Batch.finish();
}

void Field::gather(Range R, char *Bytes) const {
  World &Ranks = World::get();
  const Place Whole = standingFor(OnHost, R, Bytes);
  std::vector<std::pair<Box, Buffer>> Packed;
  Requests Pending;
  Ranks.step('g', R.size());
  for (const Box &Each : OnHost.boxesOf(R))
    for (const int Owner : Owners.near(Each)) {
      const Box Part = common(Each, blockOf(Owner));
      if (Part.empty())
        continue;
      char *Start = Whole.runOf(Part);
      if (!Start)
        Start =
            Packed
                .emplace_back(Part, Buffer(runtime::Host, Part.volume(), Name))
                .second.bytes();
      if (Owner == Ranks.rank()) {
        Copies Batch;
        Batch.add({Layout::packed(Part, OnHost.Rank, Start)}, place(), Part,
                  Name);
        Batch.finish();
      } else {
        Ranks.Counted.GatheredBytes += Part.volume();
      }
      Ranks.broadcast(Start, Part.volume(), Owner, Pending);
    }
  Ranks.wait(Pending, "gather");
  for (const auto &[Part, Own] : Packed)
    Copies().add(Whole, {Layout::packed(Part, OnHost.Rank, Own.bytes())}, Part,
                 Name);
}

} // namespace looplift::mpi
