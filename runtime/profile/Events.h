// What an instrumented program does, and who is told of it.
#ifndef LOOPLIFT_RUNTIME_PROFILE_EVENTS_H
#define LOOPLIFT_RUNTIME_PROFILE_EVENTS_H

#include "interface/Directives.inc"
#include "interface/Instrument.inc"
#include <atomic>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace looplift::runtime {

/// In place of a device's number: the host's own memory and threads.
constexpr int Host = -1;

/// A name and its place in the source. The text need only outlive the call.
struct Site {
  std::string_view Name, File;
  int Line = 0;
};

/// In the order of the table's sections.
enum class EventKind {
  Kernel,
  ToDevice,
  FromDevice,
  Allocate,
  Free,
  Fence,
  Range,
  Fallback
};
/// Such as "kernel" or "to device".
const char *kindName(EventKind Kind);

struct EventFacts {
  EventKind Kind = EventKind::Range;
  int Device = Host;
  double Bytes = 0;
  /// Both ends of a copy. Of a block, the one on its side; an allocation knows
  /// it only when it ends.
  const void *HostAddress = nullptr, *DeviceAddress = nullptr;
  bool Reduces = false;
  /// The block came from the cache, or went there. Known when the event ends.
  bool UsesCache = false;
  /// From nanoseconds(). A Start given beforehand backdates the event.
  int64_t Start = 0, End = 0;
};

struct Event : EventFacts {
  std::string Name, File;
  int Line = 0;
  /// Why a fallback was taken.
  std::string Reason;
  /// Host threads count from 0, in the order of their first events.
  unsigned Thread = 0;
  /// How many observers saw it begin, and so will see it end.
  unsigned Witnesses = 0;
};

/// Is called on the thread of each event, and so from several at once. The
/// events of a thread nest, except that the user's ranges nest only among
/// themselves.
class Observer {
public:
  virtual ~Observer() = default;
  virtual void begin(const Event &) {}
  virtual void end(const Event &) {}
  /// The program exits. Other threads may still deliver events afterwards.
  virtual void finish() {}
};

/// \p New is never destroyed. The child of a fork has no observers.
void addObserver(Observer *New);

inline std::atomic<unsigned> ObserverCount;
inline bool isObserved() {
  return ObserverCount.load(std::memory_order_relaxed) != 0;
}

/// A steady clock.
int64_t nanoseconds();

/// Opens an event on this thread. Returns how many were open before.
size_t beginEvent(const Site &Where, const EventFacts &Facts,
                  std::string_view Reason = {});
/// Closes this thread's innermost event, if it has one.
void endEvent();
/// Closes events until only \p Depth are open.
void endEventsAbove(size_t Depth);

/// An event that lasts for a scope, if anything observes.
class ScopedEvent {
public:
  ScopedEvent(const Site &Where, const EventFacts &Facts);
  ScopedEvent(const ScopedEvent &) = delete;
  ~ScopedEvent();
  /// Completes the facts of an allocation or a free.
  void setBlock(const void *Address, bool UsesCache);

private:
  Event *Open = nullptr;
};

/// The user's ranges. A pop without a push warns, once.
void pushRange(const Site &Where);
void popRange();

/// Every wait goes through here. Calls \p Wait, observed or not, as the fence
/// "looplift::<Purpose>: before <name>". With no purpose it is the user's own,
/// and has just their name.
void fence(std::string_view Purpose, const Site &Where, int Device,
           const std::function<void()> &Wait);

/// If anything observes, waits for the user's outstanding `nowait` work, so
/// that what follows is not billed for it. That work may call the runtime, so
/// the caller must hold no lock.
void fenceBefore(std::string_view Purpose, const Site &Where, int Device,
                 looplift_directive *Run);

} // namespace looplift::runtime

#endif
