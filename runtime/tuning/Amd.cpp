// What the HSA runtime, which drives AMD's GPUs, says of them.
#include "core/Library.h"
#include "looplift/Runtime/Device.h"
#include <array>
#include <cstdint>

namespace looplift::tuning {
namespace {

// From hsa_agent_info_t, hsa_amd_agent_info_t and hsa_device_type_t.
enum Attribute : int {
  Architecture = 0,
  MaxWorkgroupSize = 8,
  MaxGridSize = 10,
  DeviceType = 17,
  ComputeUnits = 0xA002,
  ProductName = 0xA009,
};
constexpr uint32_t GpuType = 1;

using Agent = uint64_t;

int collect(Agent Next, void *All) {
  static_cast<std::vector<Agent> *>(All)->push_back(Next);
  return 0;
}

} // namespace

std::optional<Device> findAmdDevice(int Index) {
  static const Library Hsa("libhsa-runtime64.so.1");
  std::vector<Agent> Agents;
  if (!Hsa.call("hsa_init") ||
      !Hsa.call("hsa_iterate_agents", &collect, static_cast<void *>(&Agents)))
    return std::nullopt;
  for (const Agent Each : Agents) {
    auto Ask = [&](Attribute Which) -> long {
      uint32_t Value = 0;
      Hsa.call("hsa_agent_get_info", Each, Which, &Value);
      return Value;
    };
    auto AskText = [&](Attribute Which) {
      std::array<char, 65> Text = {};
      Hsa.call("hsa_agent_get_info", Each, Which, Text.data());
      return std::string(Text.data());
    };
    if (Ask(DeviceType) != GpuType || Index-- > 0)
      continue;
    Device Found = unknownGpu(AskText(Architecture));
    Found.Name = AskText(ProductName);
    Found.Processors = Ask(ComputeUnits);
    Found.MaxThreads = Ask(MaxWorkgroupSize);
    Found.MaxTeams = std::min(Found.MaxTeams, Ask(MaxGridSize));
    return Found;
  }
  return std::nullopt;
}

} // namespace looplift::tuning
