#include "looplift/Support/OutputComparison.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include <cmath>
#include <cstdlib>
#include <cstring>

using namespace llvm;

namespace looplift {
namespace {

constexpr int DigitsToTrustRounding = 4;

struct Token {
  enum class Kind : std::uint8_t { Text, Integer, Decimal, OtherReal };
  Kind Is = Kind::Text;
  OutputPlace Place;
};

bool isWordCharacter(char C) { return isAlnum(C) || C == '_'; }

bool consumeSign(StringRef &Text) {
  return Text.consume_front("-") || Text.consume_front("+");
}

bool consumeWhile(StringRef &Text, bool (*Wanted)(char)) {
  size_t Before = Text.size();
  Text = Text.drop_while(Wanted);
  return Text.size() != Before;
}

bool consumeExponent(StringRef &Text, StringRef Letter, bool NeedsSign) {
  StringRef Rest = Text;
  if (!Rest.consume_front_insensitive(Letter) ||
      (!consumeSign(Rest) && NeedsSign) || !consumeWhile(Rest, isDigit))
    return false;
  Text = Rest;
  return true;
}

/// Consumes nan, inf, or a number as %a prints it.
bool consumeOtherReal(StringRef &Text) {
  StringRef Word = Text.take_while(isWordCharacter);
  if (Word.equals_insensitive("nan") || Word.equals_insensitive("inf") ||
      Word.equals_insensitive("infinity")) {
    Text = Text.drop_front(Word.size());
    return true;
  }
  StringRef Rest = Text;
  if (!Rest.consume_front_insensitive("0x") || !consumeWhile(Rest, isHexDigit))
    return false;
  if (Rest.consume_front("."))
    consumeWhile(Rest, isHexDigit);
  if (!consumeExponent(Rest, "p", /*NeedsSign=*/false))
    return false;
  Text = Rest;
  return true;
}

/// Consumes the number that \p Text starts with, or else nothing.
Token::Kind consumeNumber(StringRef &Text) {
  StringRef Rest = Text;
  consumeSign(Rest);
  if (consumeOtherReal(Rest)) {
    Text = Rest;
    return Token::Kind::OtherReal;
  }
  bool HasDigits = consumeWhile(Rest, isDigit);
  // A point with no digit after it ends a sentence.
  bool HasPoint = Rest.size() > 1 && Rest[0] == '.' && isDigit(Rest[1]);
  if (HasPoint)
    Rest = Rest.drop_front().drop_while(isDigit);
  else if (!HasDigits)
    return Token::Kind::Text;
  // printf always signs an exponent, and 1234567e1 may well be a checksum.
  bool HasExponent = consumeExponent(Rest, "e", /*NeedsSign=*/!HasPoint);
  Text = Rest;
  return HasPoint || HasExponent ? Token::Kind::Decimal : Token::Kind::Integer;
}

class Scanner {
public:
  Scanner(StringRef Text, ArrayRef<Regex> Ignored)
      : Unread(Text), Ignored(Ignored) {}

  Token next() {
    while ((RestOfLine = RestOfLine.ltrim()).empty()) {
      if (Unread.empty())
        return {Token::Kind::Text, {"", "", LineNumber + 1}};
      std::tie(Line, Unread) = Unread.split('\n');
      ++LineNumber;
      if (none_of(Ignored, [&](const Regex &R) { return R.match(Line); }))
        RestOfLine = Line;
    }
    StringRef Start = RestOfLine;
    Token::Kind Is = consumeNumber(RestOfLine);
    if (Is == Token::Kind::Text)
      consumeText();
    return {Is, {Start.drop_back(RestOfLine.size()), Line, LineNumber}};
  }

private:
  /// Digits that follow a letter belong to a name, as in "u2" or "0x1f".
  void consumeText() {
    StringRef Ahead;
    do {
      if (!consumeWhile(RestOfLine, isWordCharacter))
        RestOfLine = RestOfLine.drop_front();
      Ahead = RestOfLine;
    } while (!Ahead.empty() && !isSpace(Ahead.front()) &&
             consumeNumber(Ahead) == Token::Kind::Text);
  }

  StringRef Unread, Line, RestOfLine;
  ArrayRef<Regex> Ignored;
  size_t LineNumber = 0;
};

long double valueOf(const Token &Number) {
  return std::strtold(Number.Place.Value.str().c_str(), nullptr);
}

/// What one in the last printed digit is worth: 0.01 for "1.25".
long double lastDigitOf(const Token &Number) {
  StringRef Text = Number.Place.Value;
  StringRef Mantissa =
      Text.take_until([](char C) { return toLower(C) == 'e'; });
  std::string Exponent = Text.substr(Mantissa.size() + 1).str();
  return std::pow(10.0L, std::strtold(Exponent.c_str(), nullptr) -
                             Mantissa.split('.').second.size());
}

bool differInLastDigit(const Token &Want, const Token &Got) {
  if (Want.Is == Token::Kind::OtherReal || Got.Is == Token::Kind::OtherReal)
    return false;
  // %g drops trailing zeros, so the longer spelling tells the precision.
  long double Unit = std::min(lastDigitOf(Want), lastDigitOf(Got));
  long double A = std::round(valueOf(Want) / Unit);
  long double B = std::round(valueOf(Got) / Unit);
  return std::abs(A - B) <= 1 && std::max(std::abs(A), std::abs(B)) >=
                                     std::pow(10.0L, DigitsToTrustRounding - 1);
}

/// For tokens that are spelt differently.
std::optional<Difference> compareValues(const Token &Want, const Token &Got,
                                        const ComparisonRules &Rules) {
  Difference Found = {Want.Place, Got.Place, std::nullopt};
  if (Want.Is == Token::Kind::Text || Got.Is == Token::Kind::Text)
    return Found;
  long double A = valueOf(Want), B = valueOf(Got);
  // Integers may be too long to convert exactly. %g prints -0.0 as one.
  if (Want.Is == Token::Kind::Integer && Got.Is == Token::Kind::Integer)
    return A == 0 && B == 0 ? std::nullopt : std::optional(Found);
  if (A == B || (std::isnan(A) && std::isnan(B)))
    return std::nullopt;
  if (!std::isfinite(A) || !std::isfinite(B))
    return Found;
  long double Gap = std::abs(A - B), Size = std::max(std::abs(A), std::abs(B));
  if (Gap <= Rules.Absolute + Rules.Relative * Size ||
      (Rules.AllowLastDigit && differInLastDigit(Want, Got)))
    return std::nullopt;
  Found.AbsoluteError = static_cast<double>(Gap);
  Found.RelativeError = static_cast<double>(Gap / Size);
  return Found;
}

/// If the bytes around \p At are a \p Real that agrees: where that ends.
template <typename Real>
std::optional<size_t> endOfReal(StringRef Want, StringRef Got, size_t At,
                                const ComparisonRules &Rules) {
  // Integers and text mostly read as numbers of extreme sizes.
  const double Largest = sizeof(Real) == sizeof(float) ? 1e18 : 1e100;
  for (size_t Begin = At - std::min(At, sizeof(Real) - 1);
       Begin <= At && Begin + sizeof(Real) <= std::min(Want.size(), Got.size());
       ++Begin) {
    Real A = 0, B = 0;
    std::memcpy(&A, Want.data() + Begin, sizeof A);
    std::memcpy(&B, Got.data() + Begin, sizeof B);
    const double Size = std::max(std::abs(A), std::abs(B));
    if (Size < Largest && Size > 1 / (Largest * Largest) &&
        std::abs(A - B) <= Rules.Absolute + Rules.Relative * Size)
      return Begin + sizeof(Real);
  }
  return std::nullopt;
}

} // namespace

std::optional<size_t> compareBinary(StringRef Want, StringRef Got,
                                    const ComparisonRules &Rules) {
  for (size_t At = 0;;) {
    At = std::mismatch(Want.begin() + At, Want.end(), Got.begin() + At,
                       Got.end())
             .first -
         Want.begin();
    if (At == Want.size() && At == Got.size())
      return std::nullopt;
    std::optional<size_t> End = endOfReal<double>(Want, Got, At, Rules);
    if (!End)
      End = endOfReal<float>(Want, Got, At, Rules);
    if (!End)
      return At;
    At = *End;
  }
}

OutputVerdict compareOutputs(StringRef Want, StringRef Got,
                             const ComparisonRules &Rules) {
  std::vector<Regex> Ignored(Rules.IgnoredLines.begin(),
                             Rules.IgnoredLines.end());
  Scanner Wanted(Want, Ignored), Gotten(Got, Ignored);
  for (OutputVerdict Result;; ++Result.Compared) {
    Token A = Wanted.next(), B = Gotten.next();
    if (A.Place.Value != B.Place.Value) {
      Result.First = compareValues(A, B, Rules);
      Result.Rounded += !Result.First;
    }
    if (Result.First || A.Place.Value.empty())
      return Result;
  }
}

} // namespace looplift
