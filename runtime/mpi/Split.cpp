// The calls of Split.inc, and the plans that they keep for each kernel.
#include "interface/Split.inc"
#include "core/Process.h"
#include "mpi/Launch.h"
#include <list>
#include <set>

namespace looplift::mpi {
namespace {

class Splitter {
public:
  Splitter() {
    World::get().AtEnd = [this] { Data.finishSending(); };
  }

  void begin(const void *At, const runtime::Site &Where, Iterations Runs,
             int Flags, std::span<const long> Values) {
    World &Ranks = World::get();
    Ranks.Where = Where;
    Ranks.step(Where.Line, Runs.Count);
    ++Ranks.Counted.Launches;
    Site = At;
    All = Runs;
    How = Flags;
    Key.assign(Values.begin(), Values.end());
    Key.insert(Key.end(), {All.Low, All.Count, All.Stride});
    // Ranks may differ in which plans they still have, but not in their cuts.
    Parts = Starts.divide(All, Ranks.size());
    for (const Iterations Each : Parts)
      Key.push_back(Each.Count);
    Operands.clear();
    Current = nullptr;
    Asked = nullptr;
  }

  void add(const Operand &New) {
    Key.insert(Key.end(), {New.Whole.Begin, New.Whole.End});
    // Whether two ranks' writes collide depends on where the arrays overlap.
    for (const Operand &Old : Operands)
      Key.push_back(meet(Old.Whole + Old.Base, New.Whole + New.Base)
                        ? New.Base - Old.Base
                        : INTPTR_MIN);
    Operands.push_back(New);
  }

  const Share *ask() {
    if (!Current && findPlan())
      return nullptr;
    while (true) {
      while ((Asked = Current->asked(Answers++)))
        if (Asked->Runs.Count > 0)
          return Asked;
      if (Current->settle(Operands))
        return nullptr;
      if (World::get().rank() == 0 && Warned.insert(Site).second)
        runtime::warn("the kernel '" + std::string(World::get().Where.Name) +
                      "' runs on one rank, which gets all of its data: what "
                      "its iterations write is interleaved");
      How |= LOOPLIFT_ON_ONE_RANK;
      *Current = blankPlan();
    }
  }

  void reach(size_t Index, Range R, int Flags) {
    Touch &Own = Asked->Touches[Index];
    for (Ranges *List : {&Own.Needs, &Own.Writes}) {
      if (List == &Own.Writes && !(Flags & LOOPLIFT_WRITES))
        return;
      // The gap between two rows is not worth a message or a copy of its own.
      const bool Extends =
          !List->empty() && Flags & (LOOPLIFT_JOINS | LOOPLIFT_FOLLOWS) &&
          (Flags & LOOPLIFT_JOINS || hull(List->back(), R).size() <=
                                         List->back().size() + (2 * R.size()));
      if (Extends)
        List->back() = hull(List->back(), R);
      else
        List->push_back(R);
    }
  }

  std::optional<Iterations> pass() {
    if (!Running)
      Running.emplace(Data, *Current, Operands, How & LOOPLIFT_IN_ORDER);
    if (const std::optional<Iterations> Next = Running->next())
      return Next;
    Running.reset();
    for (const Operand &Each : Operands)
      if (Each.IsBrief)
        Data.lend(Each.Whole + Each.Base, ~0, 0,
                  LOOPLIFT_HOST_READS | LOOPLIFT_HOST_TAKES);
    for (int Rank = 0; Rank < World::get().size(); ++Rank)
      if (Current->OfRanks[Rank].Runs.Count > 0)
        LastRank = Rank;
    return std::nullopt;
  }

  Directory Data;
  /// The one that has run the last iteration of the last kernel.
  int LastRank = 0;
  std::vector<std::max_align_t> Shares;

private:
  Plan blankPlan() {
    const World &Ranks = World::get();
    if (How & LOOPLIFT_ON_ONE_RANK) {
      std::ranges::fill(Parts, Iterations{});
      Parts.front() = All;
    }
    Answers = 0;
    return {All, Parts, Ranks.rank(), Operands.size()};
  }

  /// Returns whether Current is complete.
  bool findPlan() {
    constexpr size_t MostPlans = 8;
    auto &Known = Plans[Site];
    const auto Found = std::ranges::find(Known, Key, &KeyedPlan::first);
    const bool IsKnown = Found != Known.end();
    if (IsKnown)
      Known.splice(Known.begin(), Known, Found);
    else
      Known.emplace_front(Key, blankPlan());
    if (Known.size() > MostPlans)
      Known.pop_back();
    Current = &Known.front().second;
    return IsKnown;
  }

  using KeyedPlan = std::pair<std::vector<long>, Plan>;
  std::map<const void *, std::list<KeyedPlan>> Plans;
  std::set<const void *> Warned;
  Cuts Starts;

  const void *Site = nullptr;
  Iterations All;
  std::vector<Iterations> Parts;
  int How = 0;
  std::vector<long> Key;
  std::vector<Operand> Operands;
  Plan *Current = nullptr;
  size_t Answers = 0;
  Share *Asked = nullptr;
  std::optional<Launch> Running;
};

/// The serial program would not have changed errno here.
struct Call : runtime::KeepErrno {
  Splitter *operator->() const { return &runtime::perProcess<Splitter>(); }
};

bool give(const Iterations *Runs, long *Low, long *High) {
  if (Runs) {
    *Low = Runs->Low;
    *High = Runs->high();
  }
  return Runs != nullptr;
}

} // namespace
} // namespace looplift::mpi

using namespace looplift::mpi;

// NOLINTBEGIN(readability-identifier-naming)

void looplift_split_begin(const void *site, const char *name, const char *file,
                          int line, long low, long count, long stride, int how,
                          const long *key, int keys) {
  Call()->begin(site, {name, file, line}, {low, std::max(count, 0L), stride},
                how, {key, static_cast<size_t>(keys)});
}

void looplift_split_array(const char *name, const volatile void *array,
                          long *first, long *length, long size, int kind,
                          int how) {
  Call()->add(
      {name, reinterpret_cast<intptr_t>(array),
       *length > 0 ? Range{*first * size, (*first + *length) * size} : Range{},
       std::max(size, 1L), first, length, kind,
       (how & LOOPLIFT_IS_BRIEF) != 0});
}

int looplift_split_asks(long *low, long *high) {
  const Share *Next = Call()->ask();
  return give(Next ? &Next->Runs : nullptr, low, high);
}

void looplift_split_reach(int array, long first, long last, long unit,
                          int how) {
  Call()->reach(array, {first * unit, (last + 1) * unit}, how);
}

int looplift_split_pass(long *low, long *high) {
  const std::optional<Iterations> Next = Call()->pass();
  return give(Next ? &*Next : nullptr, low, high);
}

const void *looplift_split_shares(const void *value, long size) {
  const Call State;
  World &Ranks = World::get();
  Ranks.step('s', size);
  State->Shares.resize((size * Ranks.size() / sizeof(std::max_align_t)) + 1);
  Requests Pending;
  Ranks.gatherAll(value, State->Shares.data(), static_cast<int>(size), Pending);
  Ranks.wait(Pending, "reduction");
  return State->Shares.data();
}

void looplift_split_result(void *value, long size) {
  const Call State;
  World &Ranks = World::get();
  Ranks.step('r', size);
  Requests Pending;
  Ranks.broadcast(static_cast<char *>(value), size, State->LastRank, Pending);
  Ranks.wait(Pending, "result");
}

void looplift_split_lend(uintptr_t begin, uintptr_t end, int kinds, int spared,
                         int how) {
  auto Address = [](uintptr_t At) {
    return static_cast<intptr_t>(std::min<uintptr_t>(At, INTPTR_MAX));
  };
  Call()->Data.lend({Address(begin), Address(end)}, kinds, spared, how);
}

void looplift_split_discard(const void *array) {
  Call()->Data.discard(reinterpret_cast<intptr_t>(array));
}

int looplift_rank() { return World::get().rank(); }
int looplift_ranks() { return World::get().size(); }

// NOLINTEND(readability-identifier-naming)
