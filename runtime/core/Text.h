// Names, which are any bytes, and numbers, made fit for each kind of output.
#ifndef LOOPLIFT_RUNTIME_CORE_TEXT_H
#define LOOPLIFT_RUNTIME_CORE_TEXT_H

#include <array>
#include <charconv>
#include <cstring>
#include <string>
#include <string_view>

namespace looplift::runtime {

/// \p Text with control characters and invalid UTF-8 spelt as \\xNN.
std::string printable(std::string_view Text);

/// Appends \p Text in quotes, with U+FFFD for each byte of invalid UTF-8.
void appendJsonString(std::string &Json, std::string_view Text);

std::string decimalText(double Value, int Digits);
/// Such as "512 B" or "1.25 GB", in powers of 1000.
std::string bytesText(double Bytes);

/// \p Bytes need not be aligned.
template <typename Number> Number numberAt(const char *Bytes) {
  Number Value;
  std::memcpy(&Value, Bytes, sizeof Value);
  return Value;
}
/// The shortest text that tells it from all others.
template <typename Number> std::string textAt(const char *Bytes) {
  std::array<char, 64> Text;
  return {Text.data(),
          std::to_chars(Text.begin(), Text.end(), numberAt<Number>(Bytes)).ptr};
}

} // namespace looplift::runtime

#endif
