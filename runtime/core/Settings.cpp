#include "core/Settings.h"
#include "core/Process.h"
#include "looplift/Runtime/Record.h"
#include <charconv>

namespace looplift::runtime {
namespace {

/// Nothing if the variable is unset or empty, or if \p Parse rejects it.
template <typename Parser>
auto readVariable(const std::string &Name, const char *Expected, Parser Parse) {
  const std::string Text = environmentVariable(Name.c_str());
  decltype(Parse("")) Value;
  if (!Text.empty()) {
    Value = Parse(Text);
    if (!Value)
      warn(Name + " is '" + Text + "', not " + Expected + ", and is ignored");
  }
  return Value;
}

std::optional<bool> parseSwitch(std::string_view Text) {
  if (Text == "1" || Text == "on" || Text == "true" || Text == "yes")
    return true;
  if (Text == "0" || Text == "off" || Text == "false" || Text == "no")
    return false;
  return std::nullopt;
}

bool readSwitch(const char *Name) {
  return readVariable(Name, "0 or 1", parseSwitch).value_or(false);
}

std::optional<uint64_t> parseSize(std::string_view Text) {
  if (const std::optional<uint64_t> Bytes = parseNumber(Text))
    return Bytes;
  const size_t Unit = std::string_view("KMGTkmgt").find(Text.back());
  const std::optional<uint64_t> Count =
      parseNumber(Text.substr(0, Text.size() - 1));
  if (Unit == std::string_view::npos || !Count)
    return std::nullopt;
  const size_t Shift = 10 * (Unit % 4 + 1);
  if (*Count > UINT64_MAX >> Shift)
    return std::nullopt;
  return *Count << Shift;
}

FillValues readFill(const std::string &Side, bool IsOn,
                    const std::array<uint8_t, 4> &Defaults) {
  constexpr std::array Stages = {"NEW", "REUSED", "FREED", "CACHED"};
  constexpr int Off = -1;
  FillValues Values;
  for (size_t I = 0; I < Stages.size(); ++I) {
    auto Parse = [&](std::string_view Text) -> std::optional<int> {
      if (const std::optional<uint64_t> Byte = parseNumber(Text))
        return *Byte <= UINT8_MAX ? std::optional<int>(*Byte) : std::nullopt;
      if (const std::optional<bool> Switch = parseSwitch(Text))
        return *Switch ? Defaults[I] : Off;
      return std::nullopt;
    };
    const int Value = readVariable("LOOPLIFT_FILL_" + Side + "_" + Stages[I],
                                   "'on', 'off' or a byte", Parse)
                          .value_or(IsOn ? Defaults[I] : Off);
    if (Value != Off)
      Values[I] = Value;
  }
  return Values;
}

} // namespace

std::optional<uint64_t> parseNumber(std::string_view Text) {
  const bool IsHex = Text.starts_with("0x") || Text.starts_with("0X");
  Text.remove_prefix(IsHex ? 2 : 0);
  uint64_t Value = 0;
  const auto [End, Error] = std::from_chars(
      Text.data(), Text.data() + Text.size(), Value, IsHex ? 16 : 10);
  if (Error != std::errc() || End != Text.data() + Text.size())
    return std::nullopt;
  return Value;
}

Settings::Settings() {
  PrintsTable = readSwitch("LOOPLIFT_PROFILE");
  TracePath = environmentVariable("LOOPLIFT_TRACE");
  TallyPath = environmentVariable("LOOPLIFT_TALLY");
  ToolLibraries =
      tuning::splitAt(environmentVariable("KOKKOS_TOOLS_LIBS"), ';');
  std::erase(ToolLibraries, "");
  Device = readVariable("LOOPLIFT_DEVICE", "a device's number", parseNumber);
  CacheLimit =
      readVariable("LOOPLIFT_CACHE_LIMIT", "a size such as 512M", parseSize)
          .value_or(CacheLimit);
  const bool Fills = readSwitch("LOOPLIFT_FILL");
  DeviceFill = readFill("DEVICE", Fills, {0xA5, 0x69, 0x5A, 0x96});
  HostFill = readFill("HOST", Fills, {0xB4, 0x78, 0x4B, 0x87});
}

const Settings &settings() { return perProcess<Settings>(); }

} // namespace looplift::runtime
