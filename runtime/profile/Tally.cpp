// Tells 'looplift check' which kernels and fallbacks have run. Each is appended
// to a file when it first begins, so ranks share it and a crash loses nothing.
#include "core/Process.h"
#include "core/Settings.h"
#include "looplift/Runtime/Record.h"
#include "profile/Observers.h"
#include <fstream>
#include <mutex>
#include <set>

namespace looplift::runtime {
namespace {

class Tally : public Observer {
public:
  void begin(const Event &E) override {
    if (E.Kind != EventKind::Kernel && E.Kind != EventKind::Fallback)
      return;
    const std::lock_guard Guard(Lock);
    if (!Seen.emplace(E.Kind, E.Line, E.File).second)
      return;
    const OwnFiles OfThisRank;
    std::ofstream(settings().TallyPath, std::ios::app)
        << tuning::Record{E.Kind == EventKind::Kernel ? "kernel" : "fallback"}
                   .add("file", E.File)
                   .add("line", E.Line)
                   .add("reason", E.Reason)
                   .line() +
               "\n";
  }

private:
  std::mutex Lock;
  std::set<std::tuple<EventKind, int, std::string>> Seen;
};

} // namespace

Observer *makeTally() {
  return settings().TallyPath.empty() ? nullptr : new Tally;
}

} // namespace looplift::runtime
