// One line of named fields: the form of the tuning database, of a kernel's
// description, and of what the tuner and a program say to each other.
#ifndef LOOPLIFT_RUNTIME_RECORD_H
#define LOOPLIFT_RUNTIME_RECORD_H

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace looplift::tuning {

/// `word key=value key="any \"text\"\x0a"`. A key may repeat.
struct Record {
  std::string Word;
  std::vector<std::pair<std::string, std::string>> Fields = {};

  Record &add(std::string Key, std::string Value);
  Record &add(std::string Key, double Value);
  bool has(std::string_view Key) const;
  /// Empty if the field is missing.
  std::string text(std::string_view Key) const;
  /// Zero if the field is missing or is no number.
  double number(std::string_view Key) const;
  std::vector<std::string> all(std::string_view Key) const;

  /// One line, without its ending, whatever bytes the values hold.
  std::string line() const;
  static std::optional<Record> parse(std::string_view Line);
};

/// \p Value as a field spells it, which is also safe to show on a terminal.
std::string fieldText(const std::string &Value);

/// These ignore the locale, which belongs to the user's program.
std::optional<double> parseNumber(std::string_view Text);
std::string numberText(double Value);

std::vector<std::string> splitAt(std::string_view Text, char Separator);

} // namespace looplift::tuning

#endif
