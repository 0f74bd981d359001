// How pages go from the hosts into the blocks of a field.
#include "mpi/Pager.h"
#include <sys/mman.h>

namespace looplift::mpi {

void Pager::pin(PageRef P, Field &F) {
  restore(P);
  protect(P.bytes(), PROT_READ | PROT_WRITE);
  P->Is = Page::State::Here;
  P->Source.reset();
  forget(P);
  P->Pins += F.Pinned.within(P.bytes()).empty() ? 1 : 0;
  F.Pinned.assign(P.bytes());
  F.Paged.erase(P.bytes());
}

bool Pager::pinFew(Range R, Field &F) {
  constexpr size_t MostAtOnce = 2;
  constexpr long MostPinned = 8;
  const std::vector<PageRef> Wanted = pagesIn(R);
  if (Wanted.size() > MostAtOnce ||
      runtime::sizeOf(F.Pinned.all()) >=
          MostPinned * Wanted.front().In->PageBytes)
    return false;
  together([&] {
    for (const PageRef P : Wanted)
      if (!F.Paged.within(P.bytes()).empty()) {
        pin(P, F);
        F.Newer.erase(P.bytes());
      }
  });
  return true;
}

void Pager::unpin(Field &F) {
  if (F.Pinned.empty())
    return;
  const std::lock_guard Guard(Lock);
  for (const Range Each : std::exchange(F.Pinned, {}).all())
    for (const PageRef P : pagesIn(Each))
      if (--P->Pins == 0)
        arrived(P);
}

void Pager::handOver(Range R, Field &F) {
  if (!isPaged(R))
    return;
  together([&] {
    // The holders take turns, so that each empties as fast as its block fills.
    std::vector<std::pair<size_t, PageRef>> Turns;
    for (const PageRef P : pagesIn(R))
      Turns.emplace_back(!Turns.empty() &&
                                 Turns.back().second.holder() == P.holder()
                             ? Turns.back().first + 1
                             : 0,
                         P);
    std::ranges::stable_sort(Turns, {}, &std::pair<size_t, PageRef>::first);
    for (const auto &[Turn, P] : Turns) {
      const Range Own = P.bytes();
      if (!R.holds(Own) || P->Pins > 0) {
        pin(P, F);
        continue;
      }
      F.Paged.assign(Own);
      P.In->Returns = 0;
      if (P->Is == Page::State::InField && P->Source.get() == &F)
        continue;
      const bool IsScattered = P->Is == Page::State::WithOneRank;
      if (!IsScattered)
        restore(P);
      const bool IsHeld = !IsScattered || P.holder() == World::get().rank();
      if (IsHeld)
        protect(Own, PROT_READ | PROT_WRITE);
      IsScattered ? F.scatter(Own, P.holder()) : F.moveIn(Own);
      forget(P);
      if (IsHeld)
        drop(Own);
      P->Is = Page::State::InField;
      P->Source = F.shared_from_this();
    }
  });
}

std::shared_ptr<Field> Pager::fieldBehind(Range R) {
  std::shared_ptr<Field> Found;
  if (isPaged(R))
    together([&] {
      for (const PageRef P : pagesIn(R))
        Found = Found ? Found : P->Source;
    });
  return Found;
}

} // namespace looplift::mpi
