// Passes events to libraries that were written for Kokkos's profiling hooks.
#include "core/Process.h"
#include "core/Settings.h"
#include "profile/Observers.h"
#include <algorithm>
#include <cstdlib>
#include <dlfcn.h>
#include <mutex>
#include <vector>

namespace looplift::runtime {
namespace {

constexpr uint64_t InterfaceVersion = 20210623;

/// Passed by value. Some tools abort on a name that they do not know.
struct SpaceHandle {
  char Name[64];
};
// Whatever the device is: chrome-tracing aborts on any name but these two.
constexpr SpaceHandle HostSpace = {"Host"}, DeviceSpace = {"Cuda"};

/// A function that a tool may lack.
template <typename... Types> class Hook {
public:
  Hook(void *Library, const std::string &Name)
      : Function(reinterpret_cast<void (*)(Types...)>(
            dlsym(Library, ("kokkosp_" + Name).c_str()))) {}
  explicit operator bool() const { return Function; }
  void operator()(Types... Arguments) const {
    if (Function)
      Function(Arguments...);
  }

private:
  void (*Function)(Types...);
};

/// The hooks around something that the tool gives an id.
struct Bracket {
  Bracket(void *Library, const std::string &Name)
      : Begin(Library, "begin_" + Name), End(Library, "end_" + Name) {}
  Hook<const char *, uint32_t, uint64_t *> Begin;
  Hook<uint64_t> End;
};

struct Tool {
  void *Library;
  Hook<int, uint64_t, uint32_t, void *> Init{Library, "init_library"};
  Hook<> Finalize{Library, "finalize_library"};
  Bracket For{Library, "parallel_for"}, Reduce{Library, "parallel_reduce"},
      Fence{Library, "fence"};
  Hook<SpaceHandle, const char *, const void *, SpaceHandle, const char *,
       const void *, uint64_t>
      BeginCopy{Library, "begin_deep_copy"};
  Hook<> EndCopy{Library, "end_deep_copy"};
  Hook<SpaceHandle, const char *, const void *, uint64_t> Allocate{
      Library, "allocate_data"},
      Deallocate{Library, "deallocate_data"};
  Hook<const char *> Push{Library, "push_profile_region"};
  Hook<> Pop{Library, "pop_profile_region"};

  bool hasHooks() const {
    return Init || Finalize || For.Begin || Reduce.Begin || Fence.Begin ||
           BeginCopy || Allocate || Deallocate || Push;
  }
  const Bracket &bracketOf(const Event &E) const {
    return E.Kind == EventKind::Fence ? Fence : E.Reduces ? Reduce : For;
  }
};

/// The ids of a thread's open kernels and fences, one from each tool.
struct OpenIds {
  std::vector<uint64_t> Stack;
};

bool isLoaded(const std::string &Path) {
  void *Library = dlopen(Path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (Library)
    dlclose(Library);
  return Library;
}

uint32_t deviceId(const Event &E) {
  constexpr uint32_t OpenMPTarget = 4;
  const uint32_t Device = std::max(E.Device, 0);
  return OpenMPTarget << 24 | (Device & 0x7F) << 17 | (E.Thread & 0x1FFFF);
}

/// Tools keep one stack for all threads, and abort if a kernel is not on top
/// when it ends. So a thread has them to itself during a kernel or a copy. It
/// cannot during a fence, which may be waiting for another thread's kernel.
bool isExclusive(const Event &E) {
  return E.Kind == EventKind::Kernel || E.Kind == EventKind::ToDevice ||
         E.Kind == EventKind::FromDevice;
}

bool isRegion(const Event &E) {
  return E.Kind == EventKind::Range || E.Kind == EventKind::Fallback;
}

class KokkosTools : public Observer {
public:
  void begin(const Event &E) override {
    if (isExclusive(E))
      Lock.lock();
    const std::lock_guard Guard(Lock);
    if (!std::exchange(HasLoaded, true))
      load();
    OpenRegions += isRegion(E);
    for (const Tool &T : Tools)
      beginIn(T, E);
  }

  void end(const Event &E) override {
    const std::lock_guard Guard(Lock);
    if (isExclusive(E))
      Lock.unlock();
    OpenRegions -= isRegion(E);
    std::for_each(Tools.rbegin(), Tools.rend(),
                  [&](const Tool &T) { endIn(T, E); });
  }

private:
  void load() {
    const std::vector<std::string> &Paths = settings().ToolLibraries;
    std::vector<bool> WasLoaded;
    for (const std::string &Path : Paths)
      WasLoaded.push_back(isLoaded(Path));
    for (size_t I = 0; I < Paths.size(); ++I) {
      // A filter or a sampler loads the next tool, and feeds it by itself.
      if (!WasLoaded[I] && isLoaded(Paths[I]))
        continue;
      const std::string Subject =
          "the tool '" + Paths[I] + "' (KOKKOS_TOOLS_LIBS)";
      void *Library = dlopen(Paths[I].c_str(), RTLD_NOW);
      if (!Library) {
        warn("cannot load " + Subject + ": " + dlerror());
      } else if (const Tool New{Library}; !New.hasHooks()) {
        warn(Subject + " has no kokkosp_ functions, and is ignored");
      } else {
        size_t DeviceInfo = 0;
        New.Init(static_cast<int>(I), InterfaceVersion, 0, &DeviceInfo);
        Tools.push_back(New);
      }
    }
    // Registered now, it runs before the destructors of the tools' own objects.
    static KokkosTools *const Self = this;
    std::atexit([] {
      if (isObserved())
        Self->finalize();
    });
  }

  void finalize() {
    // Tools abort if anything is still open.
    endEventsAbove(0);
    const std::lock_guard Guard(Lock);
    for (const Tool &T : std::exchange(Tools, {})) {
      for (size_t I = 0; I < OpenRegions; ++I)
        T.Pop();
      T.Finalize();
    }
  }

  static void beginIn(const Tool &T, const Event &E) {
    const char *Name = E.Name.c_str();
    switch (E.Kind) {
    case EventKind::Kernel:
    case EventKind::Fence:
      return T.bracketOf(E).Begin(Name, deviceId(E),
                                  &perThread<OpenIds>().Stack.emplace_back());
    case EventKind::ToDevice:
      return T.BeginCopy(DeviceSpace, Name, E.DeviceAddress, HostSpace, Name,
                         E.HostAddress, E.Bytes);
    case EventKind::FromDevice:
      return T.BeginCopy(HostSpace, Name, E.HostAddress, DeviceSpace, Name,
                         E.DeviceAddress, E.Bytes);
    case EventKind::Allocate:
      return;
    case EventKind::Free:
      return tellOfBlock(T.Deallocate, E);
    case EventKind::Range:
      return T.Push(Name);
    case EventKind::Fallback:
      return T.Push(("fallback: " + E.Name + ": " + E.Reason).c_str());
    }
  }

  static void endIn(const Tool &T, const Event &E) {
    switch (E.Kind) {
    case EventKind::Kernel:
    case EventKind::Fence:
      // They are gone if the thread has ended in the middle of the event.
      if (std::vector<uint64_t> &Ids = perThread<OpenIds>().Stack;
          !Ids.empty()) {
        const uint64_t Id = Ids.back();
        Ids.pop_back();
        T.bracketOf(E).End(Id);
      }
      return;
    case EventKind::ToDevice:
    case EventKind::FromDevice:
      return T.EndCopy();
    case EventKind::Allocate:
      return tellOfBlock(T.Allocate, E);
    case EventKind::Free:
      return;
    case EventKind::Range:
    case EventKind::Fallback:
      return T.Pop();
    }
  }

  static void tellOfBlock(const decltype(Tool::Allocate) &Tell,
                          const Event &E) {
    const bool IsHost = E.Device == Host;
    if (const void *Address = IsHost ? E.HostAddress : E.DeviceAddress)
      Tell(IsHost ? HostSpace : DeviceSpace, E.Name.c_str(), Address, E.Bytes);
  }

  std::recursive_mutex Lock;
  bool HasLoaded = false;
  std::vector<Tool> Tools;
  size_t OpenRegions = 0;
};

} // namespace

Observer *makeKokkosTools() {
  return settings().ToolLibraries.empty() ? nullptr : new KokkosTools;
}

} // namespace looplift::runtime
