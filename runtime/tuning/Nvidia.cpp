// The few calls of the CUDA driver and of NVML that tuning makes. All of them
// return 0 on success, and only read.
#include "core/Library.h"
#include "looplift/Runtime/Device.h"
#include <array>

namespace looplift::tuning {
namespace {

// From CUdevice_attribute and nvmlClockType_t.
enum Attribute : int {
  MaxThreadsPerBlock = 1,
  MaxGridWidth = 5,
  MaxRegistersPerBlock = 12,
  Multiprocessors = 16,
  L2CacheBytes = 38,
  CapabilityMajor = 75,
  CapabilityMinor = 76,
};
enum ClockType : int { ProcessorClock = 1, MemoryClock = 2 };

} // namespace

std::optional<Device> findNvidiaDevice(int Index) {
  static const Library Cuda("libcuda.so.1");
  int Gpu = 0;
  if (!Cuda.call("cuInit", 0U) || !Cuda.call("cuDeviceGet", &Gpu, Index))
    return std::nullopt;
  bool IsComplete = true;
  auto Ask = [&](Attribute Which) {
    int Value = 0;
    IsComplete &= Cuda.call("cuDeviceGetAttribute", &Value, Which, Gpu);
    return Value;
  };
  auto AskText = [&](const char *Function) {
    std::array<char, 256> Text = {};
    Cuda.call(Function, Text.data(), static_cast<int>(Text.size()) - 1, Gpu);
    return std::string(Text.data());
  };
  const Device Found{"sm_" + std::to_string(Ask(CapabilityMajor)) +
                         std::to_string(Ask(CapabilityMinor)),
                     AskText("cuDeviceGetName"),
                     Ask(Multiprocessors),
                     Ask(MaxThreadsPerBlock),
                     Ask(MaxGridWidth),
                     Ask(MaxRegistersPerBlock),
                     Ask(L2CacheBytes),
                     AskText("cuDeviceGetPCIBusId")};
  return IsComplete ? std::optional(Found) : std::nullopt;
}

Sensors readSensors(const Device &Gpu) {
  if (Gpu.BusId.empty())
    return {};
  static const Library Nvml("libnvidia-ml.so.1");
  static const bool IsStarted = Nvml.call("nvmlInit_v2");
  // NVML numbers the GPUs in its own order.
  void *Handle = nullptr;
  if (!IsStarted || !Nvml.call("nvmlDeviceGetHandleByPciBusId_v2",
                               Gpu.BusId.c_str(), &Handle))
    return {};
  auto Ask = [&](const char *Function, auto... Which) -> double {
    unsigned Value = 0;
    return Nvml.call(Function, Handle, Which..., &Value) ? Value : 0;
  };
  return {Ask("nvmlDeviceGetClockInfo", ProcessorClock),
          Ask("nvmlDeviceGetClockInfo", MemoryClock),
          Ask("nvmlDeviceGetPowerUsage") / 1000};
}

} // namespace looplift::tuning
