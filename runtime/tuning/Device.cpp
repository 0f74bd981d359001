#include "looplift/Runtime/Device.h"
#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <sched.h>
#include <unistd.h>

namespace looplift::tuning {

constexpr long Mebibyte = 1L << 20;

std::string Device::describe() const {
  if (Name.empty())
    return Target;
  return Name + " (" + Target + ", " + std::to_string(Processors) +
         (Processors == 1 ? " processor)" : " processors)");
}

Record Device::record(bool WithLimits) const {
  Record R{"device"};
  R.add("target", Target).add("name", Name).add("processors", Processors);
  if (WithLimits)
    R.add("threads", MaxThreads)
        .add("teams", MaxTeams)
        .add("registers", RegistersPerTeam)
        .add("cache", CacheBytes);
  return R;
}

Device Device::from(const Record &R) {
  auto Count = [&](const char *Key) {
    return static_cast<long>(R.number(Key));
  };
  return {R.text("target"), R.text("name"), Count("processors"),
          Count("threads"), Count("teams"), Count("registers"),
          Count("cache")};
}

std::string kindOf(std::string_view Target) {
  return std::string(Target.substr(0, Target.find_first_of("_0123456789")));
}

static std::string cpuName() {
  std::ifstream Facts("/proc/cpuinfo");
  // Arm processors have no model name.
  for (std::string Line; std::getline(Facts, Line);)
    if (const size_t Colon = Line.find(": ");
        Colon != std::string::npos &&
        (Line.starts_with("model name") || Line.starts_with("CPU part")))
      return Line.substr(Colon + 2);
  return "CPU";
}

/// As many as OpenMP will use.
static long cpuThreads() {
  const char *Asked = std::getenv("OMP_NUM_THREADS");
  if (const long Count = Asked ? std::strtol(Asked, nullptr, 10) : 0; Count > 0)
    return Count;
  // The first thread keeps its mask only until the OpenMP runtime binds it.
  cpu_set_t Allowed;
  if (std::getenv("OMP_PROC_BIND") || std::getenv("OMP_PLACES") ||
      sched_getaffinity(0, sizeof Allowed, &Allowed) != 0)
    return std::max(sysconf(_SC_NPROCESSORS_ONLN), 1L);
  return CPU_COUNT(&Allowed);
}

/// Of all the last-level caches together, since each socket has its own.
static long cpuCacheBytes() {
  const std::string Folder = "/sys/devices/system/cpu/cpu";
  long Largest = 0;
  std::string Level;
  for (int Index = 0; Index < 8; ++Index) {
    const std::string Own = "/cache/index" + std::to_string(Index);
    long Kibibytes = 0;
    if (std::ifstream(Folder + "0" + Own + "/size") >> Kibibytes &&
        Kibibytes * 1024 > Largest) {
      Largest = Kibibytes * 1024;
      Level = Own;
    }
  }
  if (Largest == 0)
    return std::max(sysconf(_SC_LEVEL3_CACHE_SIZE), 32 * Mebibyte);
  std::vector<std::string> Caches;
  for (long Cpu = 0; Cpu < sysconf(_SC_NPROCESSORS_CONF); ++Cpu)
    if (std::string Sharers; std::ifstream(Folder + std::to_string(Cpu) +
                                           Level + "/shared_cpu_list") >>
                                 Sharers &&
                             std::ranges::count(Caches, Sharers) == 0)
      Caches.push_back(Sharers);
  return Largest * std::max<long>(Caches.size(), 1);
}

Device findDevice(const std::string &Target, int Index) {
  const bool IsAny = Target == "portable";
  if (IsAny || kindOf(Target) == "sm")
    if (std::optional<Device> Gpu = findNvidiaDevice(Index))
      return *Gpu;
  if (IsAny || kindOf(Target) == "gfx")
    if (std::optional<Device> Gpu = findAmdDevice(Index))
      return *Gpu;
  if (!IsAny && Target != "cpu")
    return unknownGpu(Target);
  const long Threads = cpuThreads();
  return {"cpu", cpuName(), Threads, Threads, Threads, 0, cpuCacheBytes()};
}

Device unknownGpu(const std::string &Target) {
  // The largest last level of any GPU, so that a flush is sure to work.
  return {Target,        "", 0, 1024, std::numeric_limits<int>::max(), 65536,
          256 * Mebibyte};
}

} // namespace looplift::tuning
