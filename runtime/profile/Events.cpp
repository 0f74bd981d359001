#include "profile/Events.h"
#include "core/Process.h"
#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <memory>
#include <mutex>
#include <vector>

namespace looplift::runtime {

struct Audience {
  std::mutex Lock;
  std::array<Observer *, 8> Observers = {};
  std::atomic<unsigned> Threads = 0;
  std::atomic<bool> WarnedOfPop = false, WarnedOfException = false;
};

/// Closed events stay behind, so that their strings need no allocation again.
struct EventStack {
  std::vector<std::unique_ptr<Event>> Slots;
  size_t Depth = 0;
};

struct ThreadEvents {
  ~ThreadEvents();
  void endAll();

  EventStack Own, Ranges;
  const unsigned Number = perProcess<Audience>().Threads++;
  std::string FenceName;
};

/// Counted even while nothing observes, to notice a stray pop.
inline thread_local size_t RangeDepth;

const char *kindName(EventKind Kind) {
  constexpr std::array Names = {"kernel",   "to device", "from device",
                                "allocate", "free",      "fence",
                                "range",    "fallback"};
  return Names[static_cast<size_t>(Kind)];
}

int64_t nanoseconds() {
  timespec Now = {};
  clock_gettime(CLOCK_MONOTONIC, &Now);
  return Now.tv_sec * 1'000'000'000 + Now.tv_nsec;
}

template <typename Call> static void notify(unsigned Index, Call Deliver) {
  Audience &All = perProcess<Audience>();
  try {
    Deliver(*All.Observers[Index]);
  } catch (...) {
    if (!All.WarnedOfException.exchange(true))
      warn("a profiler threw an exception, and may lack events");
  }
}

static Event &openEvent(const Site &Where, const EventFacts &Facts,
                        std::string_view Reason = {}) {
  ThreadEvents &Mine = perThread<ThreadEvents>();
  EventStack &Stack = Facts.Kind == EventKind::Range ? Mine.Ranges : Mine.Own;
  if (Stack.Depth == Stack.Slots.size())
    Stack.Slots.push_back(std::make_unique<Event>());
  Event &E = *Stack.Slots[Stack.Depth++];
  static_cast<EventFacts &>(E) = Facts;
  E.Name = Where.Name;
  E.File = Where.File;
  E.Line = Where.Line;
  E.Reason = Reason;
  E.Thread = Mine.Number;
  E.Witnesses = ObserverCount;
  for (unsigned I = 0; I < E.Witnesses; ++I)
    notify(I, [&](Observer &O) { O.begin(E); });
  // The clock is read innermost, so that no event is billed for its observers.
  if (E.Start == 0)
    E.Start = nanoseconds();
  return E;
}

static void closeEvents(EventStack &Stack, size_t Depth) {
  for (; Stack.Depth > Depth; --Stack.Depth) {
    Event &E = *Stack.Slots[Stack.Depth - 1];
    E.End = nanoseconds();
    for (unsigned I = std::min<unsigned>(E.Witnesses, ObserverCount); I-- > 0;)
      notify(I, [&](Observer &O) { O.end(E); });
  }
}

static void closeInnermost(EventStack &Stack) {
  if (Stack.Depth != 0)
    closeEvents(Stack, Stack.Depth - 1);
}

void ThreadEvents::endAll() {
  closeEvents(Own, 0);
  closeEvents(Ranges, 0);
}

ThreadEvents::~ThreadEvents() { endAll(); }

static void finishObservers() {
  perThread<ThreadEvents>().endAll();
  for (unsigned I = 0; I < ObserverCount; ++I)
    notify(I, [](Observer &O) { O.finish(); });
}

void addObserver(Observer *New) {
  Audience &All = perProcess<Audience>();
  const std::lock_guard Guard(All.Lock);
  if (!All.Observers[0]) {
    std::atexit(finishObservers);
    pthread_atfork(nullptr, nullptr, [] { ObserverCount = 0; });
  }
  All.Observers.at(ObserverCount) = New;
  ++ObserverCount;
}

size_t beginEvent(const Site &Where, const EventFacts &Facts,
                  std::string_view Reason) {
  openEvent(Where, Facts, Reason);
  return perThread<ThreadEvents>().Own.Depth - 1;
}

void endEvent() { closeInnermost(perThread<ThreadEvents>().Own); }

void endEventsAbove(size_t Depth) {
  closeEvents(perThread<ThreadEvents>().Own, Depth);
}

ScopedEvent::ScopedEvent(const Site &Where, const EventFacts &Facts) {
  if (isObserved())
    Open = &openEvent(Where, Facts);
}

ScopedEvent::~ScopedEvent() {
  if (Open)
    endEvent();
}

void ScopedEvent::setBlock(const void *Address, bool UsesCache) {
  if (!Open)
    return;
  (Open->Device == Host ? Open->HostAddress : Open->DeviceAddress) = Address;
  Open->UsesCache = UsesCache;
}

void pushRange(const Site &Where) {
  ++RangeDepth;
  if (isObserved())
    openEvent(Where, {.Kind = EventKind::Range});
}

void popRange() {
  if (RangeDepth == 0) {
    if (!perProcess<Audience>().WarnedOfPop.exchange(true))
      warn("looplift_pop_range has no range to end on its thread, and is "
           "ignored");
    return;
  }
  --RangeDepth;
  if (isObserved())
    closeInnermost(perThread<ThreadEvents>().Ranges);
}

void fence(std::string_view Purpose, const Site &Where, int Device,
           const std::function<void()> &Wait) {
  Site Named = Where;
  if (isObserved() && !Purpose.empty())
    Named.Name = perThread<ThreadEvents>()
                     .FenceName.assign("looplift::")
                     .append(Purpose)
                     .append(": before ")
                     .append(Where.Name);
  const ScopedEvent Waiting(Named,
                            {.Kind = EventKind::Fence, .Device = Device});
  Wait();
}

void fenceBefore(std::string_view Purpose, const Site &Where, int Device,
                 looplift_directive *Run) {
  if (isObserved() && Run)
    fence(Purpose, Where, Device, [Run] { Run(LOOPLIFT_DO_WAIT, nullptr, 0); });
}

} // namespace looplift::runtime
