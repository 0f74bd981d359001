#include "looplift/Runtime/Record.h"
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace looplift::tuning {

std::optional<double> parseNumber(std::string_view Text) {
  double Value = 0;
  const auto [Stop, Problem] =
      std::from_chars(Text.data(), Text.data() + Text.size(), Value);
  if (Problem != std::errc() || Stop != Text.data() + Text.size() ||
      !std::isfinite(Value))
    return std::nullopt;
  return Value;
}

std::string numberText(double Value) {
  constexpr double LargestExact = 1e15;
  constexpr int Digits = 6;
  if (Value == std::floor(Value) && std::abs(Value) < LargestExact)
    return std::to_string(static_cast<long>(Value));
  std::array<char, 32> Text;
  return {Text.data(), std::to_chars(Text.begin(), Text.end(), Value,
                                     std::chars_format::general, Digits)
                           .ptr};
}

std::vector<std::string> splitAt(std::string_view Text, char Separator) {
  std::vector<std::string> Parts;
  while (!Text.empty()) {
    const size_t End = std::min(Text.find(Separator), Text.size());
    Parts.emplace_back(Text.substr(0, End));
    Text.remove_prefix(std::min(End + 1, Text.size()));
  }
  return Parts;
}

Record &Record::add(std::string Key, std::string Value) {
  Fields.emplace_back(std::move(Key), std::move(Value));
  return *this;
}

Record &Record::add(std::string Key, double Value) {
  return add(std::move(Key), numberText(Value));
}

std::vector<std::string> Record::all(std::string_view Key) const {
  std::vector<std::string> Values;
  for (const auto &[Own, Value] : Fields)
    if (Own == Key)
      Values.push_back(Value);
  return Values;
}

bool Record::has(std::string_view Key) const { return !all(Key).empty(); }

std::string Record::text(std::string_view Key) const {
  const std::vector<std::string> Values = all(Key);
  return Values.empty() ? "" : Values.front();
}

double Record::number(std::string_view Key) const {
  return parseNumber(text(Key)).value_or(0);
}

static bool isControl(unsigned char C) { return C < ' ' || C == '\x7f'; }

std::string fieldText(const std::string &Value) {
  if (!Value.empty() && std::ranges::none_of(Value, [](char C) {
        return isControl(C) || C == ' ' || C == '"' || C == '\\';
      }))
    return Value;
  constexpr std::string_view Hex = "0123456789abcdef";
  std::string Text = "\"";
  for (const char C : Value)
    if (isControl(C))
      Text += {'\\', 'x', Hex[C / 16], Hex[C % 16]};
    else if (C == '"' || C == '\\')
      Text += {'\\', C};
    else
      Text += C;
  return Text + '"';
}

std::string Record::line() const {
  std::string Text = Word;
  for (const auto &[Key, Value] : Fields)
    Text += " " + Key + "=" + fieldText(Value);
  return Text;
}

/// Takes the start of \p Rest, up to one of \p Ends.
static std::string take(std::string_view &Rest, std::string_view Ends) {
  std::string Taken(Rest.substr(0, Rest.find_first_of(Ends)));
  Rest.remove_prefix(Taken.size());
  return Taken;
}

/// \p Rest starts after the opening quote.
static std::optional<std::string> takeQuoted(std::string_view &Rest) {
  std::string Value = take(Rest, "\"\\");
  while (Rest.size() >= 2 && Rest.front() == '\\') {
    unsigned char Byte = Rest[1];
    const size_t Length = Byte == 'x' ? 4 : 2;
    if (Byte == 'x' &&
        (Rest.size() < Length ||
         std::from_chars(&Rest[2], &Rest[2] + 2, Byte, 16).ptr != &Rest[2] + 2))
      return std::nullopt;
    Rest.remove_prefix(Length);
    Value += static_cast<char>(Byte) + take(Rest, "\"\\");
  }
  if (!Rest.starts_with('"'))
    return std::nullopt;
  Rest.remove_prefix(1);
  return Value;
}

std::optional<Record> Record::parse(std::string_view Line) {
  constexpr std::string_view Blanks = " \t\r";
  auto SkipBlanks = [&] {
    Line.remove_prefix(std::min(Line.find_first_not_of(Blanks), Line.size()));
    return !Line.empty();
  };
  SkipBlanks();
  Record Result{take(Line, Blanks)};
  while (SkipBlanks()) {
    std::string Key = take(Line, "= \t\r\"");
    if (Key.empty() || !Line.starts_with('='))
      return std::nullopt;
    const bool IsQuoted = Line.starts_with("=\"");
    Line.remove_prefix(IsQuoted ? 2 : 1);
    std::optional<std::string> Value =
        IsQuoted ? takeQuoted(Line) : take(Line, Blanks);
    if (!Value)
      return std::nullopt;
    Result.add(std::move(Key), std::move(*Value));
  }
  return Result;
}

} // namespace looplift::tuning
