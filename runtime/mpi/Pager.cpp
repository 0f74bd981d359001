#include "mpi/Pager.h"
#include "core/Process.h"
#include "mpi/Objects.h"
#include "mpi/Settings.h"
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

namespace looplift::mpi {

constexpr long MostPages = 1 << 16;

Pager &Pager::get() { return runtime::perProcess<Pager>(); }

static void require(bool HasWorked) {
  if (!HasWorked)
    World::get().abort(
        std::string("cannot page its arrays: ") + std::strerror(errno) +
        "; with LOOPLIFT_MPI_PAGE=0, each host holds them whole");
}

void Pager::protect(Range R, int How) {
  require(mprotect(R.bytes(), R.size(), How) == 0);
}

/// Addresses with no memory behind them.
static void *reserve(Range R, int Flags) {
  return mmap(R.bytes(), R.size(), PROT_NONE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | Flags, -1, 0);
}

void Pager::drop(Range R) { require(reserve(R, MAP_FIXED) != MAP_FAILED); }

static size_t hashOf(const char *Bytes, size_t Size) {
  return std::hash<std::string_view>()({Bytes, Size});
}

Range Pager::PageRef::bytes() const {
  const intptr_t Start =
      In->Bytes.Begin + (static_cast<long>(Number) * In->PageBytes);
  return common({Start, Start + In->PageBytes}, In->Bytes);
}

int Pager::PageRef::holder() const {
  return static_cast<int>(Number * World::get().size() / In->Pages.size());
}

void Pager::start() {
  constexpr size_t LeastPages = 16;
  if (settings().PageBytes == 0 || !watchesHeap())
    return;
  World &Ranks = World::get();
  Voters = Ranks.newCommunicator();
  Ranks.WhileWaiting = [this] { joinIfIdle(); };
  Ranks.AfterAllWork = [this] { endRounds(); };
  // A child could not ask the other ranks.
  pthread_atfork([] { get().stop(); }, nullptr, nullptr);
  for (const Range Each : largeStatics(LeastPages * settings().PageBytes))
    adopt(Each);
  LeastBytes = LeastPages * settings().PageBytes;
}

void Pager::add(Range Bytes) {
  auto New = std::make_unique<Array>();
  const auto Unit = static_cast<long>(settings().PageBytes);
  // What only one rank allocates does not change the ids of the rest.
  const std::array<size_t, 2> Name{static_cast<size_t>(Bytes.size()),
                                   CountsBySize[Bytes.size()]++};
  New->Id = static_cast<long>(
      hashOf(reinterpret_cast<const char *>(Name.data()), sizeof Name) %
      (Endless / MostPages) * MostPages);
  New->Bytes = Bytes;
  New->PageBytes = ceilDiv(Bytes.size(), Unit * MostPages) * Unit;
  New->Pages.resize(ceilDiv(Bytes.size(), New->PageBytes));
  const std::lock_guard Guard(ListLock);
  Arrays[Bytes.End] = std::move(New);
}

void *Pager::allocate(size_t Size) {
  const runtime::OwnFiles NotPaged;
  const long Unit = sysconf(_SC_PAGESIZE);
  const Range Wanted{0, ceilDiv(static_cast<long>(Size), Unit) * Unit};
  void *Start = reserve(Wanted, 0);
  if (Start == MAP_FAILED)
    return nullptr;
  const std::lock_guard Guard(Lock);
  add(runtime::rangeAt(Start, Wanted.size()));
  return Start;
}

void Pager::adopt(Range Array) {
  const long Unit = sysconf(_SC_PAGESIZE);
  const Range Inner{ceilDiv(Array.Begin, Unit) * Unit, Array.End / Unit * Unit};
  if (isPaged(Inner))
    return;
  protect(Inner, PROT_NONE);
  add(Inner);
}

Pager::Array *Pager::arrayAt(Range R) const {
  const std::lock_guard Guard(ListLock);
  const auto Found = Arrays.upper_bound(R.Begin);
  return Found != Arrays.end() && meet(Found->second->Bytes, R)
             ? Found->second.get()
             : nullptr;
}

bool Pager::isPaged(Range R) const { return arrayAt(R) != nullptr; }

size_t Pager::sizeOf(const void *Start) const {
  const Array *Found = arrayAt(runtime::rangeAt(Start));
  return Found ? Found->Bytes.size() : 0;
}

Pager::PageRef Pager::pageWithId(long Id) const {
  for (const auto &[End, Each] : Arrays)
    if (Each->Id <= Id && Id - Each->Id < std::ssize(Each->Pages))
      return {Each.get(), static_cast<size_t>(Id - Each->Id)};
  return {};
}

std::vector<Pager::PageRef> Pager::pagesIn(Range R) const {
  std::vector<PageRef> Found;
  for (; Array *In = arrayAt(R); R.Begin = In->Bytes.End) {
    const Range Part = common(R, In->Bytes) + -In->Bytes.Begin;
    for (long I = Part.Begin / In->PageBytes; I * In->PageBytes < Part.End; ++I)
      Found.push_back({In, static_cast<size_t>(I)});
  }
  return Found;
}

/// Other ranks may not be done with what this one holds for them, so the rest
/// waits for a round in which all have freed it.
void Pager::release(const void *Start) {
  constexpr long MostFreed = 16;
  const runtime::KeepErrno Saved;
  const runtime::OwnFiles NotPaged;
  if (World::get().isInChild())
    return;
  const std::lock_guard Guard(Lock);
  Array &Old = *arrayAt(runtime::rangeAt(Start));
  Old.IsFreed = Old.Stays = true;
  for (const PageRef P : pagesIn(Old.Bytes))
    if (P->Is == Page::State::Here) {
      forget(P);
      drop(P.bytes());
    }
  if (!HasEnded && std::ranges::count_if(Arrays, [](const auto &Each) {
                     return Each.second->IsFreed;
                   }) > MostFreed)
    round({});
}

void Pager::arrived(PageRef P) {
  P->Is = Page::State::Here;
  P->Refusals = 0;
  Window.push_back(P.id());
}

void Pager::forget(PageRef P) { std::erase(Window, P.id()); }

/// A loop may use a page or two of each array.
long Pager::victim() {
  constexpr size_t LeastWindow = 4;
  const size_t Room = LeastWindow + (2 * Arrays.size());
  for (; !IsStopped && Window.size() >= Room; Window.pop_front())
    if (const PageRef P = pageWithId(Window.front());
        P.In && !P.In->Stays && !P.In->IsHeld && P->Pins == 0)
      return P.id();
  return Endless;
}

bool Pager::fault(const void *Address) {
  if (!isPaged(runtime::rangeAt(Address)))
    return false;
  const runtime::KeepErrno Saved;
  const runtime::OwnFiles NotPaged;
  const std::lock_guard Guard(Lock);
  const PageRef P = pagesIn(runtime::rangeAt(Address)).front();
  if (P.In->IsFreed)
    return false;
  const bool CanAsk = !HasEnded && !World::get().isInChild();
  // With two tries, the window shrinks again after pages have had to stay.
  for (int Tries = 2; CanAsk && Tries > 0 && P->Is == Page::State::Untouched &&
                      victim() != Endless;
       --Tries)
    round({.Victim = victim()});
  while (P->Is > Page::State::Here) {
    if (!CanAsk)
      World::get().abort(
          "it uses a large array after the ranks have parted; "
          "with LOOPLIFT_MPI_PAGE=0, each host holds them whole");
    round({.Wanted = P.id(), .Victim = victim()});
  }
  if (P->Is == Page::State::Untouched) {
    protect(P.bytes(), PROT_READ | PROT_WRITE);
    arrived(P);
  }
  return true;
}

/// Other threads must not see the page until it is whole.
void Pager::restore(PageRef P) {
  if (P->Is <= Page::State::Here)
    return;
  World &Ranks = World::get();
  const Range Own = P.bytes();
  auto *Bytes = static_cast<char *>(
      mmap(nullptr, Own.size(), PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0));
  require(Bytes != MAP_FAILED);
  if (P->Is == Page::State::InField) {
    P->Source->gather(Own, Bytes);
    P->Hash = hashOf(Bytes, Own.size());
  } else {
    // A broadcast may write to the buffer of its root too.
    if (P.holder() == Ranks.rank()) {
      protect(Own, PROT_READ);
      std::memcpy(Bytes, Own.bytes(), Own.size());
    }
    Requests Pending;
    Ranks.broadcast(Bytes, Own.size(), P.holder(), Pending);
    Ranks.wait(Pending, "pages");
  }
  require(mremap(Bytes, Own.size(), Own.size(), MREMAP_MAYMOVE | MREMAP_FIXED,
                 Own.bytes()) != MAP_FAILED);
  arrived(P);
}

/// Host code that keeps coming back to an array, as a loop across its rows
/// does, had better have all of it. One that is held takes no faults, so the
/// sign that the hosts are done with it is that they turn to another.
void Pager::bringBack(PageRef P) {
  constexpr size_t MostSweeps = 16, MostHolds = 4;
  if (P->Is <= Page::State::Here)
    return;
  Array &Own = *P.In;
  const size_t Enough = (MostSweeps >> Own.Holds) * Own.Pages.size();
  if (!Own.IsHeld && ++Own.Returns == Enough / 2) {
    std::map<long, Array *> Held;
    for (const auto &[End, Each] : Arrays)
      if (Each->IsHeld && Each->Holds < MostHolds)
        Held[Each->Id] = Each.get();
    for (const auto &[Id, Each] : Held)
      letGo(*Each);
  } else if (!Own.IsHeld && Own.Returns > Enough) {
    Own.IsHeld = true;
    ++Own.Holds;
  }
  restore(P);
}

void Pager::letGo(Array &Held) {
  Held.IsHeld = false;
  Held.Returns = 0;
  for (const PageRef P : pagesIn(Held.Bytes))
    evict(P.id());
}

void Pager::restoreAll() {
  IsStopped = true;
  std::vector<PageRef> All = pagesIn(runtime::Everywhere);
  std::ranges::sort(All, {}, &PageRef::id);
  for (const PageRef P : All) {
    restore(P);
    protect(P.bytes(), PROT_READ | PROT_WRITE);
    P->Is = Page::State::Here;
  }
  Window.clear();
}

void Pager::erase(Array &Old) {
  std::unique_lock Guard(ListLock);
  // To free anything is to look in the list.
  const auto Gone = Arrays.extract(Old.Bytes.End);
  Guard.unlock();
  munmap(Old.Bytes.bytes(), Old.Bytes.size());
}

/// printf() hands a long string straight to the kernel, which takes no faults.
/// A number such as 0.3 looks like text too, but repeats.
static bool isText(Range R) {
  constexpr long Sample = 1024;
  const char *Bytes = R.bytes();
  return std::all_of(Bytes, Bytes + Sample,
                     [](unsigned char C) {
                       return C >= ' ' || ('\t' <= C && C <= '\r');
                     }) &&
         (std::memchr(Bytes, '\n', Sample) ||
          Bytes[0] == Bytes[sizeof(double) - 1] ||
          std::memcmp(Bytes, Bytes + sizeof(double), Sample) != 0);
}

void Pager::evict(long Id) {
  // Threads of another rank may not be done with it yet.
  constexpr unsigned MostRefusals = 8;
  const PageRef P = pageWithId(Id);
  const bool IsHere = P.In && P->Is == Page::State::Here && !P.In->IsFreed;
  if (IsHere && !P->Source && isText(P.bytes()))
    P.In->Stays = true;
  const bool MayLeave =
      IsHere && P->Pins == 0 && !P.In->Stays && !P.In->IsHeld && !IsStopped;
  size_t Hash = 0;
  if (MayLeave) {
    protect(P.bytes(), PROT_READ);
    Hash = hashOf(P.bytes().bytes(), P.bytes().size());
  }
  std::array<long, 4> Least{MayLeave, MayLeave && P->Source && P->Hash == Hash,
                            static_cast<long>(Hash), static_cast<long>(~Hash)};
  World::get().takeLeast(Least);
  if (!IsHere)
    return;
  forget(P);
  if (!Least[0] || Least[2] != ~Least[3]) {
    protect(P.bytes(), PROT_READ | PROT_WRITE);
    if (++P->Refusals < MostRefusals)
      Window.push_back(Id);
    return;
  }
  P->Is = Least[1] ? Page::State::InField : Page::State::WithOneRank;
  if (!Least[1])
    P->Source.reset();
  if (!Least[1] && P.holder() == World::get().rank())
    protect(P.bytes(), PROT_NONE);
  else
    drop(P.bytes());
}

void Pager::keep(Range R, bool IsUsedLater) {
  if (!isPaged(R))
    return;
  const std::lock_guard Guard(Lock);
  for (const PageRef P : pagesIn(R)) {
    P.In->Stays = true;
    P->Pins += IsUsedLater ? 1 : 0;
    fault(P.bytes().bytes());
  }
}

} // namespace looplift::mpi
