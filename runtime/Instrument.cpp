// The C interface that instrumented translations and users call. It is one
// file, so that the linker takes all of it for any one symbol.
#include "core/DeviceMemory.h"
#include "core/Process.h"
#include "looplift.h"
#include "memory/DeviceChoice.h"
#include "memory/Fill.h"
#include "memory/Labels.h"
#include "memory/Mappings.h"
#include "profile/Observers.h"
#include <cstdio>
#include <cstdlib>
#include <unistd.h>

using namespace looplift::runtime;
using looplift::tuning::currentDevice;

namespace looplift::runtime {

/// The runtime has started, and has no device to choose for each thread.
inline std::atomic<bool> IsReady;

struct Startup {
  Startup() {
    for (Observer *New : {makeTable(), makeTrace(), makeTally(),
                          makeKokkosTools(), makeNvtxRanges()})
      if (New)
        addObserver(New);
    chooseDeviceEarly();
    IsReady = !settings().Device;
  }
};

} // namespace looplift::runtime

/// Keeps the runtime's errno and exceptions from the program.
template <typename Action> static void shielded(Action Act) noexcept {
  const KeepErrno Guard;
  try {
    Act();
  } catch (const std::exception &Problem) {
    // Memory has run out, and the mappings can no longer be kept right.
    dprintf(STDERR_FILENO, "looplift: error: the runtime cannot go on: %s\n",
            Problem.what());
    std::abort();
  }
}

template <typename Action> static void serve(Action Act) noexcept {
  shielded([&] {
    if (!IsReady) {
      perProcess<Startup>();
      chooseDeviceForThread();
    }
    Act();
  });
}

/// For calls that only make events, and must cost next to nothing otherwise.
template <typename Action> static void serveIfObserved(Action Act) noexcept {
  if (!IsReady || isObserved())
    serve([&] {
      if (isObserved())
        Act();
    });
}

static Site namedSite(const char *Name, const char *File, int Line) {
  return completeSite(Name ? Name : "unnamed", File, Line);
}

// NOLINTBEGIN(readability-identifier-naming)

extern "C" void looplift_start() {
  shielded([] {
    stayLoaded();
    perProcess<Startup>();
  });
}

/// After the compiler has registered device code, and before the program's own
/// constructors.
[[gnu::constructor(102)]] static void startAtLoad() {
  // The address is that of the copy which this library's calls will reach.
  void (*volatile const Start)() = looplift_start;
  Start();
}

void looplift_data(const char *name, const char *file, int line,
                   looplift_directive *run, int how, const volatile void *begin,
                   long size) {
  serve([&] {
    moveData({completeSite(name, file, line, bytesAt(begin), size), run, how,
              bytesAt(begin), size});
  });
}

void looplift_label(const char *name, const volatile void *begin, long size) {
  serve([&] {
    if (name && size > 0)
      addLabel(name, bytesAt(begin), size);
  });
}

void looplift_locate_at(const char *file, int line) {
  serve([&] { setLocation(file ? file : "", line); });
}

void looplift_begin_kernel(const char *name, const char *file, int line,
                           looplift_directive *run, int reduces, double bytes) {
  serveIfObserved([&] {
    const int Device = currentDevice();
    fenceBefore("kernel", namedSite(name, file, line), Device, run);
    beginEvent(namedSite(name, file, line), {.Kind = EventKind::Kernel,
                                             .Device = Device,
                                             .Bytes = bytes > 0 ? bytes : 0,
                                             .Reduces = reduces != 0});
  });
}

void looplift_end_kernel() {
  serveIfObserved([] { endEvent(); });
}

void looplift_begin_copy(const char *name, const char *file, int line,
                         looplift_directive *run, int how,
                         const volatile void *begin, long size) {
  serveIfObserved([&] {
    beginOwnDirective({completeSite(name, file, line, bytesAt(begin), size),
                       run, how, bytesAt(begin), size});
  });
}

void looplift_end_copy() {
  serveIfObserved([] { endOwnDirective(); });
}

void *looplift_begin_fallback(const char *name, const char *file, int line,
                              const char *reason) {
  // The depth lets the end also close what a longjmp has left open.
  uintptr_t Depth = 0;
  serveIfObserved([&] {
    Depth = 1 + beginEvent(namedSite(name, file, line),
                           {.Kind = EventKind::Fallback}, reason ? reason : "");
  });
  return reinterpret_cast<void *>(Depth); // NOLINT(performance-no-int-to-ptr)
}

void looplift_end_fallback(void *const *begun) {
  if (*begun)
    shielded([&] { endEventsAbove(reinterpret_cast<uintptr_t>(*begun) - 1); });
}

void looplift_end_scratch(const char *name, const char *file, int line,
                          const volatile void *begin, long size) {
  serve([&] {
    if (size <= 0)
      return;
    const Site Where = completeSite(name, file, line, bytesAt(begin), size);
    junkScratch(
        {nameOrBlockName(Where.Name, bytesAt(begin)), Where.File, Where.Line},
        bytesAt(begin), size);
  });
}

void looplift_push_range_at(const char *name, const char *file, int line) {
  serve([&] { pushRange(namedSite(name, file, line)); });
}

void looplift_pop_range() {
  serve([] { popRange(); });
}

void looplift_fence_at(const char *name, const char *file, int line,
                       looplift_wait *wait) {
  serve([&] {
    fence({}, namedSite(name, file, line), currentDevice(),
          [wait] { wait(LOOPLIFT_DO_WAIT, nullptr, 0); });
  });
}

void *looplift_device_alloc_at(const char *name, const char *file, int line,
                               size_t size) {
  void *New = nullptr;
  serve([&] {
    New = allocateForUser(namedSite(name, file, line), currentDevice(), size);
  });
  return New;
}

void *looplift_host_alloc_at(const char *name, const char *file, int line,
                             size_t size) {
  void *New = nullptr;
  serve(
      [&] { New = allocateForUser(namedSite(name, file, line), Host, size); });
  return New;
}

void looplift_free_at(void *block, const char *file, int line,
                      looplift_wait *wait) {
  serve([&] { releaseForUser(block, namedSite(nullptr, file, line), wait); });
}

void looplift_empty_caches() {
  serve([] { emptyCaches(); });
}

// NOLINTEND(readability-identifier-naming)
