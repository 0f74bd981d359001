// Shows events as NVTX ranges. NVTX is headers only, and loads the profiler's
// library by itself.
#include "profile/Observers.h"

#ifdef LOOPLIFT_HAS_NVTX
#include "core/Text.h"
#include <cstdlib>
#include <nvtx3/nvToolsExt.h>
#endif

namespace looplift::runtime {

#ifdef LOOPLIFT_HAS_NVTX
namespace {

class NvtxRanges : public Observer {
public:
  void begin(const Event &E) override {
    const bool IsPlain = E.Kind == EventKind::Kernel ||
                         E.Kind == EventKind::Fence ||
                         E.Kind == EventKind::Range;
    std::string Name = IsPlain ? E.Name : kindName(E.Kind) + (": " + E.Name);
    if (!E.Reason.empty())
      Name += ": " + E.Reason;
    nvtxRangePushA(printable(Name).c_str());
  }
  void end(const Event &) override { nvtxRangePop(); }
};

} // namespace

Observer *makeNvtxRanges() {
  const char *Profiler = std::getenv("NVTX_INJECTION64_PATH");
  return Profiler && *Profiler ? new NvtxRanges : nullptr;
}
#else
Observer *makeNvtxRanges() { return nullptr; }
#endif

} // namespace looplift::runtime
