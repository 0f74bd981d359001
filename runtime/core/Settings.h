// The environment variables of an instrumented program.
#ifndef LOOPLIFT_RUNTIME_CORE_SETTINGS_H
#define LOOPLIFT_RUNTIME_CORE_SETTINGS_H

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace looplift::runtime {

/// The moments in a block's life at which it may be filled with junk.
enum class Stage { New, Reused, Freed, Cached };
/// The byte for each Stage that is switched on.
using FillValues = std::array<std::optional<uint8_t>, 4>;

struct Settings {
  /// Reads the environment, and warns of each malformed variable.
  Settings();

  bool PrintsTable = false;
  std::string TracePath, TallyPath;
  std::vector<std::string> ToolLibraries;
  /// Not yet compared with the number of devices.
  std::optional<uint64_t> Device;
  /// The most idle bytes that each device's cache, and the host's, may hold.
  uint64_t CacheLimit = uint64_t(1) << 30;
  FillValues DeviceFill, HostFill;
};

/// Read once, when the runtime is loaded.
const Settings &settings();

/// A decimal number, or a hexadecimal one after "0x", with nothing around it.
std::optional<uint64_t> parseNumber(std::string_view Text);

} // namespace looplift::runtime

#endif
