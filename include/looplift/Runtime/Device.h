// What the tuner knows of a device. The CUDA driver, NVML and the HSA runtime
// are loaded at run time, so one build works with and without them.
#ifndef LOOPLIFT_RUNTIME_DEVICE_H
#define LOOPLIFT_RUNTIME_DEVICE_H

#include "looplift/Runtime/Record.h"

namespace looplift::tuning {

struct Device {
  /// "cpu", "sm_90" or "gfx90a".
  std::string Target;
  /// Empty for a GPU that no driver reports.
  std::string Name = {};
  /// Threads of a CPU, or multiprocessors of a GPU; 0 if unknown.
  long Processors = 0;
  /// The rest is not stored with results.
  long MaxThreads = 0, MaxTeams = 0, RegistersPerTeam = 0;
  /// The last level.
  long CacheBytes = 0;
  std::string BusId = {};

  bool isCpu() const { return Target == "cpu"; }
  bool isSame(const Device &Other) const {
    return Target == Other.Target && Name == Other.Name &&
           Processors == Other.Processors;
  }
  /// Such as "NVIDIA H100 (sm_90, 132 processors)".
  std::string describe() const;
  Record record(bool WithLimits) const;
  static Device from(const Record &R);
};

/// "cpu", "sm" or "gfx": what devices must share for one's results to serve
/// another.
std::string kindOf(std::string_view Target);

/// This machine's device of the kind of \p Target, or else the limits that all
/// of that kind have. "portable" is a GPU if there is one, or else the CPU.
Device findDevice(const std::string &Target, int Index = 0);

/// The limits that all GPUs have.
Device unknownGpu(const std::string &Target);

/// What the CUDA driver says of one GPU, if there is a driver and that GPU.
std::optional<Device> findNvidiaDevice(int Index);
/// The same of the HSA runtime.
std::optional<Device> findAmdDevice(int Index);

struct Sensors {
  /// In MHz and watts; 0 if unknown.
  double Clock = 0, MemoryClock = 0, Power = 0;
};
/// Asks NVML, and changes no setting.
Sensors readSensors(const Device &Gpu);

} // namespace looplift::tuning

#endif
