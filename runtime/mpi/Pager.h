// Every rank runs the program's host code, and so would hold all of its arrays.
// The pager keeps just a window of the large ones on each host. A page outside
// that is with one rank, or in the blocks of a field, and a fault brings it
// back.
#ifndef LOOPLIFT_RUNTIME_MPI_PAGER_H
#define LOOPLIFT_RUNTIME_MPI_PAGER_H

#include "mpi/Field.h"
#include "mpi/World.h"
#include <deque>
#include <mutex>

namespace looplift::mpi {

/// A page leaves only if all ranks have the same bytes in it, and comes back to
/// all at once. So each gets what it had, in whatever order their threads
/// fault, and pages with addresses in them stay.
///
/// The ranks agree on each move in a round. A rank takes part when it faults,
/// or while it waits for anything else.
class Pager {
public:
  static Pager &get();
  /// Until this, nothing is paged.
  void start();
  /// The least size of an array that is paged.
  static inline std::atomic<size_t> LeastBytes = SIZE_MAX;
  static inline std::atomic<bool> TakesMore = true;

  /// Zeroed and aligned to a page, or null.
  void *allocate(size_t Size);
  /// Pages a static array, which nothing has used yet.
  void adopt(Range Array);
  /// What allocate() has given at \p Start, or 0.
  size_t sizeOf(const void *Start) const;
  void release(const void *Start);
  bool isPaged(Range R) const;
  /// Returns false if the fault is not the pager's.
  bool fault(const void *Address);
  /// Brings \p R back, for the kernel to use. With \p IsUsedLater, which all
  /// ranks have to say, no field takes it away either.
  void keep(Range R, bool IsUsedLater);
  /// Brings all pages back, and pages no further array.
  void stop();

  /// All ranks call these together. The first moves the pages within \p R into
  /// the blocks of \p F, and pins those at its ends.
  void handOver(Range R, Field &F);
  /// Pins the pages of \p F that meet \p R, unless that would be many.
  bool pinFew(Range R, Field &F);
  void unpin(Field &F);
  /// The field that has some of the pages of \p R, if one has.
  std::shared_ptr<Field> fieldBehind(Range R);

private:
  struct Page {
    enum class State : std::uint8_t { Untouched, Here, WithOneRank, InField };
    State Is = State::Untouched;
    /// Where it is, or where it has come from with that hash.
    std::shared_ptr<Field> Source;
    size_t Hash = 0;
    unsigned Pins = 0, Refusals = 0;
  };
  struct Array {
    /// The same on all ranks, as is that plus the number of a page.
    long Id = 0;
    Range Bytes;
    long PageBytes = 0;
    std::vector<Page> Pages;
    bool IsFreed = false, Stays = false;
    /// The same on all ranks. It is held on the hosts while their code keeps
    /// coming back to it.
    size_t Returns = 0, Holds = 0;
    bool IsHeld = false;
  };
  struct PageRef {
    Array *In = nullptr;
    size_t Number = 0;

    Page *operator->() const { return &In->Pages[Number]; }
    long id() const { return In->Id + static_cast<long>(Number); }
    Range bytes() const;
    int holder() const;
  };
  /// A round takes the least of each.
  struct Ballot {
    long Wanted = Endless, Victim = Endless;
    long Freed = Endless, MinusFreed = -Endless;
    long MinusStops = 0, IsTogether = 0;
  };

  // Pager.cpp
  static void protect(Range R, int How);
  /// Frees the memory behind \p R, and keeps its addresses.
  static void drop(Range R);
  void add(Range Bytes);
  Array *arrayAt(Range R) const;
  PageRef pageWithId(long Id) const;
  std::vector<PageRef> pagesIn(Range R) const;
  void arrived(PageRef P);
  void forget(PageRef P);
  long victim();
  void restore(PageRef P);
  /// Restores a page that a host has asked for.
  void bringBack(PageRef P);
  void letGo(Array &Held);
  void restoreAll();
  void evict(long Id);
  void erase(Array &Old);

  // HandOver.cpp
  void pin(PageRef P, Field &F);

  // Rounds.cpp
  void vote(Ballot Own);
  bool hasOutcome(bool Waits);
  /// Returns the outcome of one round, which may be one that is under way.
  Ballot round(const Ballot &Own);
  void joinIfIdle();
  void endRounds();
  /// Calls \p Act while all ranks do so, and no thread of any faults.
  void together(const std::function<void()> &Act);

  /// The first is for the pages, and the second for the list of arrays.
  std::recursive_mutex Lock;
  mutable std::mutex ListLock;
  /// By their ends.
  std::map<intptr_t, std::unique_ptr<Array>> Arrays;
  std::map<size_t, size_t> CountsBySize;
  /// The ids of the pages that may leave, oldest first.
  std::deque<long> Window;
  bool IsStopped = false, HasEnded = false;

  MPI_Comm Voters = MPI_COMM_NULL;
  Ballot Cast, Outcome;
  Requests Voting;
  long Rounds = 0;
  bool IsCounting = false;
};

/// Heap.cpp. Whether the program's calls of free() come to the pager.
bool watchesHeap();
/// KeptIO.cpp. Pager::keep(), if anything is paged.
void keepOnHost(uintptr_t Start, size_t Size, bool IsUsedLater);
/// Signals.cpp. Gives faults to the pager, and has a rank say why it dies.
void watchSignals();

} // namespace looplift::mpi

#endif
