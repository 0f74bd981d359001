// The calls of Split.inc, and the plans that they keep for each kernel.
#include "core/Process.h"
#include "mpi/Launch.h"
#include "mpi/Objects.h"
#include "mpi/Pager.h"
#include "mpi/Settings.h"
#include <list>
#include <span>
#include <unordered_map>

namespace looplift::mpi {

class Splitter {
public:
  Splitter() {
    World::get().AtEnd = [this] { Running.Messages.finish(); };
  }

  void begin(const void *At, const runtime::Site &Where, size_t Loops, int How,
             std::span<const long> Values) {
    Own = &Sites[At];
    Key.assign(Values.begin(), Values.end());
    Described.How = How;
    Described.Loops.clear();
    Described.Operands.clear();
    for (size_t L = 0; L < Loops; ++L)
      Described.Loops.push_back(
          {Key[3 * L], std::max(Key[(3 * L) + 1], 0L), Key[(3 * L) + 2]});
    World &Ranks = World::get();
    Ranks.Where = Where;
    Ranks.step(Where.Line, Described.iterations().High[0]);
    ++Ranks.Counted.Launches;
  }

  void add(const Operand &New) {
    Key.insert(Key.end(), {New.Base, New.Whole.Begin, New.Whole.End});
    Described.Operands.push_back(New);
    if (!(New.How & LOOPLIFT_STAYS_ON_HOST))
      return;
    take(New.Whole);
    if (Pager::get().isPaged(New.Whole))
      Pager::get().stop();
  }

  /// Ranks may differ in which plans they still have. To make one again changes
  /// no field.
  bool hasPlan() {
    std::list<KeyedPlan> &Known = Own->Plans;
    const auto Found = std::ranges::find(Known, Key, &KeyedPlan::first);
    Current = nullptr;
    if (Found == Known.end())
      return false;
    Known.splice(Known.begin(), Known, Found);
    if (Found->second->isCurrent())
      Current = Found->second.get();
    else
      Known.pop_front();
    return Current != nullptr;
  }

  Plan &plan() {
    constexpr size_t MostPlans = 32;
    if (Current)
      return *Current;
    if (Own->Plans.size() == MostPlans)
      Own->Plans.pop_back();
    Own->Plans.emplace_front(Key,
                             std::make_unique<Plan>(Described, Running.Data));
    Described.Views.clear();
    Current = Own->Plans.front().second.get();
    return *Current;
  }

  bool pass(looplift_split_share &Now) {
    if (!std::exchange(IsRunning, true))
      start();
    if (Running.next(Now))
      return true;
    IsRunning = false;
    for (const Operand &Each : Described.Operands)
      if (Each.How & LOOPLIFT_IS_BRIEF)
        take(Each.Whole);
    return false;
  }

  void lend(Range R, int Kinds, int Spared, int How) {
    if (!Running.Data.lend(R, Kinds, Spared, How))
      return;
    ++Interruptions;
    if (!Running.Data.empty())
      return;
    // Buffers and patches are not worth their memory outside a region.
    Running.Messages.finish();
    Current = nullptr;
    for (auto &[At, Each] : Sites)
      Each.Plans.clear();
  }

  /// The one on which the last iteration of the last kernel has counted.
  int lastRank() const { return Current ? Current->LastRank : 0; }

  Launcher Running;
  Kernel Described;
  /// How far apart the ranks are that a reduction combines next; 0 outside one.
  int Distance = 0;

private:
  void take(Range R) {
    Running.Data.lend(R, ~0, 0, LOOPLIFT_HOST_READS | LOOPLIFT_HOST_TAKES);
  }

  void start() {
    plan();
    Interruptions += Current->Depth == 0 ? 1 : 0;
    Running.start(*Current,
                  std::exchange(Own->LastRun, Interruptions) == Interruptions);
  }

  using KeyedPlan = std::pair<std::vector<long>, std::unique_ptr<Plan>>;
  struct Site {
    std::list<KeyedPlan> Plans;
    uint64_t LastRun = 0;
  };
  std::unordered_map<const void *, Site> Sites;
  /// Counts what makes all ranks wait for each other.
  uint64_t Interruptions = 1;

  Site *Own = nullptr;
  std::vector<long> Key;
  Plan *Current = nullptr;
  bool IsRunning = false;
};

namespace {
/// The serial program would not have changed errno here. What the runtime
/// allocates is this rank's own.
struct Call : runtime::KeepErrno, runtime::OwnFiles {
  Splitter *operator->() const { return &runtime::perProcess<Splitter>(); }
};

Access &lastAccess() { return Call()->Described.Views.back().Accesses.back(); }
} // namespace
} // namespace looplift::mpi

using namespace looplift::mpi;

// NOLINTBEGIN(readability-identifier-naming)

void looplift_split_begin(const void *site, const looplift_split_device *device,
                          const char *name, const char *file, int line,
                          int loops, int how, const long *key, int keys) {
  const Call State;
  Device::get().use(*device, (how & LOOPLIFT_MAY_QUEUE) != 0);
  State->begin(site, {name, file, line}, loops, how,
               {key, static_cast<size_t>(keys)});
}

void looplift_split_array(const char *name, const volatile void *array,
                          long first, long length, long size, int kind,
                          int how) {
  const auto Base = reinterpret_cast<intptr_t>(array);
  Call()->add({name, Base,
               length > 0 ? Range{first * size, (first + length) * size} + Base
                          : Range{},
               kind, how});
}

int looplift_split_asks() { return Call()->hasPlan() ? 0 : 1; }

void looplift_split_view(int array, long element_size, int how) {
  Call()->Described.Views.push_back({static_cast<size_t>(array),
                                     std::max(element_size, 1L),
                                     (how & LOOPLIFT_AS_WRITTEN) != 0});
}

void looplift_split_access(int how) {
  Call()->Described.Views.back().Accesses.push_back({how});
}

void looplift_split_dimension(long stride, int is_fixed, long least,
                              long greatest) {
  lastAccess().Dimensions.push_back({stride, is_fixed != 0, least, greatest});
}

void looplift_split_index(int loop, long slope, long first, long last) {
  const Loop Own = slope != 0 ? Call()->Described.Loops[loop] : Loop();
  lastAccess().Dimensions.back().Cases.push_back(
      {static_cast<size_t>(loop), slope * Own.Stride, first + (slope * Own.Low),
       last + (slope * Own.Low)});
}

void looplift_split_tile(int loop, long owned) {
  Call()->Described.Loops[loop].Tile = owned;
}

int looplift_split_may_tile(int is_able) {
  const Call State;
  // An exception may have ended the last passes.
  State->Running.Data.dropSpares();
  return settings().Depth != 1 && World::get().agree(is_able != 0, "spares")
             ? 1
             : 0;
}

int looplift_split_spares_fit() {
  const Call State;
  return World::get().agree(State->Running.sparesFit(State->plan()), "spares")
             ? 1
             : 0;
}

void looplift_split_drop_spares() { Call()->Running.Data.dropSpares(); }

int looplift_split_pass(looplift_split_share *now) {
  return Call()->pass(*now) ? 1 : 0;
}

/// Along a binomial tree to rank 0, and back from there.
int looplift_split_reduce(void *value, void *other, long size) {
  const Call State;
  World &Ranks = World::get();
  int &Distance = State->Distance;
  Requests Pending;
  if (Distance == 0) {
    Ranks.step('s', size);
    Distance = 1;
  }
  for (; Distance < Ranks.size() && !(Ranks.rank() & Distance); Distance *= 2)
    if (Ranks.rank() + Distance < Ranks.size()) {
      Ranks.receive(static_cast<char *>(other), size, Ranks.rank() + Distance,
                    Pending);
      Ranks.wait(Pending, "reduction");
      Distance *= 2;
      return 1;
    }
  if (Ranks.rank() != 0)
    Ranks.send(static_cast<char *>(value), size, Ranks.rank() - Distance,
               Pending);
  Ranks.wait(Pending, "reduction");
  Ranks.broadcast(static_cast<char *>(value), size, 0, Pending);
  Ranks.wait(Pending, "reduction");
  Distance = 0;
  return 0;
}

void looplift_split_result(void *value, long size) {
  const Call State;
  World &Ranks = World::get();
  Ranks.step('r', size);
  Requests Pending;
  Ranks.broadcast(static_cast<char *>(value), std::max(size, 0L),
                  State->lastRank(), Pending);
  Ranks.wait(Pending, "result");
}

void looplift_split_lend(uintptr_t begin, uintptr_t end, int kinds, int spared,
                         int how) {
  auto Address = [](uintptr_t At) {
    return static_cast<intptr_t>(std::min<uintptr_t>(At, INTPTR_MAX));
  };
  Call()->lend({Address(begin), Address(end)}, kinds, spared, how);
}

void looplift_split_discard(const void *array) {
  Call()->Running.Data.discard(reinterpret_cast<intptr_t>(array));
}

int looplift_split_clip_to_object(const void *inside, const void *array,
                                  long size, long *first, long *length) {
  const Call State;
  const std::optional<Range> Object = objectAround(inside);
  if (!Object || size <= 0)
    return 0;
  const Range Own = *Object + -looplift::runtime::rangeAt(array).Begin;
  const long End = std::min(*first + *length, floorDiv(Own.End, size));
  *first = std::max(*first, ceilDiv(Own.Begin, size));
  *length = std::max(End - *first, 0L);
  return 1;
}

int looplift_rank() { return World::get().rank(); }

int looplift_split_is_paged(const void *address) {
  return Pager::get().isPaged(looplift::runtime::rangeAt(address)) ? 1 : 0;
}

int looplift_split_pages_any() {
  const Call State;
  return World::get().agree(
             Pager::TakesMore &&
                 Pager::get().isPaged(looplift::runtime::Everywhere),
             "pages")
             ? 1
             : 0;
}

void looplift_split_gather_all() {
  const Call State;
  Pager::get().stop();
}

// NOLINTEND(readability-identifier-naming)
