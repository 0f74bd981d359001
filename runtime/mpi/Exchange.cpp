#include "mpi/Exchange.h"
#include <span>

namespace looplift::mpi {

/// Both ends of a message add the same boxes in the same order. Those that meet
/// become one, which lies in the sender's block as they do.
static void add(std::vector<Transfer> &All, Transfer New) {
  if (New.Part.empty())
    return;
  for (size_t I = 0; I < All.size();)
    if (const Transfer &Old = All[I++]; !Old.Patch && Old.Peer == New.Peer &&
                                        Old.Of == New.Of &&
                                        meet(Old.Part, New.Part)) {
      New.Part = hull(New.Part, Old.Part);
      All.erase(All.begin() + static_cast<long>(std::exchange(I, 0)) - 1);
    }
  All.push_back(New);
}

void Exchange::addHalo(const Need &Each, const Box &Part) {
  Field &F = *Each.Of;
  const int Self = World::get().rank();
  const Box Wanted = common(Part, F.Block.grown(Each.Halo));
  const Box Own = common(Part, F.Block);
  for (const int Peer : F.Owners.near(Wanted))
    if (Peer != Self)
      add(Incoming, {Peer, &F, common(Wanted, F.blockOf(Peer))});
  for (const int Peer : F.Owners.near(Own, Each.Halo))
    if (Peer != Self)
      add(Outgoing, {Peer, &F, common(Own, F.blockOf(Peer).grown(Each.Halo))});
}

static size_t roomFor(const Transfer &T) {
  return ceilDiv(T.Part.volume(), sizeof(long)) * sizeof(long);
}

/// Calls \p Visit with the transfers of each peer, and their bytes.
template <typename F>
static void forEachMessage(std::span<const Transfer> All, F Visit) {
  while (!All.empty()) {
    size_t Count = 0, Bytes = 0;
    while (Count < All.size() && All[Count].Peer == All.front().Peer)
      Bytes += roomFor(All[Count++]);
    Visit(All.first(Count), Count == 1 ? All.front().Part.volume() : Bytes);
    All = All.subspan(Count);
  }
}

/// Calls \p Visit with each of \p All, and its place in \p Packed.
template <typename F>
static void forEachBox(std::span<const Transfer> All, const Buffer &Packed,
                       F Visit) {
  const char *Next = Packed.bytes();
  for (const Transfer &T : All)
    Visit(T, Place{Layout::packed(T.Part, T.Of->OnHost.Rank,
                                  std::exchange(Next, Next + roomFor(T))),
                   Packed.device()});
}

static int deviceForMessages() {
  return Device::get().IsDirect ? runtime::Host : Device::get().ForMessages;
}

/// Where a message is in its block, if it needs no packing.
static char *inPlace(std::span<const Transfer> All) {
  const Transfer &T = All.front();
  return All.size() == 1 && !T.Patch
             ? T.Of->place().runOf(T.Part, deviceForMessages())
             : nullptr;
}

Buffer Exchange::takeBuffer(size_t Size) {
  Buffer Result;
  if (!Spare.empty()) {
    // The smallest that will do, or else the largest.
    const auto Best = std::ranges::min_element(Spare, {}, [&](const Buffer &B) {
      return B.size() >= Size ? B.size() : SIZE_MAX - B.size();
    });
    Result = std::move(*Best);
    Spare.erase(Best);
  }
  Result.reserve(deviceForMessages(), Size, "halos");
  return Result;
}

void Exchange::receive() {
  forEachMessage(Incoming, [&](std::span<const Transfer> All, size_t Bytes) {
    char *Start = inPlace(All);
    Received.push_back(Start ? Buffer() : takeBuffer(Bytes));
    World::get().receive(Start ? Start : Received.back().bytes(), Bytes,
                         All.front().Peer, Pending);
  });
}

/// A block is sent as it is only if \p For leaves it alone.
void Exchange::send(const Plan &For) {
  World &Ranks = World::get();
  auto InPlace = [&](std::span<const Transfer> All) {
    return For.writes(*All.front().Of) ? nullptr : inPlace(All);
  };
  size_t Next = Sent.size();
  Copies Batch;
  forEachMessage(Outgoing, [&](std::span<const Transfer> All, size_t Bytes) {
    if (!InPlace(All))
      forEachBox(All, Sent.emplace_back(Message{takeBuffer(Bytes), {}}).Packed,
                 [&](const Transfer &T, const Place &Packed) {
                   Batch.add(Packed, T.Of->place(), T.Part, T.Of->Name);
                 });
  });
  Batch.finish();
  forEachMessage(Outgoing, [&](std::span<const Transfer> All, size_t Bytes) {
    const char *Start = InPlace(All);
    Message *Own = Start ? nullptr : &Sent[Next++];
    Ranks.send(Own ? Own->Packed.bytes() : Start, Bytes, All.front().Peer,
               Own ? Own->Pending : Pending);
    ++Ranks.Counted.Messages;
    Ranks.Counted.SentBytes += Bytes;
  });
}

void Exchange::start(const Plan &For, const std::vector<Need> &Needs) {
  World &Ranks = World::get();
  Incoming = For.Receives;
  Outgoing = For.Sends;
  for (const Need &Each : Needs)
    for (const Box &Part : Each.Of->lacking(Each.Part, Each.Halo)) {
      addHalo(Each, Part);
      Each.Of->noteRight(Part, Each.Halo);
    }
  if (Incoming.empty() && Outgoing.empty())
    return;
  Device::get().endChain();
  // A rank that only ever sends must not run far ahead of its receivers.
  constexpr size_t MostSends = 64;
  while (!Sent.empty() &&
         (Sent.size() > MostSends || World::test(Sent.front().Pending))) {
    Ranks.wait(Sent.front().Pending, "halo");
    Spare.push_back(std::move(Sent.front().Packed));
    Sent.pop_front();
  }
  Copies Batch;
  std::erase_if(Incoming, [&](const Transfer &T) {
    if (T.Peer == Ranks.rank())
      Batch.add(T.Patch->patchPlace(), T.Of->place(), T.Part, T.Of->Name);
    return T.Peer == Ranks.rank();
  });
  std::ranges::stable_sort(Incoming, {}, &Transfer::Peer);
  std::ranges::stable_sort(Outgoing, {}, &Transfer::Peer);
  receive();
  send(For);
  Batch.finish();
}

bool Exchange::awaits(const Field &F) const {
  return std::ranges::any_of(
      Incoming, [&](const Transfer &T) { return T.Of == &F && !T.Patch; });
}

bool Exchange::arrive(bool Waits) {
  if (isOver())
    return true;
  if (Waits)
    World::get().wait(Pending, "halo");
  if (!World::test(Pending))
    return false;
  Copies Batch;
  size_t Next = 0;
  forEachMessage(Incoming, [&](std::span<const Transfer> All, size_t) {
    if (const Buffer &Own = Received[Next++]; Own.bytes())
      forEachBox(All, Own, [&](const Transfer &T, const Place &Packed) {
        Batch.add(T.Patch ? T.Patch->patchPlace() : T.Of->place(), Packed,
                  T.Part, T.Of->Name);
      });
  });
  std::erase_if(Received, [](const Buffer &Each) { return !Each.bytes(); });
  Batch.finish();
  std::ranges::move(Received, std::back_inserter(Spare));
  Received.clear();
  Incoming.clear();
  return true;
}

void Exchange::finish() {
  for (; !Sent.empty(); Sent.pop_front())
    World::get().wait(Sent.front().Pending, "halo");
  Spare.clear();
}

} // namespace looplift::mpi
