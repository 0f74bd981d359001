#include "memory/DeviceChoice.h"
#include "core/DeviceMemory.h"
#include "core/OpenMP.h"
#include "core/Process.h"
#include "core/Settings.h"
#include <mutex>

namespace looplift::runtime {

struct DeviceChoice {
  std::mutex Lock;
  bool IsSettled = false, ReachesAllThreads = false;
  std::optional<int> Chosen;
  int FormerDefault = 0;
};

inline thread_local bool ThreadHasDevice;

static void settleDevice(bool IsLastChance) {
  DeviceChoice &Choice = perProcess<DeviceChoice>();
  const std::lock_guard Guard(Choice.Lock);
  const bool IsInherited = Choice.ReachesAllThreads;
  if (!Choice.IsSettled) {
    // LLVM's runtime cannot count before it is started, which is otherwise left
    // to the first library with device code.
    if (__tgt_rtl_init && !IsLastChance)
      __tgt_rtl_init();
    const uint64_t Asked = *settings().Device;
    const uint64_t Count = tuning::deviceCount();
    if (Asked < Count) {
      Choice.Chosen = static_cast<int>(Asked);
      Choice.FormerDefault = omp_get_default_device();
      // The default belongs to a thread. OpenMP has read the environment by
      // now, and only LLVM's runtime can be told what new threads start with.
      if (kmp_set_defaults)
        kmp_set_defaults(
            ("OMP_DEFAULT_DEVICE=" + std::to_string(Asked)).c_str());
      Choice.ReachesAllThreads = kmp_set_defaults && !IsLastChance;
    } else if (IsLastChance) {
      warn("LOOPLIFT_DEVICE is " + std::to_string(Asked) + ", but " +
           (Count == 0 ? "there is no device"
                       : "the last device is " + std::to_string(Count - 1)) +
           ", and is ignored");
    } else {
      return;
    }
    Choice.IsSettled = true;
  }
  ThreadHasDevice = true;
  // A device that the program has chosen for this thread stays.
  if (Choice.Chosen && omp_get_default_device() == Choice.FormerDefault &&
      !IsInherited)
    omp_set_default_device(*Choice.Chosen);
}

void chooseDeviceEarly() {
  if (settings().Device)
    settleDevice(false);
}

void chooseDeviceForThread() {
  if (settings().Device && !ThreadHasDevice)
    settleDevice(true);
}

} // namespace looplift::runtime
