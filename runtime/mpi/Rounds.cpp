// How the ranks agree on what the pager does.
#include "core/Process.h"
#include "mpi/Pager.h"

namespace looplift::mpi {

void Pager::vote(Ballot Own) {
  for (const auto &[End, Each] : Arrays)
    if (Each->IsFreed)
      Own.Freed = std::min(Own.Freed, Each->Id);
  Own.MinusFreed = -Own.Freed;
  Cast = Own;
  ++Rounds;
  const std::lock_guard Guard(World::Turn);
  MPI_Iallreduce(&Cast, &Outcome, sizeof(Ballot) / sizeof(long), MPI_LONG,
                 MPI_MIN, Voters, &Voting.emplace_back());
}

bool Pager::hasOutcome(bool Waits) {
  while (!World::test(Voting))
    if (!Waits)
      return false;
  if (Outcome.Victim != Endless || Outcome.Wanted != Endless ||
      Outcome.MinusStops < 0) {
    const World::Aside Meanwhile(Voters);
    if (Outcome.Victim != Endless)
      evict(Outcome.Victim);
    const PageRef Wanted = pageWithId(Outcome.Wanted);
    if (Wanted.In)
      bringBack(Wanted);
    else if (Outcome.Wanted != Endless)
      World::get().abort("another rank has other large arrays than this one");
    if (Outcome.MinusStops < 0)
      restoreAll();
    // No rank goes on to change a field that another still reads here.
    std::array<long, 1> Nothing{};
    World::get().takeLeast(Nothing);
  }
  if (Outcome.Freed != Endless && Outcome.Freed == -Outcome.MinusFreed)
    erase(*pageWithId(Outcome.Freed).In);
  return true;
}

Pager::Ballot Pager::round(const Ballot &Own) {
  const bool WasCounting = std::exchange(IsCounting, true);
  if (Voting.empty())
    vote(Own);
  hasOutcome(/*Waits=*/true);
  IsCounting = WasCounting;
  return Outcome;
}

void Pager::joinIfIdle() {
  const std::unique_lock Guard(Lock, std::try_to_lock);
  if (!Guard || IsCounting || HasEnded || Arrays.empty())
    return;
  const runtime::OwnFiles NotPaged;
  IsCounting = true;
  if (Voting.empty())
    vote({});
  hasOutcome(/*Waits=*/false);
  IsCounting = false;
}

/// A rank that was idle may have voted once more than the others.
void Pager::endRounds() {
  const std::lock_guard Guard(Lock);
  std::array<long, 1> MinusMost{-Rounds};
  World::get().takeLeast(MinusMost);
  while (!Voting.empty() || Rounds < -MinusMost[0])
    round({});
  HasEnded = true;
}

void Pager::together(const std::function<void()> &Act) {
  World::get().meet("pages");
  const std::lock_guard Guard(Lock);
  while (round({.IsTogether = 1}).IsTogether == 0)
    continue;
  const World::Aside Meanwhile(Voters);
  Act();
}

void Pager::stop() {
  TakesMore = false;
  if (!isPaged(runtime::Everywhere) || World::get().isInChild())
    return;
  const runtime::OwnFiles NotPaged;
  const std::lock_guard Guard(Lock);
  auto IsAway = [](PageRef P) {
    return !P.In->IsFreed && P->Is != Page::State::Here;
  };
  while (!HasEnded && (!IsStopped || std::ranges::any_of(
                                         pagesIn(runtime::Everywhere), IsAway)))
    round({.MinusStops = -1});
}

} // namespace looplift::mpi
