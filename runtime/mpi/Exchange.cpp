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
    Visit(All.first(Count), Bytes);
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

Buffer Exchange::takeBuffer(size_t Size) {
  const Device &Own = Device::get();
  Buffer Result;
  if (!Spare.empty()) {
    // The smallest that will do, or else the largest.
    const auto Best = std::ranges::min_element(Spare, {}, [&](const Buffer &B) {
      return B.size() >= Size ? B.size() : SIZE_MAX - B.size();
    });
    Result = std::move(*Best);
    Spare.erase(Best);
  }
  Result.reserve(Own.IsDirect ? runtime::Host : Own.ForMessages, Size, "halos");
  return Result;
}

void Exchange::receive() {
  forEachMessage(Incoming, [&](std::span<const Transfer> All, size_t Bytes) {
    World::get().receive(Received.emplace_back(takeBuffer(Bytes)).bytes(),
                         Bytes, All.front().Peer, Receives);
  });
}

void Exchange::send() {
  World &Ranks = World::get();
  const size_t First = Sent.size();
  Copies Batch;
  forEachMessage(Outgoing, [&](std::span<const Transfer> All, size_t Bytes) {
    forEachBox(All, Sent.emplace_back(Message{takeBuffer(Bytes), {}}).Packed,
               [&](const Transfer &T, const Place &Packed) {
                 Batch.add(Packed, T.Of->place(), T.Part, T.Of->Name);
               });
  });
  Batch.finish();
  size_t Next = First;
  forEachMessage(Outgoing, [&](std::span<const Transfer> All, size_t Bytes) {
    Message &Own = Sent[Next++];
    Ranks.send(Own.Packed.bytes(), Bytes, All.front().Peer, Own.Pending);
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
  send();
  Batch.finish();
}

bool Exchange::awaits(const Field &F) const {
  return std::ranges::any_of(
      Incoming, [&](const Transfer &T) { return T.Of == &F && !T.Patch; });
}

bool Exchange::arrive(bool Waits) {
  if (Incoming.empty())
    return true;
  if (Waits)
    World::get().wait(Receives, "halo");
  if (!World::test(Receives))
    return false;
  Copies Batch;
  size_t Next = 0;
  forEachMessage(Incoming, [&](std::span<const Transfer> All, size_t) {
    forEachBox(All, Received[Next++],
               [&](const Transfer &T, const Place &Packed) {
                 Batch.add(T.Patch ? T.Patch->patchPlace() : T.Of->place(),
                           Packed, T.Part, T.Of->Name);
               });
  });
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
