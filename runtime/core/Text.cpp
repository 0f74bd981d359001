#include "core/Text.h"
#include <array>
#include <cstdio>

namespace looplift::runtime {

/// The length of the UTF-8 character that starts \p Text, or 0 if none does.
static size_t characterLength(std::string_view Text) {
  const unsigned char Lead = Text[0];
  if (Lead < 0x80)
    return 1;
  const size_t Length = Lead >= 0xF0 ? 4 : Lead >= 0xE0 ? 3 : 2;
  if (Lead < 0xC0 || Lead > 0xF4 || Text.size() < Length)
    return 0;
  unsigned Code = Lead & (0x7FU >> Length);
  for (const unsigned char Byte : Text.substr(1, Length - 1)) {
    if ((Byte & 0xC0) != 0x80)
      return 0;
    Code = Code << 6 | (Byte & 0x3FU);
  }
  constexpr std::array<unsigned, 5> Least = {0, 0, 0x80, 0x800, 0x10000};
  const bool IsSurrogate = Code >= 0xD800 && Code <= 0xDFFF;
  return Code < Least[Length] || Code > 0x10FFFF || IsSurrogate ? 0 : Length;
}

static void appendHex(std::string &To, const char *Prefix, unsigned char Byte) {
  constexpr std::string_view Digits = "0123456789abcdef";
  To += Prefix;
  To += Digits[Byte >> 4];
  To += Digits[Byte & 15];
}

std::string printable(std::string_view Text) {
  std::string Result;
  while (!Text.empty()) {
    const size_t Length = characterLength(Text);
    const unsigned char Lead = Text[0];
    const bool IsControl = Lead < 0x20 || Lead == 0x7F ||
                           (Length == 2 && Lead == 0xC2 &&
                            static_cast<unsigned char>(Text[1]) < 0xA0);
    const bool IsEscaped = Length == 0 || IsControl;
    if (IsEscaped)
      appendHex(Result, "\\x", Lead);
    else
      Result += Text.substr(0, Length);
    Text.remove_prefix(IsEscaped ? 1 : Length);
  }
  return Result;
}

void appendJsonString(std::string &Json, std::string_view Text) {
  Json += '"';
  while (!Text.empty()) {
    const size_t Length = characterLength(Text);
    const unsigned char Lead = Text[0];
    if (Length == 0) {
      Json += "\\ufffd";
    } else if (Length > 1) {
      Json += Text.substr(0, Length);
    } else if (Lead < 0x20) {
      appendHex(Json, "\\u00", Lead);
    } else {
      if (Lead == '"' || Lead == '\\')
        Json += '\\';
      Json += Text[0];
    }
    Text.remove_prefix(Length == 0 ? 1 : Length);
  }
  Json += '"';
}

std::string decimalText(double Value, int Digits) {
  std::array<char, 32> Text = {};
  std::snprintf(Text.data(), Text.size(), "%.*f", Digits, Value);
  return Text.data();
}

std::string bytesText(double Bytes) {
  constexpr std::array Units = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
  size_t Unit = 0;
  for (; Bytes >= 1000 && Unit + 1 < Units.size(); ++Unit)
    Bytes /= 1000;
  return decimalText(Bytes, Unit == 0 ? 0 : 2) + " " + Units[Unit];
}

} // namespace looplift::runtime
