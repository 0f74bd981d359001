#include "looplift/Support/Words.h"
#include "looplift/Support/Messages.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace looplift {
namespace {

bool backslashEscapes(char Next, char OpenQuote) {
  return !OpenQuote || (OpenQuote == '"' && StringRef("\"\\$`").contains(Next));
}

std::string quote(const std::string &Word) {
  auto IsPlain = [](char C) {
    return isAlnum(C) || StringRef("_-+=,./:@%").contains(C);
  };
  if (!Word.empty() && all_of(Word, IsPlain))
    return Word;
  std::string Quoted = "'";
  for (char C : Word)
    Quoted += C == '\'' ? std::string("'\\''") : std::string(1, C);
  return Quoted + "'";
}

} // namespace

Expected<Words> splitWords(StringRef Text) {
  Words Result;
  bool InWord = false;
  char OpenQuote = 0;
  for (size_t I = 0; I < Text.size(); ++I) {
    char C = Text[I];
    if (!OpenQuote && isSpace(C)) {
      InWord = false;
      continue;
    }
    if (!std::exchange(InWord, true))
      Result.emplace_back();
    if (C == '\\' && I + 1 < Text.size() &&
        backslashEscapes(Text[I + 1], OpenQuote))
      Result.back() += Text[++I];
    else if (!OpenQuote && (C == '\'' || C == '"'))
      OpenQuote = C;
    else if (C == OpenQuote)
      OpenQuote = 0;
    else
      Result.back() += C;
  }
  if (OpenQuote)
    return failure("the quote " + Twine(OpenQuote) + " is not closed");
  return Result;
}

std::string joinWords(ArrayRef<std::string> List) {
  return join(map_range(List, quote), " ");
}

} // namespace looplift
