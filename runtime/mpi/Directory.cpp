#include "mpi/Directory.h"
#include "interface/Split.inc"
#include <cstring>
#include <utility>

namespace looplift::mpi {

void Directory::note(const Operand &Each) {
  auto Found = std::ranges::find(Arrays, Each.Base, &Array::Base);
  if (Found == Arrays.end())
    Found = Arrays.insert(Found, {Each.Base, {}});
  Found->Used = hull(Found->Used, Each.Whole + Each.Base);
  Found->Kind |= Each.Kind;
  Found->Visits = 0;
}

void Directory::sendTo(int Peer, const Share &Needs,
                       const std::vector<Operand> &Operands) {
  World &Ranks = World::get();
  Ranges Parts;
  for (size_t A = 0; A < Operands.size(); ++A)
    for (const Range R : Needs.Touches[A].Needs)
      Owners.forEach(R + Operands[A].Base, [&](Range Run, int Owner) {
        if (Owner != Ranks.rank())
          return;
        for (const Range Part : Given[Peer].outside(Run))
          Parts.push_back(Part);
        Given[Peer].assign(Run);
      });
  if (Parts.empty())
    return;
  Sending &New = Sends.emplace_back();
  if (!Spare.empty()) {
    New.Packed = std::move(Spare.back());
    Spare.pop_back();
  }
  New.Packed.resize(sizeOf(Parts));
  char *Next = New.Packed.data();
  for (const Range Part : Parts)
    Memory.read(Part, std::exchange(Next, Next + Part.size()));
  Ranks.send(New.Packed.data(), New.Packed.size(), Peer, New.Pending);
}

void Directory::exchange(const Plan &Shares,
                         const std::vector<Operand> &Operands) {
  World &Ranks = World::get();
  for (size_t A = 0; A < Operands.size(); ++A) {
    note(Operands[A]);
    for (const Range R : Shares.OfRanks[Ranks.rank()].Touches[A].Needs)
      for (const Range Lacking : Memory.missing(R + Operands[A].Base)) {
        for (const Range New : Incoming.outside(Lacking))
          Owners.forEach(New, [&](Range Part, int Owner) {
            Expected[Owner].Parts.push_back(Part);
          });
        Incoming.assign(Lacking);
      }
  }
  for (auto &[Peer, Each] : Expected) {
    if (Each.Parts.size() > 1)
      Each.Packed.resize(sizeOf(Each.Parts));
    Ranks.receive(Each.Packed.empty() ? Each.Parts.front().bytes()
                                      : Each.Packed.data(),
                  sizeOf(Each.Parts), Peer, Receives);
  }
  // A rank that only ever sends must not run far ahead of its receiver.
  constexpr size_t MostSends = 64;
  while (!Sends.empty() &&
         (Sends.size() > MostSends || World::test(Sends.front().Pending))) {
    Ranks.wait(Sends.front().Pending, "halo");
    Spare.push_back(std::move(Sends.front().Packed));
    Sends.pop_front();
  }
  for (int Peer = 0; Peer < Ranks.size(); ++Peer)
    if (Peer != Ranks.rank())
      sendTo(Peer, Shares.OfRanks[Peer], Operands);
}

bool Directory::arrive(bool Waits) {
  if (Waits)
    World::get().wait(Receives, "halo");
  if (!World::test(Receives))
    return false;
  for (const auto &[Peer, Each] : Expected) {
    const char *Next = Each.Packed.data();
    for (const Range Part : Each.Parts) {
      if (!Each.Packed.empty())
        std::memcpy(Part.bytes(), std::exchange(Next, Next + Part.size()),
                    Part.size());
      Memory.changedOnHost(Part);
    }
  }
  Expected.clear();
  Incoming = {};
  return true;
}

void Directory::finishSending() {
  for (; !Sends.empty(); Sends.pop_front())
    World::get().wait(Sends.front().Pending, "halo");
}

void Directory::launched(const Plan &Shares,
                         const std::vector<Operand> &Operands) {
  for (size_t A = 0; A < Operands.size(); ++A) {
    const intptr_t Base = Operands[A].Base;
    for (int Writer = 0; std::cmp_less(Writer, Shares.OfRanks.size()); ++Writer)
      for (const Range R : Shares.OfRanks[Writer].Touches[A].Writes)
        Owners.assign(R + Base, Writer);
    RangeMap Own;
    for (const Range R : Shares.OfRanks[Shares.Rank].Touches[A].Writes)
      Own.assign(R);
    for (const Range R : Shares.Written[A]) {
      for (const Range Theirs : Own.outside(R))
        Memory.changedElsewhere(Theirs + Base);
      for (auto &[Peer, Sent] : Given)
        Sent.erase(R + Base);
    }
  }
}

void Directory::disown(Range R) {
  Owners.erase(R);
  for (auto &[Peer, Sent] : Given)
    Sent.erase(R);
}

void Directory::gather(Range R) {
  World &Ranks = World::get();
  Requests Pending;
  Ranges Theirs;
  Owners.forEach(R, [&](Range Run, int Owner) {
    Ranks.step('g', Run.size());
    if (Owner == Ranks.rank()) {
      Memory.fetch(Run);
    } else {
      Theirs.push_back(Run);
      Ranks.Counted.GatheredBytes += Run.size();
    }
    Ranks.broadcast(Run.bytes(), Run.size(), Owner, Pending);
  });
  Ranks.wait(Pending, "gather");
  for (const Range Run : Theirs)
    Memory.changedOnHost(Run);
  disown(R);
}

void Directory::lend(Range R, int Kinds, int Spared, int How) {
  // So many small broadcasts cost more than one of the whole array.
  constexpr unsigned MostVisits = 256;
  const bool Takes = (How & LOOPLIFT_HOST_TAKES) != 0;
  auto IsMeant = [&](const Array &Each) {
    return meet(Each.Used, R) && (Each.Kind & Kinds) && !(Each.Kind & Spared);
  };
  for (Array &Each : Arrays) {
    if (!IsMeant(Each))
      continue;
    const Range Part = common(Each.Used, R);
    if (!(How & LOOPLIFT_HOST_READS)) {
      disown(Part);
      Memory.changedOnHost(Part);
    }
    gather(Takes || ++Each.Visits > MostVisits ? Each.Used : Part);
    if (How & LOOPLIFT_HOST_WRITES)
      Memory.changedOnHost(Part);
    if (Takes)
      Memory.drop(Each.Used);
  }
  if (Takes)
    std::erase_if(Arrays, IsMeant);
}

void Directory::discard(intptr_t Base) {
  const auto Found = std::ranges::find(Arrays, Base, &Array::Base);
  // Another name may lead to a part that is still needed.
  if (Found != Arrays.end() &&
      std::ranges::count_if(Arrays, [&](const Array &Other) {
        return meet(Other.Used, Found->Used);
      }) == 1)
    lend(Found->Used, ~0, 0, LOOPLIFT_HOST_TAKES);
}

} // namespace looplift::mpi
